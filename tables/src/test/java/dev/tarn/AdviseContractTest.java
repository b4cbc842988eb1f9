package dev.tarn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.tarn.Advice.Candidate;
import dev.tarn.core.ByteSize;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Format;
import dev.tarn.core.Input;
import dev.tarn.format.TarnProperties;
import dev.tarn.layout.Layout;
import dev.tarn.layout.TableDefinition;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AdviseContractTest extends Lake {
  private static final String ROWS =
      """
      SELECT n AS id, (hash(n) % 10000)::INT AS who, (hash(n + 1, 7) % 1000)::INT AS price,
        ['north', 'east', 'south', 'west'][1 + (hash(n, 3) % 4)::INT] AS region,
        DATE '2026-01-01' + (hash(n, 5) % 180)::INT AS sold
      FROM range(40000) numbers(n)
      """;
  private static final ByteSize FILE_SIZE = ByteSize.parse("12KB");

  private static List<String> repeated(int count, IntFunction<String> filter) {
    return IntStream.range(0, count).mapToObj(filter).toList();
  }

  /** Of 12 reads, ten look someone up. */
  private static final List<String> UNEVEN =
      repeated(12, i -> i < 10 ? "who = " + (431 + 977 * i) : "price = " + (i * 370 % 1000));

  private static final List<String> BY_REGION =
      repeated(
          8,
          i ->
              "region = '"
                  + List.of("north", "east", "south", "west").get(i % 4)
                  + "'"
                  + (i < 6 ? " AND who = " + (777 + 1500 * i) : ""));

  private Advice advise(String subject, List<String> filters, AdviseOptions options) {
    return tarn.advise(subject, csv(filters.toArray(String[]::new)).get(0), options);
  }

  private Advice advise(List<String> filters) {
    return advise(path(), filters, new AdviseOptions());
  }

  private static double measured(Table table, List<String> filters) {
    return filters.stream()
        .mapToDouble(filter -> table.explain(filter).readShare())
        .average()
        .orElseThrow();
  }

  private static void assertPredicted(Candidate candidate, Table table, List<String> filters) {
    assertThat(candidate.predictedReadShare())
        .as("%s", candidate)
        .isCloseTo(measured(table, filters), withinPercentage(20));
  }

  @Contract
  void appliedWeightsAreStoredAndFollowed(Format format) {
    make(in(format).targetFileSize(FILE_SIZE), ROWS);
    Advice advice = advise(UNEVEN);
    Candidate best = advice.candidates().get(0);

    assertThat(advice.currentReadShare()).isEqualTo(measured(table(), UNEVEN));
    assertThat(advice.goodEnough()).isFalse();
    assertThat(advice.candidates())
        .isSortedAccordingTo(Comparator.comparingDouble(Candidate::predictedReadShare));
    Candidate weighted =
        advice.candidates().stream()
            .filter(each -> !each.layout().weights().isEmpty())
            .findFirst()
            .orElseThrow();
    assertThat(best.predictedReadShare()).isLessThan(0.25);

    assertThat(table().alter(advice.alteration(weighted)).definition().layout())
        .isEqualTo(weighted.layout());
    optimize();

    assertPredicted(weighted, table(), UNEVEN);
    assertRows(ROWS);
    assertThat(optimize().rewrittenFiles()).isZero();
    assertThat(advise(UNEVEN).goodEnough()).isTrue();
    load(LoadOptions.Mode.OVERWRITE, parquet(ROWS));
    assertPredicted(weighted, table(), UNEVEN);
  }

  @Contract
  void everyCandidateForAnInputFileLoadsAsPredicted(Format format) {
    List<Input> input = parquet(ROWS);
    Advice advice =
        advise(
            ((Input.FromPath) input.get(0)).pathOrGlob(),
            BY_REGION,
            new AdviseOptions().format(format).targetFileSize(FILE_SIZE));

    assertThat(advice.currentReadShare()).isGreaterThan(0.95);
    assertThat(advice.candidates()).anyMatch(each -> each.partitions() > 1).hasSizeGreaterThan(1);
    for (Candidate candidate : advice.candidates()) {
      String path = folder.resolve("t" + advice.candidates().indexOf(candidate)).toString();
      tarn.load(path, input, new LoadOptions().table(options(format, candidate)));
      assertPredicted(candidate, tarn.table(path), BY_REGION);
      assertThat(candidate.files())
          .isCloseTo(tarn.table(path).describe().files(), withinPercentage(20));
    }
  }

  private static TableOptions options(Format format, Candidate candidate) {
    Function<List<?>, String[]> texts =
        parts -> parts.stream().map(Object::toString).toArray(String[]::new);
    Layout layout = candidate.layout();
    TableOptions options =
        in(format)
            .targetFileSize(FILE_SIZE)
            .partitionKey(texts.apply(layout.partitionKey()))
            .partitionedBy(texts.apply(layout.partitionedBy()))
            .clusteredBy(texts.apply(layout.clusteredBy()))
            .zorderBy(texts.apply(layout.zorderBy()))
            .columnWeights(texts.apply(layout.columnWeights()))
            .sortOrder(texts.apply(layout.sortOrder()));
    candidate.eventTime().ifPresent(options::eventTime);
    return options;
  }

  @Test
  void icebergIsRepartitionedButNeverFinely() {
    make(in(Format.ICEBERG).partitionedBy("bucket(3, id)").targetFileSize(FILE_SIZE), ROWS);
    List<String> months =
        repeated(
            6,
            i ->
                "sold >= '2026-0%d-01' AND sold < '2026-0%d-01'".formatted(i + 1, i + 2)
                    + (i < 2 ? " AND price = 77" : ""));
    Advice advice = advise(months);
    Candidate monthly =
        advice.candidates().stream()
            .filter(each -> each.layout().toString().contains("month(sold)"))
            .findFirst()
            .orElseThrow();

    table().alter(advice.alteration(monthly));
    rewriteAll();

    assertPredicted(monthly, table(), months);
    assertRows(ROWS);
    assertThat(advise(repeated(5, i -> "sold = '2026-03-1" + i + "'")).candidates())
        .isNotEmpty()
        .allMatch(each -> each.bytes() / each.partitions() > FILE_SIZE.bytes());
  }

  @Test
  void aPartitionedDeltaTableGetsAnOrderForOneRun() {
    make(in(Format.DELTA).partitionKey("region").targetFileSize(FILE_SIZE), ROWS);
    Advice advice = advise(UNEVEN);
    Candidate best = advice.candidates().get(0);

    assertRefused(ErrorCode.UNSUPPORTED, () -> advice.alteration(best), "cannot store a z-order");
    table()
        .optimize(
            new OptimizeOptions()
                .rewriteAll()
                .columns(best.layout().zorderBy().toArray(String[]::new))
                .columnWeights(best.layout().columnWeights().toArray(String[]::new)));
    assertPredicted(best, table(), UNEVEN);
  }

  @Contract
  void weightsLastUntilTheColumnsAreSetAnew(Format format) {
    make(clustered(format, "a", "b").columnWeights("B:4"), csv("a,b", "1,2"));
    make(clustered(format, "a", "b"), csv("a,b", "3,4"));
    table().alter(new Alteration().addColumn("c int"));

    assertThat(table().definition().layout().columnWeights()).containsExactly("a:1", "b:4");
    assertRefused(
        ErrorCode.INVALID_LAYOUT,
        () -> table().alter(new Alteration().columnWeights("c:2", "a:0")),
        "names c",
        "from 1 to 1000");
    assertThat(table().alter(new Alteration().columnWeights("a:3")).definition().layout().weights())
        .containsExactly(3, 1);

    Alteration anew =
        format == Format.DELTA
            ? new Alteration().clusteredBy("a", "b")
            : new Alteration().zorderBy("a", "b");
    TableDefinition even = table().alter(anew).definition();
    assertThat(even.layout().weights()).isEmpty();
    assertThat(even.properties()).doesNotContainKey(TarnProperties.COLUMN_WEIGHTS);
  }

  @Test
  void saysWhenThereIsNothingToGainOrToGoBy() {
    make(in(Format.HUDI).key("a").bucketIndex("a:2"), csv("a,b", "1,2", "3,4"));

    assertThat(advise(List.of("b = 2")).goodEnough()).isTrue();
    assertThat(advise(List.of("b = 2")).notes())
        .singleElement()
        .asString()
        .contains("bucket index");
    assertRefused(
        ErrorCode.INVALID_QUERY,
        () -> advise(List.of("c = 2")),
        "line 1: the table has no column c");
    assertRefused(
        ErrorCode.TABLE_NOT_FOUND,
        () -> advise(folder + "/x", List.of("b = 2"), new AdviseOptions()),
        "no table and no input file");
  }
}
