package dev.tarn.server.gravitino;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.catalog.Entry;
import dev.tarn.catalog.Revision;
import dev.tarn.layout.TableDefinition;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Optional;

/**
 * An ETag.
 *
 * @param definition a digest of a table's columns, layout and properties, which other engines
 *     change without the catalog; empty above tables
 */
record Tag(Revision revision, String definition) {
  private static final int DIGEST_BYTES = 8;

  static Tag of(Entry entry) {
    return new Tag(entry.revision(), "");
  }

  static Tag of(Entry table, TableDefinition definition) {
    try {
      byte[] digest =
          MessageDigest.getInstance("SHA-256").digest(definition.toString().getBytes(UTF_8));
      return new Tag(table.revision(), HexFormat.of().formatHex(digest, 0, DIGEST_BYTES));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  static Optional<Tag> parse(String text) {
    String[] parts = text.split("\\.", 2);
    return Revision.parse(parts[0])
        .map(revision -> new Tag(revision, parts.length == 2 ? parts[1] : ""));
  }

  @Override
  public String toString() {
    return revision + (definition.isEmpty() ? "" : "." + definition);
  }
}
