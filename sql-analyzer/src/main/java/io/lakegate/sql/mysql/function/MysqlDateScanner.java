package io.lakegate.sql.mysql.function;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.type.DataType;
import io.lakegate.sql.mysql.value.MysqlTimes;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Invocation;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.temporal.TemporalAdjusters;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a text for {@code STR_TO_DATE}. One that does not fit, or names no whole date, gives null.
 */
final class MysqlDateScanner {
  private static final Map<String, String> FULL_WIDTH =
      Map.of(
          "%Y",
          "[1-9]\\d{3}",
          "%m",
          "\\d\\d",
          "%d",
          "\\d\\d",
          "%H",
          "([01]\\d|2[0-3])",
          "%i",
          "[0-5]\\d",
          "%s",
          "[0-5]\\d");

  private final String text;
  private final Map<Character, Integer> fields = new HashMap<>();
  private int at;

  private MysqlDateScanner(String text) {
    this.text = text;
  }

  /** The format decides whether the result is a date, a time or both. */
  static Expr rewrite(Invocation call) {
    boolean constant = call.argument(1) instanceof Expr.Literal;
    List<String> pieces = constant ? MysqlDateFormat.pieces(call.text(1)) : List.of();
    boolean date = !constant || pieces.stream().anyMatch(MysqlDateFormat::isOfDate);
    boolean clock = !constant || pieces.stream().anyMatch(MysqlDateFormat::isOfClock);
    Expr point = constant ? scanned(call, pieces) : call.call("_scan_point", call.arguments());
    Expr checked =
        call.writes()
            ? call.sql(
                "case when $1 is not null and $2 is null then _fail('22007', 'Incorrect datetime value: ''' || $1 || '''') else $2 end",
                call.argument(0),
                point)
            : point;
    return call.cast(checked, !clock ? DataType.DATE : date ? DataType.TIMESTAMP : DataType.TIME);
  }

  /** Any engine can read the texts that have each number of the format in its full width. */
  private static Expr scanned(Invocation call, List<String> pieces) {
    Expr inJava = call.call("_scan_timestamp", call.arguments());
    Map<String, String> parts = new HashMap<>();
    StringBuilder form = new StringBuilder("^");
    int position = 1;
    for (String piece : pieces) {
      String digits = FULL_WIDTH.get(piece);
      if (digits == null && !piece.matches("[-/:. T,_]+")) {
        return inJava;
      }
      int width = digits == null ? piece.length() : piece.equals("%Y") ? 4 : 2;
      parts.put(piece, "_substr($1, " + position + ", " + width + ")");
      form.append(digits == null ? piece.replace(".", "\\.") : digits);
      position += width;
    }
    if (inJava instanceof Expr.Literal || !parts.keySet().containsAll(List.of("%Y", "%m", "%d"))) {
      return inJava;
    }
    String iso =
        MysqlDateFormat.pieces("%Y-%m-%d %T").stream()
            .map(
                piece ->
                    piece.startsWith("%") ? parts.getOrDefault(piece, "'00'") : "'" + piece + "'")
            .collect(joining(" || "));
    return call.sql(
        "case when $1 ~ $3 then _iso_timestamp("
            + iso
            + ") when $1 ~ '\\d' then _scan_timestamp($1, $2) end",
        call.argument(0),
        call.argument(1),
        Expr.Literal.of(form + "$"));
  }

  static @Nullable LocalDateTime scan(String text, String format) {
    List<String> pieces = MysqlDateFormat.pieces(format);
    MysqlDateScanner scanner = new MysqlDateScanner(text);
    try {
      pieces.forEach(scanner::read);
      boolean onlyClock =
          pieces.stream().noneMatch(MysqlDateFormat::isOfDate)
              && pieces.stream().anyMatch(MysqlDateFormat::isOfClock);
      return (onlyClock ? LocalDate.EPOCH : scanner.date()).atTime(scanner.time());
    } catch (DateTimeException mismatch) {
      return null;
    }
  }

  /** Whether any text is left. What is missing at its end counts as zero. */
  private boolean skipBlanks() {
    while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
      at++;
    }
    return at < text.length();
  }

  private void read(String piece) {
    if (!skipBlanks()) {
      return;
    }
    char letter = MysqlDateFormat.letter(piece);
    switch (letter) {
      case 'Y', 'y' -> {
        String digits = digits(letter == 'Y' ? 4 : 2);
        fields.put(
            'Y',
            digits.length() <= 2
                ? MysqlTimes.fullYear(Integer.parseInt(digits))
                : Integer.parseInt(digits));
      }
      case 'm', 'c' -> number('m', 2);
      case 'd', 'e' -> number('d', 2);
      case 'D' -> {
        number('d', 2);
        at = Math.min(text.length(), at + 2);
      }
      case 'j' -> number('j', 3);
      case 'M', 'b' -> fields.put('m', name(Month.values(), letter == 'b'));
      case 'W', 'a' -> fields.put('w', name(DayOfWeek.values(), letter == 'a'));
      case 'w' -> {
        number('w', 1);
        require(field('w') <= 6);
      }
      case 'V', 'v', 'U', 'u' -> number(letter, 2);
      case '#' -> skip(Character::isDigit);
      case '@' -> skip(Character::isLetter);
      case '.' -> skip(c -> c > ' ' && c < 0x7F && !Character.isLetterOrDigit(c));
      case 'X', 'x' -> number(letter, 4);
      case 'H', 'k' -> number('H', 2);
      case 'h', 'I', 'l' -> number('h', 2);
      case 'i' -> number('i', 2);
      case 's', 'S' -> number('s', 2);
      case 'f' -> fields.put('f', Integer.valueOf((digits(6) + "00000").substring(0, 6)));
      case 'p' -> {
        boolean afternoon = text.regionMatches(true, at, "PM", 0, 2);
        require(fields.containsKey('h') && (afternoon || text.regionMatches(true, at, "AM", 0, 2)));
        fields.put('p', afternoon ? 12 : 0);
        at += 2;
      }
      default -> {
        require(!piece.startsWith("%"));
        piece
            .chars()
            .filter(c -> !Character.isWhitespace(c))
            .forEach(c -> require(!skipBlanks() || text.charAt(at++) == c));
      }
    }
  }

  private void skip(IntPredicate test) {
    while (at < text.length() && test.test(text.charAt(at))) {
      at++;
    }
  }

  private static void require(boolean fits) {
    if (!fits) {
      throw new DateTimeException("the text does not fit the format");
    }
  }

  private String digits(int most) {
    int start = at;
    while (at < Math.min(text.length(), start + most)
        && text.charAt(at) >= '0'
        && text.charAt(at) <= '9') {
      at++;
    }
    require(at > start);
    return text.substring(start, at);
  }

  private void number(char field, int most) {
    fields.put(field, Integer.valueOf(digits(most)));
  }

  /** The number, from 1, of the only name that starts with the next word. */
  private int name(Enum<?>[] constants, boolean abbreviated) {
    int start = at;
    while (at < text.length() && Character.isLetter(text.charAt(at))) {
      at++;
    }
    String word = text.substring(start, at).toUpperCase(Locale.ROOT);
    int[] found =
        IntStream.range(0, constants.length)
            .filter(i -> constants[i].name().startsWith(word))
            .toArray();
    require(found.length == 1 && (!abbreviated || word.length() <= 3));
    return found[0] + 1;
  }

  private int field(char letter) {
    return fields.getOrDefault(letter, 0);
  }

  private LocalDate date() {
    for (char week : List.of('V', 'v', 'U', 'u')) {
      if (fields.containsKey(week) && (fields.containsKey('w') || "Vv".indexOf(week) >= 0)) {
        return inWeek(week);
      }
    }
    require(field('Y') > 0);
    return field('j') > 0
        ? LocalDate.of(field('Y'), 1, 1).plusDays(field('j') - 1L)
        : LocalDate.of(field('Y'), field('m'), field('d'));
  }

  /**
   * The first week of a year starts on its first Sunday, or else it is ISO's, which has 4 January.
   */
  private LocalDate inWeek(char letter) {
    boolean fromSunday = Character.isUpperCase(letter);
    boolean ownYear = letter == 'U' || letter == 'u';
    int year = field(ownYear ? 'Y' : fromSunday ? 'X' : 'x');
    int week = field(letter);
    require(year > 0 && (week >= 1 || ownYear) && week <= 53 && fields.containsKey('w'));
    DayOfWeek first = fromSunday ? DayOfWeek.SUNDAY : DayOfWeek.MONDAY;
    return LocalDate.of(year, 1, fromSunday ? 7 : 4)
        .with(TemporalAdjusters.previousOrSame(first))
        .plusWeeks(week - 1L)
        .plusDays(Math.floorMod(field('w') - first.getValue(), 7));
  }

  private LocalTime time() {
    boolean twelve = fields.containsKey('h');
    require(!twelve || (field('h') >= 1 && field('h') <= 12));
    return LocalTime.of(
        twelve ? field('h') % 12 + field('p') : field('H'),
        field('i'),
        field('s'),
        field('f') * 1000);
  }
}
