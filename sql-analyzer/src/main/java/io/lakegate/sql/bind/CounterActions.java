package io.lakegate.sql.bind;

import static java.util.Objects.requireNonNullElse;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.ColumnDeclaration;
import io.lakegate.api.table.Counter;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.function.Identifiers;
import io.lakegate.sql.parse.CounterOptions;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.parse.SyntaxNode;
import io.lakegate.sql.parse.TableAction;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.Numerics;
import java.math.BigInteger;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Applies the actions on serial, identity and {@code AUTO_INCREMENT} columns to a draft. */
record CounterActions(TableDraft draft) {
  void set(TableColumn column, TableAction.SetCounter action) {
    ColumnDeclaration was = draft.declared.column(column.id());
    boolean identity = was.counter() != null && was.counter().identity();
    if (action.kind() == null && identity) {
      draft.declare(column, declared -> declared.withCounter(null));
    } else if (action.kind() == null && action.ifExists()) {
      draft.notices.add(about(column, "is not an identity column, skipping"));
    } else if (action.kind() == null) {
      throw notReady(column, "is not an identity column");
    } else if (was.counter() != null || was.defaultValue() != null) {
      throw notReady(
          column, identity ? "is already an identity column" : "already has a default value");
    } else {
      add(column, action.kind(), action.options());
      draft.require(column.id(), true);
    }
  }

  void add(TableColumn column, Counter.Kind kind, CounterOptions options) {
    if (kind == Counter.Kind.AUTO_INCREMENT && autoIncrement().isPresent()) {
      throw new GatewayException(
          ErrorCode.INVALID_TABLE_DEFINITION, "a table can have only one AUTO_INCREMENT column");
    }
    long increment = requireNonNullElse(options.increment, 1L);
    long highest = highest(column.type());
    long min = requireNonNullElse(options.min, increment > 0 ? 1 : -highest - 1);
    long max = requireNonNullElse(options.max, increment > 0 ? highest : -1);
    long start = requireNonNullElse(options.start, increment > 0 ? min : max);
    String name = requireNonNullElse(options.name, nameFor(column));
    put(column, new Counter(Counter.newId(), name, kind, start, start, increment, min, max));
  }

  void copy(TableColumn column, Counter like) {
    put(column, like.named(nameFor(column)).restartedAt(like.start()));
  }

  /** Lets a column go on counting in its new type, up to whose limit it then may. */
  void carryOver(TableColumn column, Counter old, DataType oldType) {
    long highest = highest(column.type());
    long before = highest(oldType);
    put(
        column,
        new Counter(
            old.id(),
            old.name(),
            old.kind(),
            old.first(),
            old.start(),
            old.increment(),
            old.min() == -before - 1 ? -highest - 1 : old.min(),
            old.max() == before ? highest : old.max()));
  }

  /** Whether the default is {@code nextval} of a sequence, which then becomes the column's. */
  boolean takesNextval(TableColumn column, SqlNode value) {
    if (!(SyntaxNode.of(value) instanceof Syntax.Call call)
        || !call.simpleName().equals("nextval")
        || call.arguments().size() != 1) {
      return false;
    }
    Syntax argument = SyntaxNode.of(call.arguments().get(0));
    while (argument instanceof Syntax.Cast cast) {
      argument = SyntaxNode.of(cast.operand());
    }
    if (!(argument instanceof Syntax.Text text) || Identifiers.parse(text.value()).isEmpty()) {
      return false;
    }
    List<String> name = Identifiers.parse(text.value());
    CounterOptions options = new CounterOptions();
    options.name = name.get(name.size() - 1);
    Optional<Counter> existing =
        SchemaObjects.counter(draft.declared, options.name)
            .map(id -> draft.declared.column(id).counter())
            .or(
                () ->
                    new SchemaObjects(draft.binding)
                        .sequence(name)
                        .map(SchemaObjects.Sequence::counter));
    if (existing.isPresent()) {
      highest(column.type());
      draft.declare(column, declared -> declared.withCounter(existing.get().asSerial()));
    } else {
      add(column, Counter.Kind.SERIAL, options);
      draft.notices.add(
          "sequence \"%s\" is made for column \"%s\", and starts at 1"
              .formatted(options.name, column.name()));
    }
    return true;
  }

  void alterIdentity(TableColumn column, Counter.@Nullable Kind kind, CounterOptions options) {
    Counter old = draft.declared.column(column.id()).counter();
    if (old == null || !old.identity()) {
      throw notReady(column, "is not an identity column");
    }
    alter(column, old, requireNonNullElse(kind, old.kind()), options);
  }

  /** As in MySQL, a table that has no such column takes the option too. */
  void restartAutoIncrement(CounterOptions options) {
    autoIncrement()
        .ifPresent(
            column ->
                alter(
                    column,
                    Objects.requireNonNull(draft.declared.column(column.id()).counter()),
                    Counter.Kind.AUTO_INCREMENT,
                    options));
  }

  void alter(TableColumn column, Counter old, Counter.Kind kind, CounterOptions options) {
    Counter counter =
        new Counter(
            old.id(),
            requireNonNullElse(options.name, old.name()),
            kind,
            old.first(),
            requireNonNullElse(options.start, old.start()),
            requireNonNullElse(options.increment, old.increment()),
            requireNonNullElse(options.min, old.min()),
            requireNonNullElse(options.max, old.max()));
    if (options.restart) {
      counter = counter.restartedAt(requireNonNullElse(options.restartWith, counter.start()));
      requireWithin("RESTART", counter.first(), counter);
    }
    put(column, counter);
  }

  private void put(TableColumn column, Counter counter) {
    long highest = highest(column.type());
    if (counter.increment() == 0) {
      throw Errors.invalidArgument("INCREMENT must not be zero");
    } else if (counter.max() > highest || counter.min() < -highest - 1) {
      throw Errors.invalidArgument(
          "MINVALUE or MAXVALUE is out of range for sequence data type " + column.type());
    } else if (counter.min() >= counter.max()) {
      throw Errors.invalidArgument(
          "MINVALUE (%d) must be less than MAXVALUE (%d)".formatted(counter.min(), counter.max()));
    }
    requireWithin("START", counter.start(), counter);
    draft.declare(column, declared -> declared.withCounter(counter));
  }

  private static void requireWithin(String option, long value, Counter counter) {
    if (value < counter.min() || value > counter.max()) {
      throw Errors.invalidArgument(
          "%s value (%d) must be from MINVALUE (%d) to MAXVALUE (%d)"
              .formatted(option, value, counter.min(), counter.max()));
    }
  }

  private static long highest(DataType type) {
    if (type.is(TypeKind.NUMERIC) && Numerics.integerDigits(type) > 0) {
      return BigInteger.TEN
          .pow(Numerics.integerDigits(type))
          .subtract(BigInteger.ONE)
          .min(BigInteger.valueOf(Long.MAX_VALUE))
          .longValue();
    }
    return switch (type.kind()) {
      case SMALLINT -> Short.MAX_VALUE;
      case INTEGER -> Integer.MAX_VALUE;
      case BIGINT -> Long.MAX_VALUE;
      default ->
          throw Errors.invalidArgument("identity column type must be smallint, integer, or bigint");
    };
  }

  private Optional<TableColumn> autoIncrement() {
    return draft.declared.columns().entrySet().stream()
        .filter(
            each ->
                each.getValue().counter() != null
                    && each.getValue().counter().kind() == Counter.Kind.AUTO_INCREMENT)
        .findFirst()
        .map(each -> draft.column(each.getKey()));
  }

  private String nameFor(TableColumn column) {
    return draft.name.name() + "_" + column.name() + "_seq";
  }

  GatewayException isIdentity(TableColumn column) {
    return new GatewayException(ErrorCode.SYNTAX_ERROR, about(column, "is an identity column"))
        .withHint("Use ALTER COLUMN with DROP IDENTITY first.");
  }

  private GatewayException notReady(TableColumn column, String why) {
    return new GatewayException(ErrorCode.NOT_IN_PREREQUISITE_STATE, about(column, why));
  }

  private String about(TableColumn column, String what) {
    return "column \"%s\" of relation \"%s\" %s".formatted(column.name(), draft.name.name(), what);
  }
}
