package io.lakegate.sql;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.session.ClientDialect;
import io.lakegate.api.session.ParsedStatement;
import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.table.TableResolver;
import io.lakegate.api.table.TableSchema;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.analyzer.QueryTemplate;
import io.lakegate.sql.analyzer.SqlAnalyzer;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Tables that exist only as schemas, and an analyzer over them. */
final class Lake implements TableResolver {
  static final Instant NOW = Instant.parse("2024-06-15T12:00:00Z");

  private static final Map<String, TableSchema> TABLES =
      Map.of(
          "shop.orders",
              schema(
                  new Column("id", DataType.BIGINT),
                  new Column("customer", DataType.INTEGER),
                  new Column("status", DataType.TEXT),
                  new Column("amount", DataType.numeric(12, 2)),
                  new Column("placed", DataType.TIMESTAMP),
                  new Column("paid", DataType.TIMESTAMPTZ),
                  new Column("due", DataType.DATE)),
          "shop.customers",
              schema(
                  new Column("id", DataType.INTEGER),
                  new Column("name", DataType.varchar(20)),
                  new Column("score", DataType.DOUBLE)),
          "shop.eu.events",
              schema(
                  new Column(
                      "payload", DataType.struct(List.of(new Column("kind", DataType.TEXT)))),
                  new Column("labels", DataType.map(DataType.TEXT, DataType.INTEGER)),
                  new Column("shape", DataType.UNKNOWN)));

  private final SqlAnalyzer analyzer = new SqlAnalyzer();
  private final Map<String, TableSchema> tables = new HashMap<>(TABLES);
  private ZoneId zone = ZoneOffset.UTC;
  private final Map<String, String> settings = new HashMap<>();
  private Set<String> sqlModes;

  private static TableSchema schema(Column... columns) {
    return new TableSchema(
        IntStream.range(0, columns.length)
            .mapToObj(i -> new TableColumn(i + 1, columns[i].name(), columns[i].type(), false))
            .toList());
  }

  Lake in(String zoneName) {
    zone = ZoneId.of(zoneName);
    return this;
  }

  /** Reads statements in MySQL's dialect from now on. */
  Lake mysql(String... modes) {
    sqlModes = Set.of(modes);
    return this;
  }

  Lake setting(String name, String value) {
    settings.put(name, value);
    return this;
  }

  private ParsedStatement parse(String sql) {
    return (sqlModes == null
            ? analyzer.parse(sql)
            : analyzer.parse(sql, ClientDialect.MYSQL, sqlModes))
        .get(0);
  }

  Lake with(String table, List<Column> columns) {
    tables.put("shop." + table, schema(columns.toArray(Column[]::new)));
    return this;
  }

  Analysis analyze(String sql) {
    return analyze(sql, List.of(), List.of());
  }

  Analysis analyze(String sql, List<DataType> types, List<Object> values) {
    return analyzer.analyze(parse(sql), context(), types, values);
  }

  Optional<QueryTemplate> template(String sql, List<DataType> types, List<Object> values) {
    return analyzer.template(parse(sql), context(), analyze(sql, types, values), values);
  }

  Analysis describe(String sql, DataType... declared) {
    return analyzer.describe(parse(sql), context(), List.of(declared));
  }

  String render(String sql, EngineDialect dialect) {
    Statement statement = analyze(sql).statement();
    RenderableSql renderable =
        statement instanceof Statement.ChangeRows change
            ? requireNonNull(change.whole())
            : ((Statement.Query) statement).query();
    return renderable.render(dialect).fill(scan -> "scan" + scan);
  }

  AnalysisContext context() {
    return new AnalysisContext(
        this,
        "ana",
        "analytics",
        "lake",
        List.of("missing", "shop"),
        zone,
        NOW,
        name -> sqlModes == null ? Optional.of("on") : Optional.ofNullable(settings.get(name)),
        "PostgreSQL 15");
  }

  @Override
  public Optional<TableSchema> table(TableRef ref) {
    return Optional.ofNullable(tables.get(ref.name().schema() + "." + ref.name().name()))
        .filter(schema -> hasCatalog(ref.name().catalog()));
  }

  @Override
  public boolean hasCatalog(String name) {
    return name.equals("lake") || name.equals("other");
  }

  @Override
  public boolean hasSchema(SchemaName name) {
    return name.name().startsWith("shop");
  }
}
