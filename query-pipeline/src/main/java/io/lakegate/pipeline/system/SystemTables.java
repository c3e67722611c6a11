package io.lakegate.pipeline.system;

import static io.lakegate.api.type.DataType.BIGINT;
import static io.lakegate.api.type.DataType.TEXT;
import static io.lakegate.api.type.DataType.TIMESTAMPTZ;
import static java.util.Objects.requireNonNull;

import io.lakegate.agent.MaintenanceAgent;
import io.lakegate.agent.trash.Trash;
import io.lakegate.api.scan.RowScan;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.table.TableSchema;
import io.lakegate.guard.privacy.DataGuards;
import io.lakegate.pipeline.endpoint.PooledEngine;
import io.lakegate.pipeline.system.SystemTable.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** The tables of the {@code system} schema. */
public final class SystemTables {
  private static final List<Field<PooledEngine>> ENGINES =
      List.of(
          new Field<>("engine", TEXT, engine -> engine.name()),
          new Field<>(
              "dialect", TEXT, engine -> engine.engine().dialect().name().toLowerCase(Locale.ROOT)),
          new Field<>("state", TEXT, engine -> engine.state().name().toLowerCase(Locale.ROOT)),
          new Field<>("problem", TEXT, engine -> engine.problem()),
          new Field<>("running", BIGINT, engine -> (long) engine.tracker().status().running()),
          new Field<>("queued", BIGINT, engine -> (long) engine.tracker().status().queued()));

  private static final List<Field<Trash.Item>> TRASH =
      List.of(
          new Field<>("id", TEXT, item -> item.id()),
          new Field<>("kind", TEXT, item -> item.kind()),
          new Field<>("catalog_name", TEXT, item -> item.table().catalog()),
          new Field<>("schema_name", TEXT, item -> item.table().schema()),
          new Field<>("table_name", TEXT, item -> item.table().name()),
          new Field<>("files", BIGINT, item -> item.files()),
          new Field<>("bytes", BIGINT, item -> item.bytes()),
          new Field<>("removed_at", TIMESTAMPTZ, item -> item.removedAt()),
          new Field<>("purge_at", TIMESTAMPTZ, item -> item.purgeAt()));

  private final Map<String, SystemTable<?>> tables;
  private final Runnable flush;

  /**
   * Adds the tables of the engines, the agent and the guards to those that the server stores.
   *
   * @param flush stores the events of the statements that have ended
   */
  public SystemTables(
      List<Map<String, SystemTable<?>>> stored,
      Runnable flush,
      Supplier<List<PooledEngine>> engines,
      MaintenanceAgent agent,
      DataGuards guards) {
    this.flush = flush;
    this.tables = new HashMap<>(HealthTables.of(agent));
    stored.forEach(tables::putAll);
    tables.putAll(PrivacyTables.of(guards));
    tables.put("engines", new SystemTable<>(viewer -> engines.get().stream(), ENGINES));
    tables.put("trash", new SystemTable<>(viewer -> agent.trash().list().stream(), TRASH));
  }

  /** Empty unless the reference is to the current rows of a system table. */
  public Optional<TableSchema> schema(TableRef ref) {
    return ref.equals(TableRef.of(ref.name()))
        ? Optional.ofNullable(tables.get(ref.name().name())).map(SystemTable::schema)
        : Optional.empty();
  }

  /** The rows include every statement that ended before they are read. */
  public RowScan plan(TableScan scan, SystemTable.Viewer viewer) {
    SystemTable<?> table = requireNonNull(tables.get(scan.table().name().name()));
    return new RowScan(
        scan,
        () -> {
          flush.run();
          return table.rows(viewer, scan.projected());
        });
  }
}
