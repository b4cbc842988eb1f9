package dev.tarn.flink.source;

import dev.tarn.core.ByteSize;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.flink.isolation.Isolation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.SourceProvider;
import org.apache.flink.table.connector.source.abilities.SupportsFilterPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsProjectionPushDown;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** The planner's view of the source: it narrows the columns and hands over filters. */
public final class TarnTableSource
    implements ScanTableSource, SupportsProjectionPushDown, SupportsFilterPushDown {
  private static final ByteSize MIN_SPLIT = new ByteSize(1 << 10);

  private final Origin origin;
  private final ByteSize splitSize;
  private final @Nullable Integer parallelism;
  private RowType produced;
  private List<String> conditions = List.of();

  private TarnTableSource(
      Origin origin, ByteSize splitSize, @Nullable Integer parallelism, RowType produced) {
    this.origin = origin;
    this.splitSize = splitSize;
    this.parallelism = parallelism;
    this.produced = produced;
  }

  /** Checks the options, and the declared columns against the table's. */
  public static TarnTableSource of(Map<String, String> options, RowType declared) {
    Configuration given = Configuration.fromMap(options);
    ByteSize splitSize = ByteSize.parse(given.get(SourceOptions.SPLIT_SIZE));
    if (splitSize.bytes() < MIN_SPLIT.bytes()) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE,
          "'"
              + SourceOptions.SPLIT_SIZE.key()
              + "' is too small. Give at least "
              + MIN_SPLIT
              + ".");
    }
    return new TarnTableSource(
        Isolation.call(() -> Origin.of(options, declared)),
        splitSize,
        given.get(FactoryUtil.SOURCE_PARALLELISM),
        declared);
  }

  @Override
  public ChangelogMode getChangelogMode() {
    return ChangelogMode.insertOnly();
  }

  @Override
  public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
    return SourceProvider.of(
        new TarnSource(
            Isolation.call(() -> origin.renewed(produced)),
            produced,
            Conditions.join(conditions, " AND ").orElse(null),
            splitSize),
        parallelism);
  }

  @Override
  public boolean supportsNestedProjection() {
    return false;
  }

  @Override
  public void applyProjection(int[][] fields, DataType type) {
    produced = (RowType) type.getLogicalType();
  }

  @Override
  public Result applyFilters(List<ResolvedExpression> filters) {
    Conditions speller = new Conditions(origin.pin().schema());
    List<ResolvedExpression> used = new ArrayList<>();
    List<String> spelled = new ArrayList<>();
    for (ResolvedExpression filter : filters) {
      speller
          .of(filter)
          .ifPresent(
              sql -> {
                used.add(filter);
                spelled.add(sql);
              });
    }
    conditions = spelled;
    return Result.of(used, filters);
  }

  @Override
  public DynamicTableSource copy() {
    TarnTableSource copy = new TarnTableSource(origin, splitSize, parallelism, produced);
    copy.conditions = conditions;
    return copy;
  }

  @Override
  public String asSummaryString() {
    return "Tarn " + origin.address();
  }
}
