package dev.tarn.plan;

import static java.util.Objects.requireNonNull;

import dev.tarn.layout.ColumnWeights;
import dev.tarn.layout.LayoutRules;
import dev.tarn.layout.Ordering;
import dev.tarn.layout.PartitionField;
import dev.tarn.layout.SortField;
import dev.tarn.layout.Transform;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Looks for the layouts under which a workload reads least. It adds one clustering column at a
 * time, tunes the weights after each, and tries the same within the most promising partitions.
 */
public final class LayoutSearch {
  /** The most used columns, which are the only ones that layouts are made of. */
  private static final int MAX_COLUMNS = 8;

  private static final int MAX_READS = 2_000;
  private static final int ROWS_PER_FILE = 100;
  private static final int MIN_ROWS = 8_000;
  private static final int MAX_ROWS = 100_000;

  /** The sampled rows that all trials may take together, after which weights stay as they are. */
  private static final long TUNING_ROWS = 3_000_000;

  /** Each further column or partition field must save this much, or it is noise. */
  private static final double SIMPLICITY = 1.015;

  private static final double MIN_STEP_GAIN = 0.99;
  private static final int FIRST_WEIGHT = 16;
  private static final List<Double> STEPS = List.of(4.0, 2.0, 1.4);

  /**
   * What is to be laid out.
   *
   * @param partitions those that the table has
   * @param allowed whether the format and the table can take a layout
   */
  public record Problem(
      long rows,
      long bytes,
      FileSizes sizes,
      List<PartitionField> partitions,
      Predicate<Arrangement> allowed) {}

  /** Does trials side by side, and gives their results in order. */
  public interface Runner {
    List<Double> map(List<Arrangement> trials, Function<Arrangement, Double> score);
  }

  private final Simulation simulation;
  private final Screen screen;
  private final Problem problem;
  private final Runner runner;
  private final Map<String, Double> usage;
  private final List<String> columns;
  private final int files;
  private final Map<Arrangement, Double> scores = new LinkedHashMap<>();
  private final Map<Arrangement, Boolean> allowed = new HashMap<>();

  private LayoutSearch(Simulation whole, Workload workload, Problem problem, Runner runner) {
    this.problem = problem;
    this.runner = runner;
    files = problem.sizes().count(problem.bytes());
    simulation =
        whole.onFirst(Math.max(MIN_ROWS, Math.min(MAX_ROWS, (long) files * ROWS_PER_FILE)));
    screen = new Screen(simulation, workload.thinned(MAX_READS));
    usage = workload.usage();
    columns =
        usage.keySet().stream()
            .filter(name -> simulation.indexOf(name) >= 0)
            .limit(MAX_COLUMNS)
            .toList();
  }

  /** The best layout of each kind: clustered, sorted, and partitioned in a new way. */
  public static List<Arrangement> finalists(
      Simulation simulation, Workload workload, Problem problem, Runner runner) {
    return new LayoutSearch(simulation, workload, problem, runner).run();
  }

  private List<Arrangement> run() {
    List<PartitionField> kept = problem.partitions();
    List<PartitionField> plain =
        isAllowed(new Arrangement(List.of(), Ordering.NONE)) ? List.of() : kept;
    Optional<Arrangement> leader = order(plain);
    if (!kept.equals(plain) && areLarge(kept)) {
      order(kept);
    }
    best(partitioned(leader.map(Arrangement::ordering).orElse(Ordering.NONE)))
        .ifPresent(promising -> order(promising.partitions()));
    Map<List<Object>, Arrangement> byKind = new LinkedHashMap<>();
    scores.keySet().stream()
        .sorted(Comparator.comparingDouble(this::score))
        .forEach(
            each ->
                byKind.putIfAbsent(
                    each.partitions().equals(plain)
                        ? List.of(each.ordering().getClass())
                        : List.of(each.partitions().equals(kept)),
                    each));
    return List.copyOf(byKind.values());
  }

  /** Each way to partition, with no order, each single column, and the order that led so far. */
  private List<Arrangement> partitioned(Ordering leading) {
    List<Arrangement> trials = new ArrayList<>();
    for (String column : columns) {
      for (List<PartitionField> fields : Partitionings.of(simulation.column(column), files)) {
        if (isAllowed(new Arrangement(fields, Ordering.NONE)) && areLarge(fields)) {
          Map<String, Integer> others = weightsOf(leading);
          others.remove(column);
          trials.add(new Arrangement(fields, Ordering.NONE));
          if (!(fields.get(0).transform() instanceof Transform.Bucket)) {
            trials.add(new Arrangement(fields, leading));
          }
          trials.add(arrange(fields, others));
        }
      }
    }
    return trials;
  }

  private boolean areLarge(List<PartitionField> fields) {
    return Partitionings.areLarge(
        parts(fields), problem.bytes() / (double) problem.rows(), problem.sizes());
  }

  /** The best order of rows within some partitions. */
  private Optional<Arrangement> order(List<PartitionField> partitions) {
    List<String> free =
        columns.stream()
            .filter(name -> partitions.stream().noneMatch(field -> usesUp(field, name)))
            .toList();
    List<Arrangement> found = new ArrayList<>();
    List<Arrangement> sorts = new ArrayList<>();
    for (String first : free) {
      // A second column matters only where one value of the first fills whole files.
      if (simulation.column(first).distinct() < files) {
        free.stream()
            .limit(LayoutRules.MAX_CLUSTERING_COLUMNS)
            .filter(second -> !second.equals(first))
            .forEach(
                second -> sorts.add(new Arrangement(partitions, sorted(List.of(first, second)))));
      }
    }
    best(sorts).ifPresent(found::add);
    Map<String, Integer> chosen = Map.of();
    while (chosen.size() < LayoutRules.MAX_CLUSTERING_COLUMNS) {
      Optional<Arrangement> grown = best(additions(partitions, chosen, free)).map(this::tuned);
      if (grown.isEmpty()) {
        break;
      }
      found.add(grown.get());
      chosen = weightsOf(grown.get().ordering());
    }
    // The column that was best alone need not belong to the best set.
    best(found)
        .filter(leader -> leader.ordering() instanceof Ordering.Clustered)
        .flatMap(leader -> best(swaps(leader, free)))
        .map(this::tuned)
        .ifPresent(found::add);
    return best(found);
  }

  /** Ordering a new bucket by its own column is a plain sort that has lost its ranges. */
  private boolean usesUp(PartitionField field, String column) {
    return field.column().equals(column)
        && (field.isIdentity()
            || (field.transform() instanceof Transform.Bucket
                && !problem.partitions().contains(field)));
  }

  private List<Arrangement> additions(
      List<PartitionField> partitions, Map<String, Integer> chosen, List<String> free) {
    double perUse =
        chosen.isEmpty()
            ? FIRST_WEIGHT
            : chosen.values().stream().mapToInt(weight -> weight).sum()
                / chosen.keySet().stream().mapToDouble(this::usageOf).sum();
    List<Arrangement> trials = new ArrayList<>();
    for (String column : free) {
      // For lone equality filters the best weight is the usage; columns used together want more.
      for (double factor : chosen.containsKey(column) ? List.<Double>of() : List.of(1.0, 3.0)) {
        Map<String, Integer> more = new LinkedHashMap<>(chosen);
        more.put(column, weight(factor * perUse * usageOf(column)));
        trials.add(arrange(partitions, more));
      }
    }
    return trials;
  }

  private List<Arrangement> swaps(Arrangement leader, List<String> free) {
    Map<String, Integer> chosen = weightsOf(leader.ordering());
    List<Arrangement> trials = new ArrayList<>(List.of(leader));
    for (String out : chosen.keySet()) {
      Map<String, Integer> rest = new LinkedHashMap<>(chosen);
      int weight = requireNonNull(rest.remove(out));
      trials.add(arrange(leader.partitions(), rest));
      for (String in : free) {
        if (!chosen.containsKey(in)) {
          Map<String, Integer> swapped = new LinkedHashMap<>(rest);
          swapped.put(in, weight);
          trials.add(arrange(leader.partitions(), swapped));
        }
      }
    }
    return trials;
  }

  private Arrangement tuned(Arrangement start) {
    Arrangement leader = start;
    for (double step : start.ordering() instanceof Ordering.Clustered ? STEPS : List.<Double>of()) {
      while ((long) scores.size() * simulation.size() < TUNING_ROWS) {
        Arrangement next = best(neighbours(leader, step)).orElse(leader);
        if (score(next) > MIN_STEP_GAIN * score(leader)) {
          break;
        }
        leader = next;
        if (score(leader) == 0) {
          return leader;
        }
      }
    }
    return leader;
  }

  private List<Arrangement> neighbours(Arrangement from, double step) {
    List<Arrangement> trials = new ArrayList<>();
    Map<String, Integer> weights = weightsOf(from.ordering());
    weights.forEach(
        (column, weight) -> {
          for (double factor : List.of(step, 1 / step)) {
            Map<String, Integer> changed = new LinkedHashMap<>(weights);
            changed.put(column, weight(weight * factor));
            trials.add(arrange(from.partitions(), changed));
          }
        });
    return trials;
  }

  private double usageOf(String column) {
    return usage.getOrDefault(column, 1.0);
  }

  private static int weight(double wanted) {
    return (int) Math.max(1, Math.min(ColumnWeights.MAX, Math.round(wanted)));
  }

  /** Scaled so that every weight has room to move both ways. */
  private static Map<String, Integer> weightsOf(Ordering ordering) {
    Map<String, Integer> weights = new LinkedHashMap<>();
    for (String column : ordering.columns()) {
      weights.put(
          column, ordering instanceof Ordering.Clustered boxes ? boxes.weight(weights.size()) : 1);
    }
    int top = weights.values().stream().max(Integer::compare).orElse(1);
    int scale = Math.max(1, Math.min(FIRST_WEIGHT, ColumnWeights.MAX / 4 / top));
    weights.replaceAll((column, weight) -> weight * scale);
    return weights;
  }

  /** One spelling for each layout: the heaviest column first, and small weights. */
  private static Arrangement arrange(
      List<PartitionField> partitions, Map<String, Integer> weights) {
    List<String> names =
        weights.entrySet().stream()
            .sorted(
                Map.Entry.<String, Integer>comparingByValue()
                    .reversed()
                    .thenComparing(Map.Entry.comparingByKey()))
            .map(Map.Entry::getKey)
            .toList();
    if (names.size() < 2) {
      return new Arrangement(partitions, names.isEmpty() ? Ordering.NONE : sorted(names));
    }
    double lightest = Collections.min(weights.values());
    List<Integer> halves =
        names.stream()
            .map(name -> weight(2 * requireNonNull(weights.get(name)) / lightest))
            .toList();
    int divisor = halves.stream().allMatch(half -> half % 2 == 0) ? 2 : 1;
    return new Arrangement(
        partitions,
        new Ordering.Clustered(names, halves.stream().map(half -> half / divisor).toList()));
  }

  private static Ordering sorted(List<String> names) {
    return new Ordering.Sorted(names.stream().map(SortField::ascending).toList());
  }

  private Optional<Arrangement> best(List<Arrangement> trials) {
    List<Arrangement> valid = trials.stream().distinct().filter(this::isAllowed).toList();
    List<Arrangement> fresh = valid.stream().filter(trial -> !scores.containsKey(trial)).toList();
    List<Double> shares =
        runner.map(
            fresh, trial -> screen.readShare(simulation.plan(trial, parts(trial.partitions()))));
    for (int i = 0; i < fresh.size(); i++) {
      scores.put(fresh.get(i), shares.get(i) * Math.pow(SIMPLICITY, fresh.get(i).size()));
    }
    return valid.stream().min(Comparator.comparingDouble(this::score));
  }

  private List<Simulation.Part> parts(List<PartitionField> fields) {
    return simulation.estimate(fields, problem.rows(), problem.bytes(), problem.sizes());
  }

  private double score(Arrangement tried) {
    return requireNonNull(scores.get(tried));
  }

  private boolean isAllowed(Arrangement trial) {
    return allowed.computeIfAbsent(trial.unweighted(), problem.allowed()::test);
  }
}
