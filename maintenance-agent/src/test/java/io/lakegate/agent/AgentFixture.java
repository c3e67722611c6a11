package io.lakegate.agent;

import io.lakegate.agent.config.Budget;
import io.lakegate.agent.config.MaintenanceConfig;
import io.lakegate.agent.config.MaintenanceMode;
import io.lakegate.agent.config.Policy;
import io.lakegate.agent.config.Setting;
import io.lakegate.agent.health.TableHealth;
import io.lakegate.agent.layout.LayoutRecommendation;
import io.lakegate.agent.procedure.Invocation;
import io.lakegate.agent.store.RecordedRead;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.query.Caller;
import io.lakegate.api.query.QueryEvent;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableDefinition;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableSchema;
import io.lakegate.api.type.DataType;
import io.lakegate.compactor.CompactorLimits;
import io.lakegate.compactor.TableFiles;
import io.lakegate.lake.CatalogConfig;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.duckdb.DuckDb;
import io.lakegate.lake.duckdb.DuckDbConfig;
import io.lakegate.lake.duckdb.DuckDbSession;
import io.lakegate.lake.layout.TableLayout;
import io.lakegate.lake.write.DataFileWriter;
import io.lakegate.lake.write.WriteOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A real lake with tables of orders, a recorded workload, and an agent over them. */
abstract class AgentFixture {
  static final TableName ORDERS = new TableName("lake", "shop", "orders");
  static final int ROWS = 100_000;

  // Ids arrive in order. The other columns are scattered, except for the region of an insert.
  static final int ID = 1;
  static final int CUSTOMER = 2;
  static final int PRODUCT = 3;
  static final int PAID = 4;
  static final int STATUS = 5;
  static final int REGION = 6;
  static final int PLACED = 7;

  final MemoryStore store = new MemoryStore();
  final TestClock clock = new TestClock();
  Lakehouse lake;
  MaintenanceAgent agent;
  MaintenanceListener listener = MaintenanceListener.NONE;
  Policy policy = Policy.EMPTY.with(Setting.COMPACT_COLD, false).with(Setting.STATISTICS, false);
  Budget budget = Budget.DEFAULT;
  Duration interval = Duration.ofMinutes(1);
  Duration quietFor = Duration.ZERO;

  Duration latency = Duration.ofMillis(1);

  /** The columns that the next reads group by. */
  Set<Integer> grouped = Set.of();

  Path folder;
  private DuckDb duckDb;
  private long nextId;

  @BeforeEach
  void open(@TempDir Path temp) {
    folder = temp;
    lake = openLake();
    lake.createSchema(ORDERS.schemaName(), false);
    restart(MaintenanceMode.ADAPTIVE);
  }

  Lakehouse openLake() {
    return Lakehouse.open(List.of(CatalogConfig.embedded("lake", folder)), InstantSource.system());
  }

  @AfterEach
  void close() {
    agent.close();
    if (duckDb != null) {
      duckDb.close();
    }
    lake.close();
  }

  void restart(MaintenanceMode mode) {
    if (agent != null) {
      agent.close();
    }
    MaintenanceConfig config =
        new MaintenanceConfig(
            mode,
            interval,
            quietFor,
            Map.of("*", policy),
            CompactorLimits.DEFAULT,
            budget,
            ZoneOffset.UTC);
    agent =
        new MaintenanceAgent(config, lake, store, store, folder.resolve("spill"), clock, listener);
  }

  void create(TableName name, String... partitionColumns) {
    TableSchema columns =
        new TableSchema(
            List.of(
                new TableColumn(ID, "id", DataType.BIGINT, true),
                new TableColumn(CUSTOMER, "customer", DataType.INTEGER, false),
                new TableColumn(PRODUCT, "product", DataType.TEXT, false),
                new TableColumn(PAID, "paid", DataType.BOOLEAN, false),
                new TableColumn(STATUS, "status", DataType.INTEGER, false),
                new TableColumn(REGION, "region", DataType.TEXT, false),
                new TableColumn(PLACED, "placed", DataType.TIMESTAMPTZ, false)));
    var partitioning =
        Stream.of(partitionColumns)
            .map(column -> new TableDefinition.PartitionField(column, "identity"))
            .toList();
    lake.createTable(new TableDefinition(name, columns, partitioning, Map.of()), false);
  }

  /** An unpartitioned table in a few dozen small files. */
  void createFragmented(TableName name) {
    create(name);
    insert(name, ROWS, "eu");
  }

  /** Commits the rows in files of about 4,000. */
  void insert(TableName name, int rows, String region) {
    String query =
        """
        SELECT i, hash(i) %% 10000, 'p' || hash(i + 1e6) %% 10000, hash(i + 2e6) %% 2 = 0,
          hash(i + 3e6) %% 6, '%s', to_timestamp(hash(i + 4e6) %% 1000000)
        FROM range(%d, %d) AS t(i)"""
            .formatted(region, nextId, nextId + rows);
    nextId += rows;
    insert(name, query);
  }

  void insert(TableName name, String query) {
    Table table = table(name);
    var append = table.newFastAppend();
    try (DuckDbSession session = session()) {
      DataFileWriter.write(session, table, query, new WriteOptions(1, 4096, SortOrder.unsorted()))
          .forEach(append::appendFile);
    }
    append.commit();
  }

  DuckDbSession session() {
    if (duckDb == null) {
      duckDb =
          DuckDb.open(
              new DuckDbConfig(1L << 30, 1, folder.resolve("load"), 0, lake.localFolders()));
    }
    return duckDb.session(new Cancellation());
  }

  Table table(TableName name) {
    return lake.load(name).orElseThrow();
  }

  List<DataFile> files(TableName name) {
    return TableFiles.read(table(name)).partitions().stream()
        .flatMap(partition -> partition.files().stream())
        .toList();
  }

  List<String> sortKey() {
    Table table = table(ORDERS);
    return TableLayout.declaredBy(table).key(table.schema());
  }

  LayoutRecommendation recommendation() {
    return agent.recommendLayout(ORDERS, new Cancellation());
  }

  void read(int count, IntFunction<ScanFilter> filter) {
    read(ORDERS, "ana", count, filter);
  }

  void read(TableName name, String user, int count, IntFunction<ScanFilter> filter) {
    String tableId = lake.view().tableId(name);
    Set<Integer> all = Set.of(ID, CUSTOMER, PRODUCT, PAID, STATUS, REGION, PLACED);
    for (int i = 0; i < count; i++) {
      store.reads.add(
          new RecordedRead(
              clock.instant(),
              latency,
              new Caller(user, "lakegate", "postgres", ""),
              "",
              new QueryEvent.Read(
                  name, tableId, filter.apply(i), all, Set.of(), Set.of(), grouped, 0, 0)));
    }
  }

  static ScanFilter equal(int column, Object value) {
    return new ScanFilter.Compare(column, ScanFilter.Operator.EQ, value);
  }

  static ScanFilter between(int column, Object from, Object to) {
    return ScanFilter.and(
        List.of(
            new ScanFilter.Compare(column, ScanFilter.Operator.GE, from),
            new ScanFilter.Compare(column, ScanFilter.Operator.LE, to)));
  }

  static ScanFilter byCustomer(int i) {
    return equal(CUSTOMER, i * 7919L % 10_000);
  }

  static ScanFilter byProduct(int i) {
    return equal(PRODUCT, "p" + i * 7919 % 10_000);
  }

  /** Calls a procedure on a table, with further arguments as names and values in turn. */
  List<List<Object>> call(String procedure, TableName table, Object... arguments) {
    Map<String, Object> named = new HashMap<>(Map.of("table", table.toString()));
    for (int i = 0; i < arguments.length; i += 2) {
      named.put((String) arguments[i], arguments[i + 1]);
    }
    Invocation call =
        new Invocation(
            "lake",
            procedure,
            List.of(),
            named,
            ZoneOffset.UTC,
            (name, sql) -> ScanFilter.ALL,
            () -> {});
    return agent.procedures().call(call, new Cancellation());
  }

  TableHealth health(TableName table) {
    return agent.health().stream()
        .filter(health -> health.table().equals(table))
        .findFirst()
        .orElseThrow();
  }

  /** Makes a pass, and describes the events that it added. */
  List<String> pass() {
    int before = store.events.size();
    agent.runOnce();
    return store.events.stream()
        .skip(before)
        .map(
            event ->
                event.operation().label() + " " + event.status().label() + " " + event.sortKey())
        .toList();
  }
}
