package dev.tarn.hudi;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.core.Version;
import dev.tarn.format.Buckets;
import dev.tarn.format.DataFile;
import dev.tarn.format.FileShape;
import dev.tarn.format.FileShape.Trait;
import dev.tarn.format.Limitation;
import dev.tarn.format.Listing;
import dev.tarn.format.Partition;
import dev.tarn.format.Snapshot;
import dev.tarn.format.StreamPosition;
import dev.tarn.layout.PartitionField;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.Schema;
import java.io.IOException;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One version of a Hudi table. */
final class HudiSnapshot implements Snapshot {
  private static final Set<Trait> TRAITS =
      Set.of(
          Trait.EMPTY_PARTITION_IS_NULL,
          Trait.WIDE_DECIMALS,
          Trait.BARE_INTEGERS,
          Trait.CONVERTS_FLOATS_AS_TEXT,
          Trait.KEEPS_EMPTY_FILES);

  /**
   * A writer on a bloom index fails on a file without a key filter. This one has one hash and eight
   * bits, all set, so the writer looks in the file itself.
   */
  private static final Map<String, String> OPEN_KEY_FILTER =
      Map.of(
          "hoodie_bloom_filter_type_code",
          "SIMPLE",
          "org.apache.hudi.bloomfilter",
          "/////wAAAAEBAAAACP8=");

  private final TableFolder table;
  private final TableConfig config;
  private final Cut cut;
  private final CommitBody schemaCommit;
  private final org.apache.avro.Schema avro;
  private final TableDefinition definition;
  private final PartitionPaths paths;
  private @Nullable List<Limitation> limitations;
  private @Nullable LiveFiles live;
  private @Nullable Boolean unknownBuckets;

  HudiSnapshot(TableFolder table, TableConfig config, Cut cut) throws IOException {
    this.table = table;
    this.config = config;
    this.cut = cut;
    this.schemaCommit = schemaCommit(cut);
    String schema =
        schemaCommit.schema().isEmpty()
            ? config.get(TableConfig.CREATE_SCHEMA)
            : schemaCommit.schema();
    if (schema.isEmpty()) {
      throw new TarnException(
          ErrorCode.UNSUPPORTED,
          "the Hudi table at "
              + table.root()
              + " stores no schema yet. Write to it once with the engine that made it.");
    }
    this.avro =
        config.dropsPartitionColumns()
            ? AvroSchemas.withPartitionColumns(AvroSchemas.parse(schema), config)
            : AvroSchemas.parse(schema);
    this.definition = Definitions.read(config, new Schema(AvroSchemas.columns(avro)));
    this.paths = new PartitionPaths(config, definition);
  }

  /** As in Hudi, the schema is that of the write that was requested last. */
  private static CommitBody schemaCommit(Cut cut) throws IOException {
    CommitBody found = CommitBody.parse(new byte[0]);
    for (Event commit :
        cut.commits().stream().sorted(Comparator.comparing(Event::time).reversed()).toList()) {
      CommitBody body = CommitBody.parse(cut.timeline().body(commit));
      if (!body.schema().isEmpty() && !body.isTableService()) {
        return body;
      } else if (found.schema().isEmpty()) {
        found = body;
      }
    }
    return found;
  }

  TableFolder table() {
    return table;
  }

  TableConfig config() {
    return config;
  }

  Cut cut() {
    return cut;
  }

  CommitBody schemaCommit() {
    return schemaCommit;
  }

  org.apache.avro.Schema avro() {
    return avro;
  }

  @Override
  public void requireStorable(Partition partition) {
    paths().format(partition);
  }

  PartitionPaths paths() {
    return paths;
  }

  /** Whether this is the newest version of a table that is now as given. */
  boolean isNewest(TableConfig present, Timeline timeline) {
    Map<String, String> values = new HashMap<>(present.values());
    values
        .keySet()
        .removeIf(key -> key.equals(TableConfig.CHECKSUM) && !config.values().containsKey(key));
    return values.equals(config.values()) && cut.isNewestOf(timeline);
  }

  @Override
  public Optional<String> name() {
    return Optional.of(config.get(TableConfig.NAME));
  }

  @Override
  public Optional<Version> version() {
    return cut.last().map(commit -> new Version(commit.time()));
  }

  @Override
  public TableDefinition definition() {
    return definition;
  }

  @Override
  public List<PartitionField> partitionFields() {
    return paths.fields();
  }

  @Override
  public FileShape shape() {
    Set<Trait> traits = EnumSet.copyOf(TRAITS);
    if (config.dropsPartitionColumns()) {
      traits.add(Trait.OMITS_PARTITION_COLUMNS);
    }
    if (config.pinsRows()) {
      traits.add(Trait.PINS_ROWS);
    }
    return new FileShape(
        traits, config.hasMetaColumns() ? AvroSchemas.META_COLUMNS : List.of(), OPEN_KEY_FILTER);
  }

  @Override
  public Optional<Buckets> buckets() {
    return hasUnknownBuckets()
        ? Optional.of(new UnknownBuckets())
        : definition.layout().bucketIndex().map(index -> new HudiBuckets(config, index, paths));
  }

  synchronized boolean hasUnknownBuckets() {
    if (unknownBuckets == null) {
      unknownBuckets = table.reading(() -> UnknownBuckets.areIn(this));
    }
    return unknownBuckets;
  }

  int bucketOf(FileName file) {
    if (hasUnknownBuckets()) {
      return UnknownBuckets.of(file);
    }
    return definition.layout().bucketIndex().isPresent() ? file.bucket() : Partition.NO_BUCKET;
  }

  @Override
  public synchronized List<Limitation> limitations() {
    if (limitations == null) {
      limitations = table.reading(() -> Limitations.of(this));
    }
    return limitations;
  }

  synchronized LiveFiles live() {
    if (live == null) {
      live = table.reading(() -> new LiveFiles(this));
    }
    return live;
  }

  @Override
  public List<DataFile> files() {
    return cut.last().isEmpty() ? List.of() : table.reading(live()::files);
  }

  @Override
  public Listing listing(List<String> columns) {
    return cut.last().isEmpty() ? new Listing(List.of(), 0) : table.reading(live()::listing);
  }

  @Override
  public boolean mayUseSparkCalendar(DataFile file) {
    return !FileName.of(file.location()).isTarns();
  }

  @Override
  public long positionOf(String stream) {
    return table.reading(
        () -> {
          long active = cut.positionOf(stream);
          return active != StreamPosition.NONE
              ? active
              : new Cut(cut.timeline().withArchive(), cut.last()).positionOf(stream);
        });
  }

  @Override
  public boolean hasBatch(String batchId) {
    return table.reading(
        () -> {
          Timeline history = cut.timeline().withArchive();
          for (Event commit : new Cut(history, cut.last()).commits()) {
            if (CommitBody.hasBatch(history.body(commit), batchId)) {
              return true;
            }
          }
          return false;
        });
  }

  @Override
  public boolean merge(DataFile file, Path target) {
    return merging(
        file,
        () -> {
          new LogMerger(this, live().sliceOf(file), target).writeAll();
          return true;
        });
  }

  @Override
  public Optional<BitSet> mergeApart(DataFile file, Path target) {
    return merging(file, () -> new LogMerger(this, live().sliceOf(file), target).writeApart());
  }

  private static <T> T merging(DataFile file, TableFolder.Work<T> work) {
    try {
      return work.run();
    } catch (Exception e) {
      throw TarnException.wrap(
          ErrorCode.TABLE_DAMAGED, "merging the log files of " + file.location(), e);
    }
  }
}
