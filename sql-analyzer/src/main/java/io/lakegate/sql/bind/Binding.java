package io.lakegate.sql.bind;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.ClientDialect;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.table.TableSchema;
import io.lakegate.sql.AnalysisContext;
import io.lakegate.sql.parse.Command;
import io.lakegate.sql.parse.ParsedSql;
import io.lakegate.sql.parse.SqlLimits;
import io.lakegate.sql.parse.SyntaxNode;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.tree.SortKey;
import io.lakegate.sql.value.Conversions;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** What the binders of one statement share. */
public final class Binding {
  private static final int MAX_DEPTH = 1000;
  private static final int MAX_TABLES = 10_000;

  public final AnalysisContext context;
  public final Parameters parameters;
  public final Conversions conversions;

  /** For quoted constants, which in a view keep the time zone that they were written in. */
  final Conversions constants;

  /** The statement's own binding, which counts for those of its views too. */
  final Binding root;

  /** Null outside a view. */
  final @Nullable ViewSources sources;

  public final Casts casts = new Casts(this);
  public final Calls calls = new Calls(this);

  final QueryBinder queries = new QueryBinder(this);
  final CatalogBinder catalogs;
  final Views views;
  final RowMarks marks = new RowMarks(this);

  /** The clauses that the subquery being bound stands in, the innermost first. */
  final Deque<Clause> enclosing = new ArrayDeque<>();

  final CounterCalls counters = new CounterCalls(this);
  final Rules postgresRules = new PostgresRules(this);
  public final Comparisons postgresComparisons = new Comparisons(this, postgresRules);

  final Set<Convention> conventions;

  /** Whether the statement stores or deletes rows. */
  final boolean writes;

  /** Those of the client's dialect, as are the comparisons. */
  final Rules rules;

  public final Comparisons comparisons;

  /** Whether a name that is no table's is likely to be a sequence's. */
  boolean asksForLastValue;

  private final List<From.Table> tables;
  private final Map<Integer, Query> rows = new HashMap<>();
  private boolean ofDefinition;
  private int lastId;
  private int depth;
  private int expressions;

  public Binding(AnalysisContext context, Parameters parameters, ParsedSql statement) {
    this(
        context,
        parameters,
        statement.dialect(),
        !(statement.command() instanceof Command.Query
            || statement.command() instanceof Command.SetVariables));
    this.asksForLastValue =
        statement.dialect() == ClientDialect.POSTGRES
            && statement.template().contains("last_value");
  }

  /** For an expression of the gateway's own, in PostgreSQL's dialect. */
  public Binding(AnalysisContext context, Parameters parameters) {
    this(context, parameters, ClientDialect.POSTGRES, false);
  }

  private Binding(
      AnalysisContext context, Parameters parameters, ClientDialect dialect, boolean writes) {
    this.root = this;
    this.sources = null;
    this.tables = new ArrayList<>();
    this.catalogs = new CatalogBinder(this);
    this.views = new Views();
    this.writes = writes;
    this.rules = SqlDialects.of(dialect).rules(this);
    this.conventions = rules.conventions();
    this.comparisons = new Comparisons(this, rules);
    this.context = context;
    this.parameters = parameters;
    this.conversions =
        new Conversions(context.timeZone(), () -> context.now().truncatedTo(ChronoUnit.MICROS));
    this.constants = conversions;
  }

  /** For the query of a view, which is a part of the statement but has rules of its own. */
  Binding(Binding outer, ViewQuery view) {
    this.root = outer.root;
    this.sources = view.sources();
    this.tables = outer.tables;
    this.catalogs = outer.catalogs;
    this.views = outer.views;
    this.writes = outer.writes;
    this.context = outer.context;
    this.parameters = Parameters.of(List.of(), List.of());
    this.conversions = outer.conversions;
    this.constants =
        new Conversions(view.zone(), () -> outer.context.now().truncatedTo(ChronoUnit.MICROS));
    this.rules =
        view.dialect() == ViewDialect.SPARK
            ? new SparkRules(this)
            : SqlDialects.of(view.dialect().client()).rules(this);
    this.conventions = rules.conventions();
    this.comparisons = new Comparisons(this, rules);
  }

  /** For an expression that a table's definition holds in this dialect. */
  Binding forDefinition(ClientDialect dialect) {
    Binding definition = new Binding(context, Parameters.of(List.of(), List.of()), dialect, true);
    definition.ofDefinition = true;
    return definition;
  }

  /** Whether what it binds is stored in a table's or a view's definition, and not the client's. */
  public boolean isStored() {
    return ofDefinition || root != this;
  }

  /** Every mention of a table so far, in the order of their scans. */
  public List<From.Table> tables() {
    return tables;
  }

  /** The query behind a subquery in {@code FROM} or a name of {@code WITH}, by its id. */
  public Optional<Query> rowsOf(int source) {
    return Optional.ofNullable(root.rows.get(source));
  }

  void noteRows(int source, Query query) {
    root.rows.put(source, query);
  }

  /** The keys, on the values that give the dialect's order. */
  List<SortKey> sortable(List<SortKey> keys) {
    return keys.stream().map(key -> key.on(rules.sortable(key.value()))).toList();
  }

  boolean follows(Convention convention) {
    return conventions.contains(convention);
  }

  /** The one of the names that a written name stands for; else the written one. */
  String spelling(String written, List<String> names) {
    return !follows(Convention.CASELESS_COLUMNS) || names.contains(written)
        ? written
        : names.stream().filter(written::equalsIgnoreCase).findFirst().orElse(written);
  }

  /** For the faults that the dialects put in different classes. */
  ErrorCode code(ErrorCode inPostgres, ErrorCode inMysql) {
    return follows(Convention.MYSQL_ERROR_CODES) ? inMysql : inPostgres;
  }

  /** Stops early what could not be rendered. Anything that may yet become a constant is free. */
  void count(Expr bound) {
    if (!(bound instanceof Expr.Literal
        || bound instanceof Expr.Parameter
        || bound instanceof Expr.Cast)) {
      SqlLimits.checkExpressions(++root.expressions);
    }
  }

  public int newId() {
    return ++root.lastId;
  }

  From.Table newScan(TableRef ref, TableSchema schema) {
    if (tables.size() == MAX_TABLES) {
      throw new GatewayException(
          ErrorCode.STATEMENT_TOO_COMPLEX,
          "the statement names more than " + MAX_TABLES + " tables");
    }
    tables.add(new From.Table(newId(), tables.size(), ref, schema));
    return tables.get(tables.size() - 1);
  }

  /** Binds one node: bounds the recursion, and points errors at the node. */
  <T> T at(SqlNode node, Supplier<T> binder) {
    if (++root.depth > MAX_DEPTH) {
      throw new GatewayException(
          ErrorCode.STATEMENT_TOO_COMPLEX,
          "the statement is nested more than " + MAX_DEPTH + " levels deep");
    }
    try {
      return binder.get();
    } catch (GatewayException e) {
      throw rules.worded(e, node).at(SyntaxNode.position(node));
    } finally {
      root.depth--;
    }
  }
}
