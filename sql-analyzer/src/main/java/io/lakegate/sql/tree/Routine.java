package io.lakegate.sql.tree;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.value.Infinities;
import io.lakegate.sql.value.TextLimit;
import io.lakegate.sql.value.TypeNames;
import java.time.DateTimeException;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One overload of a function or an operator. It gets its meaning in up to three ways: a rewrite
 * into other routines, which then serves every engine; SQL for each dialect that has the same
 * meaning; and Java code, which folds constants and stands in where DuckDB has no such SQL.
 *
 * <p>Routines whose names start with an underscore are building blocks that clients cannot call.
 * Only the table of functions changes a routine, and only while it is built.
 */
public final class Routine {
  public enum Kind {
    SCALAR,
    AGGREGATE,
    /** An aggregate whose last argument is given in {@code WITHIN GROUP}. */
    ORDERED_SET,
    WINDOW
  }

  /**
   * Gives an engine's SQL, or throws {@code FEATURE_NOT_SUPPORTED} for arguments that it cannot
   * take.
   */
  public interface Rendering {
    Template of(List<Expr> arguments, DataType type);
  }

  public interface Evaluation {
    @Nullable Object of(Arguments arguments);
  }

  private static final Pattern SIGNATURE = Pattern.compile("([^(]+)\\((.*?)(\\.\\.\\.)?\\) (\\S+)");

  private final String signature;
  private final String name;
  private final Kind kind;
  private final List<Slot> parameters;
  private final boolean variadic;
  private final Slot result;
  private final Set<Trait> traits = EnumSet.noneOf(Trait.class);
  private final Map<EngineDialect, Rendering> renderings = new EnumMap<>(EngineDialect.class);
  private @Nullable Function<List<Expr>, DataType> resultRule;
  private @Nullable Function<Invocation, Expr> rewrite;
  private @Nullable Evaluation evaluation;
  private List<String> optionalNames = List.of();

  /** The signature reads {@code name(slot, slot...) slot}. */
  public Routine(Kind kind, String signature) {
    Matcher parts = SIGNATURE.matcher(signature);
    if (!parts.matches()) {
      throw new IllegalArgumentException(signature);
    }
    this.signature = signature;
    this.kind = kind;
    this.name = parts.group(1);
    this.parameters =
        parts.group(2).isEmpty()
            ? List.of()
            : Stream.of(parts.group(2).split(", ", -1)).map(Slot::parse).toList();
    this.variadic = parts.group(3) != null;
    this.result = Slot.parse(parts.group(4));
  }

  /** For a dialect that matches its own signatures, converts the arguments and types the result. */
  public Routine(Kind kind, String name, String signature) {
    this.signature = signature;
    this.kind = kind;
    this.name = name;
    this.result = Slot.parse("any");
    this.parameters = List.of(result);
    this.variadic = true;
  }

  public Routine with(Trait... more) {
    traits.addAll(List.of(more));
    return this;
  }

  /** Lets the arguments be given by name, or left out to stand for zero. */
  public Routine optional(String... names) {
    optionalNames = List.of(names);
    return this;
  }

  public List<String> optionalNames() {
    return optionalNames;
  }

  /** For a result whose precision depends on the arguments. */
  public Routine typed(Function<List<Expr>, DataType> rule) {
    resultRule = rule;
    return this;
  }

  /** Rewrites to an expression in PostgreSQL's dialect. */
  public Routine means(String expression) {
    return means(call -> call.sql(expression, call.arguments()));
  }

  public Routine means(Function<Invocation, Expr> newRewrite) {
    rewrite = newRewrite;
    return this;
  }

  public Routine java(Evaluation newEvaluation) {
    evaluation = newEvaluation;
    return this;
  }

  public Routine on(EngineDialect dialect, Rendering rendering) {
    renderings.put(dialect, rendering);
    return this;
  }

  private Routine on(EngineDialect dialect, String template) {
    return on(dialect, (arguments, type) -> new Template(template, arguments));
  }

  public Routine duckdb(String template) {
    return on(EngineDialect.DUCKDB, template);
  }

  public Routine trino(String template) {
    return on(EngineDialect.TRINO, template);
  }

  public Routine snowflake(String template) {
    return on(EngineDialect.SNOWFLAKE, template);
  }

  /** The same SQL for DuckDB and Trino. */
  public Routine both(String template) {
    return duckdb(template).trino(template);
  }

  public Routine all(String template) {
    return both(template).snowflake(template);
  }

  public String signature() {
    return signature;
  }

  public String name() {
    return name;
  }

  public Kind kind() {
    return kind;
  }

  public boolean has(Trait trait) {
    return traits.contains(trait);
  }

  public boolean isInternal() {
    return name.startsWith("_");
  }

  public List<Slot> parameters() {
    return parameters;
  }

  public boolean takes(int count) {
    return variadic ? count >= parameters.size() : count == parameters.size();
  }

  public Slot parameter(int index) {
    return parameters.get(Math.min(index, parameters.size() - 1));
  }

  /** The result's type, given what {@code T} stands for. */
  public DataType resultType(List<Expr> arguments, DataType element) {
    if (resultRule != null) {
      return resultRule.apply(arguments);
    }
    return switch (result.role()) {
      case EXACT, ANY -> result.type();
      case ELEMENT -> element;
      case ARRAY -> DataType.array(element);
    };
  }

  public boolean rewrites() {
    return rewrite != null;
  }

  public Expr rewrite(Invocation call) {
    return rewrite == null ? call.plain() : rewrite.apply(call);
  }

  public Optional<Rendering> rendering(EngineDialect dialect) {
    return Optional.ofNullable(renderings.get(dialect));
  }

  public boolean runsInJava() {
    return evaluation != null;
  }

  /** Runs the Java code. A numeric result has its own scale, not the result type's. */
  public @Nullable Object evaluate(Arguments arguments) {
    if (!has(Trait.NULL_AWARE) && arguments.values().stream().anyMatch(Objects::isNull)) {
      return null;
    }
    for (Object argument : arguments.values()) {
      TextLimit.check(argument instanceof String text ? text.length() : 0);
      if (Infinities.sign(argument) != 0
          && parameter(0).role() == Slot.Role.EXACT
          && !name.equals("isfinite")) {
        return Infinities.as(requireNonNull(argument), arguments.resultType());
      }
    }
    try {
      Object value = requireNonNull(evaluation).of(arguments);
      return value instanceof Long
          ? arguments.conversions().convert(value, DataType.BIGINT, arguments.resultType(), true)
          : value;
    } catch (DateTimeException e) {
      throw new GatewayException(
          ErrorCode.DATETIME_OUT_OF_RANGE, "date/time field value out of range", e);
    } catch (ArithmeticException e) {
      throw new GatewayException(
          ErrorCode.NUMERIC_OUT_OF_RANGE,
          TypeNames.shown(arguments.resultType()) + " out of range",
          e);
    }
  }

  @Override
  public String toString() {
    return signature;
  }
}
