package dev.tarn.server.iceberg;

import dev.tarn.catalog.Catalog;
import dev.tarn.catalog.Content;
import dev.tarn.catalog.DropMode;
import dev.tarn.catalog.Edit;
import dev.tarn.catalog.Entry;
import dev.tarn.catalog.Name;
import dev.tarn.catalog.Page;
import dev.tarn.core.Secrets;
import dev.tarn.server.http.Warehouses;
import io.javalin.http.BadRequestResponse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.rest.requests.CreateNamespaceRequest;
import org.apache.iceberg.rest.requests.UpdateNamespacePropertiesRequest;
import org.apache.iceberg.rest.responses.CreateNamespaceResponse;
import org.apache.iceberg.rest.responses.GetNamespaceResponse;
import org.apache.iceberg.rest.responses.UpdateNamespacePropertiesResponse;

/** Schemas, as Iceberg's namespaces. */
final class Namespaces {
  /** The property in which engines keep a namespace's comment. */
  private static final String COMMENT = "comment";

  private final Catalog catalog;
  private final Warehouses warehouses;

  Namespaces(Catalog catalog, Warehouses warehouses) {
    this.catalog = catalog;
    this.warehouses = warehouses;
  }

  List<String> list(Name owner, Page page) {
    return owner.equals(Name.DEFAULT_CATALOG) && catalog.find(owner).isEmpty()
        ? List.of()
        : catalog.names(owner, page);
  }

  Entry entry(Name schema) {
    return catalog.find(schema).orElseThrow(() -> Names.noNamespace(schema));
  }

  GetNamespaceResponse load(Name schema) {
    return GetNamespaceResponse.builder()
        .withNamespace(Namespace.of(schema.last()))
        .setProperties(properties(entry(schema)))
        .build();
  }

  CreateNamespaceResponse create(Name owner, CreateNamespaceRequest request) {
    if (request.namespace().length() != 1 || request.namespace().level(0).contains("\u001f")) {
      throw new BadRequestResponse(
          "a namespace has exactly one level, as it is a schema of the catalog. Choose another name.");
    }
    Name schema = Names.schema(owner, request.namespace());
    Map<String, String> properties = new HashMap<>(admitted(request.properties()));
    Optional<String> comment = Optional.ofNullable(properties.remove(COMMENT));
    Content content = Content.EMPTY.withComment(comment).withProperties(properties);
    if (owner.equals(Name.DEFAULT_CATALOG)) {
      catalog.ensure(owner);
    }
    Entry made = Attempts.on(schema, () -> catalog.create(schema, content));
    return CreateNamespaceResponse.builder()
        .withNamespace(request.namespace())
        .setProperties(properties(made))
        .build();
  }

  UpdateNamespacePropertiesResponse update(Name schema, UpdateNamespacePropertiesRequest request) {
    Set<String> removals = Wire.checking(() -> Set.copyOf(request.removals()));
    List<Edit> edits = new ArrayList<>();
    admitted(request.updates())
        .forEach(
            (key, value) ->
                edits.add(
                    key.equals(COMMENT)
                        ? new Edit.SetComment(Optional.of(value))
                        : new Edit.SetProperty(key, value)));
    removals.forEach(key -> edits.add(new Edit.RemoveProperty(key)));
    if (removals.contains(COMMENT)) {
      edits.add(new Edit.SetComment(Optional.empty()));
    }
    Map<String, String> before =
        Attempts.on(
            schema,
            () -> {
              Entry read = entry(schema);
              if (!edits.isEmpty()) {
                catalog.alter(schema, edits, Optional.of(read.revision()));
              }
              return properties(read);
            });
    Map<Boolean, List<String>> present =
        removals.stream().sorted().collect(Collectors.partitioningBy(before::containsKey));
    return UpdateNamespacePropertiesResponse.builder()
        .addUpdated(request.updates().keySet())
        .addRemoved(present.get(true))
        .addMissing(present.get(false))
        .build();
  }

  void drop(Name schema) {
    if (!Attempts.on(schema, () -> catalog.drop(schema, DropMode.RESTRICT, Optional.empty()))) {
      throw Names.noNamespace(schema);
    }
  }

  private Map<String, String> admitted(Map<String, String> properties) {
    Map<String, String> withoutNulls = Wire.checking(() -> Map.copyOf(properties));
    warehouses.admitParentProperties(withoutNulls);
    return withoutNulls;
  }

  private static Map<String, String> properties(Entry schema) {
    Map<String, String> properties = new LinkedHashMap<>(Secrets.hidden(schema.properties()));
    schema.comment().ifPresent(comment -> properties.put(COMMENT, comment));
    return properties;
  }
}
