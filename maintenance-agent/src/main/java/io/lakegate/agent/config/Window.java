package io.lakegate.agent.config;

import java.time.LocalTime;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The hours of each day in which work may begin, such as {@code 22:00-06:00}. */
public record Window(LocalTime opens, LocalTime closes) {
  private static final String TIME = "([01]?\\d|2[0-3]|24(?=:00)):([0-5]\\d)";
  private static final Pattern FORM = Pattern.compile(TIME + " ?- ?" + TIME);

  static Window parse(String text) {
    Matcher matcher = FORM.matcher(text);
    if (!matcher.matches()) {
      throw new IllegalArgumentException(
          "must be two times of day such as 22:00-06:00, not \"" + text + "\"");
    }
    return new Window(time(matcher, 1), time(matcher, 3));
  }

  private static LocalTime time(Matcher matcher, int group) {
    return LocalTime.of(
        Integer.parseInt(matcher.group(group)) % 24, Integer.parseInt(matcher.group(group + 1)));
  }

  /** A window that closes when it opens lasts all day. */
  public boolean contains(LocalTime time) {
    return opens.isBefore(closes)
        ? !time.isBefore(opens) && time.isBefore(closes)
        : !time.isBefore(opens) || time.isBefore(closes);
  }

  @Override
  public String toString() {
    return opens + "-" + closes;
  }
}
