package io.lakegate.server.telemetry;

import io.lakegate.api.scan.ScanFilter.Operator;
import io.lakegate.api.table.TableColumn;
import io.lakegate.lake.catalog.TableState;
import io.lakegate.lake.scan.FileOutline;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.Snapshot;

/**
 * Plausible values for those that a scan report hides, drawn from between a column's bounds. The
 * advisor replays filters, so it needs some value, and for a lookup any typical one does as well.
 */
final class SampleValues {
  /** How much of a column's span a range is taken to cover, when both its ends are hidden. */
  private static final double RANGE_WIDTH = 0.05;

  private static final Duration FRESH_FOR = Duration.ofMinutes(10);
  private static final int MAX_BOUNDS = 20_000;

  private final InstantSource clock;
  private final Map<String, Bounds> known = new ConcurrentHashMap<>();

  /** Picks the values of one report. */
  interface Picker {
    /** The {@code index} tells the values of one list apart. */
    Optional<Object> pick(TableColumn column, String description, Operator operator, int index);
  }

  /** The lowest and highest values of the files, in order. */
  private record Bounds(List<Object> values, boolean repeat, Instant until) {}

  SampleValues(InstantSource clock) {
    this.clock = clock;
  }

  Picker of(TableState table, String seed) {
    return (column, description, operator, index) -> {
      Bounds bounds = bounds(table, column);
      if (bounds.values().isEmpty()) {
        return Optional.empty();
      }
      // Equal strings have equal hashes, so a favourite value stays one.
      boolean same = operator == Operator.EQ && description.startsWith("(hash");
      double place = fraction(same ? description : seed + " " + column.id() + " " + index);
      if (operator != Operator.EQ) {
        boolean upper = operator == Operator.LT || operator == Operator.LE;
        place = place * (1 - RANGE_WIDTH) + (upper ? RANGE_WIDTH : 0);
      }
      return Optional.of(value(bounds, place));
    };
  }

  private static double fraction(String seed) {
    return Long.parseLong(Digests.of(seed).substring(0, 8), 16) / 0x1p32;
  }

  private static Object value(Bounds bounds, double place) {
    List<Object> values = bounds.values();
    Object min = values.get(0);
    Object max = values.get(values.size() - 1);
    if (min instanceof Number low) {
      double between = low.doubleValue() * (1 - place) + ((Number) max).doubleValue() * place;
      return Double.isFinite(between) ? like(low, between) : min;
    } else if (min instanceof Temporal low) {
      ChronoUnit unit = min instanceof LocalDate ? ChronoUnit.DAYS : ChronoUnit.SECONDS;
      return low.plus(Math.round(unit.between(low, (Temporal) max) * place), unit);
    } else if (min instanceof UUID) {
      return new UUID((long) (place * 0x1p32) << 32, 0);
    } else if (min instanceof String low && !bounds.repeat()) {
      return between(low, (String) max, place);
    }
    // Files that share their bounds have few distinct values, and these are some of them.
    return values.get((int) (place * values.size()));
  }

  private static Object like(Number model, double value) {
    if (model instanceof BigDecimal decimal) {
      return BigDecimal.valueOf(value).setScale(decimal.scale(), RoundingMode.DOWN);
    } else if (model instanceof Long) {
      return Math.round(value);
    }
    return model instanceof Float ? (Object) (float) value : (Object) value;
  }

  private static String between(String low, String high, double place) {
    int at = Arrays.mismatch(low.toCharArray(), high.toCharArray());
    if (at < 0 || at >= low.length() || high.charAt(at) >= Character.MIN_SURROGATE) {
      return high;
    }
    char middle = (char) (low.charAt(at) + Math.round(place * (high.charAt(at) - low.charAt(at))));
    return low.substring(0, at) + middle + low.substring(at + 1);
  }

  private Bounds bounds(TableState table, TableColumn column) {
    Instant now = clock.instant();
    known.values().removeIf(bounds -> bounds.until().isBefore(now));
    return known.computeIfAbsent(
        table.id() + " " + column.id() + " " + column.type(),
        key -> {
          List<Object> values = read(table, column);
          values.sort(SampleValues::compare);
          boolean repeat = values.stream().distinct().count() < values.size();
          return new Bounds(values, repeat, now.plus(FRESH_FOR));
        });
  }

  @SuppressWarnings("unchecked") // A column's bounds are all of one comparable class.
  private static int compare(Object left, Object right) {
    return ((Comparable<Object>) left).compareTo(right);
  }

  private static List<Object> read(TableState table, TableColumn column) {
    List<Object> values = new ArrayList<>();
    Snapshot snapshot = table.metadata().currentSnapshot();
    FileOutline.Reader outlines = new FileOutline.Reader(table.metadata().schema());
    for (ManifestFile manifest :
        snapshot == null ? List.<ManifestFile>of() : snapshot.dataManifests(table.io())) {
      if (values.size() >= MAX_BOUNDS) {
        break;
      }
      try (ManifestReader<DataFile> files =
          ManifestFiles.read(manifest, table.io(), table.metadata().specsById())) {
        for (DataFile file : files) {
          FileOutline.Chunk chunk = outlines.fromManifest(file).whole().columns().get(column.id());
          if (chunk != null && chunk.min() != null && chunk.max() != null) {
            values.addAll(List.of(chunk.min(), chunk.max()));
          }
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return values;
  }
}
