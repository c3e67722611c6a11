package io.lakegate.pipeline;

import io.lakegate.api.engine.Cancellation;

/** The record of a statement that goes to an endpoint's cluster unchanged. It must be ended. */
public final class PassedStatement {
  private final QueryRecord record;
  private final Cancellation cancellation;

  PassedStatement(QueryRecord record, Cancellation cancellation) {
    this.record = record;
    this.cancellation = cancellation;
  }

  public String id() {
    return record.id();
  }

  /** An admin's cancel and the endpoint's time limit arrive here. */
  public Cancellation cancellation() {
    return cancellation;
  }

  public void addRows(long count) {
    record.addRows(count);
  }

  public void charge(double cost) {
    record.charge(cost);
  }

  public void succeed() {
    record.succeed();
  }

  public void fail(RuntimeException failure) {
    record.fail(failure);
  }
}
