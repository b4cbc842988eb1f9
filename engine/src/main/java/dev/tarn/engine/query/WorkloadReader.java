package dev.tarn.engine.query;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.core.ByteSize;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Input;
import dev.tarn.core.TarnException;
import dev.tarn.engine.sql.Database;
import dev.tarn.filter.Filter;
import dev.tarn.plan.Workload;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.Field;
import dev.tarn.schema.Names;
import dev.tarn.schema.Schema;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Takes from users' statements what would prune one table. They are parsed and never run; only
 * their constants are worked out, by functions that have no effects.
 */
public final class WorkloadReader {
  public static final int MAX_BYTES = 16 << 20;

  private static final int MAX_DIFFERENT = 20_000;
  private static final int PARSED_AT_ONCE = 250;

  private static final Pattern CALLABLE =
      Pattern.compile(
          "[-+*/%]|//|\\|\\||now|today|getdate|(get_)?current_(date|time|timestamp)|timezone|date|date_?(add|sub|diff|trunc|part)"
              + "|add_months|last_day|make_(date|time|timestamp|timestamptz)|str[pf]time|epoch(_ms|_us)?"
              + "|to_(date|timestamp|years|quarters|months|weeks|days|hours|minutes|seconds|milliseconds)"
              + "|year|month|day|trunc|round|floor|ceil|abs|least|greatest|lower|upper|trim|concat|md5|unhex|from_hex");

  /** Other engines' names for date arithmetic. */
  private static final String MACROS =
      """
      CREATE OR REPLACE MACRO to_date(x) AS CAST(x AS DATE);
      CREATE OR REPLACE MACRO getdate() AS now();
      CREATE OR REPLACE MACRO "current_timestamp"() AS now();
      CREATE OR REPLACE MACRO to_timestamp(x VARCHAR) AS CAST(x AS TIMESTAMP), (x) AS system.main.to_timestamp(x);
      CREATE OR REPLACE MACRO date_add(x VARCHAR, n) AS CAST(x AS DATE) + n, (x, n) AS x + n, (part, n, x) AS x + CAST(n || ' ' || part AS INTERVAL);
      CREATE OR REPLACE MACRO add_months(x, n) AS CAST(CAST(x AS DATE) + to_months(n) AS DATE);
      CREATE OR REPLACE MACRO date_sub(x, n) AS CAST(x AS DATE) - n, (part, a, b) AS system.main.date_sub(part, a, b)
      """;

  /** A statement that says nothing about the layout, at the line where it first stands. */
  public record Unused(int line, String text, int count, String reason) {}

  /**
   * What a text holds.
   *
   * @param statements all of them, repeats included
   */
  public record Result(Workload workload, int statements, List<Unused> unused) {}

  private record Counted(Statements.Statement first, int count) {}

  /** The filters of a statement's scans, and what to say if none can prune. */
  private record Noted(Counted statement, List<Supplier<Filter>> filters, String otherwise) {}

  private final Database database;
  private final Schema schema;
  private final Map<ColumnPath, Field> leaves;
  private final Set<String> names;
  private final Constants constants = new Constants();

  /** For each other table, the statements that read it and name one of this table's columns. */
  private final Map<String, Integer> lookalikes = new TreeMap<>();

  private boolean found;

  private WorkloadReader(Database database, Schema schema, Collection<String> names) {
    this.database = database;
    this.schema = schema;
    this.leaves = schema.leaves();
    this.names = names.stream().map(Names::fold).collect(toSet());
  }

  /**
   * Reads a workload.
   *
   * @param names what statements may call the table. If none does, it is taken to be the one that
   *     they most often read with its columns.
   */
  public static Result read(Database database, Schema schema, String text, List<String> names) {
    Map<String, Counted> different = new LinkedHashMap<>();
    Statements.split(
        text,
        statement -> {
          different.merge(
              statement.text(),
              new Counted(statement, 1),
              (old, one) -> new Counted(old.first(), old.count() + 1));
          if (different.size() > MAX_DIFFERENT) {
            throw new TarnException(
                ErrorCode.LIMIT_EXCEEDED,
                "the queries hold more than "
                    + MAX_DIFFERENT
                    + " different statements. Give a random part of them.");
          }
        });
    database.execute(MACROS);
    List<Counted> statements = List.copyOf(different.values());
    WorkloadReader reader = new WorkloadReader(database, schema, names);
    Result result = reader.read(statements);
    if (reader.found || reader.lookalikes.isEmpty()) {
      return result;
    }
    String guess =
        Collections.max(reader.lookalikes.entrySet(), Map.Entry.comparingByValue()).getKey();
    database
        .listener()
        .notice(
            "Taking "
                + Names.quote(guess)
                + " in the queries for this table. If it is another, give --table-name.");
    return new WorkloadReader(database, schema, List.of(guess)).read(statements);
  }

  /** Reads UTF-8, or UTF-16 with a byte order mark. */
  public static String text(Storage storage, Input input) {
    String name =
        input instanceof Input.FromStream stream
            ? stream.name()
            : ((Input.FromPath) input).pathOrGlob();
    try {
      byte[] bytes;
      if (input instanceof Input.FromStream stream) {
        bytes = stream.stream().readNBytes(MAX_BYTES + 1);
      } else {
        try (InputStream file = storage.stream(storage.store().locate(name))) {
          bytes = file.readNBytes(MAX_BYTES + 1);
        }
      }
      if (bytes.length > MAX_BYTES) {
        throw new TarnException(
            ErrorCode.LIMIT_EXCEEDED,
            name
                + " is larger than "
                + new ByteSize(MAX_BYTES)
                + ". Give a random part of the queries.");
      }
      // Both marks of UTF-16 start with a byte that UTF-8 never has.
      Charset charset = bytes.length > 0 && (bytes[0] | 1) == -1 ? UTF_16 : UTF_8;
      String text = charset.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      if (text.indexOf(0) >= 0) {
        throw new CharacterCodingException();
      }
      return text;
    } catch (CharacterCodingException e) {
      throw new TarnException(
          ErrorCode.INVALID_INPUT, name + " is not text in UTF-8. Save the queries as UTF-8.", e);
    } catch (NoSuchFileException e) {
      throw new TarnException(
          ErrorCode.INVALID_INPUT,
          "there is no file " + name + ". Check the path of the queries.",
          e);
    } catch (IOException e) {
      throw TarnException.wrap(ErrorCode.INVALID_INPUT, "reading the queries in " + name, e);
    }
  }

  private Result read(List<Counted> statements) {
    Map<Filter, Double> weights = new LinkedHashMap<>();
    List<Unused> unused = new ArrayList<>();
    for (int from = 0; from < statements.size(); from += PARSED_AT_ONCE) {
      List<Noted> batch =
          note(statements.subList(from, Math.min(statements.size(), from + PARSED_AT_ONCE)));
      constants.evaluate(database);
      for (Noted noted : batch) {
        Counted statement = noted.statement();
        List<Filter> filters =
            noted.filters().stream()
                .map(Supplier::get)
                .filter(filter -> !filter.keepsEveryFile())
                .toList();
        filters.forEach(filter -> weights.merge(filter, (double) statement.count(), Double::sum));
        if (filters.isEmpty()) {
          unused.add(
              new Unused(
                  statement.first().line(),
                  statement.first().text(),
                  statement.count(),
                  noted.otherwise()));
        }
      }
    }
    return new Result(
        new Workload(
            weights.entrySet().stream()
                .map(each -> new Workload.Read(each.getKey(), each.getValue()))
                .toList()),
        statements.stream().mapToInt(Counted::count).sum(),
        unused);
  }

  private List<Noted> note(List<Counted> batch) {
    Function<Counted, Optional<String>> parsable =
        each -> each.first().query().filter(sql -> sql.length() <= SqlTree.MAX_LENGTH);
    Iterator<String> trees =
        SqlTree.serialize(
                database, batch.stream().flatMap(each -> parsable.apply(each).stream()).toList())
            .iterator();
    List<Noted> noted = new ArrayList<>();
    for (Counted statement : batch) {
      if (parsable.apply(statement).isEmpty()) {
        String reason =
            statement.first().query().isEmpty()
                ? "it is not a query"
                : "it is longer than " + SqlTree.MAX_LENGTH + " characters";
        noted.add(new Noted(statement, List.of(), reason));
        continue;
      }
      try {
        noted.add(note(statement, SqlTree.read(trees.next()).query()));
      } catch (TarnException e) {
        // The advice that follows the first sentence is for those who run the statement.
        noted.add(
            new Noted(
                statement, List.of(), String.valueOf(e.getMessage()).split("\\. [A-Z]|\n", 2)[0]));
      }
    }
    return noted;
  }

  private Noted note(Counted statement, JsonNode query) {
    List<TableReads.Scan> scans = TableReads.of(query);
    boolean bare = statement.first().bare();
    List<TableReads.Scan> own =
        scans.stream()
            .filter(scan -> names.contains(scan.table()) || (bare && scan.table().equals("t")))
            .toList();
    if (own.isEmpty()) {
      List<String> others = scans.stream().map(TableReads.Scan::table).distinct().toList();
      if (columns(query).anyMatch(this::isOwn)) {
        others.forEach(table -> lookalikes.merge(table, 1, Integer::sum));
      }
      return new Noted(
          statement,
          List.of(),
          others.isEmpty()
              ? "it reads no table"
              : "it reads " + Names.join(others) + ", not this table (see --table-name)");
    }
    int before = constants.size();
    List<Supplier<Filter>> filters = own.stream().map(scan -> filter(scan, bare)).toList();
    found |= !bare || constants.size() > before;
    return constants.size() - before > Constants.MAX_IN_FILTER
        ? new Noted(
            statement, List.of(), "it has more than " + Constants.MAX_IN_FILTER + " constants")
        : new Noted(statement, filters, whyUseless(own));
  }

  private Supplier<Filter> filter(TableReads.Scan scan, boolean bare) {
    List<Supplier<Filter>> parts = new ArrayList<>();
    for (TableReads.Condition condition : scan.conditions()) {
      Function<JsonNode, Stream<List<String>>> meanings =
          node ->
              condition
                  .names()
                  .apply(TableReads.columnOf(node))
                  .map(
                      name ->
                          bare
                                  && name.size() > 1
                                  && names.contains(name.get(0))
                                  && schema.find(name.get(0)).isEmpty()
                              ? name.subList(1, name.size())
                              : name);
      FilterReader.Reach reach =
          new FilterReader.Reach(meanings, condition.outer(), CALLABLE.asMatchPredicate());
      parts.add(new FilterReader(schema, leaves, reach, constants).read(condition.node()));
    }
    return () -> new Filter.And(parts.stream().map(Supplier::get).toList());
  }

  private String whyUseless(List<TableReads.Scan> scans) {
    List<JsonNode> conditions =
        scans.stream()
            .flatMap(scan -> scan.conditions().stream())
            .map(TableReads.Condition::node)
            .toList();
    if (conditions.stream()
        .flatMap(SqlTree::walk)
        .anyMatch(node -> node.path("class").asText().equals("PARAMETER"))) {
      return "its parameters have no values";
    }
    List<List<String>> columns = conditions.stream().flatMap(WorkloadReader::columns).toList();
    if (columns.isEmpty()) {
      return "it has no filter on this table";
    }
    return columns.stream().anyMatch(this::isOwn)
        ? "statistics cannot check its filter: no plain column is compared with a constant of its type"
        : "the table has no column " + Names.quote(columns.get(0).get(columns.get(0).size() - 1));
  }

  private static Stream<List<String>> columns(JsonNode node) {
    return SqlTree.walk(node).filter(each -> each.has("column_names")).map(TableReads::columnOf);
  }

  private boolean isOwn(List<String> column) {
    return column.stream().anyMatch(name -> schema.find(name).isPresent());
  }
}
