package dev.tarn.engine.write;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.engine.sql.Database;
import dev.tarn.engine.sql.Parallel;
import dev.tarn.engine.sql.Transfers;
import dev.tarn.engine.write.MetaPages.Text;
import dev.tarn.format.DataFile;
import dev.tarn.format.MetaColumn;
import dev.tarn.format.Partition;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;

/**
 * Copies finished files under a transaction's names, with its meta columns in front. The other
 * columns are not decoded, so a meta column may depend only on the file and the row's number.
 */
final class Stamper {
  private final Database database;
  private final Location table;
  private final List<MetaColumn> columns;

  private record Task(DataFile staged, Location target, long firstRow) {}

  Stamper(Database database, Location table, List<MetaColumn> columns) {
    this.database = database;
    this.table = table;
    this.columns = columns;
  }

  List<DataFile> copy(List<DataFile> staged, Function<Partition, Location> names) {
    List<Task> tasks = new ArrayList<>();
    long row = 0;
    for (DataFile file : staged) {
      tasks.add(new Task(file, names.apply(file.partition()), row));
      row += file.rows();
    }
    return Parallel.map(tasks, Transfers.THREADS, this::copy);
  }

  private DataFile copy(Task task) {
    DataFile staged = task.staged();
    Location target = task.target();
    Storage storage = database.storage();
    Path fetched = database.newScratchPath(".parquet");
    Path draft = TaskRunner.draft(database, target);
    try {
      if (!target.isLocal()) {
        storage.download(staged.location(), fetched);
      }
      long bytes = write(task, target.isLocal() ? staged.location().toPath() : fetched, draft);
      storage.upload(draft, target);
      return new DataFile(
          target, staged.rows(), bytes, staged.partition(), staged.stats(), staged.pending());
    } catch (IOException e) {
      throw TarnException.wrap(ErrorCode.STORAGE_FAILED, "writing " + target, e);
    } finally {
      database.discard(draft);
      database.discard(fetched);
    }
  }

  private long write(Task task, Path from, Path to) throws IOException {
    List<Text> texts =
        columns.stream().map(column -> Text.of(column, table, task.target())).toList();
    try (FileChannel in = FileChannel.open(from);
        FileChannel out =
            FileChannel.open(to, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
      Footer footer = Footer.read(in);
      Footer.begin(out);
      long row = task.firstRow();
      for (RowGroup group : footer.rowGroups()) {
        Chunks chunks = new Chunks(group, row, out);
        for (int i = 0; i < texts.size(); i++) {
          chunks.make(columns.get(i).name(), texts.get(i));
        }
        for (ColumnChunk chunk : group.getColumns()) {
          chunks.move(chunk, in);
        }
        chunks.finish();
        row += group.getNum_rows();
      }
      footer.prependColumns(
          columns.stream()
              .map(
                  column ->
                      new SchemaElement(column.name())
                          .setType(Type.BYTE_ARRAY)
                          .setRepetition_type(FieldRepetitionType.OPTIONAL)
                          .setConverted_type(ConvertedType.UTF8))
              .toList());
      footer.writeAfterMovedData(out);
      return out.size();
    }
  }
}
