package io.lakegate.sql.value;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Time zones, by the names that PostgreSQL takes. */
public final class TimeZones {
  private static final Map<String, String> REGIONS =
      ZoneId.getAvailableZoneIds().stream()
          .collect(Collectors.toUnmodifiableMap(id -> id.toLowerCase(Locale.ROOT), id -> id));

  /** Most stand for a fixed offset, whatever the season. */
  private static final Map<String, ZoneId> ABBREVIATIONS = abbreviations();

  /** The one abbreviation that is neither a fixed offset nor a zone: it was +04 between these. */
  public static final String MOSCOW = "msk";

  public static final Instant MOSCOW_AHEAD_FROM = Instant.parse("2011-03-26T23:00:00Z");
  public static final Instant MOSCOW_AHEAD_UNTIL = Instant.parse("2014-10-25T22:00:00Z");

  /** Those that the tz database has, as well as Java. */
  private static final Pattern SURE_ABBREVIATION =
      Pattern.compile("(A|E|C|M|P|N|H|AK|AE|AC|AW|NZ)[SD]T|[WCE]ES?T|GMT|BST|[IJK]ST|HKT|SAST|MSK");

  private static final Pattern ISO_OFFSET =
      Pattern.compile("([+-])(\\d{1,9})(?::(\\d{1,9})(?::(\\d{1,9}))?)?");
  private static final Pattern POSIX =
      Pattern.compile("(?:[a-z]+|<[^>]*>)?([+-]?)(\\d{1,2})(?::([0-5]?\\d))?");
  private static final Pattern HOURS = Pattern.compile("[+-]?\\d{1,2}(\\.\\d{1,6})?");

  private TimeZones() {}

  private static Map<String, ZoneId> abbreviations() {
    Map<String, ZoneId> zones = new HashMap<>();
    try (InputStream in = TimeZones.class.getResourceAsStream("abbreviations.txt")) {
      new String(requireNonNull(in).readAllBytes(), StandardCharsets.UTF_8)
          .lines()
          .filter(line -> !line.startsWith("#"))
          .map(line -> List.of(line.split(" ", -1)))
          .forEach(
              words ->
                  words.stream().skip(1).forEach(word -> zones.put(word, ZoneId.of(words.get(0)))));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Map.copyOf(zones);
  }

  /** A value of the {@code TimeZone} setting, where a bare number is hours east of Greenwich. */
  public static ZoneId ofSetting(String name) {
    if (HOURS.matcher(name).matches() && Math.abs(Double.parseDouble(name)) <= 18) {
      return ZoneOffset.ofTotalSeconds((int) Math.round(Double.parseDouble(name) * 3600));
    }
    String region = REGIONS.get(name.toLowerCase(Locale.ROOT));
    return region == null ? named(name) : ZoneId.of(region).normalized();
  }

  /** The zone of {@code AT TIME ZONE}. An offset has POSIX's sign: {@code +09} is west. */
  public static ZoneId named(String name) {
    return find(name).orElseThrow(() -> unknown(name));
  }

  static GatewayException unknown(String name) {
    return Errors.invalidArgument("time zone " + Errors.quoted(name) + " not recognized")
        .withHint("Use a name such as UTC or Europe/Paris.");
  }

  /** As {@link #named}, and also for {@link #MOSCOW}. */
  public static LocalDateTime toLocal(Instant instant, String name) {
    return LocalDateTime.ofInstant(
        instant, name.equalsIgnoreCase(MOSCOW) ? moscow(instant) : named(name));
  }

  public static Instant toInstant(LocalDateTime local, String name) {
    return reading(name).orElseThrow(() -> unknown(name)).apply(local);
  }

  /** How to read a local time in the zone of this name. */
  static Optional<Function<LocalDateTime, Instant>> reading(String name) {
    if (name.equalsIgnoreCase(MOSCOW)) {
      return Optional.of(
          local -> {
            Instant usual = local.toInstant(ZoneOffset.ofHours(3));
            return local.toInstant(
                moscow(
                    usual.isBefore(MOSCOW_AHEAD_FROM.plusSeconds(3600)) ? Instant.EPOCH : usual));
          });
    }
    return find(name).map(zone -> local -> toInstant(local, zone));
  }

  private static ZoneOffset moscow(Instant instant) {
    return ZoneOffset.ofHours(
        instant.isBefore(MOSCOW_AHEAD_FROM) || !instant.isBefore(MOSCOW_AHEAD_UNTIL) ? 3 : 4);
  }

  /** An offset as a timestamp has it, where {@code +09} is east. */
  public static Optional<ZoneOffset> isoOffset(String text) {
    Matcher parts = ISO_OFFSET.matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    int[] amounts =
        IntStream.of(2, 3, 4)
            .map(i -> parts.group(i) == null ? 0 : Integer.parseInt(parts.group(i)))
            .toArray();
    boolean joined = parts.group(3) == null && parts.group(2).length() > 2;
    int sign = parts.group(1).equals("-") ? -1 : 1;
    return Optional.of(
        joined
            ? offset(sign, amounts[0] / 100, amounts[0] % 100, 0)
            : offset(sign, amounts[0], amounts[1], amounts[2]));
  }

  public static ZoneOffset offset(int sign, int hours, int minutes, int seconds) {
    if (hours < 0 || hours > 15 || minutes < 0 || minutes > 59 || seconds > 59) {
      throw new GatewayException(
          ErrorCode.INVALID_ZONE_OFFSET, "time zone displacement out of range");
    }
    return ZoneOffset.ofTotalSeconds(sign * (hours * 3600 + minutes * 60 + seconds));
  }

  /**
   * What a zone's clocks are called at an instant. Java does not know the names of earlier times.
   */
  public static String abbreviation(Instant instant, ZoneId zone) {
    ZonedDateTime time = instant.atZone(zone);
    String name = DateTimeFormatter.ofPattern("zzz", Locale.US).format(time);
    boolean stillSo =
        zone.getRules()
            .getStandardOffset(instant)
            .equals(zone.getRules().getStandardOffset(Instant.MAX.minus(Duration.ofDays(800))));
    if (time.getYear() < 1972 || !stillSo || !SURE_ABBREVIATION.matcher(name).matches()) {
      throw Errors.unsupported(
              "the abbreviation of the zone " + zone + " at that time is not known")
          .withHint("Use the format field OF.");
    }
    return name;
  }

  /** A zone of the tz database, named in any case. */
  public static Optional<ZoneId> region(String name) {
    return Optional.ofNullable(REGIONS.get(name.toLowerCase(Locale.ROOT)))
        .map(id -> ZoneId.of(id).normalized());
  }

  static Optional<ZoneId> find(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    if (ABBREVIATIONS.containsKey(lower)) {
      return Optional.of(ABBREVIATIONS.get(lower).normalized());
    }
    String region = REGIONS.get(lower);
    if (region != null) {
      return Optional.of(ZoneId.of(region).normalized());
    }
    Matcher posix = POSIX.matcher(lower);
    if (!posix.matches()) {
      return Optional.empty();
    }
    int west =
        Integer.parseInt(posix.group(2)) * 3600
            + (posix.group(3) == null ? 0 : Integer.parseInt(posix.group(3)) * 60);
    return west > 18 * 3600
        ? Optional.empty()
        : Optional.of(ZoneOffset.ofTotalSeconds(posix.group(1).equals("-") ? west : -west));
  }

  /** A repeated local time takes the offset after the change; a skipped one, the offset before. */
  public static Instant toInstant(LocalDateTime local, ZoneId zone) {
    return local.atZone(zone).withLaterOffsetAtOverlap().toInstant();
  }
}
