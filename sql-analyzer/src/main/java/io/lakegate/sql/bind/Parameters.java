package io.lakegate.sql.bind;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.NumericForm;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.value.Conversions;
import io.lakegate.sql.value.Infinities;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A statement's parameters: their values when it runs, or the types to infer when it is described.
 */
public final class Parameters {
  private final List<DataType> types;
  private final @Nullable List<@Nullable Object> values;
  private final List<Expr.Parameter> placeholders = new ArrayList<>();

  private Parameters(List<DataType> types, @Nullable List<@Nullable Object> values) {
    this.types = new ArrayList<>(types);
    this.values = values;
  }

  public static Parameters toInfer(List<DataType> declared, int count) {
    Parameters parameters = new Parameters(declared, null);
    parameters.types.addAll(
        Collections.nCopies(Math.max(0, count - declared.size()), DataType.UNKNOWN));
    return parameters;
  }

  public static Parameters of(List<DataType> types, List<@Nullable Object> values) {
    return new Parameters(types, values);
  }

  /** Parameters that nothing gave a type are text. */
  public List<DataType> types() {
    return types.stream().map(type -> type.is(TypeKind.UNKNOWN) ? DataType.TEXT : type).toList();
  }

  /** What has stood for the parameters so far: a new object for each mention. */
  public List<Expr.Parameter> placeholders() {
    return placeholders;
  }

  public Expr get(int number, Conversions conversions) {
    if (number > types.size()) {
      throw new GatewayException(ErrorCode.UNDEFINED_PARAMETER, "there is no parameter $" + number);
    }
    DataType type = types.get(number - 1);
    if (values == null) {
      placeholders.add(new Expr.Parameter(number, type));
      return placeholders.get(placeholders.size() - 1);
    }
    Object value = values.get(number - 1);
    if (value instanceof String text) {
      value = Infinities.parse(text, type).orElseGet(() -> conversions.parse(text, type));
    }
    if (value instanceof BigDecimal decimal) {
      return Expr.Literal.of(decimal.scale() < 0 ? decimal.setScale(0) : decimal);
    }
    return new Expr.Literal(
        type, value instanceof List<?> ? conversions.convert(value, type, type, true) : value);
  }

  /** The first use that calls for a type decides it. */
  Expr infer(Expr.Parameter parameter, DataType wanted) {
    if (types.get(parameter.number() - 1).is(TypeKind.UNKNOWN)) {
      types.set(parameter.number() - 1, inferred(wanted));
    }
    return new Expr.Parameter(parameter.number(), wanted);
  }

  /** A numeric may have any scale, but tells the wanted one, in which Arrow clients send it. */
  private static DataType inferred(DataType wanted) {
    return wanted.is(TypeKind.NUMERIC) && wanted.form() == NumericForm.FIXED
        ? DataType.numeric(DataType.MAX_PRECISION, wanted.scale(), NumericForm.TRIMMED)
        : TypeRules.unbounded(wanted);
  }
}
