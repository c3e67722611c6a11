package io.lakegate.server.state;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.query.Caller;
import io.lakegate.api.table.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How values that several tables hold are written in their columns. */
final class StoredForms {
  private StoredForms() {}

  static long micros(Instant time) {
    return time.getEpochSecond() * 1_000_000 + time.getNano() / 1000;
  }

  static long micros(Duration time) {
    return TimeUnit.MICROSECONDS.convert(time);
  }

  static Instant instant(ResultSet row, String column) throws SQLException {
    return Instant.EPOCH.plus(row.getLong(column), ChronoUnit.MICROS);
  }

  static Duration duration(ResultSet row) throws SQLException {
    return Duration.of(row.getLong("duration"), ChronoUnit.MICROS);
  }

  static String label(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT);
  }

  static <E extends Enum<E>> E labelled(Class<E> type, String label) {
    return Enum.valueOf(type, label.toUpperCase(Locale.ROOT));
  }

  static String fieldIds(Set<Integer> ids) {
    return ids.stream().sorted().map(String::valueOf).collect(joining(","));
  }

  static Set<Integer> fieldIds(ResultSet row, String column) throws SQLException {
    String text = row.getString(column);
    return text.isEmpty()
        ? Set.of()
        : Stream.of(text.split(",")).map(Integer::valueOf).collect(Collectors.toUnmodifiableSet());
  }

  static TableName table(ResultSet row) throws SQLException {
    return new TableName(
        row.getString("catalog_name"), row.getString("schema_name"), row.getString("table_name"));
  }

  static Caller caller(ResultSet row) throws SQLException {
    return new Caller(
        row.getString("user_name"),
        row.getString("endpoint"),
        row.getString("protocol"),
        row.getString("application"));
  }
}
