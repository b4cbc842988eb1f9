package dev.tarn.iceberg;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.regex.Pattern;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.Encoder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Type;

/**
 * Iceberg's Java library puts a length before a partition value of type {@code fixed}, and expects
 * one there, while Avro and other writers have none. Tarn reads both forms, and writes neither.
 */
final class FixedPartitions {
  /** The definition of such a type in an Avro schema, or its name where it is used again. */
  private static final Pattern FIXED =
      Pattern.compile(
          "\\{\"type\":\"fixed\",\"name\":\"fixed_\\d+\",\"size\":\\d+}|(?<=[\\[,]|\"type\":)\"fixed_\\d+\"");

  private FixedPartitions() {}

  static boolean usedBy(TableMetadata metadata) {
    return metadata.specs().stream()
        .flatMap(spec -> spec.fields().stream())
        .filter(field -> field.transform().isIdentity())
        .map(field -> metadata.schema().findType(field.sourceId()))
        .anyMatch(type -> type != null && type.typeId() == Type.TypeID.FIXED);
  }

  /** A manifest in the form that the library reads. */
  static byte[] withLengths(byte[] manifest) {
    if (hasLengths(manifest)) {
      return manifest;
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataFileStream<GenericRecord> in =
            new DataFileStream<>(new ByteArrayInputStream(manifest), new GenericDatumReader<>());
        DataFileWriter<GenericRecord> out = new DataFileWriter<>(new LengthWriter())) {
      in.getMetaKeys().stream()
          .filter(key -> !DataFileWriter.isReservedMeta(key))
          .forEach(key -> out.setMeta(key, in.getMeta(key)));
      out.create(in.getSchema(), bytes);
      while (in.hasNext()) {
        out.append(in.next());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /** Only the Java library writes that header, and its older releases wrote plain Avro. */
  private static boolean hasLengths(byte[] manifest) {
    GenericDatumReader<GenericRecord> reader = new GenericDatumReader<>();
    try (DataFileStream<GenericRecord> in =
        new DataFileStream<>(new ByteArrayInputStream(manifest), reader)) {
      if (in.getMeta("iceberg.schema") == null) {
        return false;
      }
      // Read as bytes, a plain value's first byte is a wrong length, and the entry falls apart.
      String json = FIXED.matcher(in.getSchema().toString()).replaceAll("\"bytes\"");
      Schema withLengths = new Schema.Parser().parse(json);
      reader.setSchema(withLengths);
      reader.setExpected(withLengths);
      while (in.hasNext()) {
        in.next();
      }
      return true;
    } catch (IOException | RuntimeException e) {
      return false;
    }
  }

  private static final class LengthWriter extends GenericDatumWriter<GenericRecord> {
    @Override
    protected void writeFixed(Schema schema, Object value, Encoder out) throws IOException {
      if (schema.getProp("logicalType") == null) {
        out.writeBytes(((GenericFixed) value).bytes());
      } else {
        super.writeFixed(schema, value, out);
      }
    }
  }
}
