package dev.tarn.delta;

import dev.tarn.format.ColumnStats;
import dev.tarn.schema.ColumnPath;
import java.io.Serializable;
import java.util.AbstractMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A file's statistics, parsed on first use, since most commands need those of few files or none.
 */
final class LazyStats extends AbstractMap<ColumnPath, ColumnStats> implements Serializable {
  private static final long serialVersionUID = 1L;

  private final transient Supplier<Map<ColumnPath, ColumnStats>> parser;
  private transient volatile @Nullable Map<ColumnPath, ColumnStats> parsed;

  LazyStats(Supplier<Map<ColumnPath, ColumnStats>> parser) {
    this.parser = parser;
  }

  private Map<ColumnPath, ColumnStats> parsed() {
    Map<ColumnPath, ColumnStats> known = parsed;
    if (known == null) {
      known = parser.get();
      parsed = known;
    }
    return known;
  }

  @Override
  public @Nullable ColumnStats get(Object column) {
    return parsed().get(column);
  }

  @Override
  public boolean containsKey(Object column) {
    return parsed().containsKey(column);
  }

  @Override
  public Set<Map.Entry<ColumnPath, ColumnStats>> entrySet() {
    return parsed().entrySet();
  }

  /** Travels as a plain map. */
  Object writeReplace() {
    return parsed();
  }
}
