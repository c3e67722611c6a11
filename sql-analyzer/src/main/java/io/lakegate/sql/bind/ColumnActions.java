package io.lakegate.sql.bind;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.ColumnDeclaration;
import io.lakegate.api.table.Counter;
import io.lakegate.api.table.Declarations;
import io.lakegate.api.table.Index;
import io.lakegate.api.table.StoredExpression;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableSchema;
import io.lakegate.api.table.TableVersion;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.parse.CounterOptions;
import io.lakegate.sql.parse.SyntaxNode;
import io.lakegate.sql.parse.TableAction;
import io.lakegate.sql.parse.TypeName;
import io.lakegate.sql.parse.WrittenExpression;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.value.Errors;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Applies the actions on columns to a table's draft. */
final class ColumnActions {
  private static final Map<String, DataType> SERIALS =
      Map.of(
          "smallserial", DataType.SMALLINT,
          "serial2", DataType.SMALLINT,
          "serial", DataType.INTEGER,
          "serial4", DataType.INTEGER,
          "bigserial", DataType.BIGINT,
          "serial8", DataType.BIGINT);

  private static final int MICROSECONDS = 6;

  private final TableDraft draft;
  private final Binding binding;
  private final CounterActions counters;
  private final List<TableAction> later;

  /** The list gets the actions that are not about one column. */
  ColumnActions(TableDraft draft, List<TableAction> later) {
    this.draft = draft;
    this.binding = draft.binding;
    this.counters = new CounterActions(draft);
    this.later = later;
  }

  void apply(TableAction action) {
    if (action instanceof TableAction.AddColumn add) {
      add(add);
    } else if (action instanceof TableAction.Like like) {
      copy(like);
    } else if (action instanceof TableAction.RedefineColumn redefine) {
      redefine(draft.column(redefine.column()), redefine.definition());
    } else if (action instanceof TableAction.DropColumn drop) {
      drop(drop);
    } else if (action instanceof TableAction.RenameColumn rename) {
      rename(draft.column(rename.column()), rename.to());
    } else if (action instanceof TableAction.MoveColumn move) {
      TableColumn column = draft.column(move.column());
      draft.columns.remove(column);
      draft.columns.add(
          move.after() == null ? 0 : draft.columns.indexOf(draft.column(move.after())) + 1, column);
    } else if (action instanceof TableAction.SetType set) {
      retype(draft.column(set.column()), set.type(), set.using());
    } else if (action instanceof TableAction.SetRequired set) {
      require(draft.column(set.column()), set.required());
    } else if (action instanceof TableAction.SetDefault set) {
      setDefault(draft.column(set.column()), set.value());
    } else if (action instanceof TableAction.SetOnUpdate set) {
      StoredExpression value = constant(set.value());
      draft.declare(draft.column(set.column()), column -> column.withOnUpdate(value));
    } else if (action instanceof TableAction.SetCounter set) {
      counters.set(draft.column(set.column()), set);
    } else if (action instanceof TableAction.AlterCounter alter && alter.column() != null) {
      counters.alterIdentity(draft.column(alter.column()), alter.kind(), alter.options());
    } else if (action instanceof TableAction.Comment comment && comment.column() != null) {
      String text = comment.text() == null || comment.text().isEmpty() ? null : comment.text();
      draft.declare(draft.column(comment.column()), column -> column.withComment(text));
    } else {
      later.add(action);
    }
  }

  private void add(TableAction.AddColumn add) {
    String name = add.column().getSimple();
    if (add.ifNotExists() && draft.find(name).isPresent()) {
      draft.notices.add(
          "column \"%s\" of relation \"%s\" already exists, skipping"
              .formatted(name, draft.name.name()));
      return;
    }
    TypeName type = add.type();
    if (type == null) {
      throw new GatewayException(ErrorCode.SYNTAX_ERROR, "column \"" + name + "\" needs a type")
          .at(SyntaxNode.position(add.column()));
    }
    DataType serial = type.dimensions() == 0 ? SERIALS.get(type.name()) : null;
    TableColumn column = draft.add(name, serial == null ? type(type) : serial, serial != null);
    draft.declare(column, none -> none.withTimePrecision(precision(type, column.type())));
    if (serial != null) {
      counters.add(column, Counter.Kind.SERIAL, new CounterOptions());
    }
    long values =
        add.parts().stream()
            .filter(
                part ->
                    part instanceof TableAction.SetCounter
                        || (part instanceof TableAction.SetDefault && !draft.isMysql()))
            .count();
    if (values + (serial == null ? 0 : 1) > 1) {
      throw new GatewayException(
          ErrorCode.SYNTAX_ERROR,
          "multiple default values specified for column \"%s\" of table \"%s\""
              .formatted(name, draft.name.name()));
    }
    add.parts().forEach(this::apply);
    if (draft.stored != null) {
      fill(draft.column(column.id()));
    }
  }

  /** Gives the stored rows a value for a new column, unless that is null. */
  private void fill(TableColumn column) {
    Expr value = new StoredRows(binding, draft.table()).defaultOf(column);
    TypeKind kind = column.type().kind();
    if (value.isNullConstant() && column.required() && draft.isMysql()) {
      boolean zero = kind.isNumber() || kind == TypeKind.BOOLEAN;
      if (zero || kind.isString() || kind == TypeKind.BYTEA) {
        value = binding.rules.assigned(zero ? Expr.Literal.of(0) : Expr.Literal.of(""), column);
      }
    }
    if (!value.isNullConstant()) {
      draft.computed.put(column.id(), value);
    }
  }

  private void copy(TableAction.Like like) {
    TableSchema source =
        new TableNames(binding.context, binding.conventions)
            .existing(like.table().names, TableVersion.CURRENT)
            .schema();
    Map<Integer, Integer> ids = new HashMap<>();
    for (TableColumn column : source.columns()) {
      ids.put(column.id(), draft.add(column.name(), column.type(), column.required()).id());
    }
    Declarations copied = source.declared().renumbered(id -> requireNonNull(ids.get(id)));
    Set<String> including = like.including();
    copied
        .columns()
        .forEach(
            (id, old) -> {
              TableColumn column = draft.column(id);
              Counter counter = old.counter();
              boolean defaults = including.contains("defaults");
              // A serial column's default is its sequence, which the copy then shares.
              boolean shared = counter != null && counter.kind() == Counter.Kind.SERIAL;
              draft.declare(
                  column,
                  none ->
                      new ColumnDeclaration(
                          defaults ? old.defaultValue() : null,
                          defaults && shared ? counter : null,
                          defaults ? old.onUpdate() : null,
                          old.timePrecision(),
                          including.contains("comments") ? old.comment() : null));
              if (counter != null && !shared && including.contains("identity")) {
                counters.copy(column, counter);
              }
            });
    ConstraintActions constraints = new ConstraintActions(draft);
    if (including.contains("constraints")) {
      copied.checks().forEach(check -> constraints.addCheck(check.name(), check.condition(), true));
    }
    if (including.contains("indexes")) {
      copied.indexes().forEach(index -> constraints.addIndex(index, draft.isMysql()));
    }
  }

  private void redefine(TableColumn old, TableAction.AddColumn definition) {
    Counter counter = draft.declared.column(old.id()).counter();
    draft.declare(old, was -> ColumnDeclaration.NONE.withTimePrecision(was.timePrecision()));
    retype(old, requireNonNull(definition.type()), null);
    if (!old.name().equals(definition.column().getSimple())) {
      rename(draft.column(old.id()), definition.column().getSimple());
    }
    draft.require(old.id(), isInPrimaryKey(old));
    definition.parts().forEach(this::apply);
    if (counter != null && draft.declared.column(old.id()).counter() != null) {
      counters.carryOver(draft.column(old.id()), counter, old.type());
    }
  }

  private void drop(TableAction.DropColumn drop) {
    if (drop.ifExists() && draft.find(drop.column().getSimple()).isEmpty()) {
      draft.notices.add(
          "column \"%s\" of relation \"%s\" does not exist, skipping"
              .formatted(drop.column().getSimple(), draft.name.name()));
      return;
    }
    TableColumn column = draft.column(drop.column());
    if (draft.isMysql()) {
      draft.declared =
          draft.declared.withIndexes(
              draft.declared.indexes().stream().map(index -> without(index, column)).toList());
    }
    draft.columns.remove(column);
    draft.computed.remove(column.id());
    draft.declared = draft.declared.onlyOn(id -> id != column.id());
  }

  /** In MySQL an index outlives all but the last of its columns. */
  private static Index without(Index index, TableColumn column) {
    List<Index.Part> left =
        index.parts().stream()
            .filter(part -> !part.value().column().equals(OptionalInt.of(column.id())))
            .toList();
    return left.isEmpty()
        ? index
        : new Index(
            index.name(), index.kind(), left, index.where(), index.nullsDistinct(), index.method());
  }

  private void rename(TableColumn column, String to) {
    if (!draft.isMysql() || !column.name().equalsIgnoreCase(to)) {
      draft.requireUnused(to);
    }
    draft.replace(new TableColumn(column.id(), to, column.type(), column.required()));
  }

  private void require(TableColumn column, boolean required) {
    Counter counter = draft.declared.column(column.id()).counter();
    if (!required && isInPrimaryKey(column)) {
      throw new GatewayException(
          ErrorCode.INVALID_TABLE_DEFINITION,
          "column \"" + column.name() + "\" is in a primary key");
    } else if (!required && counter != null && counter.identity()) {
      throw counters.isIdentity(column);
    }
    draft.require(column.id(), required);
  }

  private boolean isInPrimaryKey(TableColumn column) {
    return draft
        .declared
        .primaryKey()
        .filter(key -> key.mentioned().contains(column.id()))
        .isPresent();
  }

  private void setDefault(TableColumn column, @Nullable WrittenExpression written) {
    Counter counter = draft.declared.column(column.id()).counter();
    if (counter != null && counter.identity()) {
      throw counters.isIdentity(column);
    } else if (written != null && counters.takesNextval(column, written.node())) {
      return;
    }
    StoredExpression value =
        written == null
                || (written.node() instanceof SqlLiteral literal && literal.getValue() == null)
            ? null
            : constant(written);
    if (value != null || counter == null || counter.kind() == Counter.Kind.SERIAL) {
      draft.declare(column, declared -> declared.withDefault(value));
    }
  }

  private StoredExpression constant(WrittenExpression written) {
    StoredExpression value = draft.expression(written);
    if (!value.columns().isEmpty()) {
      throw Errors.unsupported("cannot use column reference in DEFAULT expression")
          .at(SyntaxNode.position(written.node()));
    }
    return value;
  }

  private void retype(TableColumn old, TypeName name, @Nullable SqlNode using) {
    TableColumn column = new TableColumn(old.id(), old.name(), type(name), old.required());
    ColumnDeclaration was = draft.declared.column(old.id());
    Integer digits = precision(name, column.type());
    boolean rounds =
        requireNonNullElse(digits, MICROSECONDS)
            < requireNonNullElse(was.timePrecision(), MICROSECONDS);
    Expr given =
        using == null
            ? null
            : new ExpressionBinder(binding, Clause.of("USING", draft.scan().in(Scope.EMPTY)))
                .bind(using);
    if (given != null && given.anyMatch(Expr.Subquery.class::isInstance)) {
      throw Errors.unsupported("cannot use subquery in transform expression");
    }
    if (given == null
        && (rounds || draft.computed.containsKey(old.id()) || !holds(column.type(), old.type()))) {
      given = draft.value(old);
      if (name.resolved() != null) {
        throw Errors.unsupported(
            "SET DATA TYPE can only widen a column, as from integer to bigint");
      } else if (!draft.isMysql()
          && !TypeRules.allows(old.type(), column.type(), TypeRules.Coercion.ASSIGNMENT)) {
        throw new GatewayException(
                ErrorCode.DATATYPE_MISMATCH,
                "column \"%s\" cannot be cast automatically to type %s"
                    .formatted(old.name(), column.type()))
            .withHint(
                "You might need to specify \"USING %s::%s\".".formatted(old.name(), column.type()));
      }
    }
    draft.replace(column);
    draft.declare(column, declared -> declared.withTimePrecision(digits));
    if (was.counter() != null) {
      counters.carryOver(column, was.counter(), old.type());
    }
    if (given != null) {
      draft.computed.put(old.id(), new StoredRows(binding, draft.table()).stored(given, column));
    }
  }

  /** Whether the stored values of one type are, as they are, values of the other. */
  private static boolean holds(DataType wide, DataType narrow) {
    TypeKind from = narrow.kind();
    return wide.equals(narrow)
        || switch (wide.kind()) {
          case INTEGER, BIGINT -> from.isInteger() && from.compareTo(wide.kind()) < 0;
          case DOUBLE -> from == TypeKind.REAL;
          case NUMERIC ->
              from == TypeKind.NUMERIC
                  && narrow.scale() == wide.scale()
                  && narrow.precision() <= wide.precision();
          case TEXT, VARCHAR ->
              (from == TypeKind.VARCHAR || from == TypeKind.TEXT)
                  && (wide.precision() == 0
                      || (narrow.precision() > 0 && narrow.precision() <= wide.precision()));
          default -> false;
        };
  }

  private static DataType type(TypeName name) {
    return DefinitionBinder.stored(TypeRules.resolve(name));
  }

  private static @Nullable Integer precision(TypeName name, DataType type) {
    TypeKind kind = (type.is(TypeKind.ARRAY) ? type.element() : type).kind();
    if (name.modifiers().isEmpty() || !(kind == TypeKind.TIME || TypeRules.isPoint(kind))) {
      return null;
    }
    int digits = Math.min(name.modifiers().get(0), MICROSECONDS);
    if (type.is(TypeKind.ARRAY) && digits < MICROSECONDS) {
      throw Errors.unsupported("the times in an array are stored to the microsecond")
          .withHint("Leave out the precision.")
          .at(name.position());
    }
    return type.is(TypeKind.ARRAY) ? null : digits;
  }
}
