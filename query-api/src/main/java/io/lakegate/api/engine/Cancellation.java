package io.lakegate.api.engine;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Carries a request to stop one piece of work from any thread to whatever is doing it. */
public final class Cancellation {
  private final List<Runnable> actions = new CopyOnWriteArrayList<>();
  private volatile @Nullable String reason;

  /** Undoes one {@link #onCancel}. */
  public interface Registration extends AutoCloseable {
    @Override
    void close();
  }

  /**
   * Runs the registered actions on the calling thread.
   *
   * @param why the message of the error that the work ends with
   */
  public void cancel(String why) {
    reason = why;
    actions.forEach(Runnable::run);
  }

  /** Registers an action that must not block, and may run more than once or straight away. */
  public Registration onCancel(Runnable action) {
    actions.add(action);
    if (isCancelled()) {
      action.run();
    }
    return () -> actions.remove(action);
  }

  public boolean isCancelled() {
    return reason != null;
  }

  public void throwIfCancelled() {
    String why = reason;
    if (why != null) {
      throw new GatewayException(ErrorCode.QUERY_CANCELED, why);
    }
  }
}
