package io.lakegate.engine.remote;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.engine.ChangeSteps;
import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.engine.EngineQuery;
import io.lakegate.api.engine.EngineSql;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.result.ResultStream;
import io.lakegate.api.scan.RowScan;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.type.Column;
import io.lakegate.engine.Capability;
import io.lakegate.engine.Changed;
import io.lakegate.engine.Engine;
import io.lakegate.engine.NativeSession;
import io.lakegate.lake.LakeView;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.WriteTarget;
import io.lakegate.lake.scan.FileScan;
import java.sql.ResultSet;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.TableMetadata;

/**
 * An engine in another process, behind a JDBC driver.
 *
 * <p>{@link ErrorCode#ENGINE_UNAVAILABLE} means that the engine failed for reasons of its own and
 * changed nothing, so another engine may be tried.
 */
public final class RemoteEngine implements Engine {
  private final RemoteSettings settings;
  private final Connector connector;
  private final Link link;
  private final Lakehouse lakehouse;
  private final Engine writer;

  /** Never closed, since results may outlive the engine. Each result frees its own buffers. */
  private final BufferAllocator allocator = new RootAllocator();

  /**
   * Returns at once, whether or not the engine can be reached.
   *
   * @param writer the embedded engine, which stores the rows of {@link #write}; the caller closes
   *     it
   */
  public RemoteEngine(
      RemoteConfig config, Lakehouse lakehouse, Engine writer, InstantSource clock) {
    this.settings = config.settings();
    this.connector = config.connector(clock);
    this.lakehouse = lakehouse;
    this.writer = writer;
    this.link = new Link(settings, connector, clock);
  }

  @Override
  public String name() {
    return settings.name();
  }

  @Override
  public EngineDialect dialect() {
    return connector.dialect();
  }

  @Override
  public boolean isRemote() {
    return true;
  }

  @Override
  public boolean can(Capability capability) {
    return connector.capabilities().contains(capability);
  }

  @Override
  public Optional<Instant> seenAwake() {
    return can(Capability.REPORT_AWAKE)
        ? Optional.of(health()).filter(EngineHealth::awake).map(EngineHealth::checkedAt)
        : Optional.empty();
  }

  /** Never blocks. An engine counts as up until a probe or a statement finds otherwise. */
  public EngineHealth health() {
    return link.monitor().health();
  }

  /**
   * The statements from this gateway that are running on the engine, or waiting for a connection.
   */
  public int running() {
    return link.running();
  }

  @Override
  public Optional<String> refusal(List<? extends ScanPlan> plans, List<Column> columns) {
    try {
      return firstRefusal(plans, columns);
    } catch (GatewayException e) {
      return Optional.of(e.getMessage());
    }
  }

  private Optional<String> firstRefusal(List<? extends ScanPlan> plans, List<Column> columns) {
    return Stream.concat(
            columns.stream().map(column -> connector.refusal(column.type())),
            plans.stream().map(this::scanRefusal))
        .flatMap(Optional::stream)
        .findFirst();
  }

  private Optional<String> scanRefusal(ScanPlan plan) {
    TableName table = plan.scan().table().name();
    if (!(plan instanceof FileScan files)) {
      return Optional.of("only the embedded engine reads metadata and system tables");
    }
    return unmapped(table).or(() -> connector.refusal(files, catalog(table), link));
  }

  private Optional<String> unmapped(TableName table) {
    return settings.catalogs().containsKey(table.catalog())
        ? Optional.empty()
        : Optional.of("catalog \"" + table.catalog() + "\" is not among the engine's catalogs");
  }

  private String catalog(TableName table) {
    return requireNonNull(settings.catalogs().get(table.catalog()));
  }

  @Override
  public Optional<NativeSession> openNativeSession() {
    return Optional.of(new RemoteSession(settings, connector, link, allocator));
  }

  @Override
  public Optional<String> refusalToModify(TableName table) {
    return unmapped(table)
        .or(() -> metadata(table).flatMap(metadata -> connector.refusalToModify(table, metadata)));
  }

  private Optional<TableMetadata> metadata(TableName table) {
    return lakehouse.load(table).map(found -> ((BaseTable) found).operations().current());
  }

  @Override
  public ResultStream query(EngineQuery query, Cancellation cancellation) {
    return new RemoteResult(start(query, cancellation), query.columns(), allocator);
  }

  private RemoteRows start(EngineQuery query, Cancellation cancellation) {
    cancellation.throwIfCancelled();
    refuse(firstRefusal(query.plans(), query.columns()));
    String sql = query.sql().fill(index -> relation(query, index));
    RemoteCall call = link.call(query.sql(), cancellation);
    try {
      ResultSet rows = call.run(statement -> connector.query(statement, query, sql));
      link.monitor().markUp(true);
      for (ScanPlan plan : query.plans()) {
        Optional<String> doubt =
            connector.doubt((FileScan) plan, catalog(plan.scan().table().name()), link);
        if (doubt.isPresent()) {
          throw link.unavailable(doubt.get());
        }
      }
      return new RemoteRows(call, connector, rows, query.columns());
    } catch (RuntimeException e) {
      call.close();
      throw e;
    }
  }

  private String relation(EngineQuery query, int index) {
    FileScan plan = (FileScan) query.plans().get(index);
    return connector.relation(plan, catalog(plan.scan().table().name()), link);
  }

  private void refuse(Optional<String> reason) {
    if (reason.isPresent()) {
      throw new GatewayException(
          ErrorCode.FEATURE_NOT_SUPPORTED, settings + " cannot run the statement: " + reason.get());
    }
  }

  @Override
  public Optional<String> problem() {
    EngineHealth health = health();
    return health.up() ? Optional.empty() : Optional.ofNullable(health.problem());
  }

  /** The engine computes the rows and the embedded engine stores them, with all its checks. */
  @Override
  public long write(EngineQuery query, WriteTarget target, Cancellation cancellation) {
    return writer.write(fetched(query, target.name(), cancellation), target, cancellation);
  }

  @Override
  public Changed change(
      ChangeSteps<EngineQuery> steps, LakeView lake, TableName table, Cancellation cancellation) {
    return writer.change(
        steps.map(rows -> fetched(rows, table, cancellation), other -> other),
        lake,
        table,
        cancellation);
  }

  /** A query for the embedded engine, which reads what this one computes. */
  private EngineQuery fetched(EngineQuery query, TableName table, Cancellation cancellation) {
    List<TableColumn> columns = new ArrayList<>();
    StringJoiner select = new StringJoiner(", ", "SELECT ", " FROM ");
    for (Column column : query.columns()) {
      int id = columns.size() + 1;
      columns.add(new TableColumn(id, column.name(), column.type(), false));
      select.add(TableScan.columnAlias(id) + " AS c" + id);
    }
    TableScan scan =
        new TableScan(TableRef.of(table), columns, ScanFilter.ALL, Set.of(), Set.of(), Set.of());
    RowScan rows = new RowScan(scan, () -> start(query, cancellation).stream());
    EngineSql sql = new EngineSql(List.of(select.toString(), ""), List.of(0));
    return new EngineQuery(query.id(), query.caller(), sql, List.of(rows), query.columns());
  }

  @Override
  public long modify(EngineQuery statement, TableName table, Cancellation cancellation) {
    cancellation.throwIfCancelled();
    refuse(refusalToModify(table).or(() -> firstRefusal(statement.plans(), List.of())));
    String sql =
        statement
            .sql()
            .fill(
                index ->
                    index == EngineSql.TARGET
                        ? Names.table(catalog(table), table)
                        : relation(statement, index));
    Optional<String> before = metadata(table).map(TableMetadata::metadataFileLocation);
    try (RemoteCall call = link.call(statement.sql(), cancellation)) {
      // Tells an engine that was down all along from one that is lost with the change in its hands.
      call.run(connector::probe);
      try {
        long rows = call.run(open -> connector.update(open, statement, sql));
        call.finish();
        return rows;
      } catch (GatewayException e) {
        call.stop(e);
        Link.awaitBriefly(call.released());
        throw outcome(e, table, before);
      } finally {
        lakehouse.refresh(table);
      }
    }
  }

  /** An error that the engine did not pronounce itself leaves open whether it has committed. */
  private GatewayException outcome(
      GatewayException error, TableName table, Optional<String> before) {
    boolean stopped =
        error.code() == ErrorCode.QUERY_CANCELED || error.code() == ErrorCode.SHUTTING_DOWN;
    if (stopped && isStillAt(before, table)) {
      return error.withHint(
          "The table is unchanged so far. A commit that the engine had begun may still complete.");
    } else if (stopped
        || error.code() == ErrorCode.ENGINE_UNAVAILABLE
        || error.code() == ErrorCode.INTERNAL_ERROR) {
      return new GatewayException(
              ErrorCode.COMMIT_STATE_UNKNOWN,
              "it is not known whether table \"" + table + "\" was changed: " + error.getMessage())
          .withHint("Look at the table's snapshots before running the statement again.");
    }
    return error;
  }

  private boolean isStillAt(Optional<String> metadataFile, TableName table) {
    try {
      return metadataFile.equals(metadata(table).map(TableMetadata::metadataFileLocation));
    } catch (GatewayException catalogIsDown) {
      return false;
    }
  }

  @Override
  public void close() {
    link.close();
  }
}
