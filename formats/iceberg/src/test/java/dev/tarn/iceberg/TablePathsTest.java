package dev.tarn.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TablePathsTest {
  @ParameterizedTest
  @CsvSource({
    "/a/t, /a/t, false, file:///a/t/data/f, /a/t/data/f",
    "/a/t, /a/t, false, file:/imported/f, /imported/f",
    "/a/t, /a/t, false, s3://b/a/t/f,",
    "/a/t, /a/t, false, file://host/a/t/f,",
    "/a/t, hdfs://host:8020/a/t, true, hdfs://host:8020/a/t/f, /a/t/f",
    "/a/t, hdfs://host:8020/x, true, hdfs://host:8020/x/../f,",
    "/a/t, /old, true, /imported/f,",
    "s3://b/t, s3a://b/t/, false, s3a://b/t/f, s3://b/t/f",
    "s3://b/t, s3://b/t, false, s3a://b/elsewhere/f, s3://b/elsewhere/f",
    "s3://b/t, s3://b/t, false, s3://other/t/f,",
    "s3://b/t, s3://b/t, false, file:/t/f,",
    "s3://b/t, s3://b/t, false, /etc/f, s3://b/etc/f",
    "s3://copy/t, s3://b/t, true, s3://b/t/f, s3://copy/t/f",
    "s3://b/t, /t, true, /t/f, s3://b/t/f",
    "webhdfs://n:9870/t, hdfs://n:8020/t, false, hdfs://n:8020/t/f, webhdfs://n:9870/t/f",
    "webhdfs://n:9870/t, hdfs://n:8020/t, false, webhdfs://other:9870/t/f,",
    "webhdfs://backup:9870/t, hdfs://n:8020/t, true, hdfs://n:8020/t/f, webhdfs://backup:9870/t/f"
  })
  void pathsStayInTheStoreWhereTheTableWasFound(
      String found, String recorded, boolean moved, String path, @Nullable String expected) {
    TablePaths paths = new TablePaths(Location.parse(found), recorded);

    assertThat(paths.isMoved()).isEqualTo(moved);
    if (expected == null) {
      assertThatThrownBy(() -> paths.resolve(path)).isInstanceOf(TarnException.class);
    } else {
      assertThat(paths.resolve(path)).isEqualTo(Location.parse(expected));
    }
  }

  @ParameterizedTest
  @CsvSource({"s3://b/t, s3a://b/t", "webhdfs://n:9870/t, hdfs://n:8020/t"})
  void newFilesAreSpelledAsTheTablesOwnEnginesReachThem(String found, String recorded) {
    Location table = Location.parse(found);

    assertThat(new TablePaths(table, recorded).record(table.resolve("data/f")))
        .isEqualTo(recorded + "/data/f");
  }
}
