package dev.tarn.delta;

import dev.tarn.core.Location;
import dev.tarn.core.Version;
import dev.tarn.format.ChangeFeed;
import dev.tarn.format.DataFile;
import dev.tarn.format.FileShape;
import dev.tarn.format.Limitation;
import dev.tarn.format.Partition;
import dev.tarn.format.Snapshot;
import dev.tarn.layout.Layout;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The change data files of one transaction. */
final class ChangeFiles implements ChangeFeed {
  static final String FOLDER = "_change_data";

  private final DeltaSnapshot base;
  private final Function<Partition, String> names;
  private final List<DataFile> files = new ArrayList<>();

  /** The names are relative paths, as data files have them. */
  ChangeFiles(DeltaSnapshot base, Function<Partition, String> names) {
    this.base = base;
    this.names = names;
  }

  List<DataFile> files() {
    return files;
  }

  @Override
  public Snapshot table() {
    TableDefinition table = base.definition();
    return new Changes(
        TableDefinition.of(table.schema().plus(List.of(Field.of(KIND, DataType.Primitive.STRING))))
            .withLayout(Layout.NONE.withPartitionKey(table.layout().partitionKey())),
        base.shape());
  }

  @Override
  public Location newFile(Partition partition) {
    return base.log().table().resolve(FOLDER + "/" + names.apply(partition));
  }

  @Override
  public void add(List<DataFile> written) {
    files.addAll(written);
  }

  private record Changes(TableDefinition definition, FileShape shape) implements Snapshot {
    @Override
    public Optional<Version> version() {
      return Optional.empty();
    }

    @Override
    public List<Limitation> limitations() {
      return List.of();
    }

    @Override
    public List<DataFile> files() {
      return List.of();
    }

    @Override
    public boolean hasBatch(String batchId) {
      return false;
    }
  }
}
