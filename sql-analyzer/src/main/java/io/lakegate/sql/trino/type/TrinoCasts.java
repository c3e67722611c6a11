package io.lakegate.sql.trino.type;

import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TrinoTypes;
import io.lakegate.sql.bind.Binding;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.value.Errors;
import java.util.List;
import java.util.Optional;

/** Converts values as Trino does. */
public record TrinoCasts(Binding binding) {

  /** The narrowest type that all the types turn into; unknown if there are none. */
  public Optional<DataType> common(List<DataType> types) {
    Optional<DataType> common = Optional.of(TrinoTypes.UNKNOWN);
    for (DataType type : types) {
      common =
          common.flatMap(known -> TrinoCoercions.common(known, type, binding.context.timeZone()));
    }
    return common;
  }

  /** Converts to exactly this type, which {@link TrinoCoercions} must allow. */
  public Expr coerced(Expr value, DataType type) {
    return value.isNullConstant() ? new Expr.Literal(type, null) : binding.casts.to(value, type);
  }

  /** A cast as it is written. A timestamp that has a zone keeps it, whichever the type names. */
  public Expr cast(Expr value, DataType type) {
    if (!TrinoCoercions.allows(value.type(), type)) {
      throw Errors.unsupported("a cast to " + TrinoTypes.name(type) + " is not supported");
    }
    return coerced(value, type);
  }
}
