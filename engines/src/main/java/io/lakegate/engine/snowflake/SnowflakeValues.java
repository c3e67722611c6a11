package io.lakegate.engine.snowflake;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.engine.remote.Scalars;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gets values out of Snowflake's driver unharmed, or not at all. */
final class SnowflakeValues {
  /**
   * The driver takes old timestamps through the Julian calendar and back. Around the days that only
   * one calendar has, it gives two moments the same text.
   */
  private static final Pattern AMBIGUOUS =
      Pattern.compile("(?:(?:0\\d|1[0-5])00-0[23]|1582-(?:09|10))-.*");

  /** More than the calendars ever differ by, and less than a year. */
  private static final long ERA_MARGIN_DAYS = 100;

  private SnowflakeValues() {}

  static @Nullable Object read(ResultSet row, int column, DataType type) throws SQLException {
    if (type.is(TypeKind.DATE)) {
      int days = row.getInt(column);
      return row.wasNull() ? null : LocalDate.ofEpochDay(days);
    } else if (!type.is(TypeKind.TIMESTAMP) && !type.is(TypeKind.TIMESTAMPTZ)) {
      return Scalars.read(row, column, type);
    }
    String text = row.getString(column);
    if (text == null) {
      return null;
    } else if (AMBIGUOUS.matcher(text).matches()) {
      throw refusal("near a difference between the Julian and Gregorian calendars");
    }
    // The text shows no era. The driver's timestamp does, though it may be days off.
    Instant shown = (Instant) Scalars.convert(text, DataType.TIMESTAMPTZ);
    if (Duration.between(row.getTimestamp(column).toInstant(), shown).toDays() > ERA_MARGIN_DAYS) {
      throw refusal("before the year 1");
    }
    return Scalars.convert(text, type);
  }

  private static GatewayException refusal(String when) {
    return new GatewayException(
        ErrorCode.FEATURE_NOT_SUPPORTED, "Snowflake's driver cannot deliver a timestamp " + when);
  }
}
