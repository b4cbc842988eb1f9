package dev.tarn.flink.run;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.core.execution.PipelineExecutor;
import org.apache.flink.core.execution.PipelineExecutorFactory;
import org.apache.flink.core.execution.PipelineExecutorServiceLoader;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.source.InputFormatSourceFunction;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.operators.StreamSink;
import org.apache.flink.streaming.api.transformations.LegacySinkTransformation;
import org.apache.flink.streaming.api.transformations.LegacySourceTransformation;
import org.apache.flink.streaming.api.transformations.PartitionTransformation;
import org.apache.flink.streaming.api.transformations.UnionTransformation;
import org.apache.flink.streaming.api.transformations.WithBoundedness;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;

/** Sends jobs to a session's cluster, and has those of the Table API count their sinks' rows. */
final class JobEnvironment extends StreamExecutionEnvironment {
  private boolean bounded = true;

  JobEnvironment(PipelineExecutor executor, Configuration settings, ClassLoader loader) {
    super(new OneExecutor(executor), settings, loader);
  }

  /** Whether the Table API's last job ends by itself. */
  boolean wasBounded() {
    return bounded;
  }

  @Override
  public StreamGraph generateStreamGraph(List<Transformation<?>> sinks) {
    boolean batch = configuration.get(ExecutionOptions.RUNTIME_MODE) == RuntimeExecutionMode.BATCH;
    bounded =
        batch
            || sinks.stream()
                .flatMap(sink -> sink.getTransitivePredecessors().stream())
                .allMatch(JobEnvironment::isBounded);
    List<Transformation<?>> all = new ArrayList<>(sinks);
    for (int sink = 0; sink < sinks.size(); sink++) {
      List<Transformation<RowData>> feeds = feedsOf(sinks.get(sink));
      for (Transformation<RowData> feed : feeds) {
        // With its feed's parallelism it is chained to it, and no row crosses the network for it.
        all.add(
            new LegacySinkTransformation<>(
                feed,
                "Count rows",
                new StreamSink<>(new RowCounter(sink, feeds.size(), batch)),
                feed.getParallelism(),
                false));
      }
    }
    return super.generateStreamGraph(all);
  }

  @SuppressWarnings("deprecation") // VALUES is such a source, which calls itself unbounded.
  private static boolean isBounded(Transformation<?> step) {
    return !(step instanceof WithBoundedness source)
        || source.getBoundedness() == Boundedness.BOUNDED
        || (step instanceof LegacySourceTransformation<?> legacy
            && legacy.getOperator().getUserFunction() instanceof InputFormatSourceFunction);
  }

  /** The last operators before a sink that give the table's rows. */
  @SuppressWarnings("unchecked")
  private static List<Transformation<RowData>> feedsOf(Transformation<?> step) {
    List<Transformation<RowData>> feeds = new ArrayList<>();
    for (Transformation<?> input : step.getInputs()) {
      if (input instanceof PartitionTransformation
          || input instanceof UnionTransformation
          || !(input.getOutputType() instanceof InternalTypeInfo)) {
        feeds.addAll(feedsOf(input));
      } else {
        feeds.add((Transformation<RowData>) input);
      }
    }
    return feeds;
  }

  private record OneExecutor(PipelineExecutor executor)
      implements PipelineExecutorServiceLoader, PipelineExecutorFactory {
    @Override
    public PipelineExecutorFactory getExecutorFactory(Configuration settings) {
      return this;
    }

    @Override
    public Stream<String> getExecutorNames() {
      return Stream.of(getName());
    }

    @Override
    public String getName() {
      return "tarn";
    }

    @Override
    public boolean isCompatibleWith(Configuration settings) {
      return true;
    }

    @Override
    public PipelineExecutor getExecutor(Configuration settings) {
      return executor;
    }
  }
}
