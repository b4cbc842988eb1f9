package dev.tarn.catalog.remote;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.catalog.Catalog;
import dev.tarn.catalog.Content;
import dev.tarn.catalog.DropMode;
import dev.tarn.catalog.Edit;
import dev.tarn.catalog.Entry;
import dev.tarn.catalog.Event;
import dev.tarn.catalog.Name;
import dev.tarn.catalog.Page;
import dev.tarn.catalog.PointerSwap;
import dev.tarn.catalog.Revision;
import dev.tarn.core.Location;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * The catalog of a {@code tarn serve}. It holds names only: the client reaches the files itself.
 */
public final class RemoteCatalog implements Catalog {
  private final Connection server;

  private RemoteCatalog(Connection server) {
    this.server = server;
  }

  /** Sends nothing until the first call. */
  public static RemoteCatalog connect(URI server, Optional<String> token) {
    return new RemoteCatalog(new Connection(server, token));
  }

  /** The folder under which the server wants new tables. */
  public Location warehouse() {
    return server.call(
        Call.WAREHOUSE, Encoding.object(), reply -> Location.parse(reply.text("warehouse")));
  }

  @Override
  public Optional<Entry> find(Name name) {
    return server.call(
        Call.FIND,
        Encoding.named(name),
        reply -> reply.optionalObject("entry").map(Decoding::entry));
  }

  @Override
  public Entry load(Name name) {
    return server.call(Call.LOAD, Encoding.named(name), RemoteCatalog::entry);
  }

  @Override
  public List<Entry> list(Name parent, Page page) {
    return server.call(Call.LIST, paged(parent, page), RemoteCatalog::entries);
  }

  @Override
  public List<String> names(Name parent, Page page) {
    return server.call(Call.NAMES, paged(parent, page), reply -> reply.texts("names"));
  }

  @Override
  public Entry create(Name name, Content content) {
    return server.call(
        Call.CREATE,
        Encoding.named(name).set("content", Encoding.content(content)),
        RemoteCatalog::entry);
  }

  @Override
  public Entry alter(Name name, List<Edit> edits, Optional<Revision> expected) {
    return server.call(
        Call.ALTER,
        expecting(name, expected).set("edits", Encoding.array(edits, Encoding::edit)),
        RemoteCatalog::entry);
  }

  @Override
  public boolean drop(Name name, DropMode mode, Optional<Revision> expected) {
    return server.call(
        Call.DROP,
        expecting(name, expected).put("mode", mode.name().toLowerCase(Locale.ROOT)),
        reply -> reply.flag("dropped"));
  }

  @Override
  public boolean purge(Name table, Optional<Revision> expected) {
    return server.call(Call.PURGE, expecting(table, expected), reply -> reply.flag("dropped"));
  }

  @Override
  public List<Entry> commit(List<PointerSwap> swaps) {
    return server.call(
        Call.COMMIT,
        Encoding.object().set("swaps", Encoding.array(swaps, Encoding::swap)),
        RemoteCatalog::entries);
  }

  @Override
  public List<Event> changes(long after, int limit) {
    return server.call(
        Call.CHANGES,
        Encoding.object().put("after", after).put("limit", limit),
        reply -> reply.objects("changes").stream().map(Decoding::event).toList());
  }

  @Override
  public void close() {
    // Java's HTTP client lets go of its connections once it is no longer referred to.
  }

  private static ObjectNode paged(Name parent, Page page) {
    return Encoding.named(parent).put("after", page.after()).put("limit", page.limit());
  }

  private static ObjectNode expecting(Name name, Optional<Revision> expected) {
    return Encoding.named(name).put("revision", expected.map(Revision::toString).orElse(null));
  }

  private static Entry entry(Members reply) {
    return Decoding.entry(reply.object("entry"));
  }

  private static List<Entry> entries(Members reply) {
    reply.required("entries");
    return reply.objects("entries").stream().map(Decoding::entry).toList();
  }
}
