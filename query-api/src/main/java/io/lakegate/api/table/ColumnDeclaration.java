package io.lakegate.api.table;

import org.jspecify.annotations.Nullable;

/**
 * What a column's definition says beyond its name, its type and {@code NOT NULL}.
 *
 * @param onUpdate MySQL's {@code ON UPDATE}: the value for a row that an update changes
 * @param timePrecision the digits of a second to which values are rounded
 */
public record ColumnDeclaration(
    @Nullable StoredExpression defaultValue,
    @Nullable Counter counter,
    @Nullable StoredExpression onUpdate,
    @Nullable Integer timePrecision,
    @Nullable String comment) {
  public static final ColumnDeclaration NONE = new ColumnDeclaration(null, null, null, null, null);

  /** A column has a default or a counter, never both. */
  public ColumnDeclaration withDefault(@Nullable StoredExpression value) {
    return new ColumnDeclaration(value, null, onUpdate, timePrecision, comment);
  }

  public ColumnDeclaration withCounter(@Nullable Counter value) {
    return new ColumnDeclaration(null, value, onUpdate, timePrecision, comment);
  }

  public ColumnDeclaration withOnUpdate(@Nullable StoredExpression value) {
    return new ColumnDeclaration(defaultValue, counter, value, timePrecision, comment);
  }

  public ColumnDeclaration withTimePrecision(@Nullable Integer digits) {
    return new ColumnDeclaration(defaultValue, counter, onUpdate, digits, comment);
  }

  public ColumnDeclaration withComment(@Nullable String text) {
    return new ColumnDeclaration(defaultValue, counter, onUpdate, timePrecision, text);
  }
}
