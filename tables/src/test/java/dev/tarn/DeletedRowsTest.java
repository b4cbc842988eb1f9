package dev.tarn;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.core.Format;
import dev.tarn.engine.read.Source;
import dev.tarn.engine.read.TableScans;
import dev.tarn.engine.sql.Database;
import dev.tarn.engine.write.Job;
import dev.tarn.format.Change;
import dev.tarn.format.DataFile;
import dev.tarn.format.FileFacts;
import dev.tarn.format.Operation;
import dev.tarn.format.Snapshot;
import dev.tarn.layout.Ordering;
import dev.tarn.plan.FileSizes;
import dev.tarn.schema.ColumnPath;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The engine's side of deletes, on a snapshot whose deletion vectors the test chooses. */
class DeletedRowsTest extends Lake {
  @Test
  void slicesHoldEachLiveRowOnce() {
    make(in(Format.ICEBERG), "SELECT i FROM range(1000) r(i)");
    for (int file = 1; file < 5; file++) {
      append("SELECT i FROM range(" + file * 1000 + ", " + (file + 1) * 1000 + ") r(i)");
    }
    Snapshot plain = handle().store().current();
    List<DataFile> files = withVectors(plain);
    Random random = new Random(4);
    try (Database database = tarn.newDatabase()) {
      for (int round = 0; round < 12; round++) {
        List<FileFacts> facts = new ArrayList<>();
        List<Long> live = new ArrayList<>();
        for (int file = 0; file < files.size(); file++) {
          double share = List.of(0.0, 0.1, 0.9, 1.0).get(random.nextInt(4));
          BitSet deleted = new BitSet();
          for (int row = 0; row < 1000; row++) {
            if (random.nextDouble() < share) {
              deleted.set(row);
            } else {
              live.add(file * 1000L + row);
            }
          }
          facts.add(new FileFacts(deleted, List.of(), List.of(), null, null));
        }
        Source source = new TableScans(database, withFacts(plain, facts)).read(files);
        assertThat(source.rows()).isEqualTo(live.size());
        int parts = 1 + random.nextInt(7);
        for (int part = 0; part < parts; part++) {
          int from = live.size() * part / parts;
          int to = live.size() * (part + 1) / parts;
          Source slice = source.slice(from, to);
          assertThat(slice.rows()).isEqualTo(to - from);
          String numbered =
              "SELECT i FROM (%s) WHERE i = %s AND i // 1000 = %s"
                  .formatted(slice.sql(), Source.ROW, Source.FILE);
          assertThat(database.query(numbered, row -> row.getLong(1)))
              .isEqualTo(live.subList(from, to));
        }
        long first = random.nextInt(5000);
        long last = first + random.nextInt(2500);
        assertThat(database.query(source.numbered(first, last).sql(), row -> row.getLong("i")))
            .isEqualTo(live.stream().filter(i -> i >= first && i <= last).toList());
      }
    }
  }

  @Test
  void workersLeaveDeletedRowsOut() {
    make(in(Format.ICEBERG), "SELECT i, i % 7 AS a FROM range(3000) r(i)");
    append("SELECT i, i % 7 AS a FROM range(3000, 6000) r(i)");
    append("SELECT i, i % 7 AS a FROM range(6000, 9000) r(i)");
    Snapshot plain = handle().store().current();
    List<DataFile> files = withVectors(plain);
    List<FileFacts> facts = new ArrayList<>();
    for (int file = 0; file < files.size(); file++) {
      BitSet deleted = new BitSet();
      deleted.set(file * 1000, file * 1000 + 500);
      facts.add(new FileFacts(deleted, List.of(), List.of(), null, null));
    }
    RepeatingWorkers workers = new RepeatingWorkers();
    try (Database database = tarn.withWorkers(workers).newDatabase()) {
      Source live = new TableScans(database, withFacts(plain, facts)).read(files);
      Ordering ordering = new Ordering.Clustered(List.of("i", "a"));
      Job job = new Job(live, ordering, new FileSizes(3_000), Optional.empty());
      new Commits(tarn.storage(), handle())
          .write(
              database,
              plain,
              Operation.OPTIMIZE,
              plain.files(),
              writer -> {
                List<DataFile> added = writer.rewrite(List.of(job), plain.files());
                return newest -> new Change(added, plain.files(), ordering, Optional.empty());
              });
    }

    assertThat(workers.steps).startsWith("Routing 3");
    assertRows("SELECT i, i % 7 FROM range(9000) r(i) WHERE i % 4000 >= 500");
  }

  private static List<DataFile> withVectors(Snapshot plain) {
    return plain.files().stream()
        .sorted(Comparator.comparing(file -> file.statsOf(ColumnPath.of("i")).min()))
        .map(
            file ->
                new DataFile(
                    file.location(),
                    file.rows(),
                    file.bytes(),
                    file.partition(),
                    file.stats(),
                    new DataFile.Pending(List.of("vector"), 0)))
        .toList();
  }

  private static Snapshot withFacts(Snapshot plain, List<FileFacts> facts) {
    return (Snapshot)
        java.lang.reflect.Proxy.newProxyInstance(
            Snapshot.class.getClassLoader(),
            new Class<?>[] {Snapshot.class},
            (proxy, method, arguments) ->
                method.getName().equals("factsOf") ? facts : method.invoke(plain, arguments));
  }
}
