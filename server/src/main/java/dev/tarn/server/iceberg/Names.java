package dev.tarn.server.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.catalog.Name;
import io.javalin.http.Context;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NoSuchWarehouseException;
import org.apache.iceberg.rest.RESTUtil;

/** Translates between the names in requests and the catalog's. A namespace is a schema. */
final class Names {
  private static final Pattern UNSAFE = Pattern.compile("[^A-Za-z0-9_-]+");
  private static final Pattern ESCAPED = Pattern.compile("~((?:[0-9a-f]{2})++)~");

  private Names() {}

  /** Reads {@code catalog} or {@code metalake.catalog}. */
  static Name warehouse(String text) {
    int dot = text.indexOf('.');
    if (text.length() > Name.MAX_LENGTH || dot == 0 || dot == text.length() - 1) {
      throw noWarehouse();
    }
    return dot < 0
        ? Name.DEFAULT_CATALOG.parent().child(text)
        : Name.of(text.substring(0, dot), text.substring(dot + 1));
  }

  /** Clients differ in whether they escape a prefix, so it holds nothing that they would. */
  static String prefix(Name catalog) {
    return catalog.parts().stream()
        .map(
            part ->
                UNSAFE
                    .matcher(part)
                    .replaceAll(
                        run -> "~" + HexFormat.of().formatHex(run.group().getBytes(UTF_8)) + "~"))
        .collect(Collectors.joining("."));
  }

  static Name catalog(Context call) {
    String prefix = call.pathParamMap().get("prefix");
    if (prefix == null) {
      return Name.DEFAULT_CATALOG;
    }
    return new Name(warehouse(prefix).parts().stream().map(Names::unescape).toList());
  }

  private static String unescape(String part) {
    return ESCAPED
        .matcher(part)
        .replaceAll(
            run ->
                Matcher.quoteReplacement(new String(HexFormat.of().parseHex(run.group(1)), UTF_8)));
  }

  static Name schema(Context call) {
    return schema(catalog(call), namespace(segment(call, 1)));
  }

  static Name schema(Name catalog, Namespace namespace) {
    if (namespace.length() != 1) {
      throw new NoSuchNamespaceException("Namespace does not exist: %s", namespace);
    }
    return catalog.child(namespace.level(0));
  }

  static Name table(Context call) {
    return table(
        catalog(call),
        Wire.checking(() -> TableIdentifier.of(namespace(segment(call, 1)), segment(call, 3))));
  }

  /** Clients ask for {@code db.t.snapshots} as a table first, and must hear that it is none. */
  static Name table(Name catalog, TableIdentifier table) {
    if (table.namespace().length() != 1) {
      throw new NoSuchTableException("Table does not exist: %s", table);
    }
    return catalog.child(table.namespace().level(0)).child(table.name());
  }

  static Namespace namespace(String text) {
    return Wire.checking(() -> Namespace.of(text.split("\u001f", -1)));
  }

  /**
   * A part of the path after {@code namespaces}. The router's own decoding will not do, as
   * Iceberg's Java client before 1.12 writes a space as a plus sign.
   */
  private static String segment(Context call, int offset) {
    String[] parts = call.path().split("/");
    int start = parts[3].equals("namespaces") && !call.pathParamMap().containsKey("prefix") ? 3 : 4;
    return Wire.checking(() -> RESTUtil.decodeString(parts[start + offset]));
  }

  static NoSuchWarehouseException noWarehouse() {
    return new NoSuchWarehouseException(
        "Warehouse does not exist. Name a catalog, as catalog or metalake.catalog, or leave the setting out. It is not a folder.");
  }

  static NoSuchNamespaceException noNamespace(Name schema) {
    return new NoSuchNamespaceException("Namespace does not exist: %s", schema.last());
  }

  static NoSuchTableException noTable(Name table) {
    return new NoSuchTableException(
        "Table does not exist: %s.%s", table.parent().last(), table.last());
  }

  static AlreadyExistsException tableExists(Name table) {
    return new AlreadyExistsException(
        "Table already exists: %s.%s", table.parent().last(), table.last());
  }
}
