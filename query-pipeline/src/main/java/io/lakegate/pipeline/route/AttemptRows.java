package io.lakegate.pipeline.route;

import io.lakegate.api.result.ForwardingStream;
import io.lakegate.api.result.ResultStream;
import io.lakegate.routing.Ending;
import java.util.function.Supplier;

/** An engine's result with its first rows already fetched, so that it will not fail before them. */
public final class AttemptRows extends ForwardingStream {
  private final Attempt attempt;
  private boolean more;
  private boolean fetchedAhead = true;

  private AttemptRows(Attempt attempt, ResultStream rows) {
    super(rows);
    this.attempt = attempt;
  }

  public static ResultStream open(Attempt attempt, Supplier<ResultStream> query) {
    AttemptRows result = new AttemptRows(attempt, attempt.time(query));
    try {
      do {
        result.fetch();
      } while (result.more && result.batch().getRowCount() == 0);
      attempt.beganToAnswer();
      return result;
    } catch (RuntimeException | Error e) {
      result.close();
      throw e;
    }
  }

  private void fetch() {
    more = attempt.time(rows::next);
    if (!more) {
      attempt.end(Ending.FINISHED);
    }
  }

  @Override
  public boolean next() {
    if (more && !fetchedAhead) {
      fetch();
    }
    fetchedAhead = false;
    return more;
  }

  @Override
  public long heldBytes() {
    return more ? ResultStream.bytes(batch()) : 0;
  }

  @Override
  public void close() {
    attempt.end(Ending.STOPPED);
    rows.close();
  }
}
