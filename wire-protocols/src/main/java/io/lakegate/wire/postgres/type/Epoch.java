package io.lakegate.wire.postgres.type;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;

/**
 * Converts between Arrow's dates and timestamps, which count from 1970, and the binary forms, which
 * count from 2000. Engines mark an infinity with the largest value or its negation; PostgreSQL,
 * with the largest or the smallest.
 */
final class Epoch {
  static final long MICROS_PER_SECOND = 1_000_000;
  static final long MICROS_PER_DAY = 86_400 * MICROS_PER_SECOND;

  private static final int DAYS = 10_957;
  private static final LocalDateTime START = LocalDateTime.of(2000, 1, 1, 0, 0);

  private Epoch() {}

  static boolean isInfiniteDate(int days) {
    return days == Integer.MAX_VALUE || days <= -Integer.MAX_VALUE;
  }

  static boolean isInfiniteTimestamp(long micros) {
    return micros == Long.MAX_VALUE || micros <= -Long.MAX_VALUE;
  }

  static String infinity(long sign) {
    return sign < 0 ? "-infinity" : "infinity";
  }

  static int binaryDate(int days) {
    if (isInfiniteDate(days)) {
      return days < 0 ? Integer.MIN_VALUE : Integer.MAX_VALUE;
    }
    if (days <= Integer.MIN_VALUE + DAYS) {
      throw new GatewayException(ErrorCode.DATETIME_OUT_OF_RANGE, "date out of range");
    }
    return days - DAYS;
  }

  static long binaryTimestamp(long micros) {
    if (isInfiniteTimestamp(micros)) {
      return micros < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
    }
    if (micros <= Long.MIN_VALUE + DAYS * MICROS_PER_DAY) {
      throw new GatewayException(ErrorCode.DATETIME_OUT_OF_RANGE, "timestamp out of range");
    }
    return micros - DAYS * MICROS_PER_DAY;
  }

  /** A {@code LocalDate}, or the text of an infinity. */
  static Object readDate(int days) {
    return isInfiniteDate(days) ? infinity(days) : START.toLocalDate().plusDays(days);
  }

  /** A {@code LocalDateTime}, or the text of an infinity. */
  static Object readTimestamp(long micros) {
    return isInfiniteTimestamp(micros) ? infinity(micros) : START.plus(micros, ChronoUnit.MICROS);
  }

  /** An {@code Instant}, or the text of an infinity. */
  static Object readInstant(long micros) {
    Object value = readTimestamp(micros);
    return value instanceof LocalDateTime utc ? utc.toInstant(ZoneOffset.UTC) : value;
  }
}
