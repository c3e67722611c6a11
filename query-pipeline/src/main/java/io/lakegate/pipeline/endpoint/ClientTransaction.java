package io.lakegate.pipeline.endpoint;

import io.lakegate.lake.LakeTransaction;
import io.lakegate.lake.LakeView;
import io.lakegate.sql.Analysis;

/** A session's transaction, as the pipeline sees it. */
public interface ClientTransaction {
  LakeTransaction lake();

  /** Whether the transaction outlasts the statement. If not, the pipeline commits. */
  boolean isOpen();

  /**
   * Hears of each statement that has been authorized, before it reads or changes anything.
   *
   * @param view what the statement was bound to
   * @return false if the transaction has been ended for it, so that it must be bound anew
   */
  boolean admit(Analysis analysis, LakeView view);
}
