package io.lakegate.sql.trino;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.error.TrinoError;
import io.lakegate.api.scan.ScanFilter.Operator;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TrinoTypes;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.bind.Binding;
import io.lakegate.sql.bind.Comparisons;
import io.lakegate.sql.bind.Conditions;
import io.lakegate.sql.bind.ExpressionBinder;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.parse.SyntaxNode;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Modifiers;
import io.lakegate.sql.trino.function.TrinoCalls;
import io.lakegate.sql.trino.type.Operations;
import io.lakegate.sql.trino.type.TrinoArithmetic;
import io.lakegate.sql.trino.type.TrinoCasts;
import io.lakegate.sql.trino.type.TrinoComparisons;
import io.lakegate.sql.trino.type.TrinoLiterals;
import io.lakegate.sql.value.Errors;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlCase;
import org.jspecify.annotations.Nullable;

/** Binds the expressions that have a meaning of their own in Trino. */
record TrinoExpressions(Binding binding, ExpressionBinder expressions) {

  private static final Set<String> FRAMELESS =
      Set.of("rank", "dense_rank", "percent_rank", "cume_dist", "ntile", "lag", "lead");

  /** Null for names, logic and parameters, which mean what they do in PostgreSQL. */
  @Nullable Expr bind(SqlNode node) {
    Syntax syntax = SyntaxNode.of(node);
    if (syntax instanceof Syntax.Text text) {
      return TrinoLiterals.text(text.value());
    } else if (syntax instanceof Syntax.Numeral number) {
      return TrinoLiterals.number(number.digits());
    } else if (syntax instanceof Syntax.Bytes bytes) {
      return new Expr.Literal(
          DataType.BYTEA, ByteBuffer.wrap(HexFormat.of().parseHex(bytes.hex())));
    } else if (syntax instanceof Syntax.QualifiedInterval interval) {
      return TrinoLiterals.interval(interval);
    } else if (node instanceof SqlLiteral literal && literal.getValue() == null) {
      return new Expr.Literal(TrinoTypes.UNKNOWN, null);
    } else if (node instanceof SqlIdentifier name && !name.isSimple()) {
      return fieldOfOutput(name.names);
    } else if (syntax instanceof Syntax.Call call) {
      if (call.over() != null
          && call.over().frame() != null
          && FRAMELESS.contains(call.simpleName())) {
        throw TrinoError.INVALID_WINDOW_FRAME.error(
            "Cannot specify window frame for " + call.simpleName() + " function");
      }
      return new TrinoCalls(binding).bind(expressions, call);
    } else if (syntax instanceof Syntax.Operator operator) {
      return operator(operator.symbol(), operator.operands());
    } else if (syntax instanceof Syntax.Cast cast) {
      return cast(cast, false);
    } else if (syntax instanceof Syntax.Is is) {
      return Conditions.isNull(expressions.bind(is.operand()));
    } else if (syntax instanceof Syntax.Field field) {
      return field(expressions.bind(field.operand()), field.name());
    } else if (syntax instanceof Syntax.Quantified quantified) {
      return new TrinoSubqueries(binding, expressions).quantified(quantified);
    } else if (SyntaxNode.isQuery(node)) {
      return new TrinoSubqueries(binding, expressions).scalar(node);
    } else if (node instanceof SqlCase choice && choice.getValueOperand() != null) {
      return choice(choice, expressions.bind(choice.getValueOperand()));
    }
    return node instanceof SqlCall call ? standard(call) : null;
  }

  private @Nullable Expr standard(SqlCall call) {
    TrinoComparisons comparisons = new TrinoComparisons(binding);
    return switch (call.getKind()) {
      case IN ->
          comparisons.in(operand(call, 0), expressions.bindAll(call.<SqlNodeList>operand(1)));
      case BETWEEN -> comparisons.between(operand(call, 0), operand(call, 1), operand(call, 2));
      case IS_DISTINCT_FROM -> Conditions.not(comparisons.same(operand(call, 0), operand(call, 1)));
      case ROW -> {
        List<Expr> fields = expressions.bindAll(call.getOperandList());
        yield new Operations(binding)
            .row(fields, TrinoTypes.row(fields.stream().map(Expr::type).toList()));
      }
      case ARRAY_VALUE_CONSTRUCTOR -> {
        List<Expr> elements = alike(expressions.bindAll(call.getOperandList()), "ARRAY");
        yield new Operations(binding)
            .array(elements, elements.isEmpty() ? TrinoTypes.UNKNOWN : elements.get(0).type());
      }
      default -> null;
    };
  }

  private Expr operand(SqlCall call, int index) {
    return expressions.bind(call.operand(index));
  }

  private List<Expr> alike(List<Expr> values, String construct) {
    TrinoRules rules = new TrinoRules(binding);
    DataType type = rules.commonType(values, construct);
    return values.stream().map(value -> rules.converted(value, type)).toList();
  }

  private Expr operator(String symbol, List<SqlNode> nodes) {
    if (symbol.equals("try_cast")) {
      return cast((Syntax.Cast) requireNonNull(SyntaxNode.of(nodes.get(0))), true);
    }
    List<Expr> operands = expressions.bindAll(nodes);
    Expr first = operands.get(0);
    Operator comparison = Comparisons.operator(symbol);
    if (comparison != null) {
      return new TrinoComparisons(binding).compare(comparison, first, operands.get(1));
    }
    return switch (symbol) {
      case "like" -> new TrinoComparisons(binding).like(operands);
      case "constant" -> constant(text(first), text(operands.get(1)));
      case "extract" -> extract(text(first), operands.get(1));
      case "at time zone" -> inZone(first, operands.get(1));
      case "cell" -> {
        if (first.type().is(TypeKind.STRUCT)) {
          throw Errors.unsupported("a row of VALUES that is not written out is not supported");
        }
        yield first;
      }
      default ->
          operands.size() == 1
              ? new TrinoArithmetic(binding).signed(symbol, first)
              : new TrinoArithmetic(binding).apply(symbol, first, operands.get(1));
    };
  }

  private static String text(Expr constant) {
    return (String) requireNonNull(((Expr.Literal) constant).value());
  }

  private Expr call(String name, Expr... arguments) {
    return new TrinoCalls(binding).call(name, List.of(arguments), Modifiers.NONE);
  }

  private Expr constant(String type, String text) {
    return switch (type) {
      case "decimal" -> TrinoLiterals.decimal(text);
      case "time" -> TrinoLiterals.time(text);
      case "timestamp" -> TrinoLiterals.timestamp(text);
      case "char" ->
          new Expr.Literal(TrinoTypeNames.character(text.codePointCount(0, text.length())), text);
      case "json" -> {
        Expr json = call("json_parse", Expr.Literal.of(text));
        if (!(json instanceof Expr.Literal)) {
          throw TrinoError.INVALID_LITERAL.error(
              Errors.quoted(text) + " is not a valid JSON literal");
        }
        yield json;
      }
      default ->
          new TrinoLiterals(binding)
              .of(
                  TrinoTypeNames.find(type, List.of())
                      .orElseThrow(() -> TrinoError.TYPE_NOT_FOUND.error("Unknown type: " + type)),
                  text);
    };
  }

  private Expr cast(Syntax.Cast cast, boolean lenient) {
    Expr value = expressions.bind(cast.operand());
    DataType type = requireNonNull(cast.type().resolved());
    if (value.type().kind().isJson() == type.kind().isJson()
        || TrinoTypes.isUnknown(value.type())) {
      return lenient
          ? new TrinoCasts(binding).tryCast(value, type)
          : new TrinoCasts(binding).cast(value, type);
    }
    return lenient
        ? new Expr.Let(
            List.of(value), new Expr.Try(jsonCast(new Expr.Variable(0, value.type()), type)))
        : jsonCast(value, type);
  }

  private Expr jsonCast(Expr value, DataType type) {
    return type.kind().isJson()
        ? call("cast to json", value)
        : call("cast from json", value, new Expr.Literal(type, null));
  }

  private Expr extract(String function, Expr value) {
    DataType type = value.type();
    boolean clock = List.of("hour", "minute", "second").contains(function);
    boolean has =
        switch (type.kind()) {
          case TIMESTAMPTZ -> true;
          case TIMESTAMP -> !function.startsWith("timezone");
          case DATE -> !clock && !function.startsWith("timezone");
          case TIME -> clock;
          case INTERVAL ->
              type.equals(TrinoTypes.YEAR_MONTH)
                  ? List.of("year", "month").contains(function)
                  : clock || function.equals("day");
          default -> false;
        };
    if (!has) {
      throw TrinoError.TYPE_MISMATCH.error(
          "Cannot extract " + function.toUpperCase(Locale.ROOT) + " from " + TrinoTypes.name(type));
    }
    return call(function, value);
  }

  /** A timestamp with no zone is taken to be in the session's. */
  private Expr inZone(Expr value, Expr zone) {
    DataType type = value.type();
    if (type.is(TypeKind.TIME)) {
      throw Errors.unsupported("the type time with time zone is not supported");
    } else if (!type.is(TypeKind.TIMESTAMP) && !type.is(TypeKind.TIMESTAMPTZ)) {
      throw TrinoError.TYPE_MISMATCH.error(
          "AT TIME ZONE needs a time or a timestamp, not " + TrinoTypes.name(type));
    }
    return call(
        "at_timezone",
        new TrinoCasts(binding)
            .cast(value, TrinoTypes.zoned(TrinoTypes.digits(type), TrinoTypes.UTC)),
        zone);
  }

  /** In {@code ORDER BY}, a name may start with a row among the output columns. */
  private @Nullable Expr fieldOfOutput(List<String> names) {
    Expr value =
        expressions.output(names.get(0)).filter(row -> row.type().is(TypeKind.STRUCT)).orElse(null);
    for (int i = 1; value != null && i < names.size(); i++) {
      value = field(value, names.get(i));
    }
    return value;
  }

  private Expr field(Expr row, String name) {
    if (!row.type().is(TypeKind.STRUCT)) {
      throw TrinoError.TYPE_MISMATCH.error(
          "A value of type " + TrinoTypes.name(row.type()) + " has no fields");
    }
    List<Column> fields = row.type().fields();
    return IntStream.range(0, fields.size())
        .filter(i -> TrinoTypes.fieldName(fields.get(i)).filter(name::equalsIgnoreCase).isPresent())
        .mapToObj(i -> new Operations(binding).field(row, i))
        .findFirst()
        .orElseThrow(
            () ->
                TrinoError.INVALID_COLUMN_REFERENCE.error(
                    "Column reference '" + name + "' is invalid"));
  }

  private Expr choice(SqlCase choice, Expr subject) {
    List<Expr> values = new ArrayList<>(List.of(subject));
    values.addAll(expressions.bindAll(choice.getWhenOperands()));
    List<Expr> results = new ArrayList<>(expressions.bindAll(choice.getThenOperands()));
    results.add(
        choice.getElseOperand() == null
            ? new Expr.Literal(TrinoTypes.UNKNOWN, null)
            : expressions.bind(choice.getElseOperand()));
    int count = values.size();
    if (!(subject instanceof Expr.Literal) && values.lastIndexOf(subject) > 0) {
      throw Errors.unsupported("a CASE that compares a value with itself is not supported");
    }
    TrinoComparisons comparisons = new TrinoComparisons(binding);
    return comparisons.once(
        Stream.concat(alike(values, "CASE").stream(), alike(results, "CASE").stream()).toList(),
        all ->
            Conditions.choice(
                all.subList(1, count).stream()
                    .map(value -> comparisons.compare(Operator.EQ, all.get(0), value))
                    .toList(),
                all.subList(count, all.size() - 1),
                all.get(all.size() - 1)));
  }
}
