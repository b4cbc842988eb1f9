package dev.tarn.engine.query;

import dev.tarn.engine.sql.Sql;
import dev.tarn.schema.Names;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lets SQL quote names with backticks, as layouts and Spark do. */
final class Backticks {
  // Texts, quoted names and comments are matched too, so that backticks in them are left alone.
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?s)(?<!\\w)[eE]'(?:[^'\\\\]++|\\\\.|'')*+'|'[^']*+'|\"[^\"]*+\"|--[^\\n]*+|/\\*.*?\\*/|(\\$\\w*+\\$).*?\\1|(`(?:[^`]++|``)++`)");

  private Backticks() {}

  static String toSql(String sql) {
    return sql.indexOf('`') < 0
        ? sql
        : TOKEN
            .matcher(sql)
            .replaceAll(
                token ->
                    Matcher.quoteReplacement(
                        token.group(2) == null
                            ? token.group()
                            : Sql.name(Names.unquote(token.group(2)))));
  }
}
