package dev.tarn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.LoadOptions.Mode;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Format;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.format.CommitOutcome;
import dev.tarn.format.TableStore;
import dev.tarn.format.Transaction;
import java.io.IOException;
import java.time.Duration;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;

/**
 * Another writer commits at the worst moment: after the files are written, before they are
 * committed.
 */
class RaceContractTest extends Lake {
  private void twoFiles(Format format) {
    make(in(format).key("id"), csv("id,v", "1,a", "2,a"));
    load(Mode.APPEND, csv("id,v", "3,a"));
  }

  @Contract
  void optimizeLandsOverAppendsWithoutRewritingAgain(Format format) {
    twoFiles(format);
    OptimizeResult result =
        racing(() -> load(Mode.APPEND, csv("id,v", "4,a")))
            .table(path())
            .optimize(new OptimizeOptions());
    assertThat(result.rewrittenFiles()).isEqualTo(2);
    assertThat(query("SELECT id FROM t ORDER BY id")).containsExactly("1", "2", "3", "4");
  }

  @Contract
  void optimizeNeverUndoesAnUpdate(Format format) {
    twoFiles(format);
    racing(() -> load(Mode.UPSERT, csv("id,v", "1,b")))
        .table(path())
        .optimize(new OptimizeOptions());
    assertThat(query("FROM t ORDER BY id")).containsExactly("1|b", "2|a", "3|a");
    assertThat(files()).hasSize(1);
  }

  @Contract
  void twoUpsertsOfANewKeyLeaveOneRow(Format format) {
    twoFiles(format);
    racing(() -> load(Mode.UPSERT, csv("id,v", "9,first")))
        .load(path(), csv("id,v", "9,second"), new LoadOptions().mode(Mode.UPSERT));
    assertThat(query("SELECT v FROM t WHERE id = 9")).containsExactly("second");
  }

  @Contract
  void anOverwriteReplacesWhatWasAppendedMeanwhile(Format format) {
    twoFiles(format);
    racing(() -> load(Mode.APPEND, csv("id,v", "4,a")))
        .load(path(), csv("id,v", "7,z"), new LoadOptions().mode(Mode.OVERWRITE));
    assertThat(query("FROM t")).containsExactly("7|z");
  }

  @Contract
  void aBatchThatRacesItselfLandsOnce(Format format) {
    LoadOptions batch = new LoadOptions().table(in(format)).batchId("b");
    LoadResult loser =
        racing(() -> tarn.load(path(), csv("a b", "1"), batch))
            .load(path(), csv("a b", "1"), batch);
    assertThat(loser.status()).isEqualTo(LoadResult.Status.REPEATED);
    assertThat(query("FROM t")).containsExactly("1");
  }

  @Contract
  void twoMakersOfOneTableBothKeepTheirRows(Format format) {
    racing(() -> make(in(format), csv("a b", "1")))
        .load(path(), csv("a b", "2"), new LoadOptions().table(in(format)));
    assertThat(query("FROM t ORDER BY 1")).containsExactly("1", "2");
  }

  @Contract
  void aRewriteFollowsALayoutThatChangedMeanwhile(Format format) {
    twoFiles(format);
    Alteration change =
        format == Format.DELTA ? new Alteration().clusteredBy("v") : new Alteration().zorderBy("v");
    assertThat(
            racing(() -> table().alter(change))
                .table(path())
                .optimize(new OptimizeOptions())
                .columns())
        .containsExactly("v");
  }

  @Tag("pitfall-16")
  @Contract
  void vacuumSparesARunningWritersFiles(Format format) {
    twoFiles(format);
    racing(() -> table().vacuum(Duration.ZERO)).load(path(), csv("id,v", "4,a"), new LoadOptions());
    assertThat(query("SELECT sum(id) FROM t")).containsExactly("10");
  }

  @Tag("pitfall-16")
  @Contract
  void aLostReplyDeletesNothing(Format format) {
    twoFiles(format);
    assertThatThrownBy(() -> withLostReply(false).optimize(new OptimizeOptions()))
        .isInstanceOfSatisfying(
            TarnException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.COMMIT_UNKNOWN));
    assertThat(tarn.storage().walk(Location.parse(path())))
        .filteredOn(file -> file.location().name().endsWith(".parquet"))
        .hasSize(3);
    assertThat(withLostReply(true).optimize(new OptimizeOptions()).version())
        .isEqualTo(table().version());
    assertThat(query("SELECT sum(id) FROM t")).containsExactly("6");
    assertThat(files()).hasSize(1);
  }

  /** The table behind a store whose commits never answer. */
  private Table withLostReply(boolean lands) {
    Handle real = handle();
    TableStore store =
        intercept(
            TableStore.class,
            real.store(),
            "begin",
            begin ->
                intercept(
                    Transaction.class,
                    (Transaction) begin.get(),
                    "commit",
                    commit -> {
                      if (lands) {
                        assertThat(commit.get()).isInstanceOf(CommitOutcome.Landed.class);
                      }
                      return new CommitOutcome.Unknown(new IOException("no reply"));
                    }));
    return new Table(
        tarn,
        new Place.Folder(tarn.storage(), real.location()),
        new Handle(real.location(), real.format(), real.adapter(), store));
  }

  private static <T> T intercept(
      Class<T> type, T real, String name, Function<Supplier<Object>, Object> around) {
    return type.cast(
        java.lang.reflect.Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              Supplier<Object> call =
                  () ->
                      org.junit.platform.commons.support.ReflectionSupport.invokeMethod(
                          method, real, arguments == null ? new Object[0] : arguments);
              return method.getName().equals(name) ? around.apply(call) : call.get();
            }));
  }
}
