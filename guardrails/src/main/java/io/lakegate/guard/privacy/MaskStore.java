package io.lakegate.guard.privacy;

import java.util.Collection;
import java.util.List;

/** What masks and row filters must remember across restarts, and share between replicas. */
public interface MaskStore {
  /** In place of a field id: the name is the table's own. */
  int TABLE = -1;

  /** A table's full name, or a field's path, at some time when a guard matched it. */
  record Name(String tableId, int fieldId, String name) {}

  List<Name> names(String tableId);

  List<Name> tableNames();

  void remember(Collection<Name> names);

  /** The key of the hash, generated on first use. */
  String secret();
}
