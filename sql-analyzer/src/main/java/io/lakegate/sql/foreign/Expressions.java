package io.lakegate.sql.foreign;

import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.parse.SyntaxNode;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.jspecify.annotations.Nullable;

/**
 * Nodes to {@link Term}s. A part that fits no form becomes opaque, and its neighbours are none the
 * worse.
 */
final class Expressions {
  private static final Set<String> CONSTANTS =
      Set.of("current_date", "current_timestamp", "localtimestamp");

  /** Their first argument is a bare unit, which may also be the name of a column. */
  private static final Set<String> UNIT_FIRST =
      Set.of(
          "dateadd/3", "date_add/3", "timeadd/3", "timestampadd/3", "date_trunc/2", "date_part/2");

  private final QueryReader queries;
  private final Scope scope;
  private final WorkLimit effort;

  /** The partition keys of each window that has been read. */
  final List<List<Term>> windows = new ArrayList<>();

  Expressions(QueryReader queries, Scope scope, WorkLimit effort) {
    this.queries = queries;
    this.scope = scope;
    this.effort = effort;
  }

  Term read(@Nullable SqlNode node) {
    effort.spend(10);
    Syntax syntax = SyntaxNode.of(node);
    if (node == null) {
      return Term.UNKNOWN;
    } else if (node instanceof SqlIdentifier name) {
      return name.isSimple() && CONSTANTS.contains(name.getSimple())
          ? new Term.Constant(name.getSimple())
          : scope.column(name.names);
    } else if (SyntaxNode.isQuery(node)) {
      return Term.opaque(
          queries.query(node, scope).columns().stream().map(Relation.Output::term).toList());
    } else if (node instanceof SqlLiteral literal) {
      return new Term.Constant(
          literal.getValue() instanceof Boolean value ? value.toString() : "null");
    } else if (node instanceof SqlDynamicParam parameter) {
      return queries.argument(parameter.getIndex());
    } else if (node instanceof SqlNodeList list) {
      return Term.opaque(each(list));
    }
    return syntax == null ? standard((SqlCall) node) : construct(syntax);
  }

  List<Term> each(List<? extends @Nullable SqlNode> nodes) {
    return nodes.stream().map(this::read).toList();
  }

  private Term standard(SqlCall call) {
    if (call.getKind() == SqlKind.EXISTS) {
      return exists(call.operand(0));
    } else if (call.getKind() == SqlKind.IN && call.operand(1) instanceof SqlNodeList list) {
      List<Term> arguments = new ArrayList<>(List.of(read(call.operand(0))));
      arguments.addAll(each(list));
      return new Term.Call("in", arguments);
    }
    List<Term> terms = each(call.getOperandList());
    return switch (call.getKind()) {
      case AND, OR -> new Term.Call(call.getKind().lowerName, terms);
      case NOT ->
          terms.get(0) instanceof Term.Call inner && inner.name().equals("distinct")
              ? new Term.Call("=", inner.arguments())
              : new Term.Call("not", terms);
      case IS_DISTINCT_FROM -> new Term.Call("distinct", terms);
      case BETWEEN ->
          Term.call(
              "and",
              Term.call(">=", terms.get(0), terms.get(1)),
              Term.call("<=", terms.get(0), terms.get(2)));
      default -> Term.opaque(terms);
    };
  }

  private Term construct(Syntax syntax) {
    if (syntax instanceof Syntax.Numeral number) {
      return new Term.Constant(number.digits());
    } else if (syntax instanceof Syntax.Text text) {
      return new Term.Text(text.value());
    } else if (syntax instanceof Syntax.QualifiedInterval interval) {
      return Term.call("interval", new Term.Text(interval.text() + " " + interval.from()));
    } else if (syntax instanceof Syntax.Cast cast) {
      return cast(read(cast.operand()), cast.type().name());
    } else if (syntax instanceof Syntax.Is is && is.test().equals("null")) {
      return Term.call("is null", read(is.operand()));
    } else if (syntax instanceof Syntax.Is is && !is.test().equals("unknown")) {
      return Term.call("is " + is.test(), read(is.operand()));
    } else if (syntax instanceof Syntax.Operator operator) {
      return operator(operator.symbol(), each(operator.operands()));
    } else if (syntax instanceof Syntax.Call call) {
      return call(call);
    }
    return Term.opaque(parts(syntax));
  }

  private static Term operator(String symbol, List<Term> operands) {
    return switch (symbol) {
      case "constant" -> cast(operands.get(1), ((Term.Text) operands.get(0)).value());
      case "try_cast" -> operands.get(0);
      case "at time zone" -> new Term.Call("at_timezone", operands);
      default -> new Term.Call(symbol, operands);
    };
  }

  private Term call(Syntax.Call call) {
    String name = call.simpleName().toLowerCase(Locale.ROOT);
    List<SqlNode> arguments = call.arguments();
    if (name.equals("exists") && arguments.size() == 1 && SyntaxNode.isQuery(arguments.get(0))) {
      return exists(arguments.get(0));
    } else if (call.over() != null || call.filter() != null || !call.order().isEmpty()) {
      if (call.over() != null) {
        windows.add(each(call.over().partition()));
      }
      return Term.opaque(parts(call));
    } else if (UNIT_FIRST.contains(name + "/" + arguments.size())
        && arguments.get(0) instanceof SqlIdentifier unit
        && unit.isSimple()) {
      List<Term> terms = new ArrayList<>(List.of(new Term.Text(unit.getSimple())));
      terms.addAll(each(arguments.subList(1, arguments.size())));
      return new Term.Call(name, terms);
    }
    return new Term.Call(name, each(arguments));
  }

  /** Its select list is not read. */
  private Term exists(SqlNode query) {
    queries.query(query, scope);
    return Term.UNKNOWN;
  }

  private static Term cast(Term value, String type) {
    String name = type.endsWith("with time zone") ? "timestamp_tz" : type.split(" ", 2)[0];
    return Term.call("cast", value, new Term.Text(name.toLowerCase(Locale.ROOT)));
  }

  /** The terms of all nodes in a construct, whatever its kind. */
  private List<Term> parts(@Nullable Object holder) {
    if (holder instanceof SqlNode node) {
      return List.of(read(node));
    } else if (holder instanceof List<?> list) {
      return list.stream().flatMap(each -> parts(each).stream()).toList();
    } else if (!(holder instanceof Syntax || holder instanceof Syntax.Window)) {
      return List.of();
    }
    List<Term> terms = new ArrayList<>();
    for (RecordComponent part : holder.getClass().getRecordComponents()) {
      try {
        terms.addAll(parts(part.getAccessor().invoke(holder)));
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException(e);
      }
    }
    return terms;
  }
}
