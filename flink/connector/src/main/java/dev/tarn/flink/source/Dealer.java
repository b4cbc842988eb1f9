package dev.tarn.flink.source;

import dev.tarn.Split;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.jspecify.annotations.Nullable;

/** Plans the splits once, and gives one to each reader that asks. */
final class Dealer implements SplitEnumerator<Progress, Backlog> {
  private final SplitEnumeratorContext<Progress> context;
  private final Callable<List<Split>> planner;
  private final Deque<Progress> splits;
  private final Set<Integer> waiting = new LinkedHashSet<>();
  private boolean planned;

  Dealer(SplitEnumeratorContext<Progress> context, Backlog backlog, Callable<List<Split>> planner) {
    this.context = context;
    this.planner = planner;
    this.splits = new ArrayDeque<>(backlog.splits());
    this.planned = backlog.planned();
  }

  @Override
  public void start() {
    if (!planned) {
      // Listing a large table must not hold up the job manager's thread.
      context.callAsync(planner, this::accept);
    }
  }

  private void accept(List<Split> plan, @Nullable Throwable failure) {
    if (failure != null) {
      throw TarnException.wrap(ErrorCode.INTERNAL, "planning a scan", failure);
    }
    plan.forEach(split -> splits.add(new Progress(splits.size(), split, 0)));
    planned = true;
    waiting.forEach(this::deal);
    waiting.clear();
  }

  @Override
  public void handleSplitRequest(int reader, @Nullable String host) {
    if (planned) {
      deal(reader);
    } else {
      waiting.add(reader);
    }
  }

  private void deal(int reader) {
    if (!context.registeredReaders().containsKey(reader)) {
      return;
    }
    if (splits.isEmpty()) {
      context.signalNoMoreSplits(reader);
    } else {
      context.assignSplit(splits.remove(), reader);
    }
  }

  @Override
  public void addSplitsBack(List<Progress> unread, int reader) {
    splits.addAll(unread);
    waiting.remove(reader);
  }

  @Override
  public void addReader(int reader) {}

  @Override
  public Backlog snapshotState(long checkpoint) {
    return new Backlog(planned, List.copyOf(splits));
  }

  @Override
  public void close() {}
}
