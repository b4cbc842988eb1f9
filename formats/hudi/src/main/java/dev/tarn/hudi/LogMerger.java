package dev.tarn.hudi;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.storage.StoreFileSystem;
import java.io.IOException;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToIntFunction;
import org.apache.avro.Schema;
import org.apache.avro.generic.IndexedRecord;
import org.apache.hudi.avro.ConvertingGenericData;
import org.apache.hudi.avro.HoodieAvroReaderContext;
import org.apache.hudi.common.config.RecordMergeMode;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieBaseFile;
import org.apache.hudi.common.model.HoodieLogFile;
import org.apache.hudi.common.model.HoodieRecordMerger;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.schema.HoodieSchemaUtils;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.log.HoodieLogFormat;
import org.apache.hudi.common.table.log.block.HoodieLogBlock;
import org.apache.hudi.common.table.read.HoodieFileGroupReader;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.common.util.collection.ClosableIterator;
import org.apache.hudi.common.util.collection.CloseableMappingIterator;
import org.apache.hudi.io.storage.HoodieAvroFileReader;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.StoragePathInfo;
import org.apache.parquet.avro.AvroParquetWriter;
import org.apache.parquet.avro.AvroWriteSupport;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.io.LocalOutputFile;

/** Applies a slice's log files to its base file, by the table's own merge rule. */
final class LogMerger {
  /** Log records beyond this are spilled beside the output. */
  private static final long MEMORY = 128L << 20;

  private static final long ROW_GROUP_BYTES = 32L << 20;

  private final HudiSnapshot snapshot;
  private final Slice slice;
  private final Path target;
  private final HoodieTableMetaClient client;
  private final HoodieSchema schema;
  private final TypedProperties settings;

  LogMerger(HudiSnapshot snapshot, Slice slice, Path target) {
    this.snapshot = snapshot;
    this.slice = slice;
    this.target = target;
    this.client = snapshot.table().metaClient();
    HoodieSchema columns = HoodieSchema.fromAvroSchema(snapshot.avro());
    this.schema =
        snapshot.config().hasMetaColumns() ? HoodieSchemaUtils.addMetadataFields(columns) : columns;
    this.settings = TypedProperties.copy(client.getTableConfig().getProps());
    // The class that this names is for Spark's rows.
    settings.remove(TableConfig.MERGER);
    settings.remove("hoodie.write.record.merge.custom.implementation.classes");
    settings.setProperty("hoodie.memory.merge.max.size", Long.toString(MEMORY));
    settings.setProperty(
        "hoodie.memory.spillable.map.path", String.valueOf(target.toAbsolutePath().getParent()));
    settings.setProperty("hoodie.common.spillable.diskmap.type", "BITCASK");
  }

  /** Writes every live row. */
  void writeAll() throws IOException {
    try (HoodieFileGroupReader<IndexedRecord> reader = reader(slice).build();
        ClosableIterator<IndexedRecord> rows = reader.getClosableIterator()) {
      write(rows, row -> 1);
    }
  }

  /**
   * Writes the live rows of the log files, if there are any, and returns the positions of the base
   * file's rows that they replace or delete. Empty where a row may be made of both.
   */
  Optional<BitSet> writeApart() throws IOException {
    if (slice.base().isEmpty()
        || !snapshot.config().hasMetaColumns()
        || client.getTableConfig().getPartialUpdateMode().isPresent()) {
      return Optional.empty();
    }
    LogRecords logs = new LogRecords();
    try (HoodieFileGroupReader<IndexedRecord> reader =
            reader(new Slice(Optional.empty(), slice.logs())).withRecordBufferLoader(logs).build();
        ClosableIterator<IndexedRecord> rows = reader.getClosableIterator();
        ParquetColumns base = new ParquetColumns(snapshot.table(), slice.base().get())) {
      Optional<BitSet> superseded = logs.settleWith(base, this::positions);
      if (superseded.isPresent() && rows.hasNext()) {
        write(rows, logs::copiesOf);
      }
      return superseded;
    }
  }

  private Optional<BitSet> positions() throws IOException {
    String base = slice.base().orElseThrow().name().instant();
    BitSet positions = new BitSet();
    for (StoredFile log : slice.logs()) {
      try (HoodieLogFormat.Reader blocks =
          HoodieLogFormat.newReader(
              client.getStorage(), new HoodieLogFile(info(snapshot.table(), log)), schema)) {
        while (blocks.hasNext()) {
          HoodieLogBlock block = blocks.next();
          if (!base.equals(block.getBaseFileInstantTimeOfPositions())
              || block.getRecordPositions().isEmpty()) {
            return Optional.empty();
          }
          block.getRecordPositions().forEach(position -> positions.set(Math.toIntExact(position)));
        }
      }
    }
    return Optional.of(positions);
  }

  private HoodieFileGroupReader.Builder<IndexedRecord> reader(Slice files) {
    return HoodieFileGroupReader.<IndexedRecord>newBuilder()
        .withReaderContext(new CheckedReading(client, settings))
        .withHoodieTableMetaClient(client)
        .withLatestCommitTime(
            snapshot.cut().commits().stream().map(Event::time).max(String::compareTo).orElseThrow())
        .withFileSlice(fileSlice(snapshot.table(), files))
        .withDataSchema(schema)
        .withRequestedSchema(schema)
        .withProps(settings);
  }

  private void write(Iterator<IndexedRecord> rows, ToIntFunction<IndexedRecord> copies)
      throws IOException {
    try (ParquetWriter<IndexedRecord> writer =
        AvroParquetWriter.<IndexedRecord>builder(new LocalOutputFile(target))
            .withConf(
                new PlainParquetConfiguration(
                    Map.of(AvroWriteSupport.WRITE_OLD_LIST_STRUCTURE, "false")))
            .withSchema(schema.toAvroSchema())
            // Rows from logs hold dates and times as numbers, and rows from base files as
            // objects.
            .withDataModel(ConvertingGenericData.INSTANCE)
            // The file is read once, so its size and statistics are not worth the time.
            .withDictionaryEncoding(false)
            .withStatisticsEnabled(false)
            .withSizeStatisticsEnabled(false)
            .withPageWriteChecksumEnabled(false)
            .withRowGroupSize(ROW_GROUP_BYTES)
            .withWriteMode(ParquetFileWriter.Mode.OVERWRITE)
            .build()) {
      while (rows.hasNext()) {
        IndexedRecord row = rows.next();
        if (row.getSchema().getFields().size() < schema.toAvroSchema().getFields().size()) {
          throw new TarnException(
              ErrorCode.UNSUPPORTED,
              "a log file updates some columns of a row that its file group lacks. Have Spark compact the table.");
        }
        for (int left = copies.applyAsInt(row); left > 0; left--) {
          writer.write(row);
        }
      }
    }
  }

  /** Stops the library from taking a decimal's unscaled integer for its value: 175.00 for 1.75. */
  private static final class CheckedReading extends HoodieAvroReaderContext {
    CheckedReading(HoodieTableMetaClient client, TypedProperties settings) {
      super(
          client.getStorageConf(),
          client.getTableConfig(),
          Option.empty(),
          Option.empty(),
          settings);
    }

    @Override
    public Option<HoodieRecordMerger> getRecordMerger(
        RecordMergeMode mode, String strategy, String classes) {
      return mode == RecordMergeMode.CUSTOM
          ? super.getRecordMerger(mode, strategy, classes)
          : Option.of(new PartialMerger(mode));
    }

    @Override
    public ClosableIterator<IndexedRecord> getFileRecordIterator(
        HoodieAvroFileReader reader,
        StoragePath file,
        boolean isLog,
        HoodieSchema written,
        HoodieSchema wanted)
        throws IOException {
      Schema target = wanted.toAvroSchema();
      Schema plain = IntegerDecimals.asStored(target, reader.getSchema().toAvroSchema());
      if (plain.equals(target)) {
        return super.getFileRecordIterator(reader, file, isLog, written, wanted);
      }
      HoodieSchema read = HoodieSchema.fromAvroSchema(plain);
      return new CloseableMappingIterator<>(
          super.getFileRecordIterator(reader, file, isLog, read, read),
          row -> (IndexedRecord) IntegerDecimals.restore(row, target));
    }
  }

  private static FileSlice fileSlice(TableFolder table, Slice slice) {
    StoredFile head = slice.head();
    FileSlice result = new FileSlice(head.partition(), head.name().instant(), head.name().group());
    slice.base().ifPresent(base -> result.setBaseFile(new HoodieBaseFile(info(table, base))));
    slice.logs().forEach(log -> result.addLogFile(new HoodieLogFile(info(table, log))));
    return result;
  }

  private static StoragePathInfo info(TableFolder table, StoredFile file) {
    return new StoragePathInfo(
        new StoragePath(StoreFileSystem.plainAddress(file.in(table))),
        file.bytes(),
        false,
        (short) 1,
        0,
        0);
  }
}
