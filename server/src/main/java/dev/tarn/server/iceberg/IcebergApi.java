package dev.tarn.server.iceberg;

import dev.tarn.catalog.Catalog;
import dev.tarn.catalog.Name;
import dev.tarn.catalog.Page;
import dev.tarn.server.http.Api;
import dev.tarn.server.http.Failure;
import dev.tarn.server.http.Warehouses;
import dev.tarn.storage.Storage;
import io.javalin.http.BadRequestResponse;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.HandlerType;
import io.javalin.router.JavalinDefaultRoutingApi;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.requests.CommitTransactionRequest;
import org.apache.iceberg.rest.requests.CreateNamespaceRequest;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.requests.RegisterTableRequest;
import org.apache.iceberg.rest.requests.RenameTableRequest;
import org.apache.iceberg.rest.requests.UpdateNamespacePropertiesRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.rest.responses.ConfigResponse;
import org.apache.iceberg.rest.responses.ErrorResponse;
import org.apache.iceberg.rest.responses.ListNamespacesResponse;
import org.apache.iceberg.rest.responses.ListTablesResponse;

/** The routes of Iceberg's REST catalog. */
public final class IcebergApi implements Api {
  private static final String PREFIX = "/iceberg";

  private final Catalog catalog;
  private final Warehouses warehouses;
  private final Namespaces namespaces;
  private final Tables tables;
  private final Creations creations;
  private final Commits commits;
  private final Map<Endpoint, Handler> endpoints = new LinkedHashMap<>();

  public IcebergApi(Catalog catalog, Storage storage, Warehouses warehouses) {
    MetadataFiles files = new MetadataFiles(storage);
    this.catalog = catalog;
    this.warehouses = warehouses;
    namespaces = new Namespaces(catalog, warehouses);
    tables = new Tables(catalog, files);
    creations = new Creations(catalog, files, warehouses);
    commits = new Commits(catalog, tables, creations, files, warehouses);
    endpoints.put(Endpoint.V1_LOAD_TABLE, this::loadTable);
    endpoints.put(Endpoint.V1_UPDATE_TABLE, this::updateTable);
    endpoints.put(Endpoint.V1_TABLE_EXISTS, done(call -> tables.entry(Names.table(call))));
    endpoints.put(Endpoint.V1_LIST_TABLES, this::listTables);
    endpoints.put(Endpoint.V1_CREATE_TABLE, this::createTable);
    endpoints.put(Endpoint.V1_REGISTER_TABLE, this::registerTable);
    endpoints.put(Endpoint.V1_RENAME_TABLE, done(this::renameTable));
    endpoints.put(Endpoint.V1_DELETE_TABLE, done(this::dropTable));
    endpoints.put(Endpoint.V1_COMMIT_TRANSACTION, done(this::commitTransaction));
    endpoints.put(Endpoint.V1_LIST_NAMESPACES, this::listNamespaces);
    endpoints.put(Endpoint.V1_CREATE_NAMESPACE, this::createNamespace);
    endpoints.put(
        Endpoint.V1_LOAD_NAMESPACE, call -> Wire.write(call, namespaces.load(Names.schema(call))));
    endpoints.put(Endpoint.V1_NAMESPACE_EXISTS, done(call -> namespaces.entry(Names.schema(call))));
    endpoints.put(Endpoint.V1_UPDATE_NAMESPACE, this::updateNamespace);
    endpoints.put(Endpoint.V1_DELETE_NAMESPACE, done(call -> namespaces.drop(Names.schema(call))));
  }

  @Override
  public String prefix() {
    return PREFIX;
  }

  @Override
  public void mount(JavalinDefaultRoutingApi routes) {
    routes.get(PREFIX + "/v1/config", this::config);
    // The routes without a prefix come first: a namespace may be called "namespaces".
    for (String catalogPart : List.of("", "/{prefix}")) {
      endpoints.forEach(
          (endpoint, handler) ->
              routes.addHttpHandler(
                  HandlerType.findOrCreate(endpoint.httpMethod()),
                  PREFIX + endpoint.path().replace("/{prefix}", catalogPart),
                  handler));
    }
  }

  @Override
  public void fail(Context request, Failure failure) {
    ErrorResponse error = Errors.of(failure);
    Wire.write(request.status(error.code()), error);
  }

  private static Handler done(Handler work) {
    return call -> {
      work.handle(call);
      call.status(204);
    };
  }

  private void config(Context call) {
    ConfigResponse.Builder config =
        ConfigResponse.builder().withEndpoints(List.copyOf(endpoints.keySet()));
    String warehouse = call.queryParam("warehouse");
    if (warehouse != null && !warehouse.isEmpty()) {
      Name chosen = Names.warehouse(warehouse);
      if (!chosen.equals(Name.DEFAULT_CATALOG) && catalog.find(chosen).isEmpty()) {
        throw Names.noWarehouse();
      }
      config.withOverride("prefix", Names.prefix(chosen));
    }
    Wire.write(call, config.build());
  }

  private void listNamespaces(Context call) {
    Name owner = Names.catalog(call);
    String parent = call.queryParam("parent");
    ListNamespacesResponse.Builder found = ListNamespacesResponse.builder();
    if (parent == null || parent.isEmpty()) {
      Page page = Paging.asked(call);
      List<String> names = namespaces.list(owner, page);
      names.forEach(name -> found.add(Namespace.of(name)));
      Paging.next(page, names).ifPresent(found::nextPageToken);
    } else {
      namespaces.entry(Names.schema(owner, Names.namespace(parent)));
    }
    Wire.write(call, found.build());
  }

  private void createNamespace(Context call) {
    Wire.write(
        call,
        namespaces.create(Names.catalog(call), Wire.read(call, CreateNamespaceRequest.class)));
  }

  private void updateNamespace(Context call) {
    Wire.write(
        call,
        namespaces.update(
            Names.schema(call), Wire.read(call, UpdateNamespacePropertiesRequest.class)));
  }

  private void listTables(Context call) {
    Name schema = Names.schema(call);
    Page page = Paging.asked(call);
    List<String> names = tables.list(schema, page);
    Namespace namespace = Namespace.of(schema.last());
    ListTablesResponse.Builder found = ListTablesResponse.builder();
    names.forEach(name -> found.add(TableIdentifier.of(namespace, name)));
    Paging.next(page, names).ifPresent(found::nextPageToken);
    Wire.write(call, found.build());
  }

  private void loadTable(Context call) {
    String snapshots = Objects.requireNonNullElse(call.queryParam("snapshots"), "all");
    if (!snapshots.equals("all") && !snapshots.equals("refs")) {
      throw new BadRequestResponse("the parameter snapshots is either all or refs.");
    }
    Loaded table = tables.load(Names.table(call));
    String tag = "\"" + table.tag() + (snapshots.equals("all") ? "\"" : "-refs\"");
    call.header("ETag", tag);
    if (tag.equals(call.header("If-None-Match"))) {
      call.status(304);
    } else {
      Wire.write(
          call, snapshots.equals("all") ? table.document() : table.document().withoutHistory());
    }
  }

  private void createTable(Context call) {
    CreateTableRequest request = Wire.read(call, CreateTableRequest.class);
    Name name = Names.schema(call).child(request.name());
    if (request.stageCreate()) {
      Wire.write(call, creations.stage(name, request));
    } else {
      reply(call, creations.create(name, request));
    }
  }

  private void registerTable(Context call) {
    RegisterTableRequest request = Wire.read(call, RegisterTableRequest.class);
    reply(call, creations.register(Names.schema(call).child(request.name()), request));
  }

  private void updateTable(Context call) {
    UpdateTableRequest request = Wire.read(call, UpdateTableRequest.class);
    reply(call, commits.commit(Names.table(call), request));
  }

  private void commitTransaction(Context call) {
    Name owner = Names.catalog(call);
    Map<Name, UpdateTableRequest> changes = new HashMap<>();
    for (UpdateTableRequest change :
        Wire.read(call, CommitTransactionRequest.class).tableChanges()) {
      if (changes.put(Names.table(owner, change.identifier()), change) != null) {
        throw new BadRequestResponse(
            "the transaction names " + change.identifier() + " twice. Join its changes.");
      }
    }
    commits.commit(changes);
  }

  private void renameTable(Context call) {
    RenameTableRequest request = Wire.read(call, RenameTableRequest.class);
    Name owner = Names.catalog(call);
    tables.rename(
        Names.table(owner, request.source()),
        Names.schema(owner, request.destination().namespace()).child(request.destination().name()));
  }

  private void dropTable(Context call) {
    if (Boolean.parseBoolean(call.queryParam("purgeRequested"))) {
      tables.purge(Names.table(call), warehouses);
    } else {
      tables.drop(Names.table(call));
    }
  }

  private static void reply(Context call, Loaded table) {
    Wire.write(call.header("ETag", "\"" + table.tag() + "\""), table.document());
  }
}
