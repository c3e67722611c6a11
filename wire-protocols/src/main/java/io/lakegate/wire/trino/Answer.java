package io.lakegate.wire.trino;

/** The pages of one statement. */
public interface Answer extends AutoCloseable {
  /**
   * The next page, which may have no rows, within about a second. Called by one thread at a time,
   * and not after the last page. A {@link io.lakegate.api.error.GatewayException} becomes the
   * statement's error.
   *
   * <p>The first page is the reply to the {@code POST}. It should come at once, since a client
   * cannot cancel before it, and have no rows, since some clients look for none there.
   */
  Page next();

  /** Stops the work, so that the pages end in an error. Any thread may call it. */
  void cancel();

  /** Called once, however the statement ends, and never during {@link #next}. */
  @Override
  void close();
}
