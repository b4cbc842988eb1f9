package dev.tarn.cli;

import dev.tarn.Alteration;
import dev.tarn.schema.Names;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "alter",
    description = "Changes a table's layout, columns or properties. Optimize then moves old files.",
    footer = {
      "",
      "Example:",
      "  tarn alter lake/orders --drop-partition \"month(ts)\" --add-partition \"day(ts)\""
    })
final class AlterCommand extends TableCommand {
  @Parameters(paramLabel = "TABLE", description = TABLE)
  String table = "";

  @Option(
      names = "--add-partition",
      paramLabel = "FIELDS",
      description = "Iceberg: adds partition fields, such as \"day(ts)\".")
  List<String> addPartitions = new ArrayList<>();

  @Option(
      names = "--drop-partition",
      paramLabel = "FIELDS",
      description = "Iceberg: drops partition fields, by transform or name.")
  List<String> dropPartitions = new ArrayList<>();

  @Mixin SettingFlags settings = new SettingFlags();

  @Option(names = "--no-clustering", description = "Removes the clustering, z-order or sort order.")
  boolean noClustering;

  @Option(
      names = "--add-column",
      paramLabel = "COLUMN",
      description = "Adds a column, such as \"note string\".")
  List<String> addColumns = new ArrayList<>();

  @Override
  void execute() {
    Alteration change = new Alteration();
    addPartitions.stream()
        .flatMap(text -> Names.split(text).stream())
        .forEach(change::addPartition);
    dropPartitions.stream()
        .flatMap(text -> Names.split(text).stream())
        .forEach(change::dropPartition);
    addColumns.forEach(change::addColumn);
    ifGiven(settings.clusteredBy, text -> change.clusteredBy(names(text)));
    ifGiven(settings.zorderBy, text -> change.zorderBy(names(text)));
    ifGiven(settings.columnWeights, text -> change.columnWeights(parts(text)));
    ifGiven(settings.sortOrder, text -> change.sortOrder(parts(text)));
    ifGiven(settings.targetFileSize, change::targetFileSize);
    settings.forEachProperty(change::property);
    if (noClustering) {
      change.noClustering();
    }
    new DescriptionView(tarn().table(table).alter(change)).show(this);
  }
}
