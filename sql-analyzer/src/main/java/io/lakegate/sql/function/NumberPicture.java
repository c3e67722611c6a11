package io.lakegate.sql.function;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The format of a number, for {@code to_char} and {@code to_number}, in the locale C. */
final class NumberPicture {
  private static final String FIELDS = "[,.09BCDGLV]|EEEE|FM|MI|PL|PR|RN|SG|SP|S|TH";
  private static final Pattern PIECE =
      Pattern.compile(
          "(%s|%s)|\"((?:\\\\.|[^\"])*+)\"?|\\\\(\")|(.)"
              .formatted(FIELDS, FIELDS.toLowerCase(Locale.ROOT)),
          Pattern.DOTALL);
  private static final int MAX_LENGTH = 10_000;
  private static volatile NumberPicture last = new NumberPicture("");

  /**
   * @param field in capitals, with a point for D and a comma for G; empty for text to copy
   */
  record Piece(String field, String text) {}

  final List<Piece> pieces = new ArrayList<>();

  /** The places before and after the point, and the 9s after a V. */
  int whole;

  int decimals;
  int shift;

  /** The index of the first place that is a 0, if one is before the point; else -1. */
  int firstZero = -1;

  /** How many places there are up to the last 0. */
  int upToLastZero;

  private final String format;
  private final Set<String> fields = new HashSet<>();
  private int placesBeforeSign = -1;

  private NumberPicture(String format) {
    this.format = format;
    PIECE.matcher(format).results().forEach(this::add);
  }

  /** Each row of a query asks again. */
  static NumberPicture of(String format) {
    if (format.length() > MAX_LENGTH) {
      throw new GatewayException(
          ErrorCode.LIMIT_EXCEEDED,
          "a number's format can have at most " + MAX_LENGTH + " characters");
    }
    NumberPicture picture = last;
    if (!picture.format.equals(format)) {
      picture = new NumberPicture(format);
      last = picture;
    }
    return picture;
  }

  boolean has(String... any) {
    return Stream.of(any).anyMatch(fields::contains);
  }

  /** Whether the S stands before a place of the whole part. */
  boolean signLeads() {
    return placesBeforeSign >= 0 && placesBeforeSign < whole + shift;
  }

  private void add(MatchResult match) {
    if (match.group(1) == null) {
      String text =
          match.group(2) != null
              ? match.group(2).replaceAll("(?s)\\\\(.)", "$1")
              : match.group(match.group(3) != null ? 3 : 4);
      pieces.add(new Piece("", text));
      return;
    }
    String written = match.group(1).toUpperCase(Locale.ROOT);
    String field = written.equals("D") ? "." : written.equals("G") ? "," : written;
    if (has("EEEE") || has(excludedBy(field))) {
      throw new GatewayException(
          ErrorCode.SYNTAX_ERROR,
          "\"" + written + "\" cannot stand there in the format \"" + format + "\"");
    }
    if (field.equals("9") && has("V")) {
      shift++;
    } else if (field.equals("9") || field.equals("0")) {
      firstZero = field.equals("0") && firstZero < 0 && !has(".") ? whole : firstZero;
      whole += has(".") ? 0 : 1;
      decimals += has(".") ? 1 : 0;
      upToLastZero = field.equals("0") ? whole + decimals : upToLastZero;
    } else if (field.equals("S") && !has(".")) {
      placesBeforeSign = whole;
    }
    fields.add(field);
    pieces.add(new Piece(field, match.group(1)));
  }

  /** The fields that must not come before this one. */
  private static String[] excludedBy(String field) {
    String others =
        switch (field) {
          case "9", "0" -> "PR";
          case "." -> ". V";
          case "V" -> ".";
          case "S" -> "S PL MI SG PR";
          case "MI", "PL", "SG" -> "S";
          case "PR" -> "S PL MI SG";
          case "EEEE" -> "FM S PR MI PL SG RN V";
          default -> "";
        };
    return others.split(" ", -1);
  }
}
