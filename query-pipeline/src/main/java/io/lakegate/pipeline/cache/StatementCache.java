package io.lakegate.pipeline.cache;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Suppliers;
import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.engine.EngineSql;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.ClientDialect;
import io.lakegate.api.session.ParsedStatement;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.Analysis;
import io.lakegate.sql.AnalysisContext;
import io.lakegate.sql.JoinKeys;
import io.lakegate.sql.Latitude;
import io.lakegate.sql.RenderableSql;
import io.lakegate.sql.Statement;
import io.lakegate.sql.analyzer.QueryTemplate;
import io.lakegate.sql.analyzer.SqlAnalyzer;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Spares a repeated query its parsing, analysis and rendering. An analysis is a function of the
 * statement, its parameters' values and what it asks of its context, so it is used again only if
 * the new context gives the same answers. A {@link QueryTemplate} serves all values. Thread-safe.
 */
public final class StatementCache {
  /** Of each cache. A tree takes up to about a hundred bytes for each character. */
  private static final int MAX_CHARS = 200_000;

  private static final int MAX_CHARS_OF_ONE = 20_000;
  private static final int CHARS_PER_ENTRY = 50;

  private static final Generic NEVER_GENERIC =
      new Generic(Optional.empty(), new ContextReads.Answers(List.of()));

  private final SqlAnalyzer analyzer;
  private final Cache<Text, List<ParsedStatement>> scripts =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MAX_CHARS)
          .weigher(
              (Text text, List<ParsedStatement> script) -> CHARS_PER_ENTRY + text.sql().length())
          .build();
  private final Cache<Key, Kept> analyses =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MAX_CHARS)
          .weigher((Key key, Kept kept) -> kept.chars())
          .build();

  private final Cache<Key, Generic> templates =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MAX_CHARS)
          .weigher((Key key, Generic generic) -> key.statementChars())
          .build();

  private record Text(String sql, ClientDialect dialect, Set<String> modes) {}

  private record Key(
      Same statement, List<DataType> types, List<@Nullable Object> values, List<?> session) {
    Key with(List<@Nullable Object> others) {
      return new Key(statement, types, new ArrayList<>(others), session);
    }

    int statementChars() {
      return CHARS_PER_ENTRY + statement.statement().sql().length();
    }
  }

  /** What holds for all values. There is no template for a statement that allows none. */
  private record Generic(Optional<QueryTemplate> template, ContextReads.Answers answers) {}

  private record Kept(Analysis analysis, ContextReads.Answers answers, int chars) {}

  /** Equal text can be parsed differently, so a statement is only ever equal to itself. */
  @SuppressWarnings("ReferenceEquality")
  private record Same(ParsedStatement statement) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Same same && same.statement == statement;
    }

    @Override
    public int hashCode() {
      return System.identityHashCode(statement);
    }
  }

  private record Rendered(
      RenderableSql sql,
      EngineSql forDuckDb,
      boolean isRepeatable,
      Supplier<Optional<TextSql>> text)
      implements RenderableSql {
    Rendered(RenderableSql sql, EngineSql forDuckDb, boolean isRepeatable) {
      this(sql, forDuckDb, isRepeatable, Suppliers.memoize(sql::inText));
    }

    @Override
    public List<Column> columns() {
      return sql.columns();
    }

    @Override
    public Optional<TextSql> inText() {
      return text.get();
    }

    @Override
    public Latitude latitude() {
      return sql.latitude();
    }

    @Override
    public List<JoinKeys> joinKeys(IntPredicate scans) {
      return sql.joinKeys(scans);
    }

    @Override
    public EngineSql render(EngineDialect dialect) {
      return dialect == EngineDialect.DUCKDB ? forDuckDb : sql.render(dialect);
    }
  }

  public StatementCache(SqlAnalyzer analyzer) {
    this.analyzer = analyzer;
  }

  /** As {@link SqlAnalyzer#parse}. */
  public List<ParsedStatement> parse(String sql, ClientDialect dialect, Set<String> modes) {
    if (sql.length() > MAX_CHARS_OF_ONE) {
      return analyzer.parse(sql, dialect, modes);
    }
    Text text = new Text(sql, dialect, modes);
    List<ParsedStatement> script = scripts.getIfPresent(text);
    if (script == null) {
      script = analyzer.parse(sql, dialect, modes);
      scripts.put(text, script);
    }
    return script;
  }

  /** As {@link SqlAnalyzer#analyze}, and with the same calls on the context's tables. */
  public Analysis analyze(
      ParsedStatement statement,
      AnalysisContext context,
      List<DataType> types,
      List<@Nullable Object> values) {
    Key key =
        new Key(
            new Same(statement), List.copyOf(types), List.of(), ContextReads.constants(context));
    if (values.isEmpty()
        || values.stream().anyMatch(Objects::isNull)
        || key.statementChars() > MAX_CHARS_OF_ONE) {
      return withValues(key.with(values), context);
    }
    Generic generic = templates.getIfPresent(key);
    if (generic != null && generic.answers().holdIn(context)) {
      return generic
          .template()
          .flatMap(template -> template.with(context, values))
          .orElseGet(() -> withValues(key.with(values), context));
    }
    Analysis analysis = analyzer.analyze(statement, context, types, values);
    ContextReads reads = new ContextReads(context);
    Optional<QueryTemplate> template =
        analyzer.template(statement, reads.watched(), analysis, values);
    templates.put(
        key, reads.answers().map(answers -> new Generic(template, answers)).orElse(NEVER_GENERIC));
    return analysis;
  }

  private Analysis withValues(Key key, AnalysisContext context) {
    ParsedStatement statement = key.statement().statement();
    if (!key.values().stream().allMatch(StatementCache::isImmutable)) {
      return analyzer.analyze(statement, context, key.types(), key.values());
    }
    Kept kept = analyses.getIfPresent(key);
    if (kept != null && kept.answers().holdIn(context)) {
      return kept.analysis();
    }
    ContextReads reads = new ContextReads(context);
    Analysis analysis = analyzer.analyze(statement, reads.watched(), key.types(), key.values());
    return reads.answers().map(answers -> keep(key, analysis, answers)).orElse(analysis);
  }

  private static boolean isImmutable(@Nullable Object value) {
    return value == null
        || value instanceof String
        || value instanceof Number
        || value instanceof Boolean
        || value instanceof Temporal
        || value instanceof UUID;
  }

  private Analysis keep(Key key, Analysis analysis, ContextReads.Answers answers) {
    if (!(analysis.statement() instanceof Statement.Query query)
        || analysis.explanation() != null) {
      return analysis;
    }
    EngineSql sql;
    try {
      sql = query.query().render(EngineDialect.DUCKDB);
    } catch (GatewayException leftToTheRouter) {
      return analysis;
    }
    Analysis rendered =
        new Analysis(
            new Statement.Query(new Rendered(query.query(), sql, query.query().isRepeatable())),
            analysis.facts(),
            analysis.parameterTypes(),
            analysis.filterMayFail());
    long chars =
        key.statementChars()
            + key.values().stream().mapToLong(value -> String.valueOf(value).length()).sum()
            + sql.fragments().stream().mapToLong(String::length).sum();
    if (chars <= MAX_CHARS_OF_ONE) {
      analyses.put(key, new Kept(rendered, answers, (int) chars));
    }
    return rendered;
  }
}
