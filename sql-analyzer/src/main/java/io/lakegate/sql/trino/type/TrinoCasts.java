package io.lakegate.sql.trino.type;

import static io.lakegate.sql.trino.type.Operations.labelled;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.error.TrinoError;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TrinoTypes;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.bind.Binding;
import io.lakegate.sql.bind.TypeRules;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.Numerics;
import java.math.BigInteger;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Converts values as Trino does, but for casts to and from JSON, which are among its functions. */
public record TrinoCasts(Binding binding) {

  /** The narrowest type that all the types turn into; unknown if there are none. */
  public Optional<DataType> common(List<DataType> types) {
    ZoneId session = new Zones(binding).session();
    Optional<DataType> common = Optional.of(TrinoTypes.UNKNOWN);
    for (DataType type : types) {
      common = common.flatMap(known -> TrinoCoercions.common(known, type, session));
    }
    return common;
  }

  /**
   * Converts to this type, which {@link TrinoCoercions} must allow. A timestamp keeps its own zone,
   * unless the type says that zones vary.
   */
  public Expr coerced(Expr value, DataType type) {
    return cast(value, type);
  }

  /** A cast as it is written. A timestamp that has a zone keeps it, whichever the type names. */
  public Expr cast(Expr value, DataType type) {
    return converted(value, type, false);
  }

  /** Null where the cast would fail, though not where its operand does. */
  public Expr tryCast(Expr value, DataType type) {
    if (type.fields().isEmpty() || TrinoCoercions.allows(value.type(), type)) {
      return converted(value, type, true);
    }
    return new Expr.Let(
        List.of(value), new Expr.Try(cast(new Expr.Variable(0, value.type()), type)));
  }

  private Operations operations() {
    return new Operations(binding);
  }

  private Expr converted(Expr value, DataType type, boolean lenient) {
    DataType from = value.type();
    TypeKind to = type.kind();
    if (from.equals(type)) {
      return value;
    } else if (from.is(TypeKind.UNKNOWN) && !value.isNullConstant()) {
      return binding.casts.to(value, type);
    } else if (TrinoTypes.isUnknown(from)) {
      // An aggregate must stay, though it is always null.
      Expr none = new Expr.Literal(type, null);
      return value instanceof Expr.Literal
          ? none
          : new Expr.Case(List.of(new Expr.IsNull(value)), List.of(none), none);
    } else if (from.kind().isJson() || to.isJson()) {
      throw Errors.unsupported("a cast of JSON inside an array, a map or a row is not supported");
    } else if (!type.fields().isEmpty() && from.is(to)) {
      return nested(value, type);
    } else if (from.kind().isString() && to.isString()) {
      return string(value, type);
    } else if (from.fields().isEmpty()
        && to != TypeKind.CHAR
        && to.isString()
        && !from.is(TypeKind.BYTEA)) {
      return text(value, type, lenient);
    } else if (isVarchar(from) && type.fields().isEmpty() && to != TypeKind.INTERVAL) {
      return parsed(value, type, lenient);
    } else if (isNumeric(from) && isNumeric(type)) {
      return number(value, type, lenient);
    } else if (isTime(from)
        && isTime(type)
        && !(from.is(TypeKind.DATE) && to == TypeKind.TIME)
        && !(from.is(TypeKind.TIME) && to == TypeKind.DATE)) {
      return time(value, type);
    } else if (from.is(TypeKind.BYTEA)
        ? to == TypeKind.UUID
        : to == TypeKind.BYTEA && (from.is(TypeKind.UUID) || from.is(TypeKind.CHAR))) {
      throw Errors.unsupported(
          "a cast of "
              + TrinoTypes.name(from)
              + " to "
              + TrinoTypes.name(type)
              + " is not supported");
    }
    throw mismatch(from, type);
  }

  private static GatewayException mismatch(DataType from, DataType to) {
    return TrinoError.TYPE_MISMATCH.error(
        "Cannot cast " + TrinoTypes.name(from) + " to " + TrinoTypes.name(to));
  }

  private static boolean isVarchar(DataType type) {
    return type.is(TypeKind.VARCHAR) || type.is(TypeKind.TEXT);
  }

  private static boolean isNumeric(DataType type) {
    return type.kind().isNumber() || type.is(TypeKind.BOOLEAN);
  }

  private static boolean isTime(DataType type) {
    return TypeRules.isPoint(type.kind()) || type.is(TypeKind.TIME);
  }

  private Expr nested(Expr value, DataType type) {
    Operations operations = operations();
    List<Column> parts = type.fields();
    if (parts.size() != value.type().fields().size()) {
      throw mismatch(value.type(), type);
    } else if (type.is(TypeKind.STRUCT)) {
      return Operations.writtenFields(value).isEmpty()
          ? operations.with(value, row -> Operations.unlessNull(row, row(row, parts)))
          : row(value, parts);
    }
    List<Expr> samples =
        value.type().fields().stream().<Expr>map(part -> new Expr.Local(0, part.type())).toList();
    boolean empty =
        value instanceof Expr.Literal literal
            && (literal.value() == null || literal.value().equals(List.of()));
    if (IntStream.range(0, parts.size()).allMatch(i -> isLabel(samples.get(i), parts.get(i).type()))
        || empty) {
      return labelled(value, type);
    } else if (type.is(TypeKind.ARRAY)) {
      return operations.each(value, element -> cast(element, type.element()));
    } else if (!TrinoCoercions.allows(samples.get(0).type(), parts.get(0).type())
        && !isVarchar(parts.get(0).type())) {
      throw Errors.unsupported(
          "a cast of a map that may make two of its keys equal is not supported");
    }
    return operations.with(
        value,
        map -> {
          Expr keys = cast(operations.sides(map).get(0), DataType.array(parts.get(0).type()));
          Expr values = cast(operations.sides(map).get(1), DataType.array(parts.get(1).type()));
          return operations.of(
              "map", DataType.map(keys.type().element(), values.type().element()), keys, values);
        });
  }

  private boolean isLabel(Expr sample, DataType type) {
    Expr cast = cast(sample, type);
    return cast.equals(labelled(sample, type))
        && (isVarchar(type) || sample.type().carrier().equals(type.carrier()));
  }

  private Expr row(Expr row, List<Column> wanted) {
    List<Expr> fields =
        IntStream.range(0, wanted.size())
            .mapToObj(i -> cast(operations().field(row, i), wanted.get(i).type()))
            .toList();
    return operations()
        .row(
            fields,
            DataType.struct(
                IntStream.range(0, wanted.size())
                    .mapToObj(i -> new Column(wanted.get(i).name(), fields.get(i).type()))
                    .toList()));
  }

  /** A char keeps its padding. */
  private Expr string(Expr value, DataType type) {
    Expr text = labelled(value, DataType.TEXT);
    Expr length = Expr.Literal.of(TrinoTypes.length(type));
    if (type.is(TypeKind.CHAR)) {
      return labelled(operations().sql("rpad($1, $2)", text, length), type);
    }
    return labelled(
        TrinoTypes.length(value.type()) <= TrinoTypes.length(type)
            ? value
            : operations().sql("substr($1, 1, $2)", text, length),
        type);
  }

  private Expr text(Expr value) {
    if (!value.type().is(TypeKind.TIMESTAMPTZ)) {
      return operations().of("text", DataType.TEXT, value);
    }
    Expr local =
        labelled(
            new Zones(binding).local(value), TrinoTypes.timestamp(TrinoTypes.digits(value.type())));
    return operations()
        .sql(
            "$1 || $2",
            text(local),
            Expr.Literal.of(" " + TrinoTypes.requireZone(value.type()).getId()));
  }

  /** Trino checks the length of numbers and dates only, and has no sound answer for the others. */
  private Expr text(Expr value, DataType type, boolean lenient) {
    if (type.equals(DataType.TEXT)) {
      return text(value);
    }
    boolean checked = value.type().kind().isNumber() || value.type().is(TypeKind.DATE);
    Expr failure =
        checked && lenient
            ? new Expr.Literal(type, null)
            : operations()
                .failure(
                    type,
                    checked
                        ? ErrorCode.INVALID_TEXT_REPRESENTATION
                        : ErrorCode.FEATURE_NOT_SUPPORTED,
                    Expr.Literal.of("The value cannot be represented as " + TrinoTypes.name(type)));
    return operations()
        .with(
            text(value),
            text ->
                Operations.choice(
                    operations()
                        .sql("length($1) > $2", text, Expr.Literal.of(TrinoTypes.length(type))),
                    failure,
                    labelled(text, type)));
  }

  private Expr parsed(Expr text, DataType written, boolean lenient) {
    if (written.is(TypeKind.BYTEA)) {
      return operations().of("utf8", written, text);
    }
    DataType type = written;
    if (written.is(TypeKind.TIMESTAMPTZ)) {
      type =
          TrinoTypes.zoned(
              TrinoTypes.digits(written),
              text instanceof Expr.Literal literal
                  ? TimeText.timestamp(String.valueOf(literal.value()).strip())
                      .map(TimeText::zone)
                      .orElse(new Zones(binding).session())
                  : null);
    }
    return attempt(text, type, lenient, ErrorCode.INVALID_TEXT_REPRESENTATION);
  }

  private Expr attempt(Expr value, DataType type, boolean lenient, ErrorCode code) {
    Operations operations = operations();
    if (lenient) {
      return operations.of("try_cast", type, value);
    }
    return operations.with(
        value,
        given ->
            operations.orElse(
                given,
                operations.of("try_cast", type, given),
                () -> operations.failure(type, code, message(given, type))));
  }

  private Expr message(Expr value, DataType type) {
    return operations()
        .sql(
            "'Cannot cast ''' || substr($1, 1, 200) || $2",
            cast(value, DataType.TEXT),
            Expr.Literal.of("' to " + TrinoTypes.name(type)));
  }

  private Expr number(Expr value, DataType type, boolean lenient) {
    DataType from = value.type();
    if (type.is(TypeKind.BOOLEAN)) {
      return operations().sql("$1 <> 0", value);
    } else if (from.is(TypeKind.BOOLEAN)) {
      Expr number = operations().sql("$1::int4", value);
      return type.is(TypeKind.NUMERIC) && type.scale() == type.precision()
          ? operations()
              .failure(
                  type,
                  ErrorCode.FEATURE_NOT_SUPPORTED,
                  Expr.Literal.of("true does not fit " + TrinoTypes.name(type)))
          : plain(number, type);
    } else if (from.is(TypeKind.NUMERIC) && type.kind().isFloat()) {
      return operations().of("decimal to float", type, value);
    } else if (from.is(TypeKind.DOUBLE) && type.is(TypeKind.REAL)) {
      return operations().of("try_cast", type, value);
    } else if (type.kind().isFloat() || holds(type, from)) {
      return plain(value, type);
    } else if (from.kind().isFloat() && type.kind().isInteger()) {
      return whole(value, type, lenient);
    }
    boolean integers = from.kind().isInteger() && type.kind().isInteger();
    return attempt(
        value,
        type,
        lenient,
        integers ? ErrorCode.NUMERIC_OUT_OF_RANGE : ErrorCode.INVALID_TEXT_REPRESENTATION);
  }

  /** Trino fails for a double beyond a bigint, but not for a real. */
  private Expr whole(Expr value, DataType type, boolean lenient) {
    if (type.is(TypeKind.BIGINT)) {
      return value.type().is(TypeKind.REAL)
          ? attempt(value, type, false, ErrorCode.FEATURE_NOT_SUPPORTED)
          : attempt(value, type, lenient, ErrorCode.INVALID_TEXT_REPRESENTATION);
    } else if (lenient) {
      return operations().of("try_cast", type, value);
    }
    return operations()
        .with(
            value,
            given ->
                Operations.choice(
                    operations().sql("$1 = 'NaN'", given),
                    operations()
                        .failure(
                            type,
                            ErrorCode.INVALID_TEXT_REPRESENTATION,
                            Expr.Literal.of("Cannot cast NaN to " + TrinoTypes.name(type))),
                    attempt(given, type, false, ErrorCode.NUMERIC_OUT_OF_RANGE)));
  }

  /** Whether one exact type has room for every value of another, even if that is rounded up. */
  private static boolean holds(DataType type, DataType from) {
    if (from.kind().isFloat() || (type.kind().isInteger() && !from.kind().isInteger())) {
      return false;
    }
    return type.kind().isInteger()
        ? TrinoValues.bits(type) >= TrinoValues.bits(from)
        : Numerics.integerDigits(type)
            >= Numerics.integerDigits(TrinoCoercions.decimal(from))
                + (type.scale() < from.scale() ? 1 : 0);
  }

  private Expr plain(Expr number, DataType type) {
    return number instanceof Expr.Literal
        ? operations().of("try_cast", type, number)
        : new Expr.Cast(number, type);
  }

  private Expr time(Expr value, DataType type) {
    Operations operations = operations();
    Zones zones = new Zones(binding);
    DataType from = value.type();
    int digits = TrinoTypes.digits(type);
    if (from.is(TypeKind.TIME) && !type.is(TypeKind.TIME)) {
      throw Errors.unsupported("a cast of a time to a timestamp is not supported");
    } else if (type.is(TypeKind.TIMESTAMPTZ)) {
      boolean zoned = from.is(TypeKind.TIMESTAMPTZ);
      ZoneId zone =
          TrinoTypes.zone(type)
              .flatMap(any -> zoned ? TrinoTypes.zone(from) : Optional.of(zones.session()))
              .orElse(null);
      Expr instant =
          !zoned
              ? zones.instant(cast(value, TrinoTypes.timestamp(digits)), zones.session())
              : TrinoTypes.digits(from) <= digits
                  ? value
                  : operations.sql(
                      "_from_utc($1)", rounded(operations.sql("_utc($1)", value), digits));
      return labelled(instant, TrinoTypes.zoned(digits, zone));
    }
    Expr local = from.is(TypeKind.TIMESTAMPTZ) ? zones.local(value) : Operations.carried(value);
    if (type.is(TypeKind.TIME) && from.is(TypeKind.TIMESTAMP) && TrinoTypes.digits(from) > 0) {
      // Trino is a second off for these.
      local =
          operations.sql(
              "case when $1 < '1970-01-01' and _micros($1) % 1000000 <> 0 then _fail('0A000', 'the time of a timestamp before 1970 is not supported') else $1 end",
              local);
    }
    boolean rounds = !type.is(TypeKind.DATE) && TrinoTypes.digits(from) > digits;
    return labelled(
        binding.casts.to(rounds ? rounded(local, digits) : local, type.carrier()), type);
  }

  private Expr rounded(Expr local, int digits) {
    Expr unit = Expr.Literal.of(BigInteger.TEN.pow(TrinoTypes.MAX_DIGITS - digits).longValue());
    return operations()
        .sql(
            "_timestamp($1)",
            operations()
                .of(
                    "round to multiple",
                    DataType.BIGINT,
                    operations().sql("_micros($1)", local),
                    unit));
  }
}
