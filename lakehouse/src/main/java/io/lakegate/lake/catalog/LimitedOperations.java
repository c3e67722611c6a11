package io.lakegate.lake.catalog;

import java.util.function.Supplier;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.jspecify.annotations.Nullable;

/**
 * A table's operations under a time limit. A call that was given up may still be running, and
 * Iceberg's operations are not thread-safe, so each call takes a lock.
 */
final class LimitedOperations extends ForwardingOperations {
  private final TimeLimit limit;
  private final Object lock = new Object();

  /** Null after a commit, when even asking for the current state makes Iceberg read it anew. */
  private volatile @Nullable TableMetadata current;

  LimitedOperations(TableOperations operations, TimeLimit limit) {
    super(operations);
    this.limit = limit;
    this.current = operations.current();
  }

  @Override
  public TableMetadata current() {
    TableMetadata known = current;
    return known != null ? known : read(operations::current);
  }

  @Override
  public TableMetadata refresh() {
    return read(operations::refresh);
  }

  private TableMetadata read(Supplier<TableMetadata> state) {
    TableMetadata found =
        limit.read(
            () -> {
              synchronized (lock) {
                return state.get();
              }
            });
    current = found;
    return found;
  }

  @Override
  public void commit(TableMetadata base, TableMetadata updated) {
    try {
      limit.change(
          () -> {
            synchronized (lock) {
              operations.commit(base, updated);
              return true;
            }
          });
    } finally {
      current = null;
    }
  }
}
