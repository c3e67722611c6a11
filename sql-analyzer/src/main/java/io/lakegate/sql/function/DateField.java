package io.lakegate.sql.function;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * A field in the format of a date, or else text to copy.
 *
 * @param name in lower case; empty for text
 * @param text as it was written
 * @param quoted whether it is text that stood in double quotes
 * @param suffix {@code th} or {@code TH} for an ordinal, else empty
 */
record DateField(String name, String text, boolean quoted, boolean padded, String suffix) {
  private static final String NAMES =
      "A\\.D\\.|A\\.M\\.|AD|AM|B\\.C\\.|BC|CC|DAY|DDD|DD|DY|Day|Dy|D|FF[1-6]|FX|HH24|HH12|HH|IDDD|ID|IW|IYYY|IYY|IY|I|J|MI|MM|MONTH|MON|MS|Month|Mon|OF|P\\.M\\.|PM|Q|RM|SSSSS|SSSS|SS|TZH|TZM|TZ|US|WW|W|Y,YYY|YYYY|YYY|YY|Y";
  private static final Pattern PIECE =
      Pattern.compile(
          "(FM|fm|TM|tm)?+(?:(%s|%s)(TH|th|SP)?|\"((?:\\\\.|[^\"])*+)\"?|\\\\(\")|(.)|$)"
              .formatted(NAMES, NAMES.toLowerCase(Locale.ROOT)),
          Pattern.DOTALL);

  /** A field's name is all in one case, but for those of days and months. */
  static List<DateField> of(String format) {
    return PIECE
        .matcher(format)
        .results()
        .map(DateField::of)
        .filter(field -> !field.text.isEmpty())
        .toList();
  }

  private static DateField of(MatchResult match) {
    if (match.group(2) == null) {
      String text =
          match.group(4) != null
              ? match.group(4).replaceAll("(?s)\\\\(.)", "$1")
              : Objects.requireNonNullElse(match.group(5), Objects.toString(match.group(6), ""));
      return new DateField("", text, match.group(4) != null, false, "");
    }
    String name = match.group(2).toLowerCase(Locale.ROOT);
    String prefix = Objects.toString(match.group(1), "").toLowerCase(Locale.ROOT);
    return new DateField(
        name,
        match.group(2),
        false,
        prefix.isEmpty() || (prefix.equals("tm") && !name.equals("month") && !name.equals("day")),
        Objects.toString(match.group(3), "").replace("SP", ""));
  }
}
