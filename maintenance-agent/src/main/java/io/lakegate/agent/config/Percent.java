package io.lakegate.agent.config;

import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A share, written like {@code 5%}. */
public record Percent(BigDecimal value) {
  private static final Pattern FORM = Pattern.compile("(\\d{1,6}(?:\\.\\d{1,6})?) ?%");

  static Percent parse(String text) {
    Matcher matcher = FORM.matcher(text);
    if (!matcher.matches()) {
      throw new IllegalArgumentException("must be a percentage such as 5%, not \"" + text + "\"");
    }
    return new Percent(new BigDecimal(matcher.group(1)));
  }

  /** 1 for 100%. */
  public double share() {
    return value.doubleValue() / 100;
  }

  @Override
  public String toString() {
    return value.toPlainString() + "%";
  }
}
