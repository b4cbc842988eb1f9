package dev.tarn.architect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tarn.Tarn;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Checks the design of a pipeline, and changes nothing. It holds only settings, so it can be shared
 * between threads. What cannot be read as YAML or JSON ends in a {@link TarnException}; all else in
 * a {@link Verdict}.
 *
 * <pre>{@code
 * Verdict verdict = Architect.of(Tarn.open()).check(Path.of("orders.yaml"));
 * verdict.findings().forEach(finding -> System.out.println(finding.message()));
 * verdict.sql().ifPresent(System.out::println);
 * }</pre>
 */
public final class Architect {
  /** The largest design that is read. */
  public static final int MAX_BYTES = 1 << 20;

  static final int MAX_TARGETS = 32;
  static final List<String> FIELDS = List.of("source", "runtime", "targets", "$schema");

  private static final Comparator<Finding> ORDER =
      Comparator.comparing(Finding::code)
          .thenComparingInt(Finding::line)
          .thenComparing(Finding::field)
          .thenComparing(Finding::message);

  private final Inspection inspection;
  private final Addresses addresses;
  private final Optional<String> catalog;

  private Architect(Inspection inspection, Addresses addresses, Optional<String> catalog) {
    this.catalog = catalog;
    this.inspection = inspection;
    this.addresses = addresses;
  }

  /** Opens tables as this {@code Tarn} does; relative paths start where its own do. */
  public static Architect of(Tarn tarn) {
    return new Architect(
        new Inspection(tarn, folder -> {}, false),
        new Addresses(path -> tarn.storage().store().locate(path).toString()),
        Optional.empty());
  }

  /** Has relative paths start in a folder. */
  public Architect relativeTo(Location folder) {
    return new Architect(
        inspection, new Addresses(path -> folder.resolve(path).toString()), catalog);
  }

  /**
   * Shows the folder of each target to a guard before looking at it; what it throws ends the check.
   */
  public Architect guardedBy(Consumer<Location> guard) {
    return new Architect(
        new Inspection(inspection.tarn(), guard, inspection.offline()), addresses, catalog);
  }

  /**
   * Opens no table and no catalog. A new table is taken on trust, and an existing one cannot pass.
   */
  public Architect offline() {
    return new Architect(
        new Inspection(inspection.tarn(), inspection.guard(), true), addresses, catalog);
  }

  /**
   * Has the SQL say where the catalog of named tables is. Without this a job takes {@code
   * TARN_CATALOG} from its own environment, or else the embedded catalog of its machine.
   */
  public Architect namingCatalog(String address) {
    return new Architect(inspection, addresses, Optional.of(address));
  }

  /** The JSON Schema of design files, for editors. */
  public static String jsonSchema() {
    try (InputStream schema =
        requireNonNull(Architect.class.getResourceAsStream("design.schema.json"))) {
      return new String(schema.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Verdict check(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return check(DesignText.decode(in));
    } catch (IOException e) {
      throw new TarnException(
          ErrorCode.INVALID_INPUT,
          "cannot read the design "
              + file
              + ": "
              + (e instanceof NoSuchFileException
                  ? "there is no such file"
                  : Files.isDirectory(file) ? "it is a folder" : "check its owner and mode")
              + ". Give a YAML or JSON file; 'tarn design' drafts one.",
          e);
    }
  }

  /** Reads a design from a stream, which is left open. */
  public Verdict check(InputStream design) throws IOException {
    return check(DesignText.decode(design));
  }

  /** Checks the text of a design. */
  public Verdict check(String design) {
    Set<Finding> found = new TreeSet<>(ORDER);
    Node.Members tree = DesignText.parse(design);
    Section top = new Section(found, "", tree.line(), tree).allowing(FIELDS);
    Source source = Source.read(top.section("source"), addresses);
    Job job = Job.read(top.section("runtime"), addresses);
    top.require("targets", Code.LOAD_BEARING_VALUE_REQUIRED, "List at least one table to write.");
    List<Section> sections = top.sections("targets");
    if (sections.size() > MAX_TARGETS) {
      throw DesignText.limit("it has more than " + MAX_TARGETS + " targets. Split it.");
    }
    List<Target> targets = sections.stream().map(at -> new Target(at, addresses)).toList();
    for (int i = 0; i < targets.size(); i++) {
      TargetRules.check(source, targets.get(i), inspection.tarn().storage());
      checkApart(targets.get(i), targets.subList(0, i), source, job);
    }
    // SQL for stock connectors alone must run where Tarn's jar is not.
    boolean withTarn = targets.stream().anyMatch(target -> target.is(Target.Connector.TARN));
    Source printed = withTarn ? source.checked() : source;
    printed.checkReader();
    if (source
        .path()
        .flatMap(path -> job.checkpointLocation().filter(other -> Addresses.overlap(path, other)))
        .isPresent()) {
      source
          .at()
          .report(
              Code.LOCATION_CONFLICT,
              "from",
              "The source's files and the checkpoints share a folder, so checkpoints could be read as rows.",
              "Give each a place of its own.");
    }
    if (catalog.filter(Addresses::holdsSecret).isPresent()) {
      targets.stream()
          .filter(target -> target.table.isPresent())
          .forEach(
              target ->
                  target.at.report(
                      Code.LOAD_BEARING_VALUE_REQUIRED,
                      "table",
                      "The catalog's address holds credentials, which would end up in the SQL.",
                      "Give it as TARN_CATALOG, here and to the job."));
    }
    List<Stored> tables = targets.stream().map(inspection::inspect).toList();
    List<Finding> findings =
        found.stream().filter(finding -> finding.status() != Status.ADVISORY).toList();
    return new Verdict(
        findings,
        found.stream().filter(finding -> finding.status() == Status.ADVISORY).toList(),
        findings.isEmpty()
            ? Optional.of(
                new Pipeline(
                    inspection.tarn(),
                    Script.of(job, source.checked(), tables, catalog),
                    Script.of(job, printed, tables, catalog),
                    source,
                    targets))
            : Optional.empty());
  }

  private static void checkApart(Target target, List<Target> earlier, Source source, Job job) {
    if (!target.name.isEmpty()
        && (target.name.equalsIgnoreCase(source.name())
            || earlier.stream().anyMatch(other -> other.name.equalsIgnoreCase(target.name)))) {
      target.at.report(
          Code.NAME_CONFLICT,
          "name",
          "The source or another target has this name too.",
          "Give each its own.");
    }
    Stream<String> taken =
        Stream.concat(
                Stream.of(source.path(), job.checkpointLocation()),
                earlier.stream().map(other -> other.location))
            .flatMap(Optional::stream);
    if (taken.anyMatch(
            other -> target.location.filter(own -> Addresses.overlap(own, other)).isPresent())
        || (target.table.isPresent()
            && earlier.stream().anyMatch(other -> other.table.equals(target.table)))) {
      target.at.report(
          Code.LOCATION_CONFLICT,
          target.placeField(),
          "This table is in, around or the same as another target, the source's files or the checkpoints.",
          "Give each a place of its own.");
    }
  }
}
