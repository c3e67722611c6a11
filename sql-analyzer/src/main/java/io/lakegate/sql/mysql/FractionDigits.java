package io.lakegate.sql.mysql;

import static io.lakegate.api.type.MysqlTypes.UNSTATED;

import io.lakegate.api.type.DataType;
import io.lakegate.api.type.MysqlTypes;
import io.lakegate.api.type.NumericForm;
import io.lakegate.sql.bind.Binding;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Query;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Works out how many digits of a second MySQL shows of a value. A computed value has them in its
 * type. A column stays bare, so that it can skip files, until its digits are needed.
 */
record FractionDigits(Binding binding) {
  private static final int MICROSECONDS = 6;
  private static final Pattern FRACTION =
      Pattern.compile("(?:\\d\\d|:\\d|^\\s*-?\\d)\\.(\\d*)\\s*(?:[-+]\\d\\d:\\d\\d)?$");

  /** The value, with its digits in its type if it has a clock. */
  Expr stated(Expr value) {
    return stated(value, of(value));
  }

  Expr stated(Expr value, int digits) {
    return MysqlTypes.hasClock(value.type()) && digits != MysqlTypes.digits(value.type())
        ? binding.casts.to(bare(value), MysqlTypes.withDigits(value.type(), digits))
        : value;
  }

  /** The value as it was before {@link #stated}. */
  static Expr bare(Expr value) {
    return value instanceof Expr.Cast cast
            && MysqlTypes.hasClock(cast.type())
            && cast.operand().type().is(cast.type().kind())
        ? bare(cast.operand())
        : value;
  }

  /** Of an output column. */
  int of(Query query, int index) {
    if (query instanceof Query.With with) {
      return of(with.body(), index);
    }
    return query instanceof Query.Select select
        ? of(select.items().get(index))
        : MysqlTypes.digits(query.columns().get(index).type());
  }

  /** The most of any that has a clock. */
  int most(List<Expr> values) {
    return most(values.stream().mapToInt(this::of));
  }

  private static int most(IntStream digits) {
    return digits.reduce(0, (a, b) -> a == UNSTATED || b == UNSTATED ? UNSTATED : Math.max(a, b));
  }

  private int of(Expr value) {
    if (!MysqlTypes.hasClock(value.type())) {
      return 0;
    } else if (!value.type().detail().isEmpty()) {
      return MysqlTypes.digits(value.type());
    } else if (value instanceof Expr.GroupKey || value instanceof Expr.Cast) {
      return of(value.children().get(0));
    } else if (value instanceof Expr.Scalar scalar) {
      return of(scalar.query(), 0);
    } else if (value instanceof Expr.Aggregate call) {
      return most(call.arguments());
    } else if (!(value instanceof Expr.ColumnRef column)) {
      return value.isNullConstant() ? 0 : UNSTATED;
    } else {
      return binding
          .rowsOf(column.source())
          .map(query -> of(query, column.slot() - 1))
          .or(
              () ->
                  binding.tables().stream()
                      .filter(table -> table.id() == column.source())
                      .findFirst()
                      .map(
                          table -> table.schema().declared().column(column.slot()).timePrecision()))
          .orElse(UNSTATED);
    }
  }

  /** Of a function's result, by the arguments as the client gave them. */
  int ofCall(String name, List<Expr> arguments) {
    Expr last = arguments.isEmpty() ? Expr.Literal.of(0) : arguments.get(arguments.size() - 1);
    return switch (name) {
      case "now",
          "current_timestamp",
          "localtime",
          "localtimestamp",
          "sysdate",
          "curtime",
          "current_time",
          "utc_timestamp",
          "utc_time" ->
          count(last);
      case "cast as datetime", "cast as time" -> arguments.size() > 1 ? count(last) : 0;
      case "from_unixtime", "sec_to_time", "maketime" -> ofSeconds(last);
      case "date_add", "date_sub" -> {
        String unit = String.valueOf(((Expr.Literal) last).value());
        // Of a text the result is a text too, which has six digits or none.
        yield arguments.get(0).type().kind().isString()
            ? UNSTATED
            : most(
                IntStream.of(
                    of(arguments.get(0)),
                    unit.endsWith("microsecond")
                        ? MICROSECONDS
                        : unit.equals("second") ? ofSeconds(arguments.get(1)) : 0));
      }
      case "str_to_date" ->
          last instanceof Expr.Literal format && !String.valueOf(format.value()).contains("%f")
              ? 0
              : MICROSECONDS;
      case "convert_tz" -> asTime(arguments.get(0));
      case "addtime", "subtime" ->
          arguments.get(0).type().kind().isString()
              ? UNSTATED
              : most(arguments.stream().mapToInt(this::asTime));
      case "time",
          "timestamp",
          "timediff",
          "time constant",
          "timestamp constant",
          "unix_timestamp",
          "greatest",
          "least" ->
          most(arguments.stream().mapToInt(this::asTime));
      case "nullif" -> of(arguments.get(0));
      default -> most(arguments);
    };
  }

  private static int count(Expr value) {
    return value instanceof Expr.Literal literal && literal.value() instanceof Long digits
        ? digits.intValue()
        : UNSTATED;
  }

  private int ofSeconds(Expr value) {
    DataType type = value.type();
    return MysqlTypes.hasClock(type)
        ? of(value)
        : type.form() != NumericForm.FIXED
            ? UNSTATED
            : type.kind().isFloat() || type.kind().isString() || type.kind().isJson()
                ? MICROSECONDS
                : Math.min(type.scale(), MICROSECONDS);
  }

  private int asTime(Expr value) {
    if (value instanceof Expr.Literal literal && literal.value() instanceof String text) {
      Matcher fraction = FRACTION.matcher(text);
      return fraction.find() && !text.matches("\\s*\\d+\\.\\d+\\.\\d+\\s*")
          ? Math.min(fraction.group(1).length(), MICROSECONDS)
          : 0;
    }
    return ofSeconds(value);
  }
}
