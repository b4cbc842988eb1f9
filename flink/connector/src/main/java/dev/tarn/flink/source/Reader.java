package dev.tarn.flink.source;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/** Emits its splits in turn, and after a failure goes on from the row that it had reached. */
final class Reader implements SourceReader<RowData, Progress> {
  private final SourceReaderContext context;
  private final Pages pages;
  private final Deque<Progress> splits = new ArrayDeque<>();
  private CompletableFuture<Void> news = new CompletableFuture<>();
  private @Nullable CompletableFuture<List<RowData>> coming;
  private Iterator<RowData> page = Collections.emptyIterator();

  /** The rows of the first split that were emitted since it was received. */
  private long emitted;

  private boolean noMore;

  Reader(SourceReaderContext context, Pages pages) {
    this.context = context;
    this.pages = pages;
  }

  @Override
  public void start() {
    if (splits.isEmpty()) {
      context.sendSplitRequest();
    }
  }

  @Override
  public InputStatus pollNext(ReaderOutput<RowData> output) {
    if (page.hasNext()) {
      emitted++;
      output.collect(page.next());
      return InputStatus.MORE_AVAILABLE;
    } else if (splits.isEmpty()) {
      news = news.isDone() ? new CompletableFuture<>() : news;
      return noMore ? InputStatus.END_OF_INPUT : InputStatus.NOTHING_AVAILABLE;
    }
    Progress first = splits.element();
    if (coming == null) {
      coming = pages.after(first.split(), first.rows());
    }
    if (!coming.isDone()) {
      return InputStatus.NOTHING_AVAILABLE;
    }
    List<RowData> rows = coming.join();
    if (rows.isEmpty()) {
      coming = null;
      emitted = 0;
      splits.remove();
      start();
    } else {
      page = rows.iterator();
      coming = pages.after(first.split(), first.rows() + emitted + rows.size());
    }
    return InputStatus.MORE_AVAILABLE;
  }

  @Override
  public CompletableFuture<Void> isAvailable() {
    if (page.hasNext() || (coming == null && (noMore || !splits.isEmpty()))) {
      return CompletableFuture.completedFuture(null);
    }
    return coming == null ? news : coming.handle((rows, failure) -> null);
  }

  @Override
  public List<Progress> snapshotState(long checkpoint) {
    List<Progress> state = new ArrayList<>(splits);
    if (!state.isEmpty()) {
      Progress first = state.get(0);
      state.set(0, new Progress(first.number(), first.split(), first.rows() + emitted));
    }
    return state;
  }

  @Override
  public void addSplits(List<Progress> more) {
    splits.addAll(more);
    news.complete(null);
  }

  @Override
  public void notifyNoMoreSplits() {
    noMore = true;
    news.complete(null);
  }

  @Override
  public void close() throws InterruptedException {
    pages.close();
  }
}
