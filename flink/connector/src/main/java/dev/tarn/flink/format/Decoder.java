package dev.tarn.flink.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.FieldModifier;
import de.siegmar.fastcsv.reader.StringArrayHandler;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.flink.isolation.Portable;
import dev.tarn.schema.Names;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/** Splits a message into the texts of its values, and makes rows of them. */
final class Decoder extends Portable implements DeserializationSchema<RowData> {
  private static final long serialVersionUID = 1L;
  private static final JsonFactory JSON = new JsonFactory();

  /** The parser takes no null for a value, and no decoded text is half a surrogate pair. */
  private static final String ABSENT = String.valueOf(Character.MIN_LOW_SURROGATE);

  private static final FieldModifier EMPTY_IS_ABSENT =
      new FieldModifier() {
        @Override
        public String modify(long line, int place, boolean quoted, String text) {
          return text.isEmpty() && !quoted ? ABSENT : text;
        }
      };

  private final Syntax syntax;
  private final char delimiter;
  private final RowType type;
  private final List<TextColumn> columns;
  private final Map<String, Integer> places = new HashMap<>();

  Decoder(Syntax syntax, char delimiter, RowType type) {
    this.syntax = syntax;
    this.type = type;
    this.delimiter = delimiter;
    columns = type.getFields().stream().map(TextColumn::of).toList();
    for (String name : type.getFieldNames()) {
      if (places.put(Names.fold(name), places.size()) != null) {
        throw invalid("two columns are called " + Names.quote(name) + ". Rename one.");
      }
    }
  }

  @Override
  public void deserialize(byte @Nullable [] message, Collector<RowData> out) throws IOException {
    rows(message).forEach(out::collect);
  }

  @Override
  public @Nullable RowData deserialize(byte @Nullable [] message) throws IOException {
    List<RowData> rows = rows(message);
    if (rows.size() > 1) {
      throw invalid("this connector takes one row a message. Send each row on its own.");
    }
    return rows.isEmpty() ? null : rows.get(0);
  }

  private List<RowData> rows(byte @Nullable [] message) throws IOException {
    List<RowData> rows = new ArrayList<>(1);
    if (message == null) {
      return rows;
    }
    String text = text(message);
    try {
      if (syntax == Syntax.CSV) {
        lines(text, rows);
      } else {
        objects(text, rows);
      }
    } catch (JacksonException | CsvParseException e) {
      throw invalid(
          "a message or line is not valid "
              + syntax
              + ". Correct it, and keep each row of a file on one line.");
    }
    return rows;
  }

  private static String text(byte[] message) {
    try {
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(message)).toString();
      return text.startsWith("\uFEFF") ? text.substring(1) : text;
    } catch (CharacterCodingException e) {
      throw invalid("a message or line is not in UTF-8. Convert it at the source.");
    }
  }

  private void lines(String text, List<RowData> rows) {
    for (String[] texts :
        CsvReader.builder()
            .fieldSeparator(delimiter)
            .allowUnclosedQuote(false)
            .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
            .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
            .build(StringArrayHandler.of(it -> it.fieldModifier(EMPTY_IS_ABSENT)), text)) {
      if (Stream.of(texts).allMatch(ABSENT::equals)) {
        continue;
      } else if (texts.length != columns.size()) {
        throw invalid(
            "a line has %d values, and the source %d columns. Check the delimiter and the columns."
                .formatted(texts.length, columns.size()));
      }
      @Nullable String[] values = new String[texts.length];
      for (int i = 0; i < texts.length; i++) {
        values[i] = ABSENT.equals(texts[i]) ? null : texts[i];
      }
      rows.add(row(RowKind.INSERT, values));
    }
  }

  private void objects(String text, List<RowData> rows) throws IOException {
    try (JsonParser in = JSON.createParser(text)) {
      while (in.nextToken() != null) {
        if (syntax == Syntax.JSON) {
          rows.add(row(RowKind.INSERT, object(in, text)));
        } else {
          change(in, text, rows);
        }
      }
    }
  }

  /** Numbers keep their digits, as they never pass through a double. */
  private @Nullable String[] object(JsonParser in, String text) throws IOException {
    requireObject(in);
    @Nullable String[] texts = new String[columns.size()];
    boolean[] given = new boolean[columns.size()];
    for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
      Integer place = places.get(Names.fold(name));
      JsonToken token = in.nextToken();
      if (place == null) {
        in.skipChildren();
      } else if (given[place]) {
        throw invalid("a row gives " + Names.quote(name) + " twice. Correct it at the source.");
      } else {
        given[place] = true;
        texts[place] = token.isStructStart() ? nested(in, text) : in.getValueAsString();
      }
    }
    return texts;
  }

  private static String nested(JsonParser in, String text) throws IOException {
    long start = in.currentTokenLocation().getCharOffset();
    long end = in.skipChildren().currentLocation().getCharOffset();
    return text.substring((int) start, (int) end);
  }

  private void change(JsonParser in, String text, List<RowData> rows) throws IOException {
    requireObject(in);
    String operation = "";
    Map<String, @Nullable String[]> images = new HashMap<>();
    for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
      JsonToken token = in.nextToken();
      if (name.equals("op")) {
        operation = in.getValueAsString("");
      } else if ((name.equals("before") || name.equals("after")) && token != JsonToken.VALUE_NULL) {
        images.put(name, object(in, text));
      }
      in.skipChildren();
    }
    switch (operation) {
      case "c", "r" -> rows.add(row(RowKind.INSERT, image(images, "after")));
      case "d" -> rows.add(row(RowKind.DELETE, image(images, "before")));
      case "u" -> {
        rows.add(row(RowKind.UPDATE_BEFORE, image(images, "before")));
        rows.add(row(RowKind.UPDATE_AFTER, image(images, "after")));
      }
      default ->
          throw invalid(
              "a change has no op of c, r, u or d. Have Debezium send changes of rows alone, with schemas.enable=false.");
    }
  }

  private static @Nullable String[] image(Map<String, @Nullable String[]> images, String name) {
    @Nullable String[] image = images.get(name);
    if (image == null) {
      throw invalid(
          "a change lacks its row under '%s'. On PostgreSQL, set the table's REPLICA IDENTITY to FULL."
              .formatted(name));
    }
    return image;
  }

  private RowData row(RowKind kind, @Nullable String[] texts) {
    GenericRowData row = new GenericRowData(kind, texts.length);
    for (int i = 0; i < texts.length; i++) {
      row.setField(i, columns.get(i).value(texts[i]));
    }
    return row;
  }

  private static void requireObject(JsonParser in) {
    if (!in.isExpectedStartObjectToken()) {
      throw invalid("a row is not a JSON object. Write each as {\"column\": value, ...}.");
    }
  }

  private static TarnException invalid(String message) {
    return new TarnException(ErrorCode.INVALID_INPUT, message);
  }

  @Override
  public boolean isEndOfStream(RowData row) {
    return false;
  }

  @Override
  public TypeInformation<RowData> getProducedType() {
    return InternalTypeInfo.of(type);
  }
}
