package io.lakegate.pipeline.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.engine.EngineSql;
import io.lakegate.api.session.ClientDialect;
import io.lakegate.api.table.FieldMask;
import io.lakegate.api.table.Mask;
import io.lakegate.api.table.MaskKey;
import io.lakegate.api.table.Restriction;
import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.table.TableResolver;
import io.lakegate.api.table.TableSchema;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.Analysis;
import io.lakegate.sql.AnalysisContext;
import io.lakegate.sql.Statement;
import io.lakegate.sql.analyzer.SqlAnalyzer;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever changes between two runs, a kept analysis must equal a new one. */
class StatementCacheTest implements TableResolver {
  private static final TableSchema STORED = schema(DataType.BIGINT);

  private final SqlAnalyzer analyzer = new SqlAnalyzer();
  private final StatementCache cache = new StatementCache(analyzer);
  private final Map<String, TableSchema> bySchema = new HashMap<>(Map.of("public", STORED));
  private Instant now = Instant.parse("2025-01-01T12:00:00Z");
  private String user = "ana";
  private String zone = "UTC";
  private String setting = "a";
  private long parameter = 1;

  @Test
  void repeatedQueryIsAnalyzedOnce() {
    String sql = "SELECT n FROM t WHERE n + 1 = $1 AND current_user = 'ana' AND at > '2024-01-01'";
    cached(sql);
    Analysis first = cached(sql);
    now = now.plusSeconds(1);

    assertThat(cached(sql)).isSameAs(first);

    bySchema.clear();
    assertThatThrownBy(() -> cached(sql)).hasMessageContaining("does not exist");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM t WHERE n = $1",
        "SELECT n, now() FROM t WHERE n = $1",
        "SELECT n, current_setting('app.tag') FROM t WHERE n = $1 AND at > '2024-01-01'",
        "SELECT n, now() FROM t",
        "SELECT n FROM t WHERE at > 'today'",
        "SELECT n, '{yesterday}'::date[] FROM t",
        "SELECT n FROM t WHERE at::date = current_date",
        "SELECT n FROM t WHERE at > '2024-01-01'",
        "SELECT n, current_user, current_schema(), current_setting('app.tag') FROM t"
      })
  void followsEveryChangeOfContext(String sql) {
    Restriction.RowFilters none = new Restriction.RowFilters(List.of(), Map.of(), this);
    TableSchema masked =
        new Restriction(STORED, Map.of(1, new FieldMask.Whole(Mask.NULL)), new MaskKey("k"), none)
            .visible();
    List<Runnable> changes =
        List.of(
            () -> {},
            () -> now = now.plus(Duration.ofDays(3)),
            () -> parameter = 2,
            () -> zone = "Asia/Tokyo",
            () -> setting = "b",
            () -> user = "bob",
            () -> bySchema.put("public", masked),
            () -> bySchema.put("public", schema(DataType.INTEGER)),
            () -> parameter = 1L << 40,
            () -> bySchema.put("first", STORED));
    for (Runnable change : changes) {
      change.run();
      Analysis fresh =
          analyzer.analyze(
              analyzer.parse(sql).get(0), context(), List.of(DataType.BIGINT), List.of(parameter));

      Analysis kept = cached(sql);

      assertThat(kept.facts()).isEqualTo(fresh.facts());
      assertThat(rendered(kept)).isEqualTo(rendered(fresh));
    }
  }

  private Analysis cached(String sql) {
    return cache.analyze(
        cache.parse(sql, ClientDialect.POSTGRES, Set.of()).get(0),
        context(),
        List.of(DataType.BIGINT),
        List.of(parameter));
  }

  private static EngineSql rendered(Analysis analysis) {
    return ((Statement.Query) analysis.statement()).query().render(EngineDialect.DUCKDB);
  }

  private AnalysisContext context() {
    return new AnalysisContext(
        this,
        user,
        "db",
        "lake",
        List.of("first", "public"),
        ZoneId.of(zone),
        now,
        name -> Optional.of(setting),
        "version");
  }

  private static TableSchema schema(DataType number) {
    return new TableSchema(
        List.of(
            new TableColumn(1, "n", number, false),
            new TableColumn(2, "at", DataType.TIMESTAMPTZ, false)));
  }

  @Override
  public Optional<TableSchema> table(TableRef ref) {
    return Optional.ofNullable(bySchema.get(ref.name().schema()));
  }

  @Override
  public boolean hasCatalog(String name) {
    return true;
  }

  @Override
  public boolean hasSchema(SchemaName name) {
    return bySchema.containsKey(name.name());
  }
}
