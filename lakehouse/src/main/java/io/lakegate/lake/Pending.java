package io.lakegate.lake;

import io.lakegate.api.table.TableName;
import org.apache.iceberg.view.ViewMetadata;
import org.jspecify.annotations.Nullable;

/** A table or a view as a transaction has left it so far. Immutable. */
sealed interface Pending permits PendingTable, Pending.View {
  TableName name();

  /** Its name in the catalog; null if the transaction has created it. */
  @Nullable TableName origin();

  Pending renamed(TableName to);

  /**
   * A view.
   *
   * @param base null if it is new
   * @param redefined false if it has only been renamed
   */
  record View(
      TableName name,
      @Nullable TableName origin,
      @Nullable ViewMetadata base,
      StoredView definition,
      boolean redefined)
      implements Pending {
    @Override
    public View renamed(TableName to) {
      return new View(to, origin, base, definition, redefined);
    }
  }
}
