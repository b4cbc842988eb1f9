package dev.tarn.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.Tarn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DefaultCatalogTest {
  @Test
  void aWorkerUsesThePlannersCatalogOrNone(@TempDir Path folder) throws IOException {
    Path home = folder.resolve("planner");
    Tarn worker = Tarn.open().withHome(folder.resolve("worker"));
    DefaultCatalog planned = DefaultCatalog.of(Tarn.open().withHome(home));
    assertThat(planned.reach(worker).home()).isEqualTo(home);

    // As on another machine, which has a catalog of its own at the same path.
    Files.move(home, folder.resolve("elsewhere"));
    Files.createFile(Files.createDirectory(home).resolve("catalog.db"));
    for (DefaultCatalog unreachable : List.of(planned, new DefaultCatalog(null, ""))) {
      assertThatThrownBy(() -> unreachable.reach(worker))
          .hasMessageContaining("TARN_CATALOG on every process");
    }
  }
}
