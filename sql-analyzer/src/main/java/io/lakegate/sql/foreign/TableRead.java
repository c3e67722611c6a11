package io.lakegate.sql.foreign;

import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableSchema;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** One place where a statement reads a lake table, and what has been found out about it. */
final class TableRead {
  final TableName name;
  final TableSchema schema;
  final Set<Integer> projected = new HashSet<>();
  final Set<Integer> filtered = new HashSet<>();
  final Set<Integer> joined = new HashSet<>();
  final Set<Integer> grouped = new HashSet<>();
  final List<Condition> conditions = new ArrayList<>();

  /** Whether an outer join that has been read so far may put nulls in its columns. */
  boolean nullFilled;

  /** Something that is true of every row of this table that matters. */
  record Condition(Term term, boolean aboveOuterJoin) {}

  TableRead(TableName name, TableSchema schema) {
    this.name = name;
    this.schema = schema;
  }
}
