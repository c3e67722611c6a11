package io.lakegate.api.session;

import io.lakegate.api.engine.Cancellation;

/** A protocol's means of fetching the rows of a bulk load from its client. */
public interface Uploader {
  /**
   * Asks the client for the rows, and passes them all on. Called on the thread that executes the
   * statement, once it has passed the guards.
   */
  void upload(UploadFormat format, RowSink rows, Cancellation cancellation);

  /** Says in the protocol's words where a row was, for an error that is found after the upload. */
  String place(String table, long line);
}
