package io.lakegate.lake.catalog;

import java.util.function.Consumer;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;

/** A table's operations, with a check before each attempt to commit and a notice after it. */
public final class WatchedOperations extends ForwardingOperations {
  private final FileIO io;
  private final Consumer<TableMetadata> checkBase;
  private final Runnable afterAttempt;

  /**
   * Wraps operations. {@code checkBase} sees the state that the commit builds on, and may throw.
   */
  public WatchedOperations(
      TableOperations operations, Consumer<TableMetadata> checkBase, Runnable afterAttempt) {
    this(operations, operations.io(), checkBase, afterAttempt);
  }

  /** Also replaces their {@code FileIO}. */
  public WatchedOperations(
      TableOperations operations,
      FileIO io,
      Consumer<TableMetadata> checkBase,
      Runnable afterAttempt) {
    super(operations);
    this.io = io;
    this.checkBase = checkBase;
    this.afterAttempt = afterAttempt;
  }

  @Override
  public void commit(TableMetadata base, TableMetadata metadata) {
    checkBase.accept(base);
    try {
      operations.commit(base, metadata);
    } finally {
      afterAttempt.run();
    }
  }

  @Override
  public FileIO io() {
    return io;
  }
}
