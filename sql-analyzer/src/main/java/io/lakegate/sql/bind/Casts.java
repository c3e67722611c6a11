package io.lakegate.sql.bind;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.api.type.WireType;
import io.lakegate.sql.function.FunctionTable;
import io.lakegate.sql.parse.TypeName;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.value.Conversions;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.Infinities;
import io.lakegate.sql.value.Numerics;
import io.lakegate.sql.value.Records;
import io.lakegate.sql.value.TypeNames;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Converts expressions between types: constants at once, the rest in terms that engines agree on.
 */
public final class Casts {
  private static final String ISO_DATE = "\\d{4}-\\d\\d-\\d\\d";
  private static final String ISO_TIMESTAMP =
      ISO_DATE
          + "( [01]\\d:[0-5]\\d:[0-5]\\d(\\.\\d{1,6})?| 2[0-3]:[0-5]\\d:[0-5]\\d(\\.\\d{1,6})?)?";

  private final Binding binding;

  Casts(Binding binding) {
    this.binding = binding;
  }

  /** A cast as the client writes it, where {@code numeric} alone keeps each value's digits. */
  Expr written(Expr value, TypeName name) {
    DataType type = Grids.target(value, TypeRules.resolve(name));
    if (!TypeRules.allows(value.type(), type, TypeRules.Coercion.EXPLICIT)) {
      throw new GatewayException(
          ErrorCode.CANNOT_COERCE,
          "cannot cast type " + TypeNames.shown(value.type()) + " to " + TypeNames.shown(type));
    }
    Expr cast = type.equals(DataType.NUMERIC) ? toNumeric(value) : to(value, type);
    if (type.is(TypeKind.NUMERIC)
        && cast == value
        && !name.modifiers().isEmpty()
        && !(value instanceof Expr.Literal)) {
      // It sets the digits that show, though it changes no type.
      return new Expr.Cast(value, type);
    }
    boolean time =
        type.is(TypeKind.TIME) || type.is(TypeKind.INTERVAL) || TypeRules.isPoint(type.kind());
    return time && !name.modifiers().isEmpty() && name.modifiers().get(0) < 6
        ? binding.calls.call("_round_time", cast, Expr.Literal.of(name.modifiers().get(0)))
        : cast;
  }

  /** Converts a value to be stored in a column. */
  public Expr assigned(Expr value, TableColumn column) {
    if (!TypeRules.allows(value.type(), column.type(), TypeRules.Coercion.ASSIGNMENT)) {
      throw new GatewayException(
              ErrorCode.DATATYPE_MISMATCH,
              "column \""
                  + column.name()
                  + "\" is of type "
                  + TypeNames.shown(column.type())
                  + " but expression is of type "
                  + TypeNames.shown(value.type()))
          .withHint("You will need to rewrite or cast the expression.");
    }
    if (value instanceof Expr.Literal literal
        && Infinities.areIn(literal.value())
        && !column.type().kind().isString()) {
      throw Infinities.notStored();
    }
    return convert(value, column.type(), false);
  }

  /** Converts a value that a clause needs to be of one type. */
  public Expr required(Expr value, DataType type, String clause) {
    if (!TypeRules.allows(
        value.type(),
        type,
        type.is(TypeKind.BOOLEAN) ? TypeRules.Coercion.IMPLICIT : TypeRules.Coercion.ASSIGNMENT)) {
      throw new GatewayException(
          ErrorCode.DATATYPE_MISMATCH,
          "argument of "
              + clause
              + " must be type "
              + type
              + ", not type "
              + TypeNames.shown(value.type()));
    }
    return to(value, type);
  }

  /** Text, if nothing has given the value a type. */
  public Expr typed(Expr value) {
    return value.type().is(TypeKind.UNKNOWN) ? to(value, DataType.TEXT) : value;
  }

  /** The type that all the values have in common, or null. It is unknown if all of theirs are. */
  @Nullable DataType commonType(List<Expr> values) {
    DataType common = values.get(0).type();
    for (Expr value : values) {
      common = common == null ? null : TypeRules.common(common, value.type());
    }
    if (common != null
        && common.is(TypeKind.NUMERIC)
        && values.stream().anyMatch(Casts::isQuoted)) {
      return commonType(
          values.stream().map(value -> isQuoted(value) ? toNumeric(value) : value).toList());
    }
    return common;
  }

  private static boolean isQuoted(Expr value) {
    return value instanceof Expr.Literal literal
        && literal.value() != null
        && value.type().is(TypeKind.UNKNOWN);
  }

  /** The common type of the branches of a construct such as {@code CASE}. */
  public DataType commonType(List<Expr> values, String construct) {
    DataType common = commonType(values);
    if (common == null) {
      String types =
          values.stream()
              .map(value -> TypeNames.shown(value.type()))
              .filter(name -> !name.equals("unknown"))
              .distinct()
              .collect(joining(" and "));
      throw new GatewayException(
          ErrorCode.DATATYPE_MISMATCH, construct + " types " + types + " cannot be matched");
    }
    return common.is(TypeKind.UNKNOWN) ? DataType.TEXT : keepingScales(common, values);
  }

  /** In PostgreSQL a numeric keeps its scale when it meets others. */
  DataType keepingScales(DataType common, List<Expr> values) {
    boolean mixed =
        common.is(TypeKind.NUMERIC)
            && !Numerics.isFloating(common)
            && binding.rules instanceof PostgresRules
            && values.stream()
                .filter(value -> !value.isNullConstant())
                .map(Expr::type)
                .anyMatch(
                    type ->
                        type.scale() != common.scale()
                            || type.form() != common.form()
                            || Numerics.isMixed(type));
    return mixed ? Numerics.mixed(common) : common;
  }

  /** A numeric of whatever precision keeps the value's digits. */
  Expr toNumeric(Expr value) {
    TypeKind kind = value.type().kind();
    if (kind == TypeKind.NUMERIC) {
      return value;
    }
    if (value instanceof Expr.Literal literal) {
      Object constant = literal.value();
      return constant == null
          ? new Expr.Literal(DataType.numeric(1, 0), null)
          : Expr.Literal.of(
              Conversions.decimal(
                  constant instanceof String text
                      ? binding.conversions.parse(text, DataType.NUMERIC)
                      : constant));
    }
    return to(
        value,
        kind.isInteger()
            ? Numerics.holding(value.type())
            : kind.isFloat() ? DataType.FLOATING_NUMERIC : DataType.NUMERIC);
  }

  /** Converts to exactly this type. The caller has checked that the cast exists. */
  public Expr to(Expr value, DataType type) {
    return convert(value, type, true);
  }

  private Expr convert(Expr value, DataType type, boolean explicit) {
    DataType from = value.type();
    if (from.equals(type)) {
      return value;
    }
    boolean rescaled =
        value instanceof Expr.Literal && WireType.innermost(type).is(TypeKind.NUMERIC);
    if (!rescaled
        && !from.detail().equals(type.detail())
        && from.carrier().equals(type.carrier())) {
      return value instanceof Expr.Literal literal
          ? new Expr.Literal(type, literal.value())
          : new Expr.Cast(value, type);
    }
    if (TypeRules.isShownAsJson(from) && (type.kind().isJson() || type.kind().isString())) {
      return convert(binding.calls.call("_json", value), type, explicit);
    }
    Expr named = binding.catalogs.cast(value, type);
    if (named != null) {
      return named;
    }
    if (value instanceof Expr.Literal literal) {
      Object constant = literal.value();
      Optional<Object> infinite =
          constant instanceof String text && explicit
              ? Infinities.parse(text, type)
              : Optional.empty();
      if (infinite.isPresent()) {
        return new Expr.Literal(type, infinite.get());
      }
      Supplier<Expr> converted =
          () ->
              new Expr.Literal(
                  type,
                  constant == null
                      ? null
                      : (from.is(TypeKind.UNKNOWN) ? binding.constants : binding.conversions)
                          .convert(constant, from, type, explicit));
      return from.is(TypeKind.UNKNOWN) || !explicit
          ? converted.get()
          : binding.calls.folded(type, converted);
    }
    if (from.is(TypeKind.UNKNOWN)) {
      return value instanceof Expr.Parameter parameter
          ? binding.parameters.infer(parameter, type)
          : new Expr.Cast(value, type);
    }
    if (type.kind().isString()) {
      return fitted(
          from.is(TypeKind.CHAR) && type.is(TypeKind.CHAR)
              ? new Expr.Cast(value, DataType.TEXT)
              : toText(value),
          from,
          type,
          explicit);
    }
    if (from.kind().isString()) {
      return fromText(toText(value), type);
    }
    if (from.kind().isNumber() && type.kind().isNumber()) {
      return number(value, type);
    }
    return TypeRules.isPoint(from.kind()) ? fromPoint(value, type) : other(value, type, explicit);
  }

  private Expr sql(String expression, Expr... operands) {
    return binding.calls.sql(expression, List.of(operands), null);
  }

  private static Expr primitive(String signature, Expr value, DataType type) {
    return new Expr.Call(FunctionTable.POSTGRES.withSignature(signature), List.of(value), type);
  }

  private static Expr inJava(Expr value, DataType type) {
    return primitive("_convert(any) any", value, type);
  }

  private Expr toText(Expr value) {
    Expr plain = new Expr.Cast(value, DataType.TEXT);
    return switch (value.type().kind()) {
      case TEXT -> value;
      case CHAR -> sql("rtrim($1)", plain);
      case VARCHAR, JSON, JSONB, BOOLEAN, SMALLINT, INTEGER, BIGINT, UUID, DATE -> plain;
      case NUMERIC -> binding.calls.call("_numeric_text", value);
      case TIME -> sql("_time_text($1)", value);
      case TIMESTAMP -> sql("_timestamp_text($1)", value);
      case TIMESTAMPTZ ->
          binding.context.timeZone().normalized().equals(ZoneOffset.UTC)
              ? sql("_timestamp_text(_utc($1)) || '+00'", value)
              : inJava(value, DataType.TEXT);
      case BYTEA -> sql("'\\x' || _hex($1)", value);
      default -> inJava(value, DataType.TEXT);
    };
  }

  private Expr fitted(Expr text, DataType from, DataType type, boolean explicit) {
    Expr length = Expr.Literal.of(type.precision());
    boolean fits =
        type.precision() == 0
            || (from.kind().isString()
                && from.precision() > 0
                && from.precision() <= type.precision());
    Expr cut = text;
    if (!fits) {
      cut =
          explicit
              ? sql("substr($1, 1, $2)", text, length)
              : sql(
                  "case when length(rtrim($1)) > $2 then _fail('22001', $3) else substr($1, 1, $2) end",
                  text,
                  length,
                  Expr.Literal.of("value too long for type " + type));
    }
    Expr padded =
        type.is(TypeKind.CHAR) && type.precision() > 0 ? sql("rpad($1, $2)", cut, length) : cut;
    return padded.type().equals(type) ? padded : new Expr.Cast(padded, type);
  }

  private Expr fromText(Expr text, DataType type) {
    Expr name = Expr.Literal.of(type.kind().sqlName());
    return switch (type.kind()) {
      case BOOLEAN -> sql("_to_bool($1)", text);
      case SMALLINT, INTEGER, BIGINT ->
          new Expr.Cast(
              new Expr.Cast(
                  sql("_checked_integer($1, $2)", text, name),
                  DataType.numeric(DataType.MAX_PRECISION, 0)),
              type);
      case NUMERIC -> new Expr.Cast(sql("_checked_decimal($1, $2)", text, name), type);
      case REAL, DOUBLE -> to(sql("_parse_float(_checked_float($1, $2))", text, name), type);
      case UUID -> new Expr.Cast(text, type);
      case JSON ->
          new Expr.Cast(
              sql(
                  "case when not _is_json($1) then _fail('22P02', 'invalid input syntax for type json') else $1 end",
                  text),
              type);
      case DATE, TIMESTAMP -> {
        Expr iso = Expr.Literal.of("^" + (type.is(TypeKind.DATE) ? ISO_DATE : ISO_TIMESTAMP) + "$");
        yield binding.calls.sharing(
            List.of(text),
            shared ->
                Conditions.choice(
                    List.of(sql("$1 ~ $2", shared.get(0), iso)),
                    List.of(new Expr.Cast(shared.get(0), type)),
                    primitive("_from_unusual_text(text) any", shared.get(0), type)));
      }
      default -> inJava(text, type);
    };
  }

  private Expr number(Expr value, DataType type) {
    DataType from = value.type();
    if (type.kind().isFloat() || !(from.kind().isFloat() || Numerics.isFloating(from))) {
      return new Expr.Cast(value, type);
    }
    if (type.kind().isInteger()) {
      return new Expr.Cast(
          from.kind().isFloat()
              ? sql("round($1::float8)", value)
              : to(value, DataType.numeric(DataType.MAX_PRECISION, 0)),
          type);
    }
    if (Numerics.isFloating(type)) {
      return sql("_significant($1)", value);
    }
    return primitive(
        "_to_decimal(floating) numeric",
        from.is(TypeKind.REAL) ? sql("_significant($1)", value) : value,
        type);
  }

  private Expr fromPoint(Expr value, DataType type) {
    if (value.type().is(TypeKind.TIMESTAMPTZ)) {
      return to(binding.calls.call("_in_session_zone", value), type);
    }
    return type.is(TypeKind.TIMESTAMPTZ)
        ? binding.calls.call("_from_session_zone", to(value, DataType.TIMESTAMP))
        : new Expr.Cast(value, type);
  }

  private Expr other(Expr value, DataType type, boolean explicit) {
    return switch (value.type().kind()) {
      case STRUCT ->
          Records.is(type)
              ? new RowValues(binding).converted(value, type)
              : new Expr.Cast(value, type);
      case TIME -> sql("_interval(0, 0, _micros($1))", value);
      case INTERVAL -> sql("_timestamp(_micros($1))::time", value);
      case JSON, JSONB -> type.is(TypeKind.JSON) ? new Expr.Cast(value, type) : inJava(value, type);
      case ARRAY -> {
        Expr element = new Expr.Variable(0, value.type().element());
        Expr converted = convert(element, type.element(), explicit);
        if (!explicit && type.element().precision() > 0 && type.element().kind().isString()) {
          throw Errors.unsupported("cast the array to " + type + " to store it");
        }
        yield converted.equals(new Expr.Cast(element, type.element()))
            ? new Expr.Cast(value, type)
            : inJava(value, type);
      }
      default -> new Expr.Cast(value, type);
    };
  }
}
