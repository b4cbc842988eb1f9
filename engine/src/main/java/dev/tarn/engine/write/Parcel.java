package dev.tarn.engine.write;

import dev.tarn.core.Location;
import dev.tarn.engine.sql.Database;
import dev.tarn.engine.sql.JavaFunction;
import dev.tarn.engine.sql.Scan;
import dev.tarn.engine.sql.Sql;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A query with all that it needs to run in another process's database.
 *
 * @param text the query around the names of its files, so one piece more than those
 * @param files where workers find them
 * @param tables the files with the rows of each table that the query names
 */
record Parcel(
    List<String> text,
    List<Scan.File> files,
    Map<String, JavaFunction> functions,
    Map<String, List<Scan.File>> tables)
    implements Serializable {
  /** Quoted text is matched whole, so that nothing inside it is taken for anything else. */
  private static final Pattern TOKEN =
      Pattern.compile(
          "\"[^\"]*+\"|(?<text>(?:'[^']*+')++)|(?<open>read_parquet\\()|(?<close>hive_partitioning)|(?<name>__tarn_[a-z]++_\\d++)");

  private static final Pattern ESCAPED = Pattern.compile("\\[([*?\\[])]");

  /** Puts what a query reads where workers can reach it. */
  interface Supplies {
    Scan.File file(Location local);

    /** Empty if the name is not that of a table. */
    Optional<List<Scan.File>> table(String name);

    Optional<JavaFunction> function(String name);
  }

  static Parcel of(String query, Supplies supplies) {
    List<String> text = new ArrayList<>();
    List<Location> read = new ArrayList<>();
    Set<String> names = new HashSet<>();
    int copied = 0;
    boolean inFiles = false;
    for (Matcher token = TOKEN.matcher(query); token.find(); ) {
      if (token.group("open") != null || token.group("close") != null) {
        inFiles = token.group("open") != null;
      } else if (token.group("name") != null) {
        names.add(token.group());
      } else if (inFiles && token.group("text") != null) {
        text.add(query.substring(copied, token.start()));
        copied = token.end();
        String pattern = query.substring(token.start() + 1, copied - 1).replace("''", "'");
        read.add(new Location(ESCAPED.matcher(pattern).replaceAll("$1")));
      }
    }
    text.add(query.substring(copied));
    Map<String, JavaFunction> functions = new HashMap<>();
    Map<String, List<Scan.File>> tables = new HashMap<>();
    for (String name : names) {
      supplies
          .function(name)
          .ifPresentOrElse(
              function -> functions.put(name, function.narrowedTo(Set.copyOf(read))),
              () -> supplies.table(name).ifPresent(files -> tables.put(name, files)));
    }
    return new Parcel(text, read.stream().map(supplies::file).toList(), functions, tables);
  }

  /** Whether the query reads a range that no row fell into. */
  boolean isEmpty() {
    return tables.values().stream().anyMatch(List::isEmpty);
  }

  /** Makes a database ready for the query, and returns it. */
  String unpack(Database database) {
    UnaryOperator<Scan.File> local =
        file -> database.tableFile(file.location(), file.rows(), file.bytes());
    functions.forEach(database::defineAs);
    tables.forEach(
        (name, parts) ->
            database.execute(
                "CREATE VIEW "
                    + name
                    + " AS FROM "
                    + new Scan(parts.stream().map(local).toList(), List.of(), List.of()).from()));
    StringBuilder query = new StringBuilder(text.get(0));
    for (int i = 0; i < files.size(); i++) {
      query.append(Sql.file(local.apply(files.get(i)).location().path())).append(text.get(i + 1));
    }
    return query.toString();
  }
}
