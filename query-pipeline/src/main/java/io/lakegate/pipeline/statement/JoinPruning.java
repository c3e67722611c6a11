package io.lakegate.pipeline.statement;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.primitives.Longs;
import io.lakegate.api.engine.EngineSql;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.Shape;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.engine.Engine;
import io.lakegate.lake.scan.FileScan;
import io.lakegate.lake.scan.Narrowing;
import io.lakegate.lake.scan.PlannedFile;
import io.lakegate.sql.JoinKeys;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Before a statement reads a large table, finds which of its join keys the small tables leave, and
 * plans its scan for those. Both queries read the same plans of the small tables, and so the same
 * snapshots. Thread-safe.
 */
public final class JoinPruning {
  /** Opening a file takes about as long as reading so many rows. */
  private static final long ROWS_PER_FILE = 16_384;

  private static final long LEAST_ROWS = 65_536;
  private static final int TIMES_LARGER = 8;

  /** Skipping a table that has less of the statement's rows than this part saves little. */
  private static final int LEAST_PART = 4;

  private static final int MAX_QUERIES = 8;

  // Keys that a sort by them would serve: they lie in few places, and leave most rows out.
  private static final int FEW_RUNS = 128;
  private static final int SELECTIVE_PART = 4;

  /** So many reads give the advisor ample evidence. */
  private static final int EVIDENCE = 256;

  private static final int RETRY_EVERY = 16;

  /** How often each search for keys has been of no use, in a row. It holds no key and no SQL. */
  private final Cache<List<Object>, AtomicInteger> misses =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(10_000).build();

  /** For {@code EXPLAIN ROUTE}, which runs nothing: empty, or words that begin with a semicolon. */
  static String outlook(Execution execution) {
    String tables = names(worthwhile(execution).stream(), execution.plans());
    return tables.isEmpty() ? "" : "; it may read less of " + tables + ", by the keys of a join";
  }

  /** The plans to read in place of the statement's. */
  List<ScanPlan> narrow(Execution execution, Engine engine) {
    List<JoinKeys> candidates = worthwhile(execution);
    if (candidates.isEmpty()) {
      return execution.plans();
    }
    List<ScanPlan> plans = new ArrayList<>(execution.plans());
    List<JoinKeys> helped = new ArrayList<>();
    for (JoinKeys keys : candidates) {
      FileScan plan = (FileScan) plans.get(keys.scan());
      // A dimension without a filter seldom adds to what another has skipped.
      boolean enough =
          rows(plan) < LEAST_ROWS
              || (!keys.filtered() && helped.stream().anyMatch(each -> each.scan() == keys.scan()));
      Narrowing narrowing = enough ? null : attempt(keys, plan, execution, engine);
      if (narrowing != null) {
        plans.set(keys.scan(), narrowing.plan());
        if (narrowing.skips()) {
          helped.add(keys);
        }
      }
    }
    // Whether anything was skipped can tell about hidden rows.
    boolean told = !helped.isEmpty() && !execution.hidesFigures();
    execution
        .log()
        .narrowed(
            plans,
            told ? "; the keys of a join skipped part of " + names(helped.stream(), plans) : "");
    return plans;
  }

  private static String names(Stream<JoinKeys> keys, List<ScanPlan> plans) {
    return keys.map(each -> plans.get(each.scan()).scan().table().name().name())
        .distinct()
        .collect(Collectors.joining(", "));
  }

  private @Nullable Narrowing attempt(
      JoinKeys keys, FileScan plan, Execution execution, Engine engine) {
    try {
      EngineSql sql = keys.values().render(engine.dialect());
      List<FileScan> sources = files(sql.scans(), execution.plans());
      List<Object> column = columnAsLaidOut(plan, keys.fieldId());
      List<Object> search =
          List.of(
              column,
              sql.hashCode(),
              sources.stream()
                  .map(source -> List.of(source.tableId(), source.snapshotId()))
                  .toList());
      if (sources.size() < sql.scans().size() || !isDue(search, 1) || !isDue(column, EVIDENCE)) {
        return null;
      }
      FoundKeys found = FoundKeys.by(keys, sql, execution, engine);
      Narrowing narrowing =
          execution
              .tables()
              .lake()
              .narrow(plan, found.filter(), execution.cancellation()::throwIfCancelled);
      boolean evidence =
          found.runs() <= FEW_RUNS && SELECTIVE_PART * found.count() <= mostRows(sources);
      note(search, narrowing.skips() || evidence);
      // Keys that no order would serve, or that no row has, say nothing about this one.
      if (evidence && found.count() > 0) {
        note(column, narrowing.skips());
      }
      return narrowing;
    } catch (GatewayException e) {
      execution.cancellation().throwIfCancelled();
      // A condition can fail on a row that the statement itself never tests.
      if (Stream.of("21", "22", "0A").noneMatch(e.code().sqlState()::startsWith)) {
        throw e;
      }
      return null;
    }
  }

  /** A new layout gets a new chance at once. */
  private static List<Object> columnAsLaidOut(FileScan plan, int fieldId) {
    TableMetadata table = plan.table().metadata();
    return List.of(
        plan.tableId(),
        fieldId,
        table.defaultSortOrderId(),
        table.defaultSpecId(),
        table.properties().hashCode());
  }

  private boolean isDue(List<Object> what, int allowed) {
    AtomicInteger count = misses.getIfPresent(what);
    return count == null || count.get() < allowed || count.incrementAndGet() % RETRY_EVERY == 0;
  }

  private void note(List<Object> what, boolean useful) {
    if (useful) {
      misses.invalidate(what);
    } else {
      misses.get(what, absent -> new AtomicInteger()).incrementAndGet();
    }
  }

  /** The searches that cost little beside the scans that they may narrow. */
  private static List<JoinKeys> worthwhile(Execution execution) {
    List<ScanPlan> plans = execution.plans();
    if (execution.facts().shape() == Shape.LOOKUP) {
      return List.of();
    }
    long all = plans.stream().mapToLong(JoinPruning::rows).sum();
    IntPredicate large = scan -> rows(plans.get(scan)) >= Math.max(LEAST_ROWS, all / LEAST_PART);
    if (IntStream.range(0, plans.size()).noneMatch(large)) {
      return List.of();
    }
    List<JoinKeys> chosen = new ArrayList<>();
    for (JoinKeys keys : execution.route().renderings().joinKeys(large)) {
      List<FileScan> sources = files(keys.sources(), plans);
      long rows = sources.stream().mapToLong(JoinPruning::rows).sum();
      if (sources.size() == keys.sources().size()
          && TIMES_LARGER * rows <= rows(plans.get(keys.scan()))
          && (keys.filtered() || rows <= FoundKeys.MAX_LISTED)
          && chosen.stream().noneMatch(earlier -> covers(earlier, keys))) {
        chosen.add(keys);
      }
    }
    chosen.sort(Comparator.comparing(keys -> !keys.filtered()));
    return chosen.subList(0, Math.min(MAX_QUERIES, chosen.size()));
  }

  private static boolean covers(JoinKeys narrower, JoinKeys other) {
    return narrower.scan() == other.scan()
        && narrower.fieldId() == other.fieldId()
        && narrower.sources().containsAll(other.sources())
        && !other.sources().isEmpty();
  }

  /** Leaves out the gateway's own tables, whose rows may change between two reads. */
  private static List<FileScan> files(Collection<Integer> scans, List<ScanPlan> plans) {
    return scans.stream()
        .map(plans::get)
        .filter(FileScan.class::isInstance)
        .map(FileScan.class::cast)
        .toList();
  }

  /** A scan's work, in rows. */
  private static long rows(ScanPlan plan) {
    return plan instanceof FileScan scan
        ? scan.files().stream().mapToLong(PlannedFile::rows).sum()
            + ROWS_PER_FILE * Math.max(0, scan.files().size() - 1)
        : 0;
  }

  /** Of the largest of the tables, before any filter. Constants stand for no table. */
  private static long mostRows(List<FileScan> scans) {
    return scans.stream()
        .map(scan -> scan.table().snapshot(scan.scan().table().version()))
        .filter(Objects::nonNull)
        .map(Snapshot::summary)
        .map(
            summary ->
                summary == null ? "" : summary.getOrDefault(SnapshotSummary.TOTAL_RECORDS_PROP, ""))
        .mapToLong(rows -> Objects.requireNonNullElse(Longs.tryParse(rows), Long.MAX_VALUE))
        .max()
        .orElse(Long.MAX_VALUE);
  }
}
