package io.lakegate.agent.config;

import io.lakegate.agent.cleanup.OrphanSweep;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One key of a policy: its name, what it takes, and its default.
 *
 * @param <T> the class of its values
 */
public final class Setting<T> {
  /** What the configuration holds for a key. */
  public enum Form {
    /** Bytes, as a {@code Long}. */
    SIZE,
    /** An {@code Integer}. */
    COUNT,
    /** A {@code Duration}. */
    DURATION,
    /** A {@code Boolean}. */
    FLAG,
    /** A {@code String}. */
    TEXT
  }

  private static final Map<String, Setting<?>> ALL = new LinkedHashMap<>();
  private static final Duration TEN_YEARS = Duration.ofDays(3650);
  private static final int MANY = 1_000_000_000;
  private static final long LARGEST_FILE = 16L << 30;
  private static final long PETABYTE = 1L << 50;

  public static final Setting<MaintenanceMode> MODE =
      text("mode", MaintenanceMode.class, MaintenanceMode::parse, null);
  public static final Setting<Schedule> SCHEDULE =
      text("schedule", Schedule.class, Schedule::parse, null);
  public static final Setting<Window> WINDOW = text("window", Window.class, Window::parse, null);

  public static final Setting<Boolean> EXPIRE_SNAPSHOTS = flag("expire-snapshots");
  public static final Setting<Boolean> REMOVE_ORPHANS = flag("remove-orphans");
  public static final Setting<Boolean> COMPACT = flag("compact");
  public static final Setting<Boolean> REWRITE_MANIFESTS = flag("rewrite-manifests");

  public static final Setting<Long> TARGET_FILE_SIZE =
      size("target-file-size", 16 << 10, LARGEST_FILE, null);
  public static final Setting<OrderText> SORT_ORDER =
      text("sort-order", OrderText.class, OrderText::parseSetting, null);
  public static final Setting<Long> HAND_OFF_ABOVE = size("hand-off-above", 1, PETABYTE, null);
  public static final Setting<Long> SIMULATE_ABOVE = size("simulate-above", 0, PETABYTE, null);
  public static final Setting<Integer> MIN_READS = count("min-reads", 1, 1000, 20);
  public static final Setting<Boolean> CHOOSE_LAYOUT = flag("choose-layout");
  public static final Setting<Boolean> COMPACT_COLD = flag("compact-cold");
  public static final Setting<Integer> MIN_INPUT_FILES = count("min-input-files", 2, MANY, 5);
  public static final Setting<Duration> COOL_DOWN =
      duration("cool-down", Duration.ZERO, Duration.ofDays(1));

  public static final Setting<Duration> KEEP_SNAPSHOTS_FOR =
      duration("keep-snapshots-for", Duration.ZERO, Duration.ofDays(7));
  public static final Setting<Integer> KEEP_SNAPSHOTS = count("keep-snapshots", 1, MANY, 5);
  public static final Setting<Duration> KEEP_REFS_FOR =
      duration("keep-refs-for", Duration.ofSeconds(1), null);
  public static final Setting<Duration> ORPHAN_AGE =
      duration("orphan-age", OrphanSweep.MIN_AGE, Duration.ofDays(7));
  public static final Setting<Percent> MAX_ORPHAN_SHARE = percent("max-orphan-share", 50);
  public static final Setting<Duration> KEEP_TRASH_FOR =
      duration("keep-trash-for", Duration.ZERO, Duration.ofDays(7));
  public static final Setting<Duration> ERASE_WITHIN =
      duration("erase-within", Duration.ofSeconds(1), null);
  public static final Setting<Boolean> STATISTICS = flag("statistics");

  public static final Setting<BigDecimal> PRICE_PER_HOUR = price("price-per-hour");
  public static final Setting<BigDecimal> PRICE_PER_TB_MONTH = price("price-per-tb-month");

  public static final Setting<Long> SMALL_FILE_SIZE =
      size("small-file-size", 1 << 10, LARGEST_FILE, 8L << 20);
  public static final Setting<Percent> SMALL_FILES_WARNING = percent("small-files-warning", 5);
  public static final Setting<Percent> SMALL_FILES_CRITICAL = percent("small-files-critical", 30);
  public static final Setting<Integer> MANIFESTS_WARNING = count("manifests-warning", 2, MANY, 200);
  public static final Setting<Integer> MANIFESTS_CRITICAL =
      count("manifests-critical", 2, MANY, 500);
  public static final Setting<Integer> SNAPSHOTS_WARNING =
      count("snapshots-warning", 2, MANY, 1000);
  public static final Setting<Integer> SNAPSHOTS_CRITICAL =
      count("snapshots-critical", 2, MANY, 2000);
  public static final Setting<Percent> DELETE_FILES_WARNING = percent("delete-files-warning", 10);
  public static final Setting<Percent> DELETE_FILES_CRITICAL = percent("delete-files-critical", 50);
  public static final Setting<Percent> ORPHAN_BYTES_WARNING = percent("orphan-bytes-warning", 10);
  public static final Setting<Integer> SKEW_WARNING = count("skew-warning", 2, MANY, 100);
  public static final Setting<Percent> SLOWDOWN_WARNING = percent("slowdown-warning", 100);

  private final String name;
  private final Form form;
  private final Class<T> type;
  private final Function<Object, T> parser;
  private final @Nullable T fallback;

  private Setting(
      String name, Form form, Class<T> type, Function<Object, T> parser, @Nullable T fallback) {
    this.name = name;
    this.form = form;
    this.type = type;
    this.parser = parser;
    this.fallback = fallback;
    ALL.put(name, this);
  }

  public static List<Setting<?>> all() {
    return List.copyOf(ALL.values());
  }

  /** The switches of the steps that a catalog has a say in. */
  static List<Setting<Boolean>> steps() {
    return List.of(EXPIRE_SNAPSHOTS, REMOVE_ORPHANS, COMPACT, REWRITE_MANIFESTS);
  }

  public String name() {
    return name;
  }

  public Form form() {
    return form;
  }

  Optional<T> fallback() {
    return Optional.ofNullable(fallback);
  }

  Optional<T> cast(@Nullable Object value) {
    return Optional.ofNullable(type.cast(value));
  }

  T parse(Object given) {
    try {
      return parser.apply(given);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(name + " " + e.getMessage(), e);
    }
  }

  /** A value as the configuration would spell it. */
  String format(Object value) {
    if (value instanceof MaintenanceMode mode) {
      return mode.label();
    }
    return value instanceof Duration time
        ? Units.exact(time)
        : form == Form.SIZE ? Units.exact((Long) value) : value.toString();
  }

  @Override
  public String toString() {
    return name;
  }

  private static <T> Setting<T> text(
      String name, Class<T> type, Function<String, T> parser, @Nullable T fallback) {
    return new Setting<>(
        name, Form.TEXT, type, given -> parser.apply(((String) given).strip()), fallback);
  }

  private static Setting<Boolean> flag(String name) {
    return new Setting<>(name, Form.FLAG, Boolean.class, Boolean.class::cast, true);
  }

  private static Setting<BigDecimal> price(String name) {
    return text(
        name,
        BigDecimal.class,
        given -> {
          if (!given.matches("\\d{1,12}(\\.\\d{1,12})?")) {
            throw new IllegalArgumentException("must be a number such as 0.25, with no currency");
          }
          return new BigDecimal(given);
        },
        BigDecimal.ZERO);
  }

  private static Setting<Percent> percent(String name, int fallback) {
    return text(name, Percent.class, Percent::parse, new Percent(BigDecimal.valueOf(fallback)));
  }

  private static Setting<Long> size(String name, long min, long max, @Nullable Long fallback) {
    return new Setting<>(
        name, Form.SIZE, Long.class, range(Long.class, min, max, Units::exact), fallback);
  }

  private static Setting<Integer> count(String name, int min, int max, int fallback) {
    return new Setting<>(
        name, Form.COUNT, Integer.class, range(Integer.class, min, max, String::valueOf), fallback);
  }

  private static Setting<Duration> duration(
      String name, Duration min, @Nullable Duration fallback) {
    return new Setting<>(
        name,
        Form.DURATION,
        Duration.class,
        range(Duration.class, min, TEN_YEARS, Units::exact),
        fallback);
  }

  private static <T extends Comparable<T>> Function<Object, T> range(
      Class<T> type, T min, T max, Function<T, String> text) {
    return given -> {
      T value = type.cast(given);
      if (value.compareTo(min) < 0 || value.compareTo(max) > 0) {
        throw new IllegalArgumentException(
            "must be from "
                + text.apply(min)
                + " to "
                + text.apply(max)
                + ", not "
                + text.apply(value));
      }
      return value;
    };
  }
}
