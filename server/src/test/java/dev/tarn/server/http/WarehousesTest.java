package dev.tarn.server.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.core.Location;
import io.javalin.http.ForbiddenResponse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WarehousesTest {
  @TempDir Path folder;
  private Path root;
  private Warehouses warehouses;

  @BeforeEach
  void makeLinks() throws IOException {
    root = Files.createDirectory(folder.resolve("lake"));
    Files.createSymbolicLink(root.resolve("out"), Files.createDirectory(folder.resolve("lake2")));
    Files.createSymbolicLink(root.resolve("dangling"), folder.resolve("missing"));
    Files.createSymbolicLink(root.resolve("self"), root);
    Path alias = Files.createSymbolicLink(folder.resolve("alias"), root);
    warehouses = new Warehouses(List.of(Location.of(alias), Location.parse("s3://bucket/lake")));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"@/t", "file:@/a/b", "file://@/t", "@/self/t", "@/a..b", "s3a://bucket/lake/t"})
  void admits(String text) {
    String location = text.replace("@", root.toString());
    assertThat(warehouses.admit(location)).isEqualTo(Location.parse(location));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "t",
        "@",
        "@/.",
        "@/self",
        "@2/t",
        "@/../lake2",
        "@/out/../t",
        "@/%2e%2E/t",
        "@/out",
        "@/out/t",
        "@/dangling/t",
        "@/a\0b",
        "file://host@/t",
        "s3://bucket/lake2/t",
        "s3://bucket/lake",
        "s3://other/lake/t",
        "ftp://bucket/lake/t"
      })
  void refuses(String text) {
    String location = text.replace("@", root.toString());
    assertThatThrownBy(() -> warehouses.admit(location)).isInstanceOf(ForbiddenResponse.class);
    assertThatThrownBy(() -> warehouses.admitProperties(Map.of("write.data.path", location)))
        .isInstanceOf(ForbiddenResponse.class);
  }

  @Test
  void judgesPropertiesByWhatTheyCanDo() {
    warehouses.admitProperties(
        Map.of("office.location", "Berlin", "write.metadata.path", root + "/m"));
    for (String name :
        List.of(
            "write.location-provider.impl",
            "hoodie.bootstrap.base.path",
            "hoodie.archivelog.folder",
            "my-dir")) {
      assertThatThrownBy(() -> warehouses.admitProperties(Map.of(name, "../x")))
          .hasMessageContaining(name);
    }
  }
}
