package io.lakegate.server.offload;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.QueryEvent;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.table.TableVersion;
import io.lakegate.engine.trino.TrinoPage;
import io.lakegate.guard.privacy.GuardedLake;
import io.lakegate.lake.catalog.TableState;
import io.lakegate.pipeline.endpoint.Gate;
import io.lakegate.sql.Analysis;
import io.lakegate.wire.trino.Answer;
import io.lakegate.wire.trino.Page;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;

/**
 * Answers a query again on an engine of ours, at the snapshots and the time of the cluster's run.
 */
final class Trial implements Gate {
  private final Visit visit;
  private final Kind kind;
  private final ClusterRecord theirs;
  private volatile @Nullable String reason;
  private volatile @Nullable QueryEvent event;

  Trial(Visit visit, Kind kind, ClusterRecord theirs) {
    this.visit = visit;
    this.kind = kind;
    this.theirs = theirs;
  }

  /** Empty if there is no whole answer, for the {@link #reason}. */
  Optional<Result> run(GatedRuns runs, Duration patience) {
    long start = System.nanoTime();
    List<TrinoPage> pages = new ArrayList<>();
    long bytes = 0;
    try (Answer answer =
        runs.start(visit.with(visit.headers().forChecks(visit.cluster().config())), this)) {
      while (true) {
        Page page = answer.next();
        TrinoPage read = TrinoPage.of(page.json());
        pages.add(read);
        bytes += page.json().length;
        if (page.last()) {
          return read.failed() ? Optional.empty() : Optional.of(Result.of(pages));
        } else if (bytes > 2L * Result.MAX_BYTES) {
          reason = "our answer is too large";
          return Optional.empty();
        } else if (System.nanoTime() - start > patience.toNanos()
            || Thread.currentThread().isInterrupted()) {
          reason = "our engine took much longer than Trino";
          return Optional.empty();
        }
      }
    }
  }

  String reason() {
    String own = reason;
    return own == null ? ClientGate.failure(event, true) : own;
  }

  /** Null until the run has ended. */
  @Nullable QueryEvent event() {
    return event;
  }

  @Override
  public Instant now(Instant start) {
    return theirs.start();
  }

  @Override
  public List<TableScan> admit(Analysis analysis, GuardedLake lake) {
    Kind now = visit.kind(analysis, lake);
    if (lake.hidesAnything() || !now.variant().equals(kind.variant())) {
      throw decline("its tables or views have been altered since");
    }
    return analysis.facts().scans().stream()
        .map(scan -> pinned(scan, lake.unguarded().state(scan.table().name()).orElseThrow()))
        .toList();
  }

  private TableScan pinned(TableScan scan, TableState table) {
    TableName name = visit.cluster().config().theirName(scan.table().name()).orElseThrow();
    Set<Long> read = theirs.snapshots(name);
    Snapshot current = table.metadata().currentSnapshot();
    long currentId = current == null ? 0 : current.snapshotId();
    if (read.isEmpty()
        ? currentId == requireNonNull(kind.tables().get(name)).snapshot()
        : read.equals(Set.of(currentId))) {
      return scan;
    }
    Snapshot then = read.size() == 1 ? table.metadata().snapshot(read.iterator().next()) : null;
    if (then == null || !Objects.equals(then.schemaId(), table.metadata().currentSchemaId())) {
      throw decline("we cannot read the snapshot of " + name + " that Trino read");
    }
    return new TableScan(
        new TableRef(scan.table().name(), null, new TableVersion.Snapshot(then.snapshotId())),
        scan.projected(),
        scan.filter(),
        scan.filterColumns(),
        scan.joinColumns(),
        scan.groupColumns(),
        scan.enoughRows());
  }

  private GatewayException decline(String why) {
    reason = why;
    return Kind.declined(why);
  }

  @Override
  public boolean trusts(String engine) {
    return true;
  }

  @Override
  public boolean isUnrecorded(boolean failedAtOnce) {
    return true;
  }

  @Override
  public void ended(QueryEvent last) {
    event = last;
  }
}
