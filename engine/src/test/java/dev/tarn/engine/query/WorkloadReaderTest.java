package dev.tarn.engine.query;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.core.ByteSize;
import dev.tarn.core.Input;
import dev.tarn.core.Listener;
import dev.tarn.engine.sql.Database;
import dev.tarn.engine.sql.Resources;
import dev.tarn.filter.Filter;
import dev.tarn.plan.Workload;
import dev.tarn.schema.Schema;
import dev.tarn.storage.Storage;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkloadReaderTest {
  private static final Schema SCHEMA =
      Schema.parse("a int, b bigint, s string, d date, `x y` int, copy int");
  private static final List<String> NOTICES = new ArrayList<>();
  private static Database database;

  @BeforeAll
  static void start(@TempDir Path scratch) {
    database =
        new Database(
            new Resources(scratch, ByteSize.megabytes(256), 1),
            new Listener() {
              @Override
              public void notice(String message) {
                NOTICES.add(message);
              }
            });
  }

  @AfterAll
  static void stop() {
    database.close();
  }

  private static WorkloadReader.Result read(String text) {
    return WorkloadReader.read(database, SCHEMA, text, List.of("t", "sales"));
  }

  /** What prunes, with the parts that cannot left out. */
  private static String spell(Filter filter) {
    if (filter instanceof Filter.And and) {
      return and.parts().stream()
          .filter(part -> !part.keepsEveryFile())
          .map(WorkloadReaderTest::spell)
          .collect(joining(" & "));
    } else if (filter instanceof Filter.Or or) {
      return or.parts().stream().map(WorkloadReaderTest::spell).collect(joining(" / ", "(", ")"));
    } else if (filter instanceof Filter.Compare test) {
      String value = test.value().toString().replaceAll(".*=|]", "");
      return test.column()
          + List.of("=", "!=", "<", "<=", ">", ">=").get(test.comparison().ordinal())
          + value;
    }
    return filter.getClass().getSimpleName();
  }

  private static String filters(String text) {
    return read(text).workload().reads().stream()
        .map(read -> spell(read.filter()))
        .collect(joining(", "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '~',
      textBlock =
          """
          a = 1 => a=1
          WHERE sales.A between 1 and 3 => a>=1 & a<=3
          b in (1, -2) and s like 'x%' => (b=1 / b=-2) & s>=x & s<y
          `x y` > 1 and "copy" = 2 => `x y`>1 & copy=2
          copy = 2 => copy=2
          d < date '1970-01-31' - interval '20' day (3) => d<10
          d >= date_sub('1970-01-09', 7) and d < add_months(to_date('1970-01-01'), 1) => d>=1 & d<31
          d > '1970-01-03' and a < 2.5 => d>2 & a<3
          d >= date_add('day', -7, date '1970-01-09') and d < date_add('1970-01-01', 3) => d>=1 & d<3
          d < date_add(date '1970-01-01', interval 2 day) => d<2
          d >= to_timestamp('1970-01-02 00:00:00') and d < to_timestamp(172800) => d>=1 & d<2
          d > current_timestamp() - (current_timestamp - timestamptz '1970-01-02') => d>1
          to_date(d) = '1970-01-02' and cast(s as date) = '1970-01-02' => d=1
          d > 'never' and a = 1 => a=1
          select * from db.sales x join u on x.b = u.b and x.a = 1 where u.a = 2 and x.s = 'k' => s=k & a=1
          select * from t left join u on t.a = 1 where t.b = 2 => b=2
          select * from u left join t on t.a = 1 where t.b is null => a=1
          select * from t, u where t.a = u.k and u.k = 5 => a=5
          select * from t join u using (a) where u.a = 5 => a=5
          select * from (select b as a, a + 1 as b from t where s = 'k') v where v.a = 1 and b = 2 => b=1 & s=k
          with c(p) as (select a from sales), e as (select c.* from c) select * from e where p > 3 => a>3
          with t as (select * from t where a = 1) select * from t where b = 2 => b=2 & a=1
          select * from (select * from t where a = 1 limit 5) where b = 2 => a=1
          select * from (select a, rank() over (order by b) from t where s = 'k') where a = 2 => s=k
          select * from (select a from t union all select b from t) where a = 2 => a=2, b=2
          select * from u where exists (select 1 from t where t.b = u.b and a = 1) and u.a = 9 => a=1
          select * from t where a = 1 and b > (select avg(b) from t where s = 'k') => a=1, s=k
          create view v (n) as select b from t where a = 1 => a=1
          insert into u (a) select a from t where b = 1 => b=1
          explain analyze select 1 from t where b = 1 => b=1
          delete from t where a = 1 => a=1
          update sales x set a = 2 where x.b = 1 => b=1
          """)
  void takesWhatPrunesThisTable(String statement, String expected) {
    assertThat(filters(statement)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '~',
      textBlock =
          """
          select count(*) from t => no filter
          select * from u where a = 1 => it reads u
          drop table t => not a query
          \\timing on => cannot read
          a = = 1 => syntax error
          s = 'open => cannot read
          (a = 1 => syntax error
          nope = 1 => no column nope
          a = ? => parameters
          year(d) = 2020 => statistics cannot
          a = 1 or lower(s) = 'x' => statistics cannot
          s = repeat('x', 2000000000) => statistics cannot
          s = (select content from read_text('/nowhere')) => statistics cannot
          """)
  void showsWhatItCannotUseAndReadsOn(String statement, String reason) {
    WorkloadReader.Result result =
        read("b = 1\n" + statement + ";\n" + statement + "\nselect 1 from t where b = 1");

    assertThat(result.statements()).isEqualTo(4);
    assertThat(result.workload().reads())
        .singleElement()
        .extracting(Workload.Read::weight)
        .isEqualTo(2.0);
    assertThat(result.unused())
        .singleElement()
        .satisfies(
            unused -> {
              assertThat(List.of(unused.line(), unused.count())).containsExactly(2, 2);
              assertThat(unused.reason()).contains(reason);
            });
  }

  @Test
  void runsNoStatement(@TempDir Path folder) {
    Path file = folder.resolve("out.csv");

    read("create table made as select 1 from t where a = 1; copy (select 1) to '" + file + "'");

    assertThat(file).doesNotExist();
    assertThat(database.count("SELECT count(*) FROM duckdb_tables()")).isZero();
  }

  @Test
  void findsTheTableUnderAnotherName() {
    assertThat(filters("select * from orders, li where a = 1; select * from li where b = 2"))
        .isEqualTo("a=1, b=2");
    assertThat(NOTICES).anyMatch(notice -> notice.contains("Taking li"));
  }

  @Test
  void statementsAreTheSameHoweverTheyAreSaved() {
    List<String> pieces =
        List.of(
            "a = 1",
            "a = 1\n and s = ';--'",
            "a in (\n1,\n2\n) or\nb = 2",
            "(a = 1 or b = 2)",
            "not a = 1",
            "day = 3",
            "s\n not like 'x%'",
            "select\n *\nfrom\n t\nwhere\n a = 1\norder by\n b\n desc",
            "select a from t x\njoin u\n on x.a = u.a\nwhere x.b = 1\nunion all\nselect 1 from t where a = 2",
            "with c as (\nselect 1\n)\nselect * from c where a = 1",
            "insert into u\nselect * from t where a = 1",
            "update t\nset a = 1\nwhere b = 2");
    List<String> ends =
        List.of(
            ";",
            "\n",
            ";\n\n",
            " -- it's; a note\n",
            "\n/* a; 'b' \n */\n",
            "\nGO\n",
            "\n # note\n");
    Random random = new Random(8);
    for (int round = 0; round < 300; round++) {
      List<String> written = random.ints(5, 0, pieces.size()).mapToObj(pieces::get).toList();
      String text =
          written.stream()
              .map(piece -> piece + ends.get(random.nextInt(ends.size())))
              .collect(joining("", "\uFEFF", ""))
              .replace("\n", List.of("\n", "\r\n", "\r").get(round % 3));
      List<String> found = new ArrayList<>();
      Statements.split(text, statement -> found.add(statement.text()));

      assertThat(found)
          .as(text)
          .isEqualTo(written.stream().map(piece -> piece.replaceAll("\\s+", " ")).toList());
    }
  }

  @Test
  void anyTextIsCountedWithoutAFailure() {
    List<String> words =
        List.of(
            "select", "from", "t", "where", "a", "=", "1", "(", ")", "'", "`", "\n", ";", "/*",
            "update", "set", "as", "with", "delete", "create", "😀");
    Random random = new Random(8);
    String text =
        random
            .ints(4_000, 0, words.size())
            .mapToObj(words::get)
            .collect(joining(" "))
            .replace("/*", "/* */");

    WorkloadReader.Result result =
        read(text + ";" + "(".repeat(3_000) + "a = 1" + ")".repeat(3_000) + "; b = 7");

    assertThat(result.unused()).hasSizeGreaterThan(50);
    assertThat(result.workload().reads()).anyMatch(read -> spell(read.filter()).equals("b=7"));
  }

  @Test
  void readsUnicodeAndRefusesOtherBytesAndTooMany() {
    Function<byte[], String> text =
        bytes ->
            WorkloadReader.text(
                new Storage(), Input.stream("q.sql", new ByteArrayInputStream(bytes)));

    assertThat(filters(text.apply("\uFEFFs = 'é'".getBytes(UTF_16LE)))).isEqualTo("s=é");
    assertThatThrownBy(() -> text.apply("s = 'é'".getBytes(ISO_8859_1)))
        .hasMessageContaining("Save the queries as UTF-8");
    assertThatThrownBy(() -> text.apply(new byte[WorkloadReader.MAX_BYTES + 1]))
        .hasMessageContaining("larger than 16 MB");
    assertThatThrownBy(
            () -> read(IntStream.range(0, 20_001).mapToObj(i -> "a = " + i).collect(joining("\n"))))
        .hasMessageContaining("20000 different statements");
  }
}
