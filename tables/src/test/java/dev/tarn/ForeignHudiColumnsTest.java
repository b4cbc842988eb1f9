package dev.tarn;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Format;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;

/** Columns that other engines give a Hudi table, and Tarn does not. */
class ForeignHudiColumnsTest extends Lake {
  private void replaceInMetadata(String text, String replacement) throws IOException {
    try (Stream<Path> files = Files.walk(Path.of(path(), ".hoodie"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        String content = Files.readString(file, ISO_8859_1);
        if (content.contains(text)) {
          Files.writeString(file, content.replace(text, replacement), ISO_8859_1);
        }
      }
    }
  }

  @Test
  void aTableOrderedByTextTakesLoadsAndAlterations() throws IOException {
    make(
        in(Format.HUDI).key("id").eventTime("id"),
        "SELECT id, '2024-02' AS stamp FROM range(2) r(id)");
    replaceInMetadata("ordering.fields=id", "ordering.fields=stamp");

    append("SELECT 2::BIGINT AS id, '2024-02' AS stamp");
    load(LoadOptions.Mode.UPSERT, csv("id,stamp", "0,2024-01", "1,2024-10", "1,2024-03"));
    table().alter(new Alteration().zorderBy("id", "stamp"));

    assertThat(query("FROM t ORDER BY id")).containsExactly("0|2024-02", "1|2024-10", "2|2024-02");
  }

  /** Keeps the length of the schema, which commits store. */
  private void retypeFloats(String type) throws IOException {
    replaceInMetadata("\"float\"],\"default\":null", "%-23s".formatted("\"" + type + "\"]"));
  }

  @Test
  void floatsThatBecameDoublesKeepTheirDigits() throws IOException {
    make(
        in(Format.HUDI),
        "SELECT f, [f] AS l, {'x': f} AS s, MAP {'k': f} AS m FROM (SELECT 0.1::FLOAT AS f)");
    retypeFloats("double");
    String values = "SELECT f, l[1], s.x, m['k'] FROM t WHERE f = 0.1::DOUBLE";

    assertThat(query(values)).containsExactly("0.1|0.1|0.1|0.1");
    rewriteAll();
    assertThat(query(values)).containsExactly("0.1|0.1|0.1|0.1");
  }

  @Test
  void floatsThatBecameTextAreRefused() throws IOException {
    make(in(Format.HUDI), "SELECT 1e10::FLOAT AS f");
    retypeFloats("string");

    assertRefused(ErrorCode.UNSUPPORTED, () -> query("FROM t"), "has become text");
  }

  @Test
  void anOldStyleListKeepsItsStructsOfOneField() throws IOException {
    make(in(Format.HUDI), "SELECT [{'y': 'later', 'x': 0}] AS l");
    MessageType old =
        MessageTypeParser.parseMessageType(
            "message t { optional group l (LIST) { repeated group array { optional int32 x; } } }");
    Group row = new SimpleGroup(old);
    Group list = row.addGroup("l");
    list.addGroup("array").add("x", 7);
    list.addGroup("array");
    try (ParquetWriter<Group> writer =
        ExampleParquetWriter.builder(new LocalOutputFile(files().get(0).location().toPath()))
            .withWriteMode(ParquetFileWriter.Mode.OVERWRITE)
            .withType(old)
            .build()) {
      writer.write(row);
    }

    assertThat(query("SELECT l::VARCHAR FROM t"))
        .containsExactly("[{'y': NULL, 'x': 7}, {'y': NULL, 'x': NULL}]");
  }

  @Test
  void aTableWithDeleteMarksIsOptimizedButNotLoaded() throws IOException {
    make(in(Format.HUDI).key("id"), "SELECT 1 AS id, NULL::BOOLEAN AS xhoodie_is_deleted");
    replaceInMetadata("xhoodie_is_deleted", "_hoodie_is_deleted");

    assertThat(rewriteAll().rewrittenFiles()).isOne();

    assertThat(query("SELECT id, _hoodie_is_deleted FROM t")).containsExactly("1|null");
    assertRefused(
        ErrorCode.UNSUPPORTED,
        () -> append("SELECT 2 AS id, true AS _hoodie_is_deleted"),
        "_hoodie_is_deleted");
  }
}
