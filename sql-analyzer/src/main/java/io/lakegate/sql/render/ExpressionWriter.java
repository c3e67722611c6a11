package io.lakegate.sql.render;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.parse.SqlLimits;
import io.lakegate.sql.render.Dialect.Feature;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Modifiers;
import io.lakegate.sql.tree.Operators;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.tree.Routine;
import io.lakegate.sql.tree.SortKey;
import io.lakegate.sql.tree.Template;
import io.lakegate.sql.value.TextLimit;
import io.lakegate.sql.value.TypeNames;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes expressions. Each result can stand as an operand, and has exactly its type's carrier. */
final class ExpressionWriter {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\$(\\d+|[*TDO@])");

  /** An operand with longer SQL is computed once, rather than repeated. */
  private static final int MAX_REPEATED_LENGTH = 2000;

  private static final int MAX_LENGTH = (int) (4 * TextLimit.VALUE);

  private final Dialect dialect;
  private final ZoneId zone;
  private final AggregateWriter aggregates;
  private final Refinements refinements;
  private final Function<Query, String> queries;

  /** SQL that stands for certain expressions, in place of their usual form. */
  private final Map<Expr, String> substitutes = new HashMap<>();

  private final Map<Expr, String> keyColumns = new HashMap<>();

  private List<String> variables = List.of();
  private int written;
  private int lambdas;

  ExpressionWriter(
      Dialect dialect, ZoneId zone, Function<Query, String> queries, Refinements refinements) {
    this.refinements = refinements;
    this.dialect = dialect;
    this.zone = zone;
    this.queries = queries;
    this.aggregates = new AggregateWriter(dialect, this);
  }

  static String alias(int source) {
    return "_t" + source;
  }

  void substitute(Expr expression, String sql) {
    substitutes.put(expression, sql);
  }

  /** From now on, a computed key is written as this column. */
  void nameKey(Expr key, String column) {
    keyColumns.put(key, column);
  }

  String write(Expr expression) {
    String column = keyColumns.isEmpty() ? null : keyColumns.get(expression);
    return column != null ? column : spelt(refinements.refined(GuardedSubqueries.of(expression)));
  }

  private String spelt(Expr expression) {
    if (dialect.id() == EngineDialect.DUCKDB) {
      SqlLimits.checkExpressions(++written);
    }
    if (expression instanceof Expr.Literal literal) {
      return dialect.literal(literal.value(), literal.type());
    } else if (expression instanceof Expr.ColumnRef column) {
      return substitutes.getOrDefault(
          column, alias(column.source()) + "." + TableScan.columnAlias(column.slot()));
    } else if (expression instanceof Expr.Call call) {
      return typed(fill(template(call), call.type(), null), call.type());
    } else if (expression instanceof Expr.Aggregate aggregate) {
      return aggregates.write(aggregate);
    } else if (expression instanceof Expr.Cast cast) {
      boolean same =
          !cast.operand().type().is(TypeKind.UNKNOWN)
              && dialect.typeName(cast.operand().type()).equals(dialect.typeName(cast.type()));
      return same ? write(cast.operand()) : dialect.cast(write(cast.operand()), cast.type());
    } else if (expression instanceof Expr.Compare compare) {
      return fill(
          new Template(dialect.comparison(compare), compare.children()), DataType.BOOLEAN, null);
    } else if (expression instanceof Expr.Case choice) {
      return IntStream.range(0, choice.conditions().size())
          .mapToObj(
              i ->
                  " WHEN "
                      + write(choice.conditions().get(i))
                      + " THEN "
                      + write(choice.results().get(i)))
          .collect(joining("", "CASE", " ELSE " + write(choice.otherwise()) + " END"));
    } else if (expression instanceof Expr.Subquery subquery) {
      return subquery(subquery);
    } else if (expression instanceof Expr.Condition condition) {
      return logic(condition);
    } else if (expression instanceof Expr.GroupKey key) {
      return write(key.key());
    } else if (expression instanceof Expr.Unnest rows) {
      return Objects.requireNonNullElseGet(
          substitutes.get(rows), () -> "unnest(" + write(rows.array()) + ")");
    } else if (expression instanceof Expr.Let let) {
      return let(
          "_v",
          let.values(),
          let.values().stream().map(this::write).toList(),
          names -> within(names, let.body()));
    } else if (expression instanceof Expr.Lambda lambda) {
      return dialect.lambda(list(List.copyOf(lambda.parameters())), inLambda(lambda.body()));
    } else if (expression instanceof Expr.Local local) {
      return "_l" + local.number();
    } else if (expression instanceof Expr.Try attempt) {
      return attempt(attempt.operand());
    }
    return variables.get(((Expr.Variable) expression).index());
  }

  String list(List<Expr> expressions) {
    return expressions.stream().map(this::write).collect(joining(", "));
  }

  /** Something to group or sort by, where a bare constant would be read as a position. */
  String key(Expr key) {
    return key instanceof Expr.Literal ? dialect.cast(write(key), key.type()) : write(key);
  }

  String sortKey(SortKey key) {
    return sortKey(key, key(key.value()));
  }

  /** The SQL stands for the key's value. */
  String sortKey(SortKey key, String sql) {
    return dialect.sortable(sql, key.value().type()).stream()
        .map(part -> part + direction(key))
        .collect(joining(", "));
  }

  /** Whether the engine's own order of the value is PostgreSQL's. */
  boolean sortsPlainly(SortKey key) {
    return dialect.sortable("", key.value().type()).equals(List.of(""));
  }

  static String direction(SortKey key) {
    return (key.descending() ? " DESC" : " ASC")
        + (key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST");
  }

  private String within(List<String> names, Expr body) {
    List<String> outer = variables;
    variables = names;
    String sql = write(body);
    variables = outer;
    return sql;
  }

  private String inLambda(Expr body) {
    lambdas++;
    String sql = write(body);
    lambdas--;
    return sql;
  }

  /**
   * DuckDB's {@code TRY} takes no aggregate or subquery. It must stand in a lambda, or else a part
   * that the query has twice is computed outside it.
   */
  private String attempt(Expr operand) {
    if (dialect.id() == EngineDialect.TRINO
        && !operand.anyMatch(part -> part instanceof Expr.Call call && call.is("_fail"))) {
      return "try(" + write(operand) + ")";
    } else if (dialect.id() != EngineDialect.DUCKDB || operand.isVolatile()) {
      throw dialect.lacks("this use of try");
    }
    List<Expr> outside = new ArrayList<>();
    operand.forEach(
        part -> {
          if ((part instanceof Expr.Aggregate || part instanceof Expr.Subquery)
              && !keyColumns.containsKey(part)
              && outside.stream().noneMatch(known -> known.anyMatch(part::equals))) {
            outside.add(part);
          }
        });
    return let(
        "_h" + lambdas + "_",
        outside,
        outside.isEmpty() ? List.of("true") : outside.stream().map(this::write).toList(),
        names -> {
          IntStream.range(0, outside.size()).forEach(i -> nameKey(outside.get(i), names.get(i)));
          String sql = "TRY(" + inLambda(operand) + ")";
          outside.forEach(keyColumns::remove);
          return sql;
        });
  }

  private String let(
      String prefix, List<Expr> values, List<String> sql, Function<List<String>, String> body) {
    return dialect
        .let(prefix, sql, body)
        .orElseGet(
            () -> {
              if (values.stream().anyMatch(Expr::isVolatile)) {
                throw dialect.lacks("a volatile value that is needed twice");
              }
              return checked(body.apply(sql));
            });
  }

  static String checked(String sql) {
    if (sql.length() > MAX_LENGTH) {
      throw new GatewayException(
              ErrorCode.STATEMENT_TOO_COMPLEX, "the statement is too large to send to an engine")
          .withHint("Split it into smaller statements.");
    }
    return sql;
  }

  private String logic(Expr.Condition condition) {
    if (condition instanceof Expr.Not not) {
      return "(NOT " + write(not.operand()) + ")";
    } else if (condition instanceof Expr.IsNull test) {
      return "(" + write(test.operand()) + " IS NULL)";
    } else if (condition instanceof Expr.In in) {
      if (!dialect.matchesAlike(in.operand().type())
          && in.values().stream()
              .anyMatch(value -> !value.type().kind().isFloat() || Dialect.mayBeNan(value))) {
        return write(
            new Expr.Or(
                in.values().stream()
                    .<Expr>map(
                        value -> new Expr.Compare(ScanFilter.Operator.EQ, in.operand(), value))
                    .toList()));
      }
      String operand = write(in.operand());
      return PackedConstants.list(dialect, in)
          .map(array -> membership(operand, array))
          .orElseGet(() -> "(" + operand + " IN (" + list(in.values()) + "))");
    }
    return balanced(condition.children(), condition instanceof Expr.And ? " AND " : " OR ");
  }

  /** A subquery is joined by hash, but cannot stand in a lambda. */
  private String membership(String operand, String array) {
    return variables.isEmpty() && lambdas == 0
        ? "(" + operand + " IN (SELECT unnest(" + array + ")))"
        : "list_contains(" + array + ", " + operand + ")";
  }

  /** Engines parse a long chain into a tree as deep as it is long, unless it has parentheses. */
  private String balanced(List<Expr> terms, String operator) {
    if (terms.size() <= 16) {
      return terms.stream().map(this::write).collect(joining(operator, "(", ")"));
    }
    int middle = terms.size() / 2;
    return "("
        + balanced(terms.subList(0, middle), operator)
        + operator
        + balanced(terms.subList(middle, terms.size()), operator)
        + ")";
  }

  private String subquery(Expr.Subquery subquery) {
    String query = "(" + queries.apply(subquery.query()) + ")";
    if (subquery instanceof Expr.Any any) {
      if (!any.children().stream().allMatch(left -> dialect.matchesAlike(left.type()))) {
        throw dialect.lacks("comparing floats or nested values with a subquery's rows");
      }
      String operator =
          any.operator() == ScanFilter.Operator.EQ
              ? "IN"
              : Operators.symbol(any.operator()) + " ANY";
      return "((" + list(any.children()) + ") " + operator + " " + query + ")";
    }
    return subquery instanceof Expr.Exists ? "(EXISTS " + query + ")" : query;
  }

  private Template template(Expr.Call call) {
    Optional<Routine.Rendering> rendering =
        call.routine().rendering(dialect.id()).filter(unused -> !NumericText.isInJava(call));
    if (rendering.isEmpty()
        && dialect.id() == EngineDialect.DUCKDB
        && call.routine().runsInJava()) {
      return HostCalls.filled(new Template(Template.JAVA, call.children()), call, zone);
    }
    Template template =
        rendering
            .orElseThrow(
                () -> dialect.lacks(described(call.routine(), call.children(), call.type())))
            .of(call.children(), call.type());
    return template.text().contains(Template.JAVA)
        ? HostCalls.filled(template, call, zone)
        : template;
  }

  static String described(Routine routine, List<Expr> operands, DataType type) {
    String types =
        operands.stream().map(operand -> TypeNames.shown(operand.type())).collect(joining(", "));
    return routine.name().equals("_convert")
        ? "a cast from " + types + " to " + TypeNames.shown(type)
        : routine.name().replaceFirst("^_(mysql_|trino\\.)?", "") + "(" + types + ")";
  }

  /** Engines choose their own widths for the results of arithmetic. */
  String typed(String sql, DataType type) {
    return type.kind().isNumber() ? dialect.cast(sql, type) : sql;
  }

  /** Refuses values that the engine would not match as PostgreSQL does. */
  void requireKeys(List<Expr> keys) {
    if (keys.stream().anyMatch(key -> key.type().is(TypeKind.INTERVAL))) {
      dialect.require(Feature.INTERVAL_KEYS);
    }
  }

  String fill(Template template, DataType type, @Nullable Modifiers modifiers) {
    List<Expr> operands = template.operands();
    List<String> sql = operands.stream().map(this::write).toList();
    if (modifiers != null || !mustShare(template, sql)) {
      return checked(substituted(template.text(), sql, type, modifiers));
    }
    List<Integer> shared =
        IntStream.range(0, operands.size()).filter(i -> isValue(operands.get(i))).boxed().toList();
    return let(
        "_p",
        operands,
        shared.stream().map(sql::get).toList(),
        names ->
            substituted(
                template.text(),
                IntStream.range(0, sql.size())
                    .mapToObj(i -> shared.contains(i) ? names.get(shared.indexOf(i)) : sql.get(i))
                    .toList(),
                type,
                null));
  }

  /**
   * An operand is computed apart if it would be repeated and is costly, or cannot stand in a
   * lambda.
   */
  private static boolean mustShare(Template template, List<String> sql) {
    String text = template.text();
    boolean lambda = text.contains("lambda ") || text.contains(" -> ");
    for (int i = 0; i < sql.size(); i++) {
      Expr operand = template.operands().get(i);
      boolean repeated = text.indexOf("$" + (i + 1)) != text.lastIndexOf("$" + (i + 1));
      if (isValue(operand)
          && (repeated || lambda)
          && (sql.get(i).length() > MAX_REPEATED_LENGTH
              || (template.once() && operand.anyMatch(Expr.Call.class::isInstance))
              || operand.isVolatile()
              || (lambda
                  && operand.anyMatch(
                      part ->
                          part instanceof Expr.Subquery
                              || part instanceof Expr.Aggregate
                              || part instanceof Expr.Unnest)))) {
        return true;
      }
    }
    return false;
  }

  private static boolean isValue(Expr operand) {
    return !(operand instanceof Expr.Literal || operand instanceof Expr.Lambda);
  }

  private String substituted(
      String text, List<String> operands, DataType type, @Nullable Modifiers modifiers) {
    StringBuilder sql = new StringBuilder();
    Matcher placeholder = PLACEHOLDER.matcher(text);
    int done = 0;
    while (placeholder.find()) {
      sql.append(text, done, placeholder.start())
          .append(
              switch (placeholder.group(1)) {
                case "*" -> String.join(", ", operands);
                case "T" -> dialect.typeName(type);
                case "D" -> requireNonNull(modifiers).distinct() ? "DISTINCT " : "";
                case "O" -> aggregates.orderBy(requireNonNull(modifiers).order());
                case "@" -> aggregates.filterAndWindow(requireNonNull(modifiers));
                default -> operands.get(Integer.parseInt(placeholder.group(1)) - 1);
              });
      done = placeholder.end();
    }
    return sql.append(text, done, text.length()).toString();
  }
}
