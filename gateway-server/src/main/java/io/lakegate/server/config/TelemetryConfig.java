package io.lakegate.server.config;

import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * The {@code telemetry} section.
 *
 * @param senders the users who may send telemetry without being admins
 * @param catalogs for each of our catalogs, the names that other engines know it by
 */
public record TelemetryConfig(
    List<String> senders, Map<String, List<String>> catalogs, List<History> snowflakeHistory) {

  /**
   * The polling of one Snowflake account.
   *
   * @param interval the least time between two reads of the history
   * @param wakeAfter how long to wait for the warehouse to be awake before waking it
   */
  public record History(String engine, Duration interval, Duration wakeAfter) {}
}
