package io.lakegate.sql.trino.type;

import static io.lakegate.sql.trino.type.Operations.labelled;

import io.lakegate.api.error.GatewayException;
import io.lakegate.api.error.TrinoError;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.NumericForm;
import io.lakegate.api.type.TrinoTypes;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.bind.Binding;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.Numerics;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Trino's {@code + - * / %}. */
public record TrinoArithmetic(Binding binding) {

  public Expr signed(String sign, Expr value) {
    DataType type = value.type();
    if (TrinoTypes.isUnknown(type)) {
      throw Errors.unsupported("a sign in front of NULL is not supported");
    } else if (!type.kind().isNumber() && !type.is(TypeKind.INTERVAL)) {
      throw TrinoError.TYPE_MISMATCH.error(
          "Cannot apply operator: " + sign + TrinoTypes.name(type));
    } else if (sign.equals("+")) {
      return value;
    }
    return type.is(TypeKind.INTERVAL)
        ? new TimeArithmetic(binding).negated(value)
        : inType(new Operations(binding).sql("-$1", value), type);
  }

  public Expr apply(String symbol, Expr left, Expr right) {
    List<DataType> known =
        Stream.of(left.type(), right.type()).filter(type -> !TrinoTypes.isUnknown(type)).toList();
    if (known.isEmpty() || !known.stream().allMatch(type -> type.kind().isNumber())) {
      if (known.size() < 2) {
        throw untyped(symbol, left, right);
      }
      return new TimeArithmetic(binding)
          .apply(symbol, left, right)
          .orElseThrow(() -> mismatch(symbol, left.type(), right.type()));
    }
    TrinoCasts casts = new TrinoCasts(binding);
    DataType type = casts.common(known).orElseThrow();
    if (type.is(TypeKind.NUMERIC)) {
      return decimal(symbol, decimal(left), decimal(right));
    }
    Expr first = casts.coerced(left, type);
    Expr second = casts.coerced(right, type);
    if (symbol.equals("%")
        && type.kind().isInteger()
        && !(second instanceof Expr.Literal literal && !Objects.equals(literal.value(), -1L))) {
      // DuckDB overflows on the least integer modulo -1.
      second =
          binding.casts.to(
              new Operations(binding).sql("case when $1 = -1 then 1 else $1 end", second),
              type.carrier());
    }
    return type.kind().isFloat()
        ? new Operations(binding).of("float " + symbol, type, first, second)
        : inType(new Operations(binding).sql("$1 " + symbol + " $2", first, second), type);
  }

  /** Trino picks among many operators here, or finds them ambiguous. */
  private static GatewayException untyped(String symbol, Expr left, Expr right) {
    return Errors.unsupported(
            "the operator "
                + symbol
                + " on "
                + TrinoTypes.name(left.type())
                + " and "
                + TrinoTypes.name(right.type())
                + " is not supported")
        .withHint("Give the value a type, with CAST.");
  }

  static GatewayException mismatch(String symbol, DataType left, DataType right) {
    return TrinoError.TYPE_MISMATCH.error(
        "Cannot apply operator: "
            + TrinoTypes.name(left)
            + " "
            + symbol
            + " "
            + TrinoTypes.name(right));
  }

  private Expr inType(Expr result, DataType type) {
    return type.equals(TrinoTypes.TINYINT)
        ? new TrinoCasts(binding).cast(result, type)
        : labelled(result, type);
  }

  private Expr decimal(Expr value) {
    return new TrinoCasts(binding)
        .coerced(
            value,
            TrinoTypes.isUnknown(value.type())
                ? DataType.numeric(1, 0)
                : TrinoCoercions.decimal(value.type()));
  }

  private Expr decimal(String symbol, Expr left, Expr right) {
    int leftWhole = Numerics.integerDigits(left.type());
    int rightWhole = Numerics.integerDigits(right.type());
    int rightScale = right.type().scale();
    int scale =
        symbol.equals("*")
            ? left.type().scale() + rightScale
            : Math.max(left.type().scale(), rightScale);
    int whole =
        switch (symbol) {
          case "*" -> leftWhole + rightWhole;
          case "/" -> leftWhole + rightScale;
          case "%" -> Math.min(leftWhole, rightWhole);
          default -> Math.max(leftWhole, rightWhole) + 1;
        };
    if (scale > DataType.MAX_PRECISION) {
      throw Errors.invalidArgument("DECIMAL scale must be in range [0, precision (38)]: " + scale);
    }
    return new Operations(binding)
        .of("decimal " + symbol, Numerics.bounded(whole, scale, NumericForm.FIXED), left, right);
  }
}
