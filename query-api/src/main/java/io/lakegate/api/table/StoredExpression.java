package io.lakegate.api.table;

import java.util.List;
import java.util.OptionalInt;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;

/**
 * An expression of a table's definition. It holds its columns by field id, so it stays right
 * whichever engine renames them.
 *
 * @param dialect the one in which it was written, and whose meaning it keeps
 * @param text the SQL before, between and after the mentions of columns
 * @param columns the field id of each mention
 */
public record StoredExpression(Dialect dialect, List<String> text, List<Integer> columns) {
  public enum Dialect {
    POSTGRES,
    MYSQL
  }

  public StoredExpression {
    text = List.copyOf(text);
    columns = List.copyOf(columns);
    if (text.size() != columns.size() + 1) {
      throw new IllegalArgumentException("the text does not fit the columns");
    }
  }

  public static StoredExpression ofColumn(int id) {
    return new StoredExpression(Dialect.POSTGRES, List.of("", ""), List.of(id));
  }

  /** The field id, if the expression is nothing but a column. */
  public OptionalInt column() {
    return text.equals(List.of("", "")) ? OptionalInt.of(columns.get(0)) : OptionalInt.empty();
  }

  /** The SQL, with each column as the function spells its field id. */
  public String sql(IntFunction<String> spelling) {
    StringBuilder sql = new StringBuilder(text.get(0));
    for (int i = 0; i < columns.size(); i++) {
      sql.append(spelling.apply(columns.get(i))).append(text.get(i + 1));
    }
    return sql.toString();
  }

  public StoredExpression renumbered(IntUnaryOperator ids) {
    return new StoredExpression(dialect, text, columns.stream().map(ids::applyAsInt).toList());
  }
}
