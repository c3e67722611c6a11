package io.lakegate.sql.mysql.value;

import io.lakegate.sql.value.Times;
import java.util.List;
import java.util.Locale;

/** The units of MySQL's {@code INTERVAL} and {@code EXTRACT}. */
public enum MysqlUnit {
  YEAR(12, 0),
  QUARTER(3, 0),
  MONTH(1, 0),
  WEEK(0, 7 * Times.MICROS_PER_DAY),
  DAY(0, Times.MICROS_PER_DAY),
  HOUR(0, 3600 * Times.MICROS_PER_SECOND),
  MINUTE(0, 60 * Times.MICROS_PER_SECOND),
  SECOND(0, Times.MICROS_PER_SECOND),
  MICROSECOND(0, 1);

  private final int months;
  private final long micros;

  MysqlUnit(int months, long micros) {
    this.months = months;
    this.micros = micros;
  }

  /**
   * The fields that a unit such as {@code day} or {@code day_minute} spans; none if it is no unit.
   */
  public static List<MysqlUnit> named(String name) {
    List<MysqlUnit> spanned =
        name.equals("year_month")
            ? List.of(YEAR, MONTH)
            : List.of(DAY, HOUR, MINUTE, SECOND, MICROSECOND);
    for (MysqlUnit first : values()) {
      if (name.equals(first.word())) {
        return List.of(first);
      }
      for (int last = spanned.indexOf(first) + 1; last > 0 && last < spanned.size(); last++) {
        if (name.equals(first.word() + "_" + spanned.get(last).word())) {
          return spanned.subList(spanned.indexOf(first), last + 1);
        }
      }
    }
    return List.of();
  }

  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** 0 for a unit of fixed length. */
  public int months() {
    return months;
  }

  /** 0 for a unit that counts months. */
  public long micros() {
    return micros;
  }
}
