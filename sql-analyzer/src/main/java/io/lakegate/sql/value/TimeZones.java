package io.lakegate.sql.value;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Time zones, by the names that PostgreSQL takes. */
public final class TimeZones {
  private static final Map<String, String> REGIONS =
      ZoneId.getAvailableZoneIds().stream()
          .collect(Collectors.toUnmodifiableMap(id -> id.toLowerCase(Locale.ROOT), id -> id));

  /** Abbreviations stand for a fixed offset, here in minutes, whatever the season. */
  private static final Map<String, Integer> ABBREVIATIONS =
      abbreviations(
          "utc 0 gmt 0 z 0 zulu 0 uct 0 wet 0 bst 60 cet 60 met 60 cest 120 eet 120 ist 120 sast 120 eest 180 msk 180 eat 180 pkt 300 ict 420 hkt 480 sgt 480 awst 480 jst 540 kst 540 acst 570 aest 600 aedt 660 nzst 720 nzdt 780 brt -180 adt -180 nst -210 ast -240 edt -240 est -300 cdt -300 cst -360 mdt -360 mst -420 pdt -420 pst -480 akdt -480 akst -540 hst -600");

  private static final Pattern POSIX =
      Pattern.compile("(?:[a-z]{3,5}|<[^>]*>)?([+-]?)(\\d{1,2})(?::(\\d\\d))?");
  private static final Pattern HOURS = Pattern.compile("[+-]?\\d{1,2}(\\.\\d{1,6})?");

  private TimeZones() {}

  private static Map<String, Integer> abbreviations(String pairs) {
    String[] words = pairs.split(" ", -1);
    return IntStream.range(0, words.length / 2)
        .boxed()
        .collect(
            Collectors.toUnmodifiableMap(
                i -> words[2 * i], i -> Integer.valueOf(words[2 * i + 1])));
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
    return find(name)
        .orElseThrow(
            () ->
                Errors.invalidArgument("time zone " + Errors.quoted(name) + " not recognized")
                    .withHint("Use a name such as UTC or Europe/Paris."));
  }

  /** A zone of the tz database, named in any case. */
  public static Optional<ZoneId> region(String name) {
    return Optional.ofNullable(REGIONS.get(name.toLowerCase(Locale.ROOT)))
        .map(id -> ZoneId.of(id).normalized());
  }

  static Optional<ZoneId> find(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    Integer minutes = ABBREVIATIONS.get(lower);
    if (minutes != null) {
      return Optional.of(ZoneOffset.ofTotalSeconds(minutes * 60));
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
