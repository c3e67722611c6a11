package io.lakegate.agent.layout;

import io.lakegate.agent.store.RecordedRead;
import io.lakegate.api.query.QueryEvent;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.compactor.PartitionFiles;
import io.lakegate.compactor.TableFiles;
import io.lakegate.lake.scan.FileOutline;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.DataFile;
import org.jspecify.annotations.Nullable;

/**
 * Keeps "the last 7 days" moving. A bound that lay shortly before its read is moved on by as much
 * as the column's values have moved on since; otherwise an old read would count for old rows.
 */
final class RelativeTimes {
  private static final Duration RECENT = Duration.ofDays(100);

  private final TableFiles table;
  private final Instant now;
  private final Map<Integer, Instant> newest = new HashMap<>();

  private RelativeTimes(TableFiles table, Instant now) {
    this.table = table;
    this.now = now;
  }

  /** The reads as they would be made today. */
  static Workload today(Workload workload, TableFiles table) {
    RelativeTimes time = new RelativeTimes(table, workload.now());
    return new Workload(workload.reads().stream().map(time::moved).toList(), workload.now());
  }

  private RecordedRead moved(RecordedRead recorded) {
    QueryEvent.Read read = recorded.read();
    return new RecordedRead(
        recorded.at(),
        recorded.duration(),
        recorded.caller(),
        recorded.fingerprint(),
        read.withFilter(moved(read.filter(), recorded.at())));
  }

  private ScanFilter moved(ScanFilter filter, Instant at) {
    if (filter instanceof ScanFilter.Compare compare) {
      return new ScanFilter.Compare(
          compare.fieldId(), compare.operator(), moved(compare.fieldId(), compare.value(), at));
    } else if (filter instanceof ScanFilter.In in) {
      return new ScanFilter.In(
          in.fieldId(), in.values().stream().map(value -> moved(in.fieldId(), value, at)).toList());
    } else if (filter instanceof ScanFilter.OnColumn) {
      return filter;
    }
    List<ScanFilter> terms = Workload.terms(filter).stream().map(term -> moved(term, at)).toList();
    return filter instanceof ScanFilter.And ? new ScanFilter.And(terms) : new ScanFilter.Or(terms);
  }

  private Object moved(int fieldId, Object value, Instant at) {
    Optional<Instant> bound = instant(value);
    if (bound.isEmpty() || Duration.between(bound.get(), at).abs().compareTo(RECENT) > 0) {
      return value;
    }
    Instant reached = newest.computeIfAbsent(fieldId, this::newestValue);
    Duration by = Duration.ofSeconds(Math.max(0, Duration.between(at, reached).toSeconds()));
    if (value instanceof LocalDate date) {
      return date.plusDays(ChronoUnit.DAYS.between(at.truncatedTo(ChronoUnit.DAYS), at.plus(by)));
    }
    return value instanceof LocalDateTime time ? time.plus(by) : bound.get().plus(by);
  }

  private Instant newestValue(int fieldId) {
    FileOutline.Reader reader =
        new FileOutline.Reader(table.table().schema().select(names(fieldId)));
    Instant latest = Instant.EPOCH;
    for (PartitionFiles partition : table.partitions()) {
      for (DataFile file : partition.files()) {
        FileOutline.Chunk column = reader.fromManifest(file).whole().columns().get(fieldId);
        Instant max = instant(column == null ? null : column.max()).orElse(latest);
        latest = Collections.max(List.of(latest, max));
      }
    }
    return Collections.min(List.of(latest, now));
  }

  private List<String> names(int fieldId) {
    return Optional.ofNullable(table.table().schema().findColumnName(fieldId)).stream().toList();
  }

  private static Optional<Instant> instant(@Nullable Object value) {
    Object time = value instanceof LocalDate date ? date.atStartOfDay() : value;
    if (time instanceof LocalDateTime local) {
      return Optional.of(local.toInstant(ZoneOffset.UTC));
    }
    return time instanceof Instant instant ? Optional.of(instant) : Optional.empty();
  }
}
