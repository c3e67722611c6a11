package io.lakegate.engine;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.engine.EngineQuery;
import io.lakegate.api.engine.EngineSql;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.Caller;
import io.lakegate.api.result.ArrowTypes;
import io.lakegate.api.result.ResultStream;
import io.lakegate.api.scan.RowScan;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableDefinition;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.table.TableSchema;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.engine.duckdb.DuckDbEngine;
import io.lakegate.engine.remote.RemoteConfig;
import io.lakegate.engine.remote.RemoteEngine;
import io.lakegate.lake.CatalogConfig;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.duckdb.DuckDbConfig;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.iceberg.Table;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** An embedded catalog with a local engine to fill it, and short ways to write engine queries. */
public final class EngineLake implements AutoCloseable {
  public static final Caller CALLER = new Caller("ana, \"é\"\n", "analytics", "postgres", "");
  public static final Column NUMBER = new Column("n", DataType.BIGINT);

  private final Lakehouse lakehouse;
  private final Engine local;
  private final Path folder;

  public EngineLake(Path folder) {
    // The clock stands still, so only a commit or an explicit refresh renews a cached table.
    lakehouse =
        Lakehouse.open(List.of(CatalogConfig.embedded("lake", folder)), () -> Instant.EPOCH);
    lakehouse.createSchema(new SchemaName("lake", "s"), false);
    this.folder = folder;
    local = new DuckDbEngine("local", duckDbConfig());
  }

  private DuckDbConfig duckDbConfig() {
    return new DuckDbConfig(
        512L << 20, 2, folder.resolve("spill-" + UUID.randomUUID()), 0, lakehouse.localFolders());
  }

  public Lakehouse lakehouse() {
    return lakehouse;
  }

  public Engine local() {
    return local;
  }

  public RemoteEngine open(RemoteConfig config, InstantSource clock) {
    return new RemoteEngine(config, lakehouse, local, clock);
  }

  public static TableName name(String table) {
    return new TableName("lake", "s", table);
  }

  public static TableDefinition definition(String table, TableColumn... columns) {
    return new TableDefinition(name(table), new TableSchema(List.of(columns)), List.of(), Map.of());
  }

  /** A table with one column, {@code n bigint not null}. */
  public TableName numbers(String table, long... values) {
    lakehouse.createTable(definition(table, new TableColumn(1, "n", DataType.BIGINT, true)), false);
    insert(name(table), Arrays.stream(values).mapToObj(List::<Object>of).toList());
    return name(table);
  }

  public void insert(TableName table, List<List<Object>> rows) {
    RowScan source = new RowScan(plan(table).scan(), rows::stream);
    local.write(all(source), lakehouse.view().appendTo(table), new Cancellation());
  }

  public Table table(TableName name) {
    return lakehouse.load(name).orElseThrow();
  }

  public ScanPlan plan(TableName table) {
    return plan(TableRef.of(table));
  }

  public ScanPlan plan(TableRef table) {
    return plan(table, lakehouse.view().table(table).orElseThrow().columns());
  }

  public ScanPlan plan(TableRef table, List<TableColumn> columns) {
    return lakehouse
        .view()
        .plan(new TableScan(table, columns, ScanFilter.ALL, Set.of(), Set.of(), Set.of()));
  }

  /** In the SQL, each {@code @} stands for the first plan, and {@code #} for the target. */
  public static EngineQuery query(String sql, List<Column> columns, ScanPlan... plans) {
    List<Integer> gaps =
        sql.chars()
            .filter(c -> c == '@' || c == '#')
            .mapToObj(c -> c == '@' ? 0 : EngineSql.TARGET)
            .toList();
    return new EngineQuery(
        UUID.randomUUID().toString(),
        CALLER,
        new EngineSql(List.of(sql.split("[@#]", -1)), gaps),
        List.of(plans),
        columns);
  }

  public static EngineQuery number(String sql, ScanPlan... plans) {
    return query(sql, List.of(NUMBER), plans);
  }

  /** Every projected column, ordered by the first. */
  public static EngineQuery all(ScanPlan plan) {
    return projected(plan, " ORDER BY 1");
  }

  public static EngineQuery unordered(ScanPlan plan) {
    return projected(plan, "");
  }

  private static EngineQuery projected(ScanPlan plan, String order) {
    List<TableColumn> columns = plan.scan().projected();
    String select =
        IntStream.range(0, columns.size())
            .mapToObj(i -> TableScan.columnAlias(columns.get(i).id()) + " AS c" + (i + 1))
            .collect(joining(", "));
    return query(
        "SELECT " + select + " FROM @ t" + order,
        columns.stream().map(column -> new Column(column.name(), column.type())).toList(),
        plan);
  }

  /** Each row's values as Arrow shows them, joined by bars. */
  public static List<String> rows(Engine engine, EngineQuery query) {
    return rows(engine, query, new Cancellation());
  }

  public static List<String> rows(Engine engine, EngineQuery query, Cancellation cancellation) {
    List<String> rows = new ArrayList<>();
    try (ResultStream result = engine.query(query, cancellation)) {
      while (result.next()) {
        List<FieldVector> vectors = result.batch().getFieldVectors();
        assertThat(vectors.stream().map(vector -> vector.getField().getType()))
            .isEqualTo(
                ArrowTypes.schema(query.columns()).getFields().stream()
                    .map(field -> field.getType())
                    .toList());
        IntStream.range(0, result.batch().getRowCount())
            .forEach(
                row ->
                    rows.add(
                        vectors.stream()
                            .map(vector -> shown(vector.getObject(row)))
                            .collect(joining("|"))));
      }
    }
    return rows;
  }

  private static String shown(Object value) {
    if (value instanceof byte[] bytes) {
      return HexFormat.of().formatHex(bytes);
    } else if (value instanceof List<?> items) {
      return items.stream().map(EngineLake::shown).toList().toString();
    } else if (value instanceof Map<?, ?> fields) {
      return fields.entrySet().stream()
          .filter(field -> field.getValue() != null)
          .map(field -> field.getKey() + "=" + shown(field.getValue()))
          .collect(joining(" ", "{", "}"));
    }
    return String.valueOf(value);
  }

  public static GatewayException assertFails(ErrorCode code, ThrowingCallable work) {
    Throwable thrown = catchThrowable(work);
    assertThat(thrown)
        .isInstanceOfSatisfying(
            GatewayException.class, e -> assertThat(e.code()).as(e.getMessage()).isEqualTo(code));
    return (GatewayException) thrown;
  }

  @Override
  public void close() {
    local.close();
    lakehouse.close();
  }
}
