package io.lakegate.sql.analyzer;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.QueryFacts;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.session.ClientDialect;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.Analysis;
import io.lakegate.sql.AnalysisContext;
import io.lakegate.sql.Statement;
import io.lakegate.sql.bind.Binding;
import io.lakegate.sql.bind.BoundStatement;
import io.lakegate.sql.bind.Parameters;
import io.lakegate.sql.bind.StatementBinder;
import io.lakegate.sql.facts.Scans;
import io.lakegate.sql.parse.ParsedSql;
import io.lakegate.sql.render.QuerySql;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.tree.Trees;
import io.lakegate.sql.value.Conversions;
import java.util.Collections;
import java.util.EnumSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A query that is bound once for all values of its parameters. Values can decide types, fold
 * constants and raise errors, so there is one only where they cannot: every parameter is compared
 * with a column of its own kind, in the outermost {@code WHERE}. Immutable.
 */
public final class QueryTemplate {
  private static final Set<TypeKind> SELF_CONTAINED =
      EnumSet.of(
          TypeKind.BOOLEAN, TypeKind.UUID, TypeKind.DATE, TypeKind.TIMESTAMP, TypeKind.TIMESTAMPTZ);

  private final Query.Select select;
  private final List<From.Table> tables;
  private final Analysis example;

  private QueryTemplate(Query.Select select, List<From.Table> tables, Analysis example) {
    this.select = select;
    this.tables = List.copyOf(tables);
    this.example = example;
  }

  /** The template must also reproduce the example, which is the analysis with the given values. */
  static Optional<QueryTemplate> of(
      ParsedSql parsed, AnalysisContext context, Analysis example, List<@Nullable Object> values) {
    if (parsed.dialect() == ClientDialect.MYSQL
        || !(example.statement() instanceof Statement.Query)) {
      return Optional.empty();
    }
    Parameters parameters = Parameters.toInfer(example.parameterTypes(), parsed.parameterCount());
    Binding binding = new Binding(context, parameters, parsed);
    BoundStatement bound = new StatementBinder(binding).bind(parsed.command());
    if (!(bound.reads() instanceof Query.Select select)
        || binding.tables().stream().anyMatch(table -> table.schema().restriction() != null)
        || !onlyCompares(select, parameters.placeholders())) {
      return Optional.empty();
    }
    QueryTemplate template = new QueryTemplate(select, binding.tables(), example);
    return template.with(context, values).filter(example::equals).map(same -> template);
  }

  /** A placeholder that is missing from the tree would have been used up as a constant. */
  private static boolean onlyCompares(Query.Select select, List<Expr.Parameter> placeholders) {
    Set<Expr> unseen = Collections.newSetFromMap(new IdentityHashMap<>());
    unseen.addAll(placeholders);
    Query.Select blanked =
        filled(
            select,
            parameter -> {
              unseen.remove(parameter);
              return "";
            });
    Trees.walk(
        blanked,
        new Trees.Visitor() {
          @Override
          public void expression(Expr expression) {
            if (expression instanceof Expr.Parameter) {
              unseen.add(expression);
            }
          }
        });
    return unseen.isEmpty();
  }

  /**
   * The analysis for these values, in a context that has the same tables and settings. Empty if a
   * value is null or invalid, which is left to a full analysis.
   */
  public Optional<Analysis> with(AnalysisContext context, List<@Nullable Object> values) {
    if (values.stream().anyMatch(value -> value == null)) {
      return Optional.empty();
    }
    Conversions conversions = new Conversions(context.timeZone(), context.clock());
    Parameters parameters = Parameters.of(example.parameterTypes(), values);
    Query.Select query;
    try {
      query = filled(select, slot -> valueOf(parameters.get(slot.number(), conversions)));
    } catch (GatewayException invalid) {
      return Optional.empty();
    }
    Scans found = new Scans(query, conversions);
    List<TableScan> scans = tables.stream().map(found::of).toList();
    QueryFacts facts = example.facts();
    return Optional.of(
        new Analysis(
            new Statement.Query(new QuerySql(query, context.timeZone())),
            new QueryFacts(
                facts.kind(),
                found.shape(scans),
                facts.fingerprint(),
                facts.columns(),
                scans,
                facts.written()),
            example.parameterTypes(),
            false));
  }

  private static Object valueOf(Expr literal) {
    return requireNonNull(((Expr.Literal) literal).value());
  }

  private static Query.Select filled(Query.Select select, Function<Expr.Parameter, Object> values) {
    return new Query.Select(
        select.columns(),
        select.items(),
        select.distinct(),
        select.from(),
        filled(select.where(), values),
        select.grouping(),
        select.order(),
        select.limit(),
        select.offset());
  }

  private static Expr filled(Expr condition, Function<Expr.Parameter, Object> values) {
    if (condition instanceof Expr.And || condition instanceof Expr.Or) {
      List<Expr> terms = condition.children().stream().map(term -> filled(term, values)).toList();
      return condition instanceof Expr.And ? new Expr.And(terms) : new Expr.Or(terms);
    } else if (condition instanceof Expr.Not not) {
      return new Expr.Not(filled(not.operand(), values));
    } else if (condition instanceof Expr.Compare compare) {
      return new Expr.Compare(
          compare.operator(),
          operand(compare.left(), compare.right(), values),
          operand(compare.right(), compare.left(), values));
    } else if (condition instanceof Expr.In in) {
      return new Expr.In(
          in.operand(),
          in.values().stream().map(value -> operand(value, in.operand(), values)).toList());
    }
    return condition;
  }

  private static Expr operand(Expr operand, Expr other, Function<Expr.Parameter, Object> values) {
    Expr bare = operand instanceof Expr.Cast cast ? cast.operand() : operand;
    return bare instanceof Expr.Parameter parameter
            && other instanceof Expr.ColumnRef
            && holdsAsIs(operand.type(), parameter.type())
            && holdsAsIs(other.type(), operand.type())
        ? new Expr.Literal(operand.type(), values.apply(parameter))
        : operand;
  }

  /** Whether every value of the second type compares, unchanged, as one of the first. */
  private static boolean holdsAsIs(DataType wide, DataType narrow) {
    return switch (narrow.kind()) {
      case SMALLINT -> wide.kind().isInteger();
      case INTEGER -> wide.is(TypeKind.INTEGER) || wide.is(TypeKind.BIGINT);
      case BIGINT -> wide.is(TypeKind.BIGINT);
      case TEXT, VARCHAR -> wide.is(TypeKind.TEXT) || wide.is(TypeKind.VARCHAR);
      default -> SELF_CONTAINED.contains(narrow.kind()) && wide.equals(narrow);
    };
  }
}
