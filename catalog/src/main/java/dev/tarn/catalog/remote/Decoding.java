package dev.tarn.catalog.remote;

import dev.tarn.catalog.Content;
import dev.tarn.catalog.Edit;
import dev.tarn.catalog.Entry;
import dev.tarn.catalog.Event;
import dev.tarn.catalog.Name;
import dev.tarn.catalog.PointerSwap;
import dev.tarn.catalog.Revision;
import dev.tarn.catalog.Stamp;
import dev.tarn.catalog.TableRef;
import dev.tarn.core.Format;
import dev.tarn.core.Location;
import java.time.Instant;
import java.util.Optional;

/** Reads what {@link Encoding} writes. */
public final class Decoding {
  private Decoding() {}

  public static Name name(Members json) {
    json.required("name");
    return new Name(json.texts("name"));
  }

  public static Optional<Revision> revision(Members json) {
    return json.optionalText("revision")
        .map(
            text ->
                Revision.parse(text).orElseThrow(() -> Members.wrong("revision", "ID-VERSION")));
  }

  public static Content content(Members json) {
    return new Content(
        json.optionalText("comment"),
        json.textMap("properties"),
        json.optionalText("provider"),
        json.optionalObject("table").map(Decoding::table));
  }

  public static Edit edit(Members json) {
    return switch (json.text("edit")) {
      case "setProperty" -> new Edit.SetProperty(json.text("key"), json.text("value"));
      case "removeProperty" -> new Edit.RemoveProperty(json.text("key"));
      case "setComment" -> new Edit.SetComment(json.optionalText("comment"));
      case "rename" -> new Edit.Rename(name(json));
      case "setInUse" -> new Edit.SetInUse(json.flag("inUse"));
      case "setTable" -> new Edit.SetTable(table(json.object("table")));
      default -> throw Members.wrong("edit", "an edit that this version of Tarn knows");
    };
  }

  public static PointerSwap swap(Members json) {
    return new PointerSwap(
        name(json),
        json.number("id"),
        json.text("expected"),
        json.text("next"),
        Location.parse(json.text("location")));
  }

  static Entry entry(Members json) {
    return new Entry(
        name(json),
        revision(json).orElseThrow(),
        json.flag("inUse"),
        content(json.object("content")),
        stamp(json.object("created")),
        json.optionalObject("modified").map(Decoding::stamp));
  }

  static Event event(Members json) {
    return new Event(
        json.number("cursor"),
        json.choice("action", Event.Action.class),
        name(json),
        new Revision(json.number("id"), json.number("version")),
        json.number("parentId"),
        json.optional("formerName").map(unused -> new Name(json.texts("formerName"))),
        stamp(json));
  }

  private static TableRef table(Members json) {
    return new TableRef(
        json.choice("format", Format.class),
        Location.parse(json.text("location")),
        json.flag("managed"),
        json.optionalText("metadata"));
  }

  private static Stamp stamp(Members json) {
    return new Stamp(json.text("user"), Instant.parse(json.text("time")));
  }
}
