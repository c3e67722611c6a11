package io.lakegate.agent;

import io.lakegate.agent.config.MaintenanceConfig;
import io.lakegate.agent.config.MaintenanceMode;
import io.lakegate.agent.config.Policy;
import io.lakegate.agent.layout.KeyAdvisor;
import io.lakegate.agent.layout.KeyChoice;
import io.lakegate.agent.layout.Samples;
import io.lakegate.agent.layout.Workload;
import io.lakegate.agent.store.MaintenanceEvent;
import io.lakegate.agent.store.MaintenanceEvent.Figures;
import io.lakegate.agent.store.MaintenanceEvent.Operation;
import io.lakegate.agent.store.MaintenanceEvent.Status;
import io.lakegate.agent.store.MaintenanceLog;
import io.lakegate.agent.store.WorkloadLog;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableName;
import io.lakegate.compactor.Compactor;
import io.lakegate.compactor.FileGroup;
import io.lakegate.compactor.PartitionFiles;
import io.lakegate.compactor.RewriteResult;
import io.lakegate.compactor.TableFiles;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.catalog.TableState;
import java.lang.ref.SoftReference;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks after one table. It remembers what it last saw, so that an idle table costs no work. */
final class TableKeeper {
  private static final Logger LOG = LoggerFactory.getLogger(TableKeeper.class);

  /** What the keepers of all tables share. */
  record Tools(
      MaintenanceConfig config,
      Lakehouse lake,
      Compactor compactor,
      WorkloadLog workload,
      MaintenanceLog log,
      MaintenanceListener listener,
      InstantSource clock,
      Cancellation shutdown) {}

  private final Tools tools;
  private final TableName name;
  private final Policy policy;
  private final MaintenanceMode mode;
  private final Samples samples;
  private String tableId;
  private @Nullable TableHistory history;

  private long newReads;

  /** The metadata file that was last found to need nothing more. */
  private String settledAt = "";

  /** Whether that is because it cannot be rewritten, which further reads do not change. */
  private boolean refused;

  private Instant lookAgainAt = Instant.MAX;
  private SoftReference<TableFiles> files = new SoftReference<>(null);

  /**
   * Starts with no knowledge of the table.
   *
   * @param tableId empty to look after whichever table has the name
   */
  TableKeeper(Tools tools, TableName name, String tableId) {
    this.tools = tools;
    this.name = name;
    this.tableId = tableId;
    this.policy = tools.config().policyFor(name);
    this.mode = tools.config().mode();
    this.samples = new Samples(tools.compactor(), tools.shutdown());
  }

  TableName name() {
    return name;
  }

  String tableId() {
    return tableId;
  }

  void noteReads(long count) {
    newReads += count;
  }

  long newReads() {
    return newReads;
  }

  /**
   * Does what the table needs, and records any failure instead of throwing it.
   *
   * @return false once the table is gone or has too few reads, until it is read again
   */
  boolean look() {
    Instant start = tools.clock().instant();
    if (start.isBefore(history().retryAt(tools.config().interval()))) {
      return true;
    }
    String version = "";
    Proposal attempt = null;
    try {
      TableState table = tools.lake().state(name).filter(this::adopt).orElse(null);
      if (table == null) {
        return false;
      }
      version = table.metadata().metadataFileLocation();
      boolean unchanged =
          version.equals(settledAt) && (refused || newReads == 0) && start.isBefore(lookAgainAt);
      if (unchanged || start.isBefore(history().retryAt(tools.config().interval()))) {
        return true;
      }
      Workload workload = null;
      if (mode != MaintenanceMode.SCHEDULED) {
        workload = Workload.load(tools.workload(), tableId, start);
        if (workload.reads().size() < policy.minReadsOrDefault()) {
          return false;
        }
      }
      lookAgainAt = Instant.MAX;
      attempt = propose(files(version), workload, start);
      if (attempt != null && mode == MaintenanceMode.MANUAL) {
        recordIfNew(event(start, attempt, Status.RECOMMENDED, attempt.reason(), null));
      } else if (attempt != null) {
        rewrite(attempt, start);
      }
      settle(version);
    } catch (RuntimeException | OutOfMemoryError e) {
      fail(start, version, attempt, e);
    }
    return true;
  }

  private boolean adopt(TableState table) {
    String found = table.id();
    if (mode == MaintenanceMode.SCHEDULED && !found.equals(tableId)) {
      tableId = found;
      history = null;
    }
    return found.equals(tableId);
  }

  /** The rewrite to do now, if any. Throws {@code FEATURE_NOT_SUPPORTED} if it would be unsafe. */
  private @Nullable Proposal propose(TableFiles table, @Nullable Workload workload, Instant now) {
    table.requireRewritable();
    Proposal wanted =
        workload == null
            ? Proposal.routine(table, policy)
            : Proposal.forWorkload(table, policy, workload, chooseKey(table, workload));
    if (wanted.isEmpty()) {
      return null;
    }
    if (mode == MaintenanceMode.MANUAL) {
      return wanted;
    }
    List<PartitionFiles> inputs = wanted.plan().groups().stream().map(FileGroup::input).toList();
    RecentWrites writes = new RecentWrites(table.table(), inputs, tools.config().quietFor(), now);
    lookAgainAt =
        inputs.stream()
            .flatMap(partition -> writes.busyUntil(partition).stream())
            .min(Instant::compareTo)
            .orElse(Instant.MAX);
    Proposal ready = wanted.nextCommit(partition -> writes.busyUntil(partition).isEmpty());
    return ready.isEmpty() ? null : ready;
  }

  private Optional<KeyChoice> chooseKey(TableFiles table, Workload workload) {
    // Reads that were weighed before the last rewrite do not justify another one.
    if (!workload.hasReadAfter(history().lastRewrite())) {
      return Optional.empty();
    }
    return new KeyAdvisor(table, workload, policy, history().keyChanges(workload.now()))
        .advise(Proposal.planner(table, table.table().sortOrder(), policy), samples);
  }

  private void rewrite(Proposal proposal, Instant start) {
    tools.listener().rewriting(name, proposal.sortKey(), proposal.reason());
    RewriteResult result =
        tools.compactor().rewrite(name, load(), proposal.plan(), tools.shutdown());
    MaintenanceEvent done = event(start, proposal, Status.SUCCEEDED, proposal.reason(), result);
    try {
      record(done);
    } catch (RuntimeException e) {
      LOG.error("The rewrite of {} was committed, but could not be recorded", name, e);
    }
  }

  private TableFiles files(String version) {
    TableFiles known = files.get();
    if (known == null || !version.equals(known.metadata().metadataFileLocation())) {
      known = TableFiles.read(load());
      files = new SoftReference<>(known);
    }
    return known;
  }

  private Table load() {
    return tools
        .lake()
        .load(name)
        .orElseThrow(
            () -> new GatewayException(ErrorCode.UNDEFINED_TABLE, "the table has been dropped"));
  }

  private void settle(String version) {
    settledAt = version;
    refused = false;
    newReads = 0;
    history().recovered();
  }

  private void fail(Instant start, String version, @Nullable Proposal attempt, Throwable failure) {
    ErrorCode code = failure instanceof GatewayException coded ? coded.code() : null;
    String reason = code != null ? String.valueOf(failure.getMessage()) : failure.toString();
    if (code == ErrorCode.IO_ERROR && failure.getCause() != null) {
      // A client's message leaves out paths, which are just what an operator needs.
      reason = "could not read or write a file: " + failure.getCause().getMessage();
    }
    if (code == ErrorCode.COMMIT_STATE_UNKNOWN) {
      record(event(start, attempt, Status.UNKNOWN, reason, null));
    } else if (tools.shutdown().isCancelled()) {
      if (attempt != null) {
        record(event(start, attempt, Status.CANCELLED, "the server was shutting down", null));
      }
    } else if (code == ErrorCode.FEATURE_NOT_SUPPORTED) {
      recordIfNew(event(start, attempt, Status.SKIPPED, reason, null));
      settle(version);
      refused = true;
    } else {
      LOG.debug("Maintenance of {} failed", name, failure);
      record(event(start, attempt, Status.FAILED, reason, null));
    }
  }

  private void recordIfNew(MaintenanceEvent event) {
    if (!history().repeats(event, policy.coolDownOrDefault())) {
      record(event);
    }
  }

  private void record(MaintenanceEvent event) {
    boolean failed = event.status() == Status.FAILED || event.status() == Status.UNKNOWN;
    (failed ? LOG.atWarn() : LOG.atInfo())
        .log(
            "{}: {} {}: {}",
            name,
            event.operation().label(),
            event.status().label(),
            event.reason());
    history().record(event);
    tools.listener().recorded(event);
  }

  private TableHistory history() {
    if (history == null) {
      history = new TableHistory(tools.log(), tableId);
    }
    return history;
  }

  private MaintenanceEvent event(
      Instant start,
      @Nullable Proposal proposal,
      Status status,
      String reason,
      @Nullable RewriteResult result) {
    return new MaintenanceEvent(
        UUID.randomUUID().toString(),
        start,
        Duration.between(start, tools.clock().instant()),
        name,
        tableId,
        mode,
        proposal == null ? Operation.INSPECT : proposal.operation(),
        status,
        proposal == null ? List.of() : proposal.sortKey(),
        reason,
        proposal == null ? Figures.NONE : figures(proposal.plan().files()),
        result == null ? null : figures(result.added()),
        result == null ? null : result.snapshotId());
  }

  private static Figures figures(List<DataFile> files) {
    return new Figures(
        files.size(),
        files.stream().mapToLong(DataFile::fileSizeInBytes).sum(),
        files.stream().mapToLong(DataFile::recordCount).sum());
  }
}
