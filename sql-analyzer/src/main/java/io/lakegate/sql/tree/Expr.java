package io.lakegate.sql.tree;

import io.lakegate.api.scan.ScanFilter.Operator;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.value.Numerics;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A typed expression. Equal expressions have equal values, unless they are volatile. */
public sealed interface Expr {

  DataType type();

  /** The expressions directly inside this one, leaving out those of a subquery's own query. */
  default List<Expr> children() {
    return List.of();
  }

  /** Whether this expression or one inside it, short of subqueries, passes the test. */
  default boolean anyMatch(Predicate<Expr> test) {
    if (test.test(this)) {
      return true;
    }
    for (Expr child : children()) {
      if (child.anyMatch(test)) {
        return true;
      }
    }
    return false;
  }

  /** Visits this expression and all inside it, short of subqueries. */
  default void forEach(Consumer<Expr> visitor) {
    visitor.accept(this);
    children().forEach(child -> child.forEach(visitor));
  }

  default boolean isNullConstant() {
    return this instanceof Literal literal && literal.value() == null;
  }

  default boolean isVolatile() {
    return anyMatch(part -> part instanceof Call call && call.routine().has(Trait.VOLATILE));
  }

  default boolean returnsSet() {
    return anyMatch(part -> part instanceof Unnest);
  }

  /** The parts of a conjunction. */
  default List<Expr> conjuncts() {
    return List.of(this);
  }

  /** An expression that is true, false or null. */
  sealed interface Condition extends Expr {
    @Override
    default DataType type() {
      return DataType.BOOLEAN;
    }
  }

  /** The value is of the Java class of the type's kind; a {@code String} while that is unknown. */
  record Literal(DataType type, @Nullable Object value) implements Expr {
    public static final Literal TRUE = new Literal(DataType.BOOLEAN, true);
    public static final Literal FALSE = new Literal(DataType.BOOLEAN, false);

    public static Literal of(String text) {
      return new Literal(DataType.TEXT, text);
    }

    public static Literal of(long number) {
      return new Literal(number == (int) number ? DataType.INTEGER : DataType.BIGINT, number);
    }

    public static Literal of(BigDecimal number) {
      DataType type = Numerics.of(number);
      // Trailing zeros that the type has no room for still show.
      return new Literal(
          number.scale() > type.scale() && !Numerics.isFloating(type) ? Numerics.mixed(type) : type,
          number.scale() < 0 ? number.setScale(0) : number);
    }
  }

  /** Stands for a parameter while a statement is described. Never rendered. */
  record Parameter(int number, DataType type) implements Expr {}

  /**
   * A column of the {@link From.Source} with this id: a field id of a table, else a position from
   * 1.
   */
  record ColumnRef(int source, int slot, DataType type) implements Expr {}

  record Call(Routine routine, List<Expr> children, DataType type) implements Expr {
    public boolean is(String name) {
      return routine.name().equals(name);
    }
  }

  /** A cast that means the same in every engine. The others are spelt out as calls. */
  record Cast(Expr operand, DataType type) implements Expr {
    @Override
    public List<Expr> children() {
      return List.of(operand);
    }
  }

  /** Both sides are of one kind of type. */
  record Compare(Operator operator, Expr left, Expr right) implements Condition {
    @Override
    public List<Expr> children() {
      return List.of(left, right);
    }
  }

  record And(List<Expr> children) implements Condition {
    @Override
    public List<Expr> conjuncts() {
      return children;
    }
  }

  record Or(List<Expr> children) implements Condition {}

  record Not(Expr operand) implements Condition {
    @Override
    public List<Expr> children() {
      return List.of(operand);
    }
  }

  record IsNull(Expr operand) implements Condition {
    @Override
    public List<Expr> children() {
      return List.of(operand);
    }
  }

  record In(Expr operand, List<Expr> values) implements Condition {
    @Override
    public List<Expr> children() {
      return Stream.concat(Stream.of(operand), values.stream()).toList();
    }
  }

  record Case(List<Expr> conditions, List<Expr> results, Expr otherwise) implements Expr {
    @Override
    public DataType type() {
      return otherwise.type();
    }

    @Override
    public List<Expr> children() {
      return Stream.of(conditions, results, List.of(otherwise)).flatMap(List::stream).toList();
    }
  }

  sealed interface Subquery extends Expr {
    Query query();
  }

  record Scalar(Query query, DataType type) implements Subquery {}

  record Exists(Query query) implements Subquery, Condition {}

  /** Whether the comparison holds for any row. The children are its left side, one per column. */
  record Any(List<Expr> children, Operator operator, Query query) implements Subquery, Condition {}

  /** A call of an aggregate, or with a window also of a window function. */
  record Aggregate(Routine routine, List<Expr> arguments, Modifiers modifiers, DataType type)
      implements Expr {
    @Override
    public List<Expr> children() {
      List<Expr> children = new ArrayList<>(arguments);
      modifiers.addExpressions(children);
      return children;
    }
  }

  /** In a select list, one row for each element of an array. */
  record Unnest(Expr array) implements Expr {
    @Override
    public DataType type() {
      return array.type().element();
    }

    @Override
    public List<Expr> children() {
      return List.of(array);
    }
  }

  /**
   * Computes values once, for a body that refers to nothing but them, as variables, and constants.
   */
  record Let(List<Expr> values, Expr body) implements Expr {
    @Override
    public DataType type() {
      return body.type();
    }

    @Override
    public List<Expr> children() {
      return Stream.concat(values.stream(), Stream.of(body)).toList();
    }
  }

  /** A value of the nearest {@link Let}, by its index. */
  record Variable(int index, DataType type) implements Expr {}

  /** A function that is the argument of a call. Its type is that of its result. */
  record Lambda(List<Local> parameters, Expr body) implements Expr {
    @Override
    public DataType type() {
      return body.type();
    }

    @Override
    public List<Expr> children() {
      return List.of(body);
    }
  }

  /** A parameter of the nearest {@link Lambda} that has one of this number. */
  record Local(int number, DataType type) implements Expr {}

  /** Null where bad data makes the operand fail, short of its aggregates and subqueries. */
  record Try(Expr operand) implements Expr {
    @Override
    public DataType type() {
      return operand.type();
    }

    @Override
    public List<Expr> children() {
      return List.of(operand);
    }
  }

  /** A use of something that the query groups by. Rewrites must not look inside it. */
  record GroupKey(Expr key) implements Expr {
    @Override
    public DataType type() {
      return key.type();
    }

    @Override
    public List<Expr> children() {
      return List.of(key);
    }
  }
}
