package io.lakegate.sql.trino.function;

import static io.lakegate.sql.trino.function.DuckDbText.where;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TrinoTypes;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Template;
import io.lakegate.sql.tree.Trait;
import io.lakegate.sql.trino.type.Operations;
import io.lakegate.sql.value.Conversions;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.TextLimit;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.commons.codec.language.Soundex;

/** Strings, whose positions count code points from 1. */
final class StringFunctions {
  private static final String ASCII = "strlen($1) = length($1)";

  private static final String WHITESPACE =
      text(IntStream.rangeClosed(0, '\u3000').filter(Character::isWhitespace));

  /** Trino's bound on the work of {@code levenshtein_distance}. */
  private static final int MAX_EDIT_CELLS = 1_000_000;

  private StringFunctions() {}

  static void addTo(TrinoFunctions table) {
    concatenation(table);
    characters(table);
    trimming(table);
    searching(table);
    ReadableNumbers.addTo(table);
    table
        .scalar("substr(varchar, bigint) $1")
        .duckdb(substring("", ""))
        .java(call -> substring(call.text(0), call.integer(1), Long.MAX_VALUE));
    table
        .scalar("substr(varchar, bigint, bigint) $1")
        .duckdb(substring(" AND $3 BETWEEN 0 AND 1000000000", ", $3"))
        .java(call -> substring(call.text(0), call.integer(1), call.integer(2)));
    table.alias("substring", "substr");
    for (String name : List.of("lpad", "rpad")) {
      table
          .scalar(name + "(varchar, bigint, varchar) varchar")
          .duckdb(
              where("$2 BETWEEN 0 AND 1000 AND $3 <> ''", name + "($1, CAST($2 AS INTEGER), $3)"))
          .java(call -> pad(call.text(0), call.integer(1), call.text(2), name.equals("lpad")));
    }
    table
        .scalar("replace(varchar, varchar) $1")
        .duckdb("replace($1, $2, '')")
        .java(call -> call.text(0).replace(call.text(1), ""));
    table
        .scalar("replace(varchar, varchar, varchar) varchar")
        .typed(call -> TrinoTypes.varchar(call.length(0) + call.length(2) * (call.length(0) + 1)))
        .means(
            call ->
                Call.text(call.argument(1)).orElse("").isEmpty()
                    ? call.plain()
                    : call.sql("replace($1, $2, $3)", call.arguments()))
        .java(call -> replace(call.text(0), call.text(1), call.text(2)));
  }

  static String text(IntStream codePoints) {
    return codePoints
        .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
        .toString();
  }

  static int length(String text) {
    return text.codePointCount(0, text.length());
  }

  private static void concatenation(TrinoFunctions table) {
    for (String type : List.of("varchar", "varbinary")) {
      table
          .scalar("concat(" + type + "...) " + type)
          .means(
              call -> {
                if (call.arguments().size() < 2) {
                  throw Errors.invalidArgument("There must be two or more concatenation arguments");
                }
                return call.arguments().stream()
                    .reduce((all, next) -> call.sql("$1 || $2", all, next))
                    .orElseThrow();
              });
    }
    table
        .scalar("concat(char, char) char(1)")
        .typed(call -> DataType.character((int) (call.length(0) + call.length(1))))
        .java(call -> call.text(0) + call.text(1));
    table
        .scalar("concat_ws(varchar, varchar...) varchar")
        .with(Trait.NULL_AWARE)
        .means(
            call ->
                call.binding()
                    .calls
                    .call(
                        "concat_ws", call.arguments().stream().map(Operations::carried).toList()));
    table.scalar("concat_ws(varchar, array(varchar)) varchar").means("array_to_string($2, $1)");
  }

  private static void characters(TrinoFunctions table) {
    for (String type : List.of("varchar", "char")) {
      table
          .scalar("length(" + type + ") bigint")
          .duckdb("length($1)")
          .java(call -> (long) length(call.text(0)));
      Map.<String, IntUnaryOperator>of(
              "lower", Character::toLowerCase, "upper", Character::toUpperCase)
          .forEach(
              (name, change) ->
                  table
                      .scalar(name + "(" + type + ") $1")
                      .duckdb(where(ASCII, name + "($1)"))
                      .java(call -> text(call.text(0).codePoints().map(change))));
    }
    table
        .scalar("reverse(varchar) $1")
        .java(call -> new StringBuilder(call.text(0)).reverse().toString());
    table.scalar("chr(bigint) varchar(1)").java(call -> character(call.integer(0)));
    table
        .scalar("codepoint(varchar(1)) integer")
        .java(
            call -> {
              require(length(call.text(0)) == 1, "Input string must be a single character string");
              return (long) call.text(0).codePointAt(0);
            });
    table
        .scalar("translate(varchar, varchar, varchar) varchar")
        .java(call -> translate(call.text(0), call.text(1), call.text(2)));
    table
        .scalar("normalize(varchar) varchar")
        .trino("normalize($1)")
        .java(call -> Normalizer.normalize(call.text(0), Normalizer.Form.NFC));
    table
        .scalar("normalize(varchar, varchar) varchar")
        .trino("\"normalize\"($1, upper($2))")
        .java(
            call ->
                Normalizer.normalize(
                    call.text(0), Normalizer.Form.valueOf(Ascii.toUpperCase(call.text(1)))));
    table
        .scalar("soundex(varchar) varchar(4)")
        .java(call -> Soundex.US_ENGLISH.encode(call.text(0)));
  }

  static void require(boolean condition, String message) {
    if (!condition) {
      throw Errors.invalidArgument(message);
    }
  }

  static String character(long codePoint) {
    require(
        codePoint >= 0
            && codePoint <= Character.MAX_CODE_POINT
            && Character.getType((int) codePoint) != Character.SURROGATE,
        "Not a valid Unicode code point");
    return Character.toString((int) codePoint);
  }

  private static void trimming(TrinoFunctions table) {
    for (String name : List.of("trim", "ltrim", "rtrim")) {
      for (String type : List.of("varchar", "char")) {
        String text = type.equals("char") ? "rtrim($1, ' ')" : "$1";
        UnaryOperator<String> stored =
            type.equals("char") ? Conversions::withoutPadding : UnaryOperator.identity();
        table
            .scalar(name + "(" + type + ") varchar")
            .typed(call -> TrinoTypes.varchar(call.length(0)))
            .duckdb(
                (operands, result) ->
                    DuckDbText.with(
                        name + "(" + text + ", $2)", operands, Expr.Literal.of(WHITESPACE)))
            .java(call -> trim(name, stored.apply(call.text(0)), WHITESPACE));
      }
      table
          .scalar(name + "(varchar, varchar) $1")
          .duckdb(name + "($1, $2)")
          .java(call -> trim(name, call.text(0), call.text(1)));
    }
  }

  private static String trim(String name, String text, String unwanted) {
    int start = 0;
    int end = text.length();
    while (!name.equals("rtrim") && start < end && unwanted.indexOf(text.codePointAt(start)) >= 0) {
      start = text.offsetByCodePoints(start, 1);
    }
    while (!name.equals("ltrim")
        && start < end
        && unwanted.indexOf(text.codePointBefore(end)) >= 0) {
      end = text.offsetByCodePoints(end, -1);
    }
    return text.substring(start, end);
  }

  private static void searching(TrinoFunctions table) {
    table.scalar("starts_with(varchar, varchar) boolean").means("starts_with($1, $2)");
    table
        .scalar("strpos(varchar, varchar) bigint")
        .duckdb("strpos($1, $2)")
        .java(call -> position(call.text(0), call.text(1), 1));
    table
        .scalar("strpos(varchar, varchar, bigint) bigint")
        .java(call -> position(call.text(0), call.text(1), call.integer(2)));
    table
        .scalar("levenshtein_distance(varchar, varchar) bigint")
        .java(
            call ->
                edits(call.text(0).codePoints().toArray(), call.text(1).codePoints().toArray()));
    table
        .scalar("hamming_distance(varchar, varchar) bigint")
        .java(
            call -> {
              int[] left = call.text(0).codePoints().toArray();
              int[] right = call.text(1).codePoints().toArray();
              require(
                  left.length == right.length,
                  "The input strings to hamming_distance function must have the same length");
              return IntStream.range(0, left.length).filter(i -> left[i] != right[i]).count();
            });
    table.scalar("luhn_check(varchar) boolean").java(call -> passesLuhn(call.text(0)));
  }

  private static String substring(String bounded, String length) {
    return ("CASE WHEN $2 BETWEEN 1 AND 1000000000%1$s THEN substr($1, $2%2$s)"
            + " WHEN $2 BETWEEN -length($1) AND -1%1$s THEN substr($1, length($1) + $2 + 1%2$s) ELSE %3$s END")
        .formatted(bounded, length, Template.JAVA);
  }

  private static String substring(String text, long start, long length) {
    int size = length(text);
    long from = start < 0 ? size + start : start - 1;
    if (from < 0 || from >= size || length <= 0) {
      return "";
    }
    int begin = text.offsetByCodePoints(0, (int) from);
    return text.substring(
        begin, text.offsetByCodePoints(begin, (int) Math.min(length, size - from)));
  }

  private static String pad(String text, long width, String filler, boolean left) {
    require(
        width >= 0 && width <= Integer.MAX_VALUE,
        "Target length must be in the range [0..2147483647]");
    require(!filler.isEmpty(), "Padding string must not be empty");
    TextLimit.check(width);
    int missing = (int) width - length(text);
    if (missing <= 0) {
      return substring(text, 1, width);
    }
    String padding = substring(filler.repeat(missing / length(filler) + 1), 1, missing);
    return left ? padding + text : text + padding;
  }

  /** The empty string is found before each character, and at the end. */
  private static String replace(String text, String old, String fresh) {
    long found =
        old.isEmpty()
            ? text.length() + 1
            : (text.length() - text.replace(old, "").length()) / old.length();
    TextLimit.check(text.length() + found * (fresh.length() - old.length()));
    return old.isEmpty()
        ? text.codePoints()
            .mapToObj(c -> fresh + Character.toString(c))
            .collect(joining("", "", fresh))
        : text.replace(old, fresh);
  }

  private static String translate(String text, String from, String to) {
    int[] sources = from.codePoints().toArray();
    int[] targets = to.codePoints().toArray();
    Map<Integer, Integer> changes = new HashMap<>();
    for (int i = 0; i < sources.length; i++) {
      changes.putIfAbsent(sources[i], i < targets.length ? targets[i] : -1);
    }
    return text(text.codePoints().map(c -> changes.getOrDefault(c, c)).filter(c -> c >= 0));
  }

  /** Occurrences may overlap, and a negative number counts them from the end. */
  private static long position(String text, String sought, long occurrence) {
    require(occurrence != 0, "'instance' must be a positive or negative number.");
    if (sought.isEmpty()) {
      return 1;
    }
    int step = Long.signum(occurrence);
    int at = step > 0 ? -1 : text.length();
    for (long found = 0; found != occurrence; found += step) {
      at = step > 0 ? text.indexOf(sought, at + 1) : text.lastIndexOf(sought, at - 1);
      if (at < 0) {
        return 0;
      }
    }
    return text.codePointCount(0, at) + 1L;
  }

  private static long edits(int[] left, int[] right) {
    require(
        (long) Math.max(left.length, right.length) * (Math.min(left.length, right.length) - 1)
            <= MAX_EDIT_CELLS,
        "The combined inputs for Levenshtein distance are too large");
    int[] costs = IntStream.rangeClosed(0, right.length).toArray();
    for (int letter : left) {
      int diagonal = costs[0]++;
      for (int j = 1; j <= right.length; j++) {
        int replaced = diagonal + (letter == right[j - 1] ? 0 : 1);
        diagonal = costs[j];
        costs[j] = Math.min(replaced, Math.min(costs[j], costs[j - 1]) + 1);
      }
    }
    return costs[right.length];
  }

  private static boolean passesLuhn(String digits) {
    require(digits.matches("[0-9]*"), "Input contains non-digit character(s)");
    int sum = 0;
    for (int i = 0; i < digits.length(); i++) {
      int weighted = (digits.charAt(digits.length() - 1 - i) - '0') * (1 + i % 2);
      sum += weighted / 10 + weighted % 10;
    }
    return !digits.isEmpty() && sum % 10 == 0;
  }
}
