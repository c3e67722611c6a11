package io.lakegate.sql.render;

import static java.util.Objects.requireNonNullElseGet;

import io.lakegate.api.type.DataType;
import io.lakegate.api.type.NumericForm;
import io.lakegate.api.type.TextCarriers;
import io.lakegate.api.type.TypeKind;
import io.lakegate.api.type.WireType;
import io.lakegate.sql.function.FunctionTable;
import io.lakegate.sql.function.NumericTexts;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Modifiers;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.tree.Routine;
import io.lakegate.sql.value.Numerics;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An engine gives a numeric expression one scale, and at most 38 digits or a double's. In
 * PostgreSQL each value has its own digits. Where they show, this builds a second expression for
 * their text: in SQL where only the scale differs, and otherwise from the routines' Java code.
 */
final class NumericText {
  /** What the text may cost. */
  enum Effort {
    /** No more aggregates, and no Java. */
    LIGHT,
    /** No more aggregates. */
    SCALAR,
    FULL
  }

  /** The effort or the engine does not suffice, or the query hides a value's digits. */
  static final class OutOfReach extends RuntimeException {
    OutOfReach() {
      super(null, null, false, false);
    }
  }

  /** These pass their numerics on unchanged, and do not look at them. */
  private static final Set<String> PASSING =
      Set.of(
          "coalesce _array _element _slice array_cat array_append array_prepend trim_array array_fill || array_agg first_value last_value nth_value lag lead"
              .split(" ", -1));

  private final Companions companions;
  private final Effort effort;
  private final boolean embedded;
  private final Map<List<Object>, Boolean> varying = new HashMap<>();
  private IdentityHashMap<Expr, Optional<Expr>> known = new IdentityHashMap<>();
  private List<@Nullable Expr> variables = List.of();

  NumericText(Companions companions, Effort effort, boolean embedded) {
    this.companions = companions;
    this.effort = effort;
    this.embedded = embedded;
  }

  static boolean covers(DataType type) {
    return WireType.innermost(type).is(TypeKind.NUMERIC);
  }

  static DataType carrier(DataType type) {
    return type.is(TypeKind.ARRAY) ? DataType.array(carrier(type.element())) : TextCarriers.NUMERIC;
  }

  static Expr call(String signature, DataType type, Expr... operands) {
    return new Expr.Call(FunctionTable.POSTGRES.withSignature(signature), List.of(operands), type);
  }

  /** Whether it is a routine of numerics that was given their texts. */
  static boolean isInJava(Expr.Call call) {
    return call.type().equals(TextCarriers.NUMERIC)
        && call.routine().runsInJava()
        && !PASSING.contains(call.routine().name());
  }

  Expr text(Expr value) {
    return requireNonNullElseGet(exact(value), () -> byType(value));
  }

  private Expr byType(Expr value) {
    DataType type = value.type();
    if (value instanceof Expr.Literal literal) {
      return new Expr.Literal(carrier(type), written(literal.value(), WireType.innermost(type)));
    } else if (type.kind().isInteger()
        || (type.is(TypeKind.ARRAY) && WireType.innermost(type).form() == NumericForm.FIXED)) {
      return new Expr.Cast(value, carrier(type));
    } else if (type.is(TypeKind.ARRAY)) {
      return new Expr.Cast(
          java(call("_convert(any) any", DataType.array(DataType.TEXT), value)), carrier(type));
    }
    Expr text =
        new Expr.Cast(call(NumericTexts.BY_TYPE, DataType.TEXT, value), TextCarriers.NUMERIC);
    return isRounded(type) ? java(text) : text;
  }

  private static @Nullable Object written(@Nullable Object value, DataType type) {
    if (value instanceof List<?> list) {
      return list.stream().map(element -> written(element, type)).toList();
    }
    return value instanceof BigDecimal number
        ? Numerics.shown(number, type).toPlainString()
        : value == null ? null : value.toString();
  }

  /** Whether the engine's value need not be PostgreSQL's. */
  static boolean isRounded(DataType type) {
    return type.form() == NumericForm.QUOTIENT || Numerics.isFloating(type);
  }

  private Expr java(Expr call) {
    require(embedded && effort != Effort.LIGHT);
    return call;
  }

  private static void require(boolean possible) {
    if (!possible) {
      throw new OutOfReach();
    }
  }

  /** Null if the value's type tells its digits. */
  @Nullable Expr exact(Expr value) {
    if (!covers(value.type())) {
      return null;
    }
    Optional<Expr> text = known.get(value);
    if (text == null) {
      text = Optional.ofNullable(derived(value));
      known.put(value, text);
    }
    return text.orElse(null);
  }

  private boolean anyVaries(List<Expr> values) {
    return values.stream().anyMatch(value -> exact(value) != null);
  }

  private List<Expr> texts(List<Expr> values) {
    return values.stream().map(value -> covers(value.type()) ? text(value) : value).toList();
  }

  private @Nullable Expr derived(Expr value) {
    DataType type = WireType.innermost(value.type());
    if (value instanceof Expr.Literal literal) {
      return literal.value() != null && (Numerics.isMixed(type) || Numerics.isFloating(type))
          ? byType(value)
          : null;
    } else if (value instanceof Expr.Cast cast) {
      return ofCast(cast);
    } else if (value instanceof Expr.Case choice) {
      return anyVaries(choice.results()) || exact(choice.otherwise()) != null
          ? new Expr.Case(choice.conditions(), texts(choice.results()), text(choice.otherwise()))
          : null;
    } else if (value instanceof Expr.Call call) {
      return ofCall(call);
    } else if (value instanceof Expr.Aggregate aggregate) {
      return ofAggregate(aggregate);
    } else if (value instanceof Expr.ColumnRef column) {
      return ofColumn(column);
    } else if (value instanceof Expr.Scalar scalar && varies(scalar.query(), 1)) {
      return new Expr.Scalar(
          Companions.with(scalar.query(), 1, 1, carrier(value.type()), this::text),
          carrier(value.type()));
    } else if (value instanceof Expr.GroupKey key && exact(key.key()) != null) {
      // Values that are equal may differ in their digits, and any of them stands for the group.
      require(effort == Effort.FULL);
      Expr any =
          aggregate("min(T) T", List.of(text(key.key())), Modifiers.NONE, carrier(value.type()));
      return choice(new Expr.IsNull(key), new Expr.Literal(any.type(), null), any);
    } else if (value instanceof Expr.Unnest rows && exact(rows.array()) != null) {
      return new Expr.Unnest(text(rows.array()));
    } else if (value instanceof Expr.Let let) {
      return ofLet(let);
    }
    return value instanceof Expr.Variable variable && variable.index() < variables.size()
        ? variables.get(variable.index())
        : null;
  }

  static Expr choice(Expr condition, Expr then, Expr otherwise) {
    return new Expr.Case(List.of(condition), List.of(then), otherwise);
  }

  private static Expr aggregate(
      String signature, List<Expr> arguments, Modifiers modifiers, DataType type) {
    return new Expr.Aggregate(
        FunctionTable.POSTGRES.withSignature(signature), arguments, modifiers, type);
  }

  /** A cast to a declared scale sets the digits. The binder's others only make room. */
  static boolean keepsDigits(DataType target) {
    return Numerics.isMixed(target) || target.form() != NumericForm.FIXED;
  }

  private @Nullable Expr ofCast(Expr.Cast cast) {
    DataType from = WireType.innermost(cast.operand().type());
    DataType to = WireType.innermost(cast.type());
    if (!keepsDigits(to) || from.is(TypeKind.UNKNOWN)) {
      return null;
    } else if (from.kind().isString()) {
      return java(call("_as_numeric(text) numeric", TextCarriers.NUMERIC, cast.operand()));
    }
    boolean alike =
        from.form() == to.form() && from.scale() == to.scale() && !from.kind().isFloat();
    return alike || from.kind().isFloat() ? exact(cast.operand()) : text(cast.operand());
  }

  private @Nullable Expr ofCall(Expr.Call call) {
    Routine routine = call.routine();
    List<Expr> operands = call.children();
    if (PASSING.contains(routine.name())) {
      return anyVaries(operands)
          ? new Expr.Call(routine, texts(operands), carrier(call.type()))
          : null;
    } else if (call.is("_approximation")) {
      return exact(operands.get(1));
    } else if (call.is("_long_product")) {
      return inJava(
          FunctionTable.POSTGRES.withSignature("*(numeric, numeric) numeric"),
          operands.subList(1, 3));
    } else if (call.is("_to_decimal")) {
      return keepsDigits(call.type()) ? exact(operands.get(0)) : null;
    } else if (call.is("_significant")
        || call.is("_convert")
        || (call.is("trim_scale") && !isRounded(call.type()))
        || (!keepsDigits(call.type()) && !NumericScale.follows(call))) {
      require(!call.type().is(TypeKind.ARRAY) || !anyVaries(operands));
      return null;
    } else if (NumericScale.follows(call) && !isRounded(call.type())) {
      return anyVaries(operands) ? new NumericScale(this).text(call) : null;
    } else if (routine.runsInJava() && call.type().is(TypeKind.NUMERIC)) {
      return inJava(routine, operands);
    }
    require(!anyVaries(operands));
    return null;
  }

  /** An operand's scale hardly bears on a rounded result, so its value alone may have to do. */
  private Expr inJava(Routine routine, List<Expr> operands) {
    require(embedded && effort != Effort.LIGHT);
    List<Expr> texts = new ArrayList<>();
    for (Expr operand : operands) {
      texts.add(
          !covers(operand.type())
              ? operand
              : isRounded(operand.type())
                  ? text(operand)
                  : attempt(() -> exact(operand)).orElse(operand));
    }
    return new Expr.Call(routine, texts, TextCarriers.NUMERIC);
  }

  static Optional<Expr> attempt(Supplier<@Nullable Expr> text) {
    try {
      return Optional.ofNullable(text.get());
    } catch (OutOfReach e) {
      return Optional.empty();
    }
  }

  private @Nullable Expr ofAggregate(Expr.Aggregate call) {
    String name = call.routine().name();
    Modifiers modifiers = call.modifiers();
    if (!anyVaries(call.arguments())) {
      return null;
    }
    Expr value = call.arguments().get(0);
    require(!modifiers.distinct() && (effort == Effort.FULL || PASSING.contains(name)));
    if (PASSING.contains(name)) {
      return new Expr.Aggregate(
          call.routine(), texts(call.arguments()), modifiers, carrier(call.type()));
    } else if (name.equals("min") || name.equals("max")) {
      return aggregate(
          "_" + name + "_by(text, any) text",
          List.of(text(value), value),
          modifiers,
          carrier(call.type()));
    } else if (name.equals("sum") && !isRounded(call.type())) {
      return new NumericScale(this).text(call);
    }
    Expr values =
        aggregate(
            "array_agg(T) T[]",
            List.of(text(value)),
            modifiers,
            DataType.array(TextCarriers.NUMERIC));
    if (name.equals("sum") || name.equals("avg")) {
      return java(call("_" + name + "_of(numeric[]) numeric", TextCarriers.NUMERIC, values));
    }
    require(name.startsWith("stddev") || name.startsWith("var"));
    return java(
        call(
            "_deviation_of(text, T[]) floating",
            TextCarriers.NUMERIC,
            Expr.Literal.of(name),
            values));
  }

  private boolean varies(Query query, int slot) {
    boolean varies = anyVaries(Companions.items(query, slot));
    if (varies) {
      require(!Companions.comparesRows(query));
      require(Companions.items(query, slot).stream().noneMatch(Expr::isVolatile));
      // Finds out now whether each branch has a text.
      Companions.items(query, slot).forEach(this::text);
    }
    return varies;
  }

  private @Nullable Expr ofColumn(Expr.ColumnRef column) {
    Companions.Key key = companions.key(column.source());
    Expr array = companions.array(column);
    if (array != null && exact(array) != null) {
      require(companions.canWiden(column.source()));
    } else if (key == null || !varies(key, column.slot())) {
      return null;
    }
    return companions.of(column, effort, carrier(column.type()), this::text);
  }

  /** A recursive query meets its own column again, which is taken to vary. */
  private boolean varies(Companions.Key key, int slot) {
    List<Object> column = List.of(key, slot);
    Boolean varies = varying.putIfAbsent(column, true);
    if (varies != null) {
      return varies;
    }
    try {
      boolean found = varies(companions.query(key), slot);
      varying.put(column, found);
      return found;
    } catch (OutOfReach e) {
      varying.remove(column);
      throw e;
    }
  }

  private @Nullable Expr ofLet(Expr.Let let) {
    List<Expr> values = new ArrayList<>(let.values());
    List<@Nullable Expr> names = new ArrayList<>();
    for (Expr value : let.values()) {
      Expr text = value.isVolatile() ? null : exact(value);
      names.add(text == null ? null : new Expr.Variable(values.size(), text.type()));
      Stream.ofNullable(text).forEach(values::add);
    }
    List<@Nullable Expr> outer = variables;
    IdentityHashMap<Expr, Optional<Expr>> outerKnown = known;
    variables = names;
    known = new IdentityHashMap<>();
    try {
      Expr body = exact(let.body());
      return body == null ? null : new Expr.Let(values, body);
    } finally {
      variables = outer;
      known = outerKnown;
    }
  }
}
