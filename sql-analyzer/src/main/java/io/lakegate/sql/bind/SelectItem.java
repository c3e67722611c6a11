package io.lakegate.sql.bind;

import static java.util.Objects.requireNonNull;

import io.lakegate.sql.tree.Expr;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** An output column. Its value is bound when it is first needed, by the grouping or the list. */
final class SelectItem {
  final String name;
  final @Nullable SqlNode syntax;
  @Nullable Expr value;

  SelectItem(String name, @Nullable SqlNode syntax, @Nullable Expr value) {
    this.name = name;
    this.syntax = syntax;
    this.value = value;
  }

  Expr value(ExpressionBinder expressions) {
    if (value == null) {
      value = expressions.bind(requireNonNull(syntax));
    }
    return value;
  }

  /** Whether it is known, without binding it, to have the other's value. */
  boolean repeats(SelectItem other) {
    return (value != null && value.equals(other.value))
        || (syntax instanceof SqlIdentifier mine
            && other.syntax instanceof SqlIdentifier theirs
            && mine.names.equals(theirs.names));
  }
}
