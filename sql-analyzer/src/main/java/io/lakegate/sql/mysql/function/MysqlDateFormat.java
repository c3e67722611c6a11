package io.lakegate.sql.mysql.function;

import io.lakegate.api.type.DataType;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Invocation;
import io.lakegate.sql.value.Errors;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code DATE_FORMAT} and its kin, as a concatenation that any engine can compute. */
final class MysqlDateFormat {
  private static final Pattern PIECE = Pattern.compile("(?s)%.|[^%]+|%");
  private static final String HOUR_OF_12 = "(_hour($1) + 11) % 12 + 1";

  private static final Map<Character, String> OF_CLOCK =
      Map.of(
          'f', padded("_micros($1::time) % 1000000", 6),
          'H', padded("_hour($1)", 2),
          'h', padded(HOUR_OF_12, 2),
          'I', padded(HOUR_OF_12, 2),
          'i', padded("_minute($1)", 2),
          'k', "_hour($1)::text",
          'l', "(" + HOUR_OF_12 + ")::text",
          'p', "case when _hour($1) < 12 then 'AM' else 'PM' end",
          'S', padded("_second($1)", 2),
          's', padded("_second($1)", 2));

  private static final Map<Character, String> OF_DATE =
      Map.ofEntries(
          Map.entry('a', "_substr(_mysql_dayname($1::date), 1, 3)"),
          Map.entry('b', "_substr(_mysql_monthname($1::date), 1, 3)"),
          Map.entry('c', "_month($1)::text"),
          Map.entry(
              'D',
              "_day($1)::text || case when _day($1) / 10 = 1 then 'th' when _day($1) % 10 = 1 then 'st' when _day($1) % 10 = 2 then 'nd' when _day($1) % 10 = 3 then 'rd' else 'th' end"),
          Map.entry('d', padded("_day($1)", 2)),
          Map.entry('e', "_day($1)::text"),
          Map.entry('j', padded("_mysql_dayofyear($1::date)", 3)),
          Map.entry('M', "_mysql_monthname($1::date)"),
          Map.entry('m', padded("_month($1)", 2)),
          Map.entry('U', padded("_mysql_week($1::date, 0)", 2)),
          Map.entry('u', padded("_mysql_week($1::date, 1)", 2)),
          Map.entry('V', padded("_mysql_week($1::date, 2)", 2)),
          Map.entry('v', padded("_mysql_weekofyear($1::date)", 2)),
          Map.entry('W', "_mysql_dayname($1::date)"),
          Map.entry('w', "(_isodow(_counted($1)) % 7)::text"),
          Map.entry('X', padded("_mysql_yearweek($1::date, 0) / 100", 4)),
          Map.entry('x', padded("_isoyear(_real_year($1))", 4)),
          Map.entry('Y', padded("_year($1)", 4)),
          Map.entry('y', padded("_year($1) % 100", 2)));

  /** Each letter and its value, for a format that differs from row to row. */
  private static final String EVERY_SPECIFIER =
      Stream.concat(OF_DATE.keySet().stream(), OF_CLOCK.keySet().stream())
          .sorted()
          .map(letter -> letter + "%" + letter)
          .collect(Collectors.joining(","));

  private static final Map<String, Map<String, String>> STANDARDS =
      Map.of(
          "usa",
          standard("%m.%d.%Y", "%h:%i:%s %p", "%Y-%m-%d %H.%i.%s"),
          "eur",
          standard("%d.%m.%Y", "%H.%i.%s", "%Y-%m-%d %H.%i.%s"),
          "iso",
          standard("%Y-%m-%d", "%H:%i:%s", "%Y-%m-%d %H:%i:%s"),
          "jis",
          standard("%Y-%m-%d", "%H:%i:%s", "%Y-%m-%d %H:%i:%s"),
          "internal",
          standard("%Y%m%d", "%H%i%s", "%Y%m%d%H%i%s"));

  private MysqlDateFormat() {}

  private static Map<String, String> standard(String date, String time, String datetime) {
    return Map.of("date", date, "time", time, "datetime", datetime);
  }

  static void addTo(MysqlFunctions table) {
    table.scalar("date_format(timestamp, text) text").means(MysqlDateFormat::ofDate);
    table
        .block("_fill_format(text, text) text")
        .java(
            call -> {
              Map<Character, String> values =
                  Stream.of(call.text(1).split(",", -1))
                      .collect(Collectors.toMap(each -> each.charAt(0), each -> each.substring(1)));
              return call.text(0).isEmpty()
                  ? null
                  : pieces(call.text(0)).stream()
                      .map(piece -> values.getOrDefault(letter(piece), verbatim(piece)))
                      .collect(Collectors.joining());
            });
    table.scalar("time_format(any, text) text").means(MysqlDateFormat::ofDuration);
    table
        .scalar("get_format(text, text) text")
        .java(
            call ->
                STANDARDS
                    .getOrDefault(call.text(1).toLowerCase(Locale.ROOT), Map.of())
                    .get(call.text(0).replace("timestamp", "datetime")));
    table.scalar("str_to_date(text, text) any").means(MysqlDateScanner::rewrite);
    table
        .block("_scan_timestamp(text, text) timestamp")
        .trino(MysqlConversions.UNUSUAL_ON_TRINO)
        .java(call -> MysqlDateScanner.scan(call.text(0), call.text(1)));
    table
        .block("_scan_point(text, text) timestamp")
        .java(
            call ->
                pieces(call.text(1)).stream().anyMatch(MysqlDateFormat::isOfDate)
                    ? MysqlDateScanner.scan(call.text(0), call.text(1))
                    : null);
  }

  private static String padded(String number, int width) {
    return "_lpad((" + number + ")::text, " + width + ", '0')";
  }

  /** The specifiers of a format, each with its percent sign, and the texts between them. */
  static List<String> pieces(String format) {
    return PIECE
        .matcher(format)
        .results()
        .map(found -> found.group())
        .flatMap(
            piece ->
                switch (piece) {
                  case "%T" -> pieces("%H:%i:%s").stream();
                  case "%r" -> pieces("%h:%i:%s %p").stream();
                  default -> Stream.of(piece);
                })
        .toList();
  }

  /** The letter of a specifier; a blank for other text. */
  static char letter(String piece) {
    return piece.length() == 2 && piece.startsWith("%") ? piece.charAt(1) : ' ';
  }

  private static String verbatim(String piece) {
    return piece.length() > 1 && piece.startsWith("%") ? piece.substring(1) : piece;
  }

  static boolean isOfDate(String piece) {
    return OF_DATE.containsKey(letter(piece));
  }

  static boolean isOfClock(String piece) {
    return OF_CLOCK.containsKey(letter(piece));
  }

  /** Dashboards choose among constant formats with {@code CASE}. */
  private static Expr ofDate(Invocation call) {
    if (call.argument(1) instanceof Expr.Case choice) {
      UnaryOperator<Expr> formatted =
          format -> call.call(call.routine().name(), call.argument(0), format);
      return new Expr.Case(
          choice.conditions(),
          choice.results().stream().map(formatted).toList(),
          formatted.apply(choice.otherwise()));
    } else if (!(call.argument(1) instanceof Expr.Literal)) {
      return call.sql(
          "_fill_format($1, _mysql_date_format($2, $3))",
          call.argument(1),
          call.argument(0),
          Expr.Literal.of(EVERY_SPECIFIER));
    }
    return formatted(
        call,
        List.of(call.argument(0)),
        letter -> OF_DATE.getOrDefault(letter, OF_CLOCK.getOrDefault(letter, "")),
        "''");
  }

  /** The hours of a duration go past 23, and its sign comes first. */
  private static Expr ofDuration(Invocation call) {
    if (pieces(call.text(1)).stream().anyMatch(MysqlDateFormat::isOfDate)) {
      throw Errors.unsupported("TIME_FORMAT takes only the specifiers of a time")
          .withHint("Use DATE_FORMAT.");
    }
    Expr micros = call.call("_as_micros", call.argument(0));
    return formatted(
        call,
        List.of(call.sql("_timestamp(abs($1))", micros), micros),
        letter ->
            letter == 'H'
                ? "_digits(abs($2) / 3600000000, 2)"
                : letter == 'k'
                    ? "(abs($2) / 3600000000)::text"
                    : OF_CLOCK.getOrDefault(letter, ""),
        "case when $2 < 0 then '-' else '' end");
  }

  /** A letter with no meaning stands for itself. */
  private static Expr formatted(
      Invocation call, List<Expr> values, Function<Character, String> meanings, String sign) {
    if (call.text(1).isEmpty()) {
      return new Expr.Literal(DataType.TEXT, null);
    }
    List<Expr> operands = new ArrayList<>(values);
    StringJoiner sql =
        new StringJoiner(", ", "case when $1 is not null then _mysql_concat(", ") end").add(sign);
    for (String piece : pieces(call.text(1))) {
      String meaning = meanings.apply(letter(piece));
      if (meaning.isEmpty()) {
        operands.add(Expr.Literal.of(verbatim(piece)));
      }
      sql.add(meaning.isEmpty() ? "$" + operands.size() : meaning);
    }
    return call.sql(sql.toString(), operands);
  }
}
