package dev.tarn.engine.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.core.ByteSize;
import dev.tarn.core.Listener;
import dev.tarn.core.Location;
import dev.tarn.engine.sql.Database;
import dev.tarn.engine.sql.Resources;
import dev.tarn.filter.Filter;
import dev.tarn.filter.Pruner;
import dev.tarn.format.ColumnStats;
import dev.tarn.format.DataFile;
import dev.tarn.format.Partition;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.Schema;
import dev.tarn.schema.Value;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DayOfTest {
  private static final List<String> CONDITIONS =
      List.of(
          "cast(ts as date) = '1970-01-01'",
          "date(ts) = date '1969-12-31'",
          "ts::date <> '1970-01-01'",
          "ts::date < '1970-01-02'",
          "ts::date <= '1969-12-31'",
          "'1969-12-31' < ts::date",
          "not ts::date >= '1970-01-01'",
          "ts::date between '1500-03-01' and '1970-01-01'",
          "ts::date not in ('1500-03-01', '1970-01-02')",
          "ts::date = timestamp '1970-01-01 12:00:00'",
          "ts::date > timestamp '1969-12-31 12:00:00'",
          "ts::date <= timestamptz '1970-01-01 01:00:00+02'",
          "ts::date >= '1970-01-01 12:00:00'",
          "ts::date < 'infinity'",
          "ts::date = null");

  @ParameterizedTest
  @ValueSource(strings = {"timestamp", "timestamptz"})
  void aFileOfOneRowIsOpenedJustWhenTheRowMatches(String type, @TempDir Path scratch) {
    Schema schema = Schema.parse("ts " + type);
    try (Database database =
        new Database(new Resources(scratch, ByteSize.megabytes(256), 1), new Listener() {})) {
      database.execute(
          """
          CREATE TABLE edges AS SELECT (day + to_microseconds(step))::%s AS ts
          FROM unnest(['1500-03-01', '1969-12-31', '1970-01-01', '1970-01-02']::TIMESTAMP[]) a(day),
            unnest([-1, 0, 1, 86399999999, 86400000000]) b(step)
          """
              .formatted(type));
      for (String condition : CONDITIONS) {
        Filter filter = TableQuery.filter(database, schema, condition);
        database.forEach(
            "SELECT epoch_us(ts), (" + condition + ") IS TRUE FROM edges",
            row ->
                assertThat(new Pruner(schema).mayMatch(filter, file(row.getLong(1))))
                    .as("%s at %d", condition, row.getLong(1))
                    .isEqualTo(row.getBoolean(2)));
      }
    }
  }

  private static DataFile file(long micros) {
    Value value = new Value.Int(micros);
    return new DataFile(
        new Location("/t/file"),
        1,
        1,
        Partition.NONE,
        Map.of(ColumnPath.of("ts"), new ColumnStats(value, value, 0L, null)),
        DataFile.Pending.NONE);
  }
}
