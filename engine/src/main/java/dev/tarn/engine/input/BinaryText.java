package dev.tarn.engine.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.schema.DataType;
import dev.tarn.schema.Field;
import java.io.ByteArrayOutputStream;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Binary in text, as exports spell it: {@code \xNN} is one byte, and all else is UTF-8. */
final class BinaryText {
  private static final Pattern ESCAPE = Pattern.compile("\\\\x(\\p{XDigit}{2})");
  private static final HexFormat HEX = HexFormat.of().withPrefix("\\x");

  private BinaryText() {}

  static byte[] parse(String text) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Matcher escape = ESCAPE.matcher(text);
    int done = 0;
    while (escape.find()) {
      bytes.writeBytes(text.substring(done, escape.start()).getBytes(UTF_8));
      bytes.write(HexFormat.fromHexDigits(escape.group(1)));
      done = escape.end();
    }
    bytes.writeBytes(text.substring(done).getBytes(UTF_8));
    return bytes.toByteArray();
  }

  /** The text that DuckDB casts to these bytes. */
  static String spell(byte[] bytes) {
    return HEX.formatHex(bytes);
  }

  /** The type with text for binary, as DuckDB's JSON reader would not decode the escapes. */
  static DataType asText(DataType type) {
    return type == DataType.Primitive.BINARY || type instanceof DataType.Fixed
        ? DataType.Primitive.STRING
        : type.withChildren(
            type.children().stream()
                .map(child -> Field.of(child.name(), asText(child.type())))
                .toList());
  }
}
