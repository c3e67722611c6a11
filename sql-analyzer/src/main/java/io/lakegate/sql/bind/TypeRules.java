package io.lakegate.sql.bind;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.CatalogType;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.api.type.WireType;
import io.lakegate.sql.parse.TypeName;
import io.lakegate.sql.value.Dimensions;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.Numerics;
import io.lakegate.sql.value.Records;
import io.lakegate.sql.value.TypeNames;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which types convert to which, and what type a set of values has in common. */
public final class TypeRules {
  private static final int MAX_LENGTH = 10_485_760;

  private TypeRules() {}

  /** How readily a conversion happens. Each includes those before it. */
  enum Coercion {
    IMPLICIT,
    ASSIGNMENT,
    EXPLICIT
  }

  static boolean allows(DataType from, DataType to, Coercion coercion) {
    Coercion needed = needed(from, to);
    return needed != null && needed.compareTo(coercion) <= 0;
  }

  private static @Nullable Coercion needed(DataType fromType, DataType toType) {
    TypeKind from = fromType.kind();
    TypeKind to = toType.kind();
    if (from == TypeKind.ARRAY && to == TypeKind.ARRAY) {
      if (Dimensions.of(fromType) > Dimensions.of(toType) && !toType.element().is(TypeKind.ARRAY)) {
        throw Dimensions.refusal("this conversion");
      }
      return needed(fromType.element(), toType.element());
    }
    if (Records.is(fromType) && (to.isString() || Records.is(toType))) {
      return to.isString()
          ? Coercion.ASSIGNMENT
          : common(fromType, toType) == null ? null : Coercion.IMPLICIT;
    }
    if (isShownAsJson(fromType) && (to.isJson() || to.isString())) {
      return needed(DataType.JSON, toType);
    }
    if (from == TypeKind.STRUCT || from == TypeKind.MAP) {
      return fromType.equals(toType) ? Coercion.IMPLICIT : null;
    }
    if (from.isString() && CatalogType.isReference(toType)) {
      return Coercion.IMPLICIT;
    }
    if (from == to || from == TypeKind.UNKNOWN || (from.isString() && to.isString())) {
      return Coercion.IMPLICIT;
    }
    if ((from.isNumber() && to.isNumber())
        || (isPoint(from) && isPoint(to))
        || (isSpan(from) && isSpan(to))) {
      return from.compareTo(to) < 0 ? Coercion.IMPLICIT : Coercion.ASSIGNMENT;
    }
    if (to.isString()
        || (from.isJson() && to.isJson())
        || (isPoint(from) && from != TypeKind.DATE && to == TypeKind.TIME)) {
      return Coercion.ASSIGNMENT;
    }
    boolean flag = EnumSet.of(from, to).equals(EnumSet.of(TypeKind.BOOLEAN, TypeKind.INTEGER));
    return flag
            || from.isString()
            || (from == TypeKind.JSONB && (to.isNumber() || to == TypeKind.BOOLEAN))
        ? Coercion.EXPLICIT
        : null;
  }

  /** A table's structs, maps and lists of them, which clients are told are {@code json}. */
  static boolean isShownAsJson(DataType type) {
    return WireType.travelsAsJson(type) && !Records.areIn(type);
  }

  public static boolean isPoint(TypeKind kind) {
    return kind == TypeKind.DATE || kind == TypeKind.TIMESTAMP || kind == TypeKind.TIMESTAMPTZ;
  }

  private static boolean isSpan(TypeKind kind) {
    return kind == TypeKind.TIME || kind == TypeKind.INTERVAL;
  }

  /** The type that holds values of both, or null if there is none. */
  static @Nullable DataType common(DataType left, DataType right) {
    if (left.equals(right)) {
      return left;
    }
    if (left.is(TypeKind.UNKNOWN) || right.is(TypeKind.UNKNOWN)) {
      DataType known = left.is(TypeKind.UNKNOWN) ? right : left;
      return known.is(TypeKind.NUMERIC) ? known : unbounded(known);
    }
    if (left.is(TypeKind.ARRAY) && right.is(TypeKind.ARRAY)) {
      DataType element = common(left.element(), right.element());
      return element == null
          ? null
          : Dimensions.areSeveral(left) ? Dimensions.above(element) : DataType.array(element);
    }
    if ((isShownAsJson(left) && right.kind().isJson())
        || (isShownAsJson(right) && left.kind().isJson())) {
      return left.kind().isJson() ? left : right;
    }
    if (Records.is(left) && Records.is(right)) {
      return commonRow(left.fields(), right.fields());
    }
    if (left.is(right.kind()) && (left.is(TypeKind.BIGINT) || left.is(TypeKind.TEXT))) {
      return left.is(TypeKind.TEXT) ? DataType.TEXT : DataType.BIGINT;
    }
    DataType reference = CatalogType.isReference(left) ? left : right;
    if (CatalogType.isReference(reference) && (left.kind().isString() || right.kind().isString())) {
      return reference;
    }
    DataType wider = left.kind().compareTo(right.kind()) >= 0 ? left : right;
    if (!allows(left, wider, Coercion.IMPLICIT) || !allows(right, wider, Coercion.IMPLICIT)) {
      return null;
    }
    return wider.is(TypeKind.NUMERIC)
        ? Numerics.common(Numerics.holding(left), Numerics.holding(right), 0)
        : unbounded(wider);
  }

  private static @Nullable DataType commonRow(List<Column> left, List<Column> right) {
    List<Column> fields = new ArrayList<>();
    for (int i = 0; i < left.size() && left.size() == right.size(); i++) {
      DataType type = common(left.get(i).type(), right.get(i).type());
      if (type == null) {
        return null;
      }
      fields.add(new Column(left.get(i).name(), type));
    }
    return fields.isEmpty() ? null : Records.of(fields);
  }

  /** The type without its length or precision. */
  static DataType unbounded(DataType type) {
    return switch (type.kind()) {
      case CHAR -> DataType.character(0);
      case VARCHAR -> DataType.VARCHAR;
      case NUMERIC -> DataType.NUMERIC;
      case ARRAY -> Dimensions.array(unbounded(Dimensions.element(type)), Dimensions.of(type));
      default -> type;
    };
  }

  /** The type that a name stands for. The precision of a time is left to the caller. */
  static DataType resolve(TypeName name) {
    if (name.resolved() != null) {
      return name.resolved();
    }
    DataType plain = TypeNames.plain(name.name()).orElseThrow(() -> unknownType(name));
    DataType type =
        name.modifiers().isEmpty()
            ? name.name().equals("bpchar") ? DataType.character(0) : plain
            : modified(plain, name);
    return name.dimensions() == 0 ? type : DataType.array(type);
  }

  private static GatewayException unknownType(TypeName name) {
    if (name.name().matches("(small|big)?serial[248]?|timetz|money|xml|inet|cidr|bit|varbit")) {
      return Errors.unsupported("the type " + name.name() + " is not supported")
          .at(name.position());
    }
    return new GatewayException(
            ErrorCode.UNDEFINED_OBJECT, "type \"" + name.name() + "\" does not exist")
        .at(name.position());
  }

  private static DataType modified(DataType plain, TypeName name) {
    int size = name.modifiers().get(0);
    int scale = name.modifiers().size() > 1 ? name.modifiers().get(1) : 0;
    return switch (plain.kind()) {
      case NUMERIC -> {
        if (size < 1 || size > DataType.MAX_PRECISION || scale > size) {
          throw Errors.unsupported(
                  "a numeric needs a precision from 1 to 38, and a scale no larger")
              .at(name.position());
        }
        yield DataType.numeric(size, scale);
      }
      case CHAR, VARCHAR -> {
        if (size < 1 || size > MAX_LENGTH) {
          throw Errors.invalidArgument(
                  "length for type " + name.name() + " must be from 1 to " + MAX_LENGTH)
              .at(name.position());
        }
        yield plain.is(TypeKind.CHAR) ? DataType.character(size) : DataType.varchar(size);
      }
      case DOUBLE -> size <= 24 ? DataType.REAL : DataType.DOUBLE;
      case TIME, TIMESTAMP, TIMESTAMPTZ, INTERVAL -> plain;
      default ->
          throw new GatewayException(
                  ErrorCode.SYNTAX_ERROR,
                  "type modifier is not allowed for type \"" + name.name() + "\"")
              .at(name.position());
    };
  }
}
