package io.lakegate.api.table;

import java.time.Instant;

/** Which state of a table to read. */
public sealed interface TableVersion {
  TableVersion CURRENT = new Current();

  record Current() implements TableVersion {}

  record Snapshot(long id) implements TableVersion {}

  /** A branch or a tag. */
  record Ref(String name) implements TableVersion {}

  record AsOf(Instant time) implements TableVersion {}
}
