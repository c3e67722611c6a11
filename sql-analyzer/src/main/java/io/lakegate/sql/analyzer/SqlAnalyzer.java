package io.lakegate.sql.analyzer;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.engine.HostFunction;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.QueryFacts;
import io.lakegate.api.query.Shape;
import io.lakegate.api.query.StatementKind;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.session.ClientDialect;
import io.lakegate.api.session.ParsedStatement;
import io.lakegate.api.table.TableName;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.Analysis;
import io.lakegate.sql.AnalysisContext;
import io.lakegate.sql.Explanation;
import io.lakegate.sql.ListedFunction;
import io.lakegate.sql.Statement;
import io.lakegate.sql.ViewShape;
import io.lakegate.sql.bind.Binding;
import io.lakegate.sql.bind.BoundStatement;
import io.lakegate.sql.bind.Parameters;
import io.lakegate.sql.bind.Restrictions;
import io.lakegate.sql.bind.SqlDialects;
import io.lakegate.sql.bind.StatementBinder;
import io.lakegate.sql.bind.ViewBinder;
import io.lakegate.sql.facts.Outline;
import io.lakegate.sql.facts.Scans;
import io.lakegate.sql.parse.AssignedValues;
import io.lakegate.sql.parse.Command;
import io.lakegate.sql.parse.DefaultLimit;
import io.lakegate.sql.parse.ParsedSql;
import io.lakegate.sql.parse.SqlLimits;
import io.lakegate.sql.parse.SqlParser;
import io.lakegate.sql.render.HostCalls;
import io.lakegate.sql.value.Conversions;
import io.lakegate.sql.value.TimeZones;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.ZoneId;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses and analyzes statements in PostgreSQL's and MySQL's dialects. Thread-safe. */
public final class SqlAnalyzer {
  private static final Pattern EXPLAIN_ROUTE = Pattern.compile("^explain route ");

  private final SqlLimits limits;

  public SqlAnalyzer() {
    this(SqlLimits.HIGHEST);
  }

  public SqlAnalyzer(SqlLimits limits) {
    this.limits = limits;
  }

  /** For text that goes to an engine unparsed. */
  public void checkLength(String sql) {
    limits.checkLength(sql);
  }

  /** The value of a {@code TimeZone} setting, in any of PostgreSQL's spellings. */
  public static ZoneId timeZone(String name) {
    return TimeZones.ofSetting(name);
  }

  /** What the SQL rendered for DuckDB calls back. */
  public static HostFunction hostFunction(Clock clock) {
    return new HostCalls(clock);
  }

  /** Refuses text that is not one whole expression. */
  public static void checkCondition(String text) {
    SqlParser.expression(text);
    if (SqlParser.script("SELECT " + text).size() > 1) {
      throw new GatewayException(
          ErrorCode.SYNTAX_ERROR, "a condition cannot go on after a semicolon");
    }
  }

  /** Whether the statement only computes the arguments of an {@code EXECUTE}. */
  public static boolean isArgumentList(ParsedStatement statement) {
    return statement instanceof ParsedSql parsed && parsed.command() instanceof Command.Arguments;
  }

  public static List<ListedFunction> functions(ClientDialect dialect) {
    return SqlDialects.of(dialect).functions();
  }

  /** Null unless the statement is a command that needs no names resolved. */
  public static Statement.@Nullable SessionCommand sessionCommand(ParsedStatement statement) {
    return statement instanceof ParsedSql parsed && parsed.command() instanceof Command.Session own
        ? own.command()
        : null;
  }

  /** Parses a script in PostgreSQL's dialect. */
  public List<ParsedStatement> parse(String sql) {
    return parse(sql, ClientDialect.POSTGRES, Set.of());
  }

  /**
   * Parses a script, whose statements then have the dialect's meanings. A syntax error in any of
   * them fails them all.
   *
   * @param sqlModes the flags of MySQL's {@code sql_mode}, of which {@code ANSI_QUOTES}, {@code
   *     PIPES_AS_CONCAT} and {@code NO_BACKSLASH_ESCAPES} count
   */
  public List<ParsedStatement> parse(String sql, ClientDialect dialect, Set<String> sqlModes) {
    return List.copyOf(withinStack(() -> SqlDialects.of(dialect).script(sql, sqlModes, limits)));
  }

  /** The query behind a statement that is bound as {@link Statement.SelectInto}. */
  public static ParsedStatement assignedValues(ParsedStatement statement) {
    return AssignedValues.of((ParsedSql) statement);
  }

  /** The statement with a {@code LIMIT}, if it is a query that has none of its own. */
  public static ParsedStatement limited(ParsedStatement statement, long rows) {
    return statement instanceof ParsedSql parsed ? DefaultLimit.apply(parsed, rows) : statement;
  }

  /**
   * Finds the types of a statement's parameters and columns. The result cannot be rendered.
   *
   * @param declaredTypes the first parameters' types, with {@link DataType#UNKNOWN} for those to
   *     infer
   */
  public Analysis describe(
      ParsedStatement statement, AnalysisContext context, List<DataType> declaredTypes) {
    ParsedSql parsed = (ParsedSql) statement;
    Parameters parameters = Parameters.toInfer(declaredTypes, parsed.parameterCount());
    return withinStack(() -> analyze(parsed, context, parameters));
  }

  /** Analyzes a statement with its parameters' values, which become constants in it. */
  public Analysis analyze(
      ParsedStatement statement,
      AnalysisContext context,
      List<DataType> parameterTypes,
      List<@Nullable Object> values) {
    return withinStack(
        () -> analyze((ParsedSql) statement, context, Parameters.of(parameterTypes, values)));
  }

  /**
   * What makes the statement's analysis for other values, if those cannot change its structure.
   *
   * @param example what {@link #analyze} has given for the values
   */
  public Optional<QueryTemplate> template(
      ParsedStatement statement,
      AnalysisContext context,
      Analysis example,
      List<@Nullable Object> values) {
    if (example.explanation() != null) {
      return Optional.empty();
    }
    try {
      return withinStack(() -> QueryTemplate.of((ParsedSql) statement, context, example, values));
    } catch (GatewayException needsTheValues) {
      return Optional.empty();
    }
  }

  /** Fails as a query of the view would. */
  public static ViewShape describeView(TableName view, AnalysisContext context) {
    Binding binding = new Binding(context, Parameters.of(List.of(), List.of()));
    return withinStack(() -> new ViewBinder(binding).shape(view));
  }

  private static Analysis analyze(ParsedSql whole, AnalysisContext context, Parameters parameters) {
    Command.Explain explain = whole.command() instanceof Command.Explain found ? found : null;
    ParsedSql parsed = explain == null ? whole : explain.explained();
    Binding binding = new Binding(context, parameters, parsed);
    BoundStatement bound = new StatementBinder(binding).bind(parsed.command());
    Shape shape = Shape.LOOKUP;
    List<TableScan> scans = List.of();
    if (bound.reads() != null && !binding.tables().isEmpty()) {
      Scans found = new Scans(bound.reads(), new Conversions(context.timeZone(), context.clock()));
      scans = binding.tables().stream().map(found::of).toList();
      shape = found.shape(scans);
    }
    if (bound.kind().writes()) {
      shape = bound.kind() == StatementKind.DDL ? Shape.DDL : Shape.WRITE;
    }
    Restrictions restricted = Restrictions.apply(binding, bound, scans);
    return new Analysis(
        restricted.statement(),
        new QueryFacts(
            bound.kind(),
            shape,
            fingerprint(parsed, scans),
            bound.columns(),
            restricted.scans(),
            bound.written()),
        parameters.types(),
        restricted.filterMayFail(),
        explain == null
            ? null
            : new Explanation(
                explain.options(),
                bound.reads() == null ? null : Outline.of(bound.reads(), scans)));
  }

  /** The same text means other tables under another search path, so their names count too. */
  private static String fingerprint(ParsedSql parsed, List<TableScan> scans) {
    String identity =
        EXPLAIN_ROUTE.matcher(parsed.template()).replaceFirst("")
            + scans.stream().map(scan -> " " + scan.table().name()).collect(joining());
    return HexFormat.of()
        .toHexDigits(
            UUID.nameUUIDFromBytes(identity.getBytes(StandardCharsets.UTF_8))
                .getLeastSignificantBits());
  }

  /** The nesting limits suit a worker's stack; this covers a caller with a smaller one. */
  private static <T> T withinStack(Supplier<T> work) {
    try {
      return work.get();
    } catch (StackOverflowError e) {
      throw new GatewayException(
          ErrorCode.STATEMENT_TOO_COMPLEX, "the statement is nested too deeply");
    }
  }
}
