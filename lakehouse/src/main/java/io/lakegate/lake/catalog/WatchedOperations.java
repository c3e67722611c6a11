package io.lakegate.lake.catalog;

import java.util.function.Consumer;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/** A table's operations, with a check before each attempt to commit and a notice after it. */
public final class WatchedOperations implements TableOperations {
  private final TableOperations operations;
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
    this.io = io;
    this.operations = operations;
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
  public TableMetadata current() {
    return operations.current();
  }

  @Override
  public TableMetadata refresh() {
    return operations.refresh();
  }

  @Override
  public FileIO io() {
    return io;
  }

  @Override
  public org.apache.iceberg.encryption.EncryptionManager encryption() {
    return operations.encryption();
  }

  @Override
  public String metadataFileLocation(String fileName) {
    return operations.metadataFileLocation(fileName);
  }

  @Override
  public LocationProvider locationProvider() {
    return operations.locationProvider();
  }

  @Override
  public TableOperations temp(TableMetadata uncommitted) {
    return operations.temp(uncommitted);
  }

  @Override
  public long newSnapshotId() {
    return operations.newSnapshotId();
  }

  @Override
  public boolean requireStrictCleanup() {
    return operations.requireStrictCleanup();
  }
}
