package io.lakegate.lake;

import io.lakegate.api.table.TableName;
import io.lakegate.lake.catalog.TablePointer;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Takes the tables that are dropped. The lake itself never deletes a table's files. */
public interface TrashBin {
  /** Keeps no record, so the files stay for ever. */
  TrashBin NONE =
      new TrashBin() {
        @Override
        public boolean take(List<TablePointer> tables, BooleanSupplier drop) {
          return drop.getAsBoolean();
        }

        @Override
        public void afterDropping(List<TableName> tables) {}
      };

  /**
   * Records tables, and then runs {@code drop}, which says whether it took them, all or none, from
   * their catalog.
   */
  boolean take(List<TablePointer> tables, BooleanSupplier drop);

  /** Runs once for a commit, with no lock held. It does not fail. */
  void afterDropping(List<TableName> tables);
}
