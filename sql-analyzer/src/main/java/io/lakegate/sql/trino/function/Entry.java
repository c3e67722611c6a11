package io.lakegate.sql.trino.function;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TrinoTypes;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.bind.Binding;
import io.lakegate.sql.bind.Overloads;
import io.lakegate.sql.tree.Arguments;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Modifiers;
import io.lakegate.sql.tree.Routine;
import io.lakegate.sql.tree.Template;
import io.lakegate.sql.tree.Trait;
import io.lakegate.sql.value.Errors;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One overload of one of Trino's functions. Its Java code is its definition, and folds constants.
 * SQL for DuckDB, or a rewrite, serves the inputs for which it gives the same. On Trino it is
 * itself.
 */
final class Entry {
  static final String PREFIX = "_trino.";

  /** Ends the name and the signature of {@link #lenient}. */
  static final String LENIENT = " or null";

  private final Signature signature;
  private final Routine routine;
  private Function<Call, Expr> rewrite = Call::plain;
  private @Nullable Function<Call, DataType> typeRule;
  private boolean folds = true;

  Entry(Routine.Kind kind, String text) {
    signature = Signature.parse(text);
    routine = new Routine(kind, PREFIX + signature.name(), PREFIX + text);
    if (!text.startsWith("_")) {
      trino((operands, type) -> OnTrino.itself(this, operands, type));
    }
  }

  Signature signature() {
    return signature;
  }

  Routine routine() {
    return routine;
  }

  Entry with(Trait... traits) {
    routine.with(traits);
    return this;
  }

  /** For a result whose size depends on the arguments. */
  Entry typed(Function<Call, DataType> rule) {
    typeRule = rule;
    return this;
  }

  /** Rewrites to an expression in PostgreSQL's dialect. */
  Entry means(String expression) {
    return means(call -> call.sql(expression, call.arguments()));
  }

  Entry means(Function<Call, Expr> newRewrite) {
    rewrite = newRewrite;
    return this;
  }

  /**
   * An {@link IllegalArgumentException} is a bad argument. Its text may quote one, so is dropped.
   */
  Entry java(Routine.Evaluation evaluation) {
    routine.java(
        arguments -> {
          try {
            return evaluation.of(arguments);
          } catch (IllegalArgumentException e) {
            throw Errors.invalidArgument("invalid argument of " + signature.name());
          }
        });
    return this;
  }

  /** For a call that needs its rewrite, or that may run for long: only an engine can be stopped. */
  Entry unfolded() {
    folds = false;
    return this;
  }

  Entry duckdb(String template) {
    return duckdb((operands, type) -> new Template(template, operands));
  }

  Entry duckdb(Routine.Rendering rendering) {
    routine.on(
        EngineDialect.DUCKDB,
        (operands, type) -> {
          Template template = rendering.of(operands, type);
          return new Template(template.text(), template.operands(), true);
        });
    return this;
  }

  Entry trino(String template) {
    routine.trino(template);
    return this;
  }

  Entry trino(Routine.Rendering rendering) {
    routine.on(EngineDialect.TRINO, rendering);
    return this;
  }

  /**
   * The function under {@code try}, whose Java code gives null for bad data. DuckDB's own way is to
   * run the batch again row by row, at the price of an exception for each bad one.
   */
  Routine lenient() {
    Routine twin =
        new Routine(routine.kind(), routine.name() + LENIENT, routine.signature() + LENIENT)
            .with(Trait.NULL_AWARE)
            .java(this::orNull);
    routine.rendering(EngineDialect.DUCKDB).ifPresent(same -> twin.on(EngineDialect.DUCKDB, same));
    routine
        .rendering(EngineDialect.TRINO)
        .ifPresent(
            plain ->
                twin.on(
                    EngineDialect.TRINO,
                    (operands, type) -> {
                      Template template = plain.of(operands, type);
                      return new Template("try(" + template.text() + ")", template.operands());
                    }));
    return twin;
  }

  private @Nullable Object orNull(Arguments arguments) {
    try {
      return routine.evaluate(arguments);
    } catch (GatewayException e) {
      if (e.code().sqlState().startsWith("22") && e.code() != ErrorCode.INVALID_JSON_TEXT) {
        return null;
      }
      throw e;
    }
  }

  /** A plain call, of a function whose type does not depend on the session. */
  Expr call(List<Expr> arguments) {
    return new Expr.Call(routine, arguments, declaredType(arguments, TrinoTypes.UTC));
  }

  private DataType declaredType(List<Expr> arguments, ZoneId session) {
    return signature.resultType(arguments.stream().map(Expr::type).toList(), session);
  }

  /** Binds a call whose arguments have the types that the signature wants. */
  Expr apply(Binding binding, List<Expr> arguments, Modifiers modifiers) {
    Call untyped = new Call(binding, routine, arguments, modifiers, DataType.UNKNOWN);
    return apply(
        binding,
        arguments,
        modifiers,
        typeRule == null ? declaredType(arguments, untyped.session()) : typeRule.apply(untyped));
  }

  Expr apply(Binding binding, List<Expr> arguments, Modifiers modifiers, DataType type) {
    if (routine.kind() == Routine.Kind.SCALAR
        && !routine.has(Trait.NULL_AWARE)
        && arguments.stream().anyMatch(Expr::isNullConstant)) {
      return new Expr.Literal(type, null);
    }
    boolean constant =
        folds
            && routine.runsInJava()
            && arguments.stream().allMatch(Expr.Literal.class::isInstance)
            && !DuckDbText.contains(type, TypeKind.STRUCT)
            && !DuckDbText.contains(type, TypeKind.MAP);
    return Call.retyped(
        constant
            ? folded(binding, arguments, type)
            : rewrite.apply(new Call(binding, routine, arguments, modifiers, type)),
        type);
  }

  /** The binder folds it, and counts its size, as a routine that has this call's type. */
  private Expr folded(Binding binding, List<Expr> constants, DataType type) {
    Routine typed =
        new Routine(routine.kind(), routine.name(), routine.signature())
            .with(Trait.NULL_AWARE)
            .typed(arguments -> type)
            .java(routine::evaluate);
    return binding.calls.apply(new Overloads.Choice(typed, type), constants, Modifiers.NONE);
  }
}
