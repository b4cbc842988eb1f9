package dev.tarn.interop;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Spells rows so that equal values from different engines give equal text. */
final class RowText {
  private RowText() {}

  static List<String> sorted(List<? extends List<?>> rows) {
    return rows.stream().map(RowText::of).sorted().toList();
  }

  private static String of(@Nullable Object value) {
    if (value instanceof String text) {
      return "'" + text + "'";
    } else if (value instanceof byte[] bytes) {
      return "x" + HexFormat.of().formatHex(bytes);
    } else if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    } else if (value instanceof List<?> list) {
      return list.stream().map(RowText::of).collect(joining(", ", "[", "]"));
    } else if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .map(entry -> of(entry.getKey()) + ": " + of(entry.getValue()))
          .sorted()
          .collect(joining(", ", "{", "}"));
    }
    return String.valueOf(value);
  }
}
