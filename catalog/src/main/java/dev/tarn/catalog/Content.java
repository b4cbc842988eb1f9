package dev.tarn.catalog;

import java.util.Map;
import java.util.Optional;

/**
 * What an entry says.
 *
 * @param provider a catalog's provider in Gravitino's terms, which is only kept and shown
 * @param table present for a table, and only then
 */
public record Content(
    Optional<String> comment,
    Map<String, String> properties,
    Optional<String> provider,
    Optional<TableRef> table) {
  public static final Content EMPTY =
      new Content(Optional.empty(), Map.of(), Optional.empty(), Optional.empty());

  public Content {
    comment.ifPresent(Texts::checkComment);
    provider.ifPresent(text -> Texts.check("a provider", text, Name.MAX_LENGTH));
    properties = Texts.checked(properties);
  }

  public static Content of(TableRef table) {
    return EMPTY.withTable(table);
  }

  public Content withComment(Optional<String> other) {
    return new Content(other, properties, provider, table);
  }

  public Content withProperties(Map<String, String> other) {
    return new Content(comment, other, provider, table);
  }

  public Content withProvider(String other) {
    return new Content(comment, properties, Optional.of(other), table);
  }

  public Content withTable(TableRef other) {
    return new Content(comment, properties, provider, Optional.of(other));
  }
}
