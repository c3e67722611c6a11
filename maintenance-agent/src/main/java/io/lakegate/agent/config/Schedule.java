package io.lakegate.agent.config;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;

/** A cron expression of five fields. */
public final class Schedule {
  private final String text;
  private final ExecutionTime times;

  private Schedule(String text, ExecutionTime times) {
    this.text = text;
    this.times = times;
  }

  static Schedule parse(String text) {
    try {
      CronParser parser =
          new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX));
      Schedule schedule = new Schedule(text, ExecutionTime.forCron(parser.parse(text).validate()));
      if (schedule.after(Instant.EPOCH, ZoneOffset.UTC).equals(Instant.MAX)) {
        throw new IllegalArgumentException("no day matches it");
      }
      return schedule;
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "must be a cron expression such as \"0 3 * * *\", not \""
              + text
              + "\" ("
              + e.getMessage()
              + ")",
          e);
    }
  }

  /** The next time that matches; {@link Instant#MAX} if there is none. */
  public Instant after(Instant time, ZoneId zone) {
    return times
        .nextExecution(time.truncatedTo(ChronoUnit.SECONDS).atZone(zone))
        .map(ZonedDateTime::toInstant)
        .orElse(Instant.MAX);
  }

  @Override
  public String toString() {
    return text;
  }
}
