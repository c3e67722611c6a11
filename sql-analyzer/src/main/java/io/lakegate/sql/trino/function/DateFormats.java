package io.lakegate.sql.trino.function;

import static io.lakegate.sql.trino.function.DuckDbText.where;

import com.google.common.base.Splitter;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.util.concurrent.UncheckedExecutionException;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.tree.Arguments;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Template;
import io.lakegate.sql.value.Errors;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.joda.time.format.DateTimeFormat;
import org.joda.time.format.DateTimeFormatter;
import org.joda.time.format.DateTimeFormatterBuilder;

/** Formats and parses timestamps, by MySQL's specifiers or by Joda-Time's patterns. */
final class DateFormats {
  /** Joda-Time's patterns for those of MySQL's specifiers that have one. */
  private static final Map<String, String> JODA =
      pairs(
          "a=EEE b=MMM c=M d=dd e=d H=HH h=hh I=hh i=mm j=DDD k=H l=h M=MMMM m=MM p=a S=ss s=ss T=HH:mm:ss v=ww W=EEEE");

  /** DuckDB's specifiers for MySQL's, and for Joda-Time's patterns. */
  private static final Map<String, String> DUCKDB =
      pairs(
          """
          %Y=%Y %y=%y %m=%m %c=%-m %d=%d %e=%-d %H=%H %k=%-H %h=%I %I=%I %l=%-I %i=%M %s=%S %S=%S %p=%p %f=%g000 \
          %T=%H:%M:%S %M=%B %b=%b %W=%A %a=%a %j=%j %v=%V %x=%G \
          yyyy=%Y YYYY=%Y yy=%y MM=%m M=%-m MMM=%b MMMM=%B dd=%d d=%-d HH=%H H=%-H hh=%I h=%-I mm=%M ss=%S SSS=%g a=%p \
          EEE=%a EEEE=%A ww=%V xxxx=%G""");

  private static final Pattern MYSQL_PIECE = Pattern.compile("(?s)%.?|[^%]+");
  private static final Pattern JODA_PIECE =
      Pattern.compile("([a-zA-Z])\\1*+|'[^']*+'?|[^a-zA-Z']+");

  /** What both libraries read alike: each field at most once, in order, and with its full width. */
  private static final Pattern PLAIN_FORM =
      Pattern.compile("%Y[-/]?%m([-/]?%d([ T]?%H(:?%M(:?%S)?)?)?)?|%d[-/.]%m[-/.]%Y|%m/%d/%Y");

  private static final LoadingCache<String, DateTimeFormatter> MYSQL_FORMATS =
      CacheBuilder.newBuilder()
          .maximumWeight(100_000)
          .<String, DateTimeFormatter>weigher((format, formatter) -> format.length() + 100)
          .build(CacheLoader.from(DateFormats::mysqlFormat));

  private DateFormats() {}

  private static Map<String, String> pairs(String text) {
    return Splitter.on(' ').withKeyValueSeparator('=').split(text);
  }

  static void addTo(TrinoFunctions table) {
    for (String type : List.of("timestamp", "zoned")) {
      printer(
          table.scalar("date_format(" + type + ", varchar) varchar"),
          MYSQL_PIECE,
          DateFormats::mysql);
      printer(
              table.scalar("format_datetime(" + type + ", varchar) varchar"),
              JODA_PIECE,
              DateFormats::joda)
          .java(
              call -> {
                if (type.equals("timestamp") && namesZone(call.text(1))) {
                  throw Errors.invalidArgument(
                      "format_datetime cannot show a zone of a timestamp that has none");
                }
                return print(call, joda(call.text(1)));
              });
    }
    table
        .scalar("date_parse(varchar, varchar) timestamp(3)")
        .duckdb((operands, type) -> parser(operands))
        .java(
            call ->
                Points.ofMillis(
                    mysql(call.text(1)).withZoneUTC().parseMillis(call.text(0)),
                    DataType.TIMESTAMP));
    Moments.zonedText(
        table,
        "parse_datetime(varchar, varchar)",
        texts -> joda(texts.get(1)),
        call -> Call.text(call.argument(1)).map(DateFormats::namesZone).orElse(true));
  }

  private static Entry printer(
      Entry entry, Pattern pieces, Function<String, DateTimeFormatter> format) {
    return entry
        .means(
            call ->
                duckDbFormat(call.argument(1), pieces).isPresent()
                    ? call.with(List.of(Points.local(call, call.argument(0)), call.argument(1)))
                    : call.plain())
        .duckdb(
            (operands, type) ->
                duckDbFormat(operands.get(1), pieces)
                    .map(
                        text ->
                            DuckDbText.with(
                                where(
                                    "year($1) BETWEEN 1000 AND 9998",
                                    "strftime($1 + INTERVAL 500 MICROSECOND, $3)"),
                                operands,
                                Expr.Literal.of(text)))
                    .orElse(new Template(Template.JAVA, operands)))
        .java(call -> print(call, format.apply(call.text(1))));
  }

  private static String print(Arguments call, DateTimeFormatter format) {
    long millis = Points.rounded(Points.micros(call.get(0)), 3) / 1000;
    return format.withChronology(Points.calendar(call.types().get(0))).print(millis);
  }

  /** A text is read by DuckDB only if it would also write it so. */
  private static Template parser(List<Expr> operands) {
    return duckDbFormat(operands.get(1), MYSQL_PIECE)
        .filter(PLAIN_FORM.asMatchPredicate())
        .map(
            format ->
                DuckDbText.with(
                    DuckDbText.let(
                        "t",
                        "try_strptime($1, $3)",
                        where("year(t) BETWEEN 1000 AND 9999 AND strftime(t, $3) = $1", "t")),
                    operands,
                    Expr.Literal.of(format)))
        .orElse(new Template(Template.JAVA, operands));
  }

  /** Empty unless the format is a constant, each of whose pieces DuckDB has too. */
  private static Optional<String> duckDbFormat(Expr format, Pattern pieces) {
    StringBuilder translated = new StringBuilder();
    for (String piece : split(Call.text(format).orElse(""), pieces)) {
      boolean literal =
          pieces.equals(MYSQL_PIECE) ? !piece.startsWith("%") : piece.matches("[^a-zA-Z'%]+|'T'");
      String same =
          !literal
              ? DUCKDB.get(piece)
              : pieces.equals(MYSQL_PIECE) ? piece : piece.replace("'", "");
      if (same == null
          || piece.contains("\0")
          || (pieces.equals(JODA_PIECE) && piece.startsWith("%"))) {
        return Optional.empty();
      }
      translated.append(same);
    }
    return Optional.of(translated.toString()).filter(text -> !text.isEmpty());
  }

  private static List<String> split(String format, Pattern pieces) {
    return pieces.matcher(format).results().map(MatchResult::group).toList();
  }

  private static boolean namesZone(String pattern) {
    return split(pattern, JODA_PIECE).stream()
        .anyMatch(piece -> piece.startsWith("z") || piece.startsWith("Z"));
  }

  private static DateTimeFormatter joda(String pattern) {
    return DateTimeFormat.forPattern(pattern).withLocale(Locale.US);
  }

  private static DateTimeFormatter mysql(String format) {
    try {
      return MYSQL_FORMATS.getUnchecked(format);
    } catch (UncheckedExecutionException e) {
      throw Errors.invalidArgument("the format is empty, or has one of %D, %U, %u, %V, %w and %X");
    }
  }

  private static DateTimeFormatter mysqlFormat(String format) {
    DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder();
    for (String piece : split(format, MYSQL_PIECE)) {
      String letter = piece.substring(1);
      switch (piece) {
        case "%Y" -> builder.appendYear(4, 4);
        case "%y" -> builder.appendTwoDigitYear(2020);
        case "%x" -> builder.appendWeekyear(4, 4);
        case "%f" -> builder.appendFractionOfSecond(6, 9);
        case "%r" -> builder.appendPattern("hh:mm:ss a");
        case "%D", "%U", "%u", "%V", "%w", "%X" -> throw new IllegalArgumentException(piece);
        default -> {
          if (piece.startsWith("%") && JODA.containsKey(letter)) {
            builder.appendPattern(JODA.get(letter));
          } else {
            builder.appendLiteral(piece.startsWith("%") ? letter : piece);
          }
        }
      }
    }
    return builder.toFormatter().withLocale(Locale.US);
  }
}
