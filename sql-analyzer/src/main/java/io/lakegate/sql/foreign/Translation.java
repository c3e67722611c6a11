package io.lakegate.sql.foreign;

import io.lakegate.api.table.Quoting;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes a condition in PostgreSQL's dialect, if every part of it has a counterpart there. */
final class Translation {
  private static final Pattern ZONED =
      Pattern.compile(".*\\d:\\d\\d(?::\\d\\d(?:\\.\\d+)?)? ?(?:[-+]\\d.*|[A-Za-z].*)");
  private static final Pattern ARGUMENT = Pattern.compile("\\$(\\d)");

  /** By name and number of arguments. */
  private static final Map<String, String> TEMPLATES =
      table(
          """
          =/2: $1 = $2
          <>/2: $1 <> $2
          </2: $1 < $2
          <=/2: $1 <= $2
          >/2: $1 > $2
          >=/2: $1 >= $2
          +/2: $1 + $2
          -/2: $1 - $2
          */2: $1 * $2
          //2: $1 / $2
          %/2: $1 % $2
          -/1: - $1
          +/1: $1
          ||/2 concat/2: $1 || $2
          concat/3: $1 || $2 || $3
          like/2: $1 LIKE $2
          starts_with/2 startswith/2: starts_with($1, $2)
          lower/1: lower($1)
          upper/1: upper($1)
          trim/1: btrim($1)
          floor/1: floor($1)
          abs/1: abs($1)
          coalesce/2 nvl/2 ifnull/2: coalesce($1, $2)
          to_number/1 to_decimal/1 to_numeric/1: CAST($1 AS numeric)
          to_varchar/1 to_char/1 string/1: CAST($1 AS text)
          now/0 getdate/0 systimestamp/0 current_timestamp/0 current_timestamp/1: now()
          sysdate/0: now() AT TIME ZONE 'UTC'
          localtimestamp/0 localtimestamp/1: localtimestamp
          current_date/0 curdate/0: current_date
          date/1 to_date/1 try_to_date/1 from_iso8601_date/1: CAST($1 AS date)
          to_timestamp/1 try_to_timestamp/1 to_timestamp_ntz/1 timestamp/1: CAST($1 AS timestamp)
          to_timestamp_tz/1 to_timestamp_ltz/1 from_iso8601_timestamp/1: CAST($1 AS timestamptz)
          to_unixtime/1 unix_timestamp/1: extract(epoch FROM $1)
          unix_timestamp/0: floor(extract(epoch FROM now()))
          date_add/2 dateadd/2: CAST($1 AS date) + $2
          date_sub/2: CAST($1 AS date) - $2
          last_day/1 last_day_of_month/1: CAST(date_trunc('month', $1) + interval '1 month -1 day' AS date)
          at_timezone/2: CAST($1 AS timestamptz)
          year/1: extract(year FROM $1)
          month/1: extract(month FROM $1)
          day/1: extract(day FROM $1)
          """);

  private static final Map<String, String> TYPES =
      table(
          """
          date: date
          time: time
          timestamp timestamp_ntz timestampntz datetime: timestamp
          timestamp_tz timestamp_ltz timestamptz timestampltz: timestamptz
          tinyint smallint int integer bigint long short: bigint
          decimal number numeric: numeric
          double float float8: float8
          real: float4
          varchar character char string text n: text
          boolean: boolean
          uuid: uuid
          """);

  private static final Map<String, String> UNITS =
      table(
          """
          year years y yy yyyy yr yrs: year
          quarter quarters q qtr: quarter
          month months mm mon mons: month
          week weeks w wk: week
          day days d dd: day
          hour hours h hh hr hrs: hour
          minute minutes m mi min mins: minute
          second seconds s sec secs: second
          millisecond milliseconds ms msec: millisecond
          epoch epoch_second: epoch
          """);

  /** The fields of MySQL's, Java's and Oracle's date patterns, which the three engines follow. */
  private static final Map<String, String> FIELDS =
      table(
          """
          %Y yyyy YYYY: YYYY
          %m MM: MM
          %d dd DD: DD
          %H HH HH24 hh24: HH24
          %i MI mi: MI
          %s %S ss SS: SS
          """);

  private static final Pattern FIELD = Pattern.compile("%.?|(?i:hh24|mi)|([A-Za-z])\\1*");

  private final Function<Term.Stored, Optional<String>> columns;
  private final Function<String, Optional<LocalDateTime>> times;
  private final WorkLimit effort;
  private int columnsWritten;

  /** Part of the condition has no counterpart. */
  private static final class Foreign extends RuntimeException {
    Foreign() {
      super(null, null, false, false);
    }
  }

  /** The {@code times} give the value of a constant expression, as a timestamp. */
  Translation(
      Function<Term.Stored, Optional<String>> columns,
      Function<String, Optional<LocalDateTime>> times,
      WorkLimit effort) {
    this.times = times;
    this.columns = columns;
    this.effort = effort;
  }

  Optional<String> of(Term term) {
    try {
      return Optional.of(write(term));
    } catch (Foreign e) {
      return Optional.empty();
    }
  }

  private String write(Term term) {
    if (term instanceof Term.Constant constant) {
      return constant.sql();
    } else if (term instanceof Term.Text text) {
      return Quoting.literal(text.value());
    } else if (term instanceof Term.Stored stored) {
      columnsWritten++;
      return columns.apply(stored).orElseThrow(Foreign::new);
    }
    Term.Call call = (Term.Call) term;
    effort.spend(10);
    String sql = "(" + call(call.name(), call.arguments()) + ")";
    effort.spend(sql.length());
    return sql;
  }

  private String call(String name, List<Term> arguments) {
    if (name.equals(Term.Call.BRANCHES)) {
      return ownBranch(arguments);
    } else if (name.equals("in") && arguments.size() > 1) {
      return write(arguments.get(0))
          + arguments.stream()
              .skip(1)
              .map(this::write)
              .collect(Collectors.joining(", ", " IN (", ")"));
    }
    String template = template(name, arguments);
    List<String> written = arguments.stream().map(this::write).toList();
    return ARGUMENT
        .matcher(template)
        .replaceAll(
            slot -> Matcher.quoteReplacement(written.get(Integer.parseInt(slot.group(1)) - 1)));
  }

  /** Of a union's branches, the one that reads this table. */
  private String ownBranch(List<Term> branches) {
    for (Term branch : branches) {
      int before = columnsWritten;
      Optional<String> sql = of(branch);
      if (sql.isPresent() && columnsWritten > before) {
        return sql.get();
      }
      columnsWritten = before;
    }
    throw new Foreign();
  }

  private String template(String name, List<Term> arguments) {
    String signature = name + "/" + arguments.size();
    return switch (signature) {
      case "is null/1" -> "$1 IS NULL";
      case "is true/1" -> "$1 = true AND $1 IS NOT NULL";
      case "is false/1" -> "$1 = false AND $1 IS NOT NULL";
      case "cast/2" -> "CAST($1 AS " + type(arguments.get(0), text(arguments.get(1))) + ")";
      case "interval/1" -> "interval '" + interval(text(arguments.get(0))) + "'";
      case "dateadd/3", "date_add/3", "timeadd/3", "timestampadd/3" ->
          "$3 + interval '"
              + interval(whole(arguments.get(1)) + " " + unit(arguments.get(0)))
              + "'";
      case "add_months/2" -> "$1 + interval '" + whole(arguments.get(1)) + " month'";
      case "from_unixtime/1", "timestamp_seconds/1" -> instant(whole(arguments.get(0)) * 1000);
      case "timestamp_millis/1" -> instant(whole(arguments.get(0)));
      case "date_from_parts/3", "datefromparts/3", "make_date/3" ->
          String.format(
              Locale.ROOT,
              "date '%04d-%02d-%02d'",
              whole(arguments.get(0)),
              whole(arguments.get(1)),
              whole(arguments.get(2)));
      case "date_trunc/2" -> "date_trunc('" + unit(arguments.get(0)) + "', $2)";
      case "trunc/2" -> "date_trunc('" + unit(arguments.get(1)) + "', $1)";
      case "extract/2", "date_part/2" -> "extract(" + unit(arguments.get(0)) + " FROM $2)";
      case "to_date/2", "try_to_date/2" -> "to_date($1, " + pattern(arguments.get(1)) + ")";
      case "to_timestamp/2", "to_timestamp_ntz/2", "date_parse/2", "parse_datetime/2" ->
          "CAST(to_timestamp($1, " + pattern(arguments.get(1)) + ") AS timestamp)";
      case "date_format/2", "format_datetime/2", "to_char/2", "to_varchar/2" ->
          formatted(arguments.get(0), pattern(arguments.get(1)));
      default -> known(TEMPLATES, signature);
    };
  }

  /** The analyzer leaves formatting to the engines, so a constant time is formatted here. */
  private String formatted(Term time, String pattern) {
    String java =
        pattern
            .replace("'", "")
            .replace("YYYY", "uuuu")
            .replace("DD", "dd")
            .replace("HH24", "HH")
            .replace("MI", "mm")
            .replace("SS", "ss");
    return Quoting.literal(
        DateTimeFormatter.ofPattern(java, Locale.ROOT)
            .format(times.apply(write(time)).orElseThrow(Foreign::new)));
  }

  private static String instant(long epochMillis) {
    return "timestamptz '" + Instant.ofEpochMilli(epochMillis) + "'";
  }

  private static long whole(Term term) {
    if (term instanceof Term.Call call
        && call.name().matches("[-+]")
        && call.arguments().size() == 1) {
      return (call.name().equals("-") ? -1 : 1) * whole(call.arguments().get(0));
    }
    String digits = term instanceof Term.Constant constant ? constant.sql() : text(term);
    if (!digits.matches("-?\\d{1,14}")) {
      throw new Foreign();
    }
    return Long.parseLong(digits);
  }

  /** In Trino, {@code TIMESTAMP '… UTC'} has a zone, which PostgreSQL would ignore. */
  private static String type(Term value, String name) {
    boolean zoned = value instanceof Term.Text text && ZONED.matcher(text.value()).matches();
    return zoned && name.equals("timestamp") ? "timestamptz" : known(TYPES, name);
  }

  /** From {@code - 7 DAY}, {@code 1 year, 2 months} and the like. */
  private static String interval(String text) {
    String[] words = text.toLowerCase(Locale.ROOT).replace("- ", "-").strip().split("[\\s,]+", -1);
    List<String> parts = new ArrayList<>();
    for (int i = 0; i < words.length; i += 2) {
      if (i + 1 == words.length || !words[i].matches("[-+]?\\d{1,9}")) {
        throw new Foreign();
      }
      String unit = known(UNITS, words[i + 1]);
      long count = Long.parseLong(words[i]);
      parts.add(unit.equals("quarter") ? 3 * count + " month" : count + " " + unit);
    }
    return String.join(" ", parts);
  }

  private static String pattern(Term term) {
    String text = text(term);
    if (!text.matches("[-%/:. \\w]+")) {
      throw new Foreign();
    }
    // In Java's patterns "mm" is the minute, and in Snowflake's the month.
    String mm = text.contains("MM") ? "MI" : "MM";
    return Quoting.literal(
        FIELD
            .matcher(text)
            .replaceAll(each -> each.group().equals("mm") ? mm : known(FIELDS, each.group())));
  }

  private static String unit(Term term) {
    return known(UNITS, text(term).toLowerCase(Locale.ROOT));
  }

  private static String text(Term term) {
    if (term instanceof Term.Text text) {
      return text.value();
    }
    throw new Foreign();
  }

  private static String known(Map<String, String> table, String key) {
    return Optional.ofNullable(table.get(key)).orElseThrow(Foreign::new);
  }

  /** Each line has some keys, a colon, and their value. */
  private static Map<String, String> table(String lines) {
    return lines
        .lines()
        .map(line -> line.split(": ", 2))
        .flatMap(line -> Stream.of(line[0].split(" ")).map(key -> Map.entry(key, line[1])))
        .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));
  }
}
