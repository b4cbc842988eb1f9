package dev.tarn.layout;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.schema.Names;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the texts of partition fields, sort fields and bucket indexes. */
final class LayoutGrammar {
  // A name is quoted, or is anything up to the punctuation of the grammar; so spaces work.
  private static final String NAME = "(`(?:[^`]|``)++`|[^`(),\\s](?:[^`(),]*?[^`(),\\s])??)";
  private static final String ALIAS = "(?:\\s+as\\s+" + NAME + ")?";
  private static final int FLAGS = Pattern.CASE_INSENSITIVE | Pattern.DOTALL;
  private static final Pattern CALL = Pattern.compile("(\\w+)\\s*\\((.*)\\)" + ALIAS, FLAGS);
  private static final Pattern BARE = Pattern.compile(NAME + ALIAS, FLAGS);
  private static final Pattern COLUMN = Pattern.compile(NAME);
  private static final Pattern SORT =
      Pattern.compile(NAME + "(?:\\s+(asc|desc))?(?:\\s+nulls\\s+(first|last))?", FLAGS);
  private static final Pattern BUCKETS =
      Pattern.compile("(`(?:[^`]|``)++`|[^:]*)\\s*:([^:]*)(?::(.*))?");
  private static final int MAX_LENGTH = 1_000;

  private LayoutGrammar() {}

  static PartitionField partitionField(String raw) {
    String text = bounded(raw);
    Matcher call = CALL.matcher(text);
    if (call.matches()) {
      return aliased(
          call(text, Names.fold(call.group(1)), Names.split(call.group(2))), call.group(3));
    }
    Matcher bare = BARE.matcher(text);
    if (!bare.matches()) {
      throw fault(
          "cannot read the partition field '"
              + text
              + "'. Write a column or a call such as day(ts) or bucket(16, id), optionally followed by 'as name'.");
    }
    Optional<Grain> grain = Grain.named(bare.group(1));
    if (grain.isPresent()) {
      throw fault(
          "'%s' alone is not a partition field. Write %s(<event time column>), or identity(%s) for a column of that name."
              .formatted(bare.group(1), grain.get(), bare.group(1)));
    }
    return aliased(PartitionField.identity(Names.unquote(bare.group(1))), bare.group(2));
  }

  private static PartitionField aliased(PartitionField field, @Nullable String alias) {
    return alias == null
        ? field
        : new PartitionField(field.transform(), field.column(), Names.unquote(alias));
  }

  private static PartitionField call(String text, String function, List<String> arguments) {
    boolean numbered = function.equals("bucket") || function.equals("truncate");
    Optional<Grain> grain = Grain.named(function);
    if (!numbered && grain.isEmpty() && !function.equals("identity") && !function.equals("void")) {
      throw fault(
          "unknown transform '"
              + function
              + "' in '"
              + text
              + "'. Use identity, bucket, truncate, year, month, week, day, hour or void.");
    }
    String column = arguments.get(arguments.size() - 1);
    if (arguments.size() != (numbered ? 2 : 1) || !COLUMN.matcher(column).matches()) {
      throw fault(
          "wrong arguments in '"
              + text
              + "'. Write "
              + function
              + (numbered ? "(16, column)." : "(column)."));
    }
    Transform transform =
        switch (function) {
          case "bucket" -> new Transform.Bucket(count(arguments.get(0), text));
          case "truncate" -> new Transform.Truncate(count(arguments.get(0), text));
          case "identity" -> new Transform.Identity();
          case "void" -> new Transform.AlwaysNull();
          default -> new Transform.Time(grain.orElseThrow());
        };
    return PartitionField.of(transform, Names.unquote(column));
  }

  static SortField sortField(String raw) {
    String text = bounded(raw);
    Matcher match = SORT.matcher(text);
    if (!match.matches()) {
      throw fault(
          "cannot read the sort field '"
              + text
              + "'. Write: column [asc|desc] [nulls first|last], with no transform.");
    }
    boolean descending = "desc".equalsIgnoreCase(match.group(2));
    boolean last = match.group(3) == null ? descending : match.group(3).equalsIgnoreCase("last");
    return new SortField(
        Names.unquote(match.group(1)),
        descending ? SortField.Direction.DESC : SortField.Direction.ASC,
        last ? SortField.Nulls.LAST : SortField.Nulls.FIRST);
  }

  static BucketIndex bucketIndex(String raw) {
    String text = bounded(raw);
    Matcher match = BUCKETS.matcher(text);
    if (!match.matches() || match.group(1).isBlank()) {
      throw fault(
          "cannot read the bucket index '" + text + "'. Write column:count, such as id:16.");
    }
    if (match.group(3) != null && !match.group(3).strip().equals("simple")) {
      throw fault(
          "the bucket engine '"
              + match.group(3)
              + "' is not supported. Use simple, or leave it out.");
    }
    return new BucketIndex(Names.unquote(match.group(1)), count(match.group(2).strip(), text));
  }

  private static int count(String digits, String text) {
    if (!digits.matches("[0-9]{1,10}")
        || Long.parseLong(digits) < 1
        || Long.parseLong(digits) > Integer.MAX_VALUE) {
      throw fault(
          "'"
              + digits
              + "' in '"
              + text
              + "' must be a whole number from 1 to "
              + Integer.MAX_VALUE
              + ", as in bucket(16, id) or id:16.");
    }
    return Integer.parseInt(digits);
  }

  private static String bounded(String text) {
    if (text.length() > MAX_LENGTH) {
      throw fault(
          "a layout field is longer than "
              + MAX_LENGTH
              + " characters. Separate fields with commas.");
    }
    return text.strip();
  }

  private static TarnException fault(String message) {
    return new TarnException(ErrorCode.INVALID_LAYOUT, message);
  }
}
