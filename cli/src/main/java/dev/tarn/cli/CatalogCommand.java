package dev.tarn.cli;

import java.io.IOException;
import picocli.CommandLine.Command;

@Command(
    name = "catalog",
    synopsisSubcommandLabel = "ACTION",
    description = "Lists and changes the names of tables: metalake.catalog.schema.table.",
    subcommands = {
      CatalogReads.Listing.class, CatalogReads.Show.class, CatalogWrites.Create.class,
          CatalogWrites.Register.class,
      CatalogWrites.Alter.class, CatalogWrites.Rename.class, CatalogWrites.Drop.class,
          CatalogWrites.Purge.class,
      CatalogReads.Changes.class
    },
    footer = {
      "",
      "Examples:",
      "  tarn catalog list",
      "  tarn catalog register sales.trips lake/trips",
      "  tarn catalog rename sales.trips archive.trips",
      "  tarn catalog create catalog prod --location s3://lake/prod --catalog http://localhost:8090"
    })
final class CatalogCommand extends TableCommand {
  @Override
  void execute() throws IOException {
    CatalogAction listing = new CatalogReads.Listing();
    listing.parent = this;
    listing.on(terminal()).run();
  }
}
