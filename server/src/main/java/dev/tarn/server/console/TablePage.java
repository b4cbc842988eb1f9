package dev.tarn.server.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.Description;
import dev.tarn.FileListing;
import dev.tarn.Table;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.core.TimelineEntry;
import dev.tarn.core.Version;
import dev.tarn.schema.ColumnPath;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;

/**
 * One table as one HTML file that needs no server and no network: the console's own views, with the
 * answers that the server would give packed inside.
 */
public final class TablePage {
  private static final String ENTRY = "offline.js";
  private static final Pattern IMPORT = Pattern.compile("from \"\\./([a-z0-9-]+\\.js)\"");
  private static final JsonMapper MAPPER = new JsonMapper();

  private final ObjectNode overview;
  private final Location location;
  private final List<FileListing> listings;

  TablePage(ObjectNode overview, Location location, List<FileListing> listings) {
    this.overview = overview;
    this.location = location;
    this.listings = listings;
  }

  /** With the files before and after the last optimize, if the table still has those versions. */
  public static TablePage of(Table table) {
    return of(table, table.describe());
  }

  /** For a caller that has the description already, which takes seconds on a large table. */
  public static TablePage of(Table table, Description description) {
    List<TimelineEntry> timeline = table.timeline();
    List<FileListing> listings = new ArrayList<>(List.of(table.files()));
    ObjectNode overview = OverviewJson.of(table, description, timeline);
    Optional<Rewrite> last = Rewrite.last(timeline);
    try {
      if (last.isPresent()) {
        include(table, last.get().before(), listings);
        include(table, last.get().after(), listings);
        OverviewJson.putComparison(overview, last.get(), true);
      }
    } catch (TarnException e) {
      if (e.code() != ErrorCode.VERSION_NOT_FOUND) {
        throw e;
      }
    }
    return new TablePage(overview, table.location(), listings);
  }

  /** With the files of an earlier version beside today's. */
  public static TablePage comparing(Table table, Description description, Version earlier) {
    FileListing now = table.files();
    List<FileListing> listings = new ArrayList<>(List.of(now));
    include(table, earlier, listings);
    ObjectNode overview = OverviewJson.of(table, description, table.timeline());
    OverviewJson.putComparison(
        overview, new Rewrite(earlier, now.version().orElse(earlier)), false);
    return new TablePage(overview, table.location(), listings);
  }

  private static void include(Table table, Version version, List<FileListing> listings) {
    if (listings.stream().noneMatch(each -> each.version().equals(Optional.of(version)))) {
      listings.add(table.files(version));
    }
  }

  /** Nothing of the table appears as markup: all of it is in Base64. */
  public void writeTo(Writer out) throws IOException {
    String nonce = UUID.randomUUID().toString();
    out.write(
        """
        <!doctype html>
        <html lang="en">
        <meta charset="utf-8">
        <meta http-equiv="Content-Security-Policy" content="%s">
        <meta name="viewport" content="width=device-width, initial-scale=1">
        <title>Tarn</title>
        <link rel="icon" href="data:,">
        """
            .formatted(Assets.policy("'nonce-" + nonce + "'")));
    String styles = Assets.STYLES.stream().map(Assets::text).collect(joining("\n"));
    out.write("<style nonce=\"" + nonce + "\">\n" + styles + "</style>\n");
    out.write("<body><noscript>This page needs JavaScript.</noscript>\n");
    writeAnswers(out);
    String d3 = "/*\n" + Assets.text(Assets.D3_LICENSE) + "*/\n" + Assets.text(Assets.D3);
    ObjectNode importMap = MAPPER.createObjectNode();
    addModule(ENTRY, importMap.putObject("imports"));
    String script = "<script nonce=\"" + nonce + "\"";
    out.write(script + ">" + d3 + "</script>\n");
    out.write(script + " type=\"importmap\">" + importMap + "</script>\n");
    out.write(script + " type=\"module\">import \"tarn/" + ENTRY + "\";</script>\n");
  }

  private void writeAnswers(Writer out) throws IOException {
    ArrayNode versions = overview.putArray("packed");
    listings.forEach(listing -> versions.add(listing.version().map(Version::id).orElse(null)));
    pack(out, "overview", overview);
    for (int i = 0; i < listings.size(); i++) {
      FileListing listing = listings.get(i);
      pack(out, "files-" + i, ListingJson.files(listing, location));
      int place = 0;
      for (ColumnPath column : listing.schema().leaves().keySet()) {
        pack(out, "bounds-" + i + "-" + place++, ListingJson.bounds(listing, column));
      }
    }
  }

  /** Each answer is compressed alone, so that the browser unpacks only the columns in use. */
  private static void pack(Writer out, String id, ObjectNode answer) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream gzip = new QuickGzip(packed)) {
      MAPPER.writeValue(gzip, answer);
    }
    out.write("<script type=\"application/gzip\" id=\"" + id + "\">");
    out.write(Base64.getEncoder().encodeToString(packed.toByteArray()));
    out.write("</script>\n");
  }

  /** The usual level costs seconds on a large table, and saves only a tenth. */
  private static final class QuickGzip extends GZIPOutputStream {
    QuickGzip(OutputStream out) throws IOException {
      super(out, 1 << 16);
      def.setLevel(Deflater.BEST_SPEED);
    }
  }

  /** A module in a data URL has no folder, so its imports get names that the import map knows. */
  private static void addModule(String name, ObjectNode imports) {
    if (imports.has("tarn/" + name)) {
      return;
    }
    String source = Assets.text(name);
    byte[] renamed = IMPORT.matcher(source).replaceAll("from \"tarn/$1\"").getBytes(UTF_8);
    imports.put(
        "tarn/" + name,
        "data:text/javascript;base64," + Base64.getEncoder().encodeToString(renamed));
    IMPORT.matcher(source).results().forEach(found -> addModule(found.group(1), imports));
  }
}
