package io.lakegate.sql.tree;

import io.lakegate.api.table.TableRef;
import io.lakegate.api.table.TableSchema;
import io.lakegate.api.type.Column;
import java.util.List;
import java.util.stream.IntStream;

/** Where a query's rows come from. */
public sealed interface From {
  /** Gives columns, which expressions refer to by its id. Ids are unique within a statement. */
  sealed interface Source extends From {
    int id();
  }

  /** The scan is this mention's index among the statement's scans. */
  record Table(int id, int scan, TableRef ref, TableSchema schema) implements Source {}

  record Derived(int id, Query query, boolean lateral) implements Source {
    public List<Expr> columnRefs() {
      List<Column> columns = query.columns();
      return IntStream.range(0, columns.size())
          .<Expr>mapToObj(i -> new Expr.ColumnRef(id, i + 1, columns.get(i).type()))
          .toList();
    }
  }

  record CteRef(int id, int cte) implements Source {}

  /** A column for each array, and with {@code ordinality} one more that counts rows from 1. */
  record Unnest(int id, List<Expr> arrays, boolean ordinality) implements Source {}

  /** A cross join is an inner join on {@code TRUE}. */
  record Join(Kind kind, From left, From right, Expr condition) implements From {}

  enum Kind {
    INNER,
    LEFT,
    RIGHT,
    FULL
  }
}
