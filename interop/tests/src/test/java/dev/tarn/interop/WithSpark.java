package dev.tarn.interop;

import dev.tarn.core.Format;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Locale;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Gives a format's tests one Spark, and each test a table name of its own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class WithSpark {
  final Format format;
  SharedTable table;

  private Path warehouse;
  private Spark spark;

  WithSpark(Format format) {
    this.format = format;
  }

  @BeforeAll
  void startSpark(@TempDir Path folder) throws IOException {
    warehouse = folder.toRealPath();
    spark = new Spark(format, warehouse);
  }

  @BeforeEach
  void nameTable(TestInfo test) throws IOException, SQLException {
    String name = test.getTestMethod().orElseThrow().getName().toLowerCase(Locale.ROOT);
    table = new SharedTable(format, spark, warehouse, name);
  }

  @AfterEach
  void closeTable() throws SQLException {
    table.close();
  }

  @AfterAll
  void stopSpark() throws IOException, InterruptedException {
    if (spark != null) {
      spark.close();
    }
  }
}
