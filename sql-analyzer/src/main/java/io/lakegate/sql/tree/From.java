package io.lakegate.sql.tree;

import io.lakegate.api.table.TableRef;
import io.lakegate.api.table.TableSchema;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Where a query's rows come from. */
public sealed interface From {
  /** Those that it joins, from left to right. */
  default List<Source> sources() {
    List<Source> all = new ArrayList<>();
    From rest = this;
    for (; rest instanceof Join join; rest = join.left()) {
      all.addAll(0, join.right().sources());
    }
    all.add(0, (Source) rest);
    return all;
  }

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
  record Unnest(int id, List<Expr> arrays, boolean ordinality) implements Source {
    public List<Expr> columnRefs() {
      return IntStream.range(0, arrays.size() + (ordinality ? 1 : 0))
          .<Expr>mapToObj(
              i ->
                  new Expr.ColumnRef(
                      id,
                      i + 1,
                      i < arrays.size() ? arrays.get(i).type().element() : DataType.BIGINT))
          .toList();
    }
  }

  /** A cross join is an inner join on {@code TRUE}. */
  record Join(Kind kind, From left, From right, Expr condition) implements From {
    /** The sides that are filled with nulls where they have no row. */
    public List<From> optionalSides() {
      return switch (kind) {
        case INNER -> List.of();
        case LEFT -> List.of(right);
        case RIGHT -> List.of(left);
        case FULL -> List.of(left, right);
      };
    }
  }

  enum Kind {
    INNER,
    LEFT,
    RIGHT,
    FULL
  }
}
