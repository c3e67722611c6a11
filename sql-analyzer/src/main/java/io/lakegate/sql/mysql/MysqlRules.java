package io.lakegate.sql.mysql;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.Introspection;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.MysqlTypes;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.bind.Binding;
import io.lakegate.sql.bind.CallBinder;
import io.lakegate.sql.bind.Conditions;
import io.lakegate.sql.bind.Convention;
import io.lakegate.sql.bind.ExpressionBinder;
import io.lakegate.sql.bind.Layers;
import io.lakegate.sql.bind.OutputNames;
import io.lakegate.sql.bind.Overloads;
import io.lakegate.sql.bind.Rules;
import io.lakegate.sql.bind.Scope;
import io.lakegate.sql.bind.TypeRules;
import io.lakegate.sql.function.FunctionTable;
import io.lakegate.sql.mysql.function.MysqlCollations;
import io.lakegate.sql.mysql.function.MysqlDateArithmetic;
import io.lakegate.sql.mysql.function.MysqlDecimals;
import io.lakegate.sql.mysql.function.MysqlFunctions;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.parse.SyntaxNode;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Modifiers;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.tree.Routine;
import io.lakegate.sql.tree.Slot;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;

/** MySQL's rules, which convert any value to the type that its place calls for. */
record MysqlRules(Binding binding) implements Rules {
  @Override
  public Set<Convention> conventions() {
    return EnumSet.complementOf(
        EnumSet.range(Convention.ORDER_ON_OUTPUT, Convention.EXACT_RECURSION));
  }

  @Override
  public Optional<Expr> bind(ExpressionBinder expressions, SqlNode node) {
    Syntax syntax = SyntaxNode.of(node);
    Expr bound = null;
    if (syntax instanceof Syntax.Text text) {
      bound = Expr.Literal.of(text.value());
    } else if (syntax instanceof Syntax.Bytes bytes) {
      bound =
          new Expr.Literal(DataType.BYTEA, ByteBuffer.wrap(HexFormat.of().parseHex(bytes.hex())));
    } else if (syntax instanceof Syntax.Numeral number
        && (number.digits().contains("e") || number.digits().contains("E"))) {
      bound =
          new Expr.Literal(
              DataType.DOUBLE, binding.conversions.parse(number.digits(), DataType.DOUBLE));
    } else if (syntax instanceof Syntax.Numeral number && number.digits().length() > 18) {
      BigDecimal value = (BigDecimal) binding.conversions.parse(number.digits(), DataType.NUMERIC);
      int bits =
          value.scale() == 0 && !number.digits().contains(".")
              ? value.toBigInteger().bitLength()
              : Integer.MAX_VALUE;
      bound =
          bits < Long.SIZE
              ? null
              : bits == Long.SIZE && value.signum() > 0
                  ? new Expr.Literal(MysqlTypes.UNSIGNED, value)
                  : MysqlDecimals.constant(value);
    } else if (node instanceof SqlDynamicParam parameter) {
      Expr value = binding.parameters.get(parameter.getIndex() + 1, binding.conversions);
      bound =
          value instanceof Expr.Literal && !value.isNullConstant()
              ? binding.casts.typed(value)
              : value;
    } else if (node instanceof SqlCall in
        && in.getKind() == SqlKind.IN
        && in.operand(0).getKind() != SqlKind.ROW) {
      bound = in(expressions.bind(in.operand(0)), expressions.bindAll(in.<SqlNodeList>operand(1)));
    } else if (syntax instanceof Syntax.Call call) {
      bound = call(expressions, call);
    }
    return Optional.ofNullable(bound);
  }

  /** Each kind of value in the list is compared in its own way. */
  private Expr in(Expr operand, List<Expr> values) {
    Map<Boolean, List<Expr>> byKind =
        values.stream().collect(Collectors.partitioningBy(value -> value.type().kind().isString()));
    return Conditions.or(
        byKind.values().stream().map(list -> binding.comparisons.in(operand, list)).toList());
  }

  private Expr call(ExpressionBinder expressions, Syntax.Call call) {
    Routine.Kind kind = routines(call.simpleName()).get(0).kind();
    if (call.simpleName().equals("rand") && call.arguments().size() == 1) {
      return SpecialCalls.seededRandom(expressions, call.arguments().get(0), binding);
    }
    if (kind != Routine.Kind.SCALAR) {
      return new CallBinder(expressions).aggregate(call, kind);
    }
    if (call.distinct() || call.over() != null) {
      throw new GatewayException(
          ErrorCode.SYNTAX_ERROR, call.simpleName() + " is not an aggregate or a window function");
    }
    return call(
        call.simpleName(), new WrittenArguments(expressions, binding).of(call), Modifiers.NONE);
  }

  private static List<Routine> routines(String name) {
    List<Routine> routines = FunctionTable.POSTGRES.named(MysqlFunctions.PREFIX + name);
    if (routines.isEmpty()) {
      throw new GatewayException(
              ErrorCode.UNDEFINED_FUNCTION,
              "FUNCTION " + name + " does not exist, or is not supported")
          .withHint("docs/mysql-functions.md lists what can be called.");
    }
    return routines;
  }

  @Override
  public Expr call(String name, List<Expr> arguments, Modifiers modifiers) {
    FractionDigits digits = new FractionDigits(binding);
    Expr result = new SpecialCalls(binding, this::plainCall).call(name, arguments, modifiers);
    if (name.matches("greatest|least")
        && TypeRules.isPoint(result.type().kind())
        && arguments.stream().anyMatch(value -> value.type().kind().isString())) {
      Expr stated = digits.stated(result, digits.ofCall(name, arguments));
      return binding.casts.to(stated, MysqlDateArithmetic.ofText(stated.type()));
    }
    return MysqlTypes.hasClock(result.type()) && !MysqlDateArithmetic.isOfText(result)
        ? digits.stated(result, digits.ofCall(name, arguments))
        : binding.casts.to(result, MysqlDecimals.withZeros(result.type(), name, arguments));
  }

  private Expr plainCall(String name, List<Expr> arguments, Modifiers modifiers) {
    Routine routine =
        routines(name).stream()
            .filter(each -> each.takes(arguments.size()))
            .findFirst()
            .orElseThrow(
                () ->
                    new GatewayException(
                        ErrorCode.UNDEFINED_FUNCTION,
                        "Incorrect or unsupported parameter count in the call to '" + name + "'"));
    List<Expr> elements =
        IntStream.range(0, arguments.size())
            .filter(i -> routine.parameter(i).role() == Slot.Role.ELEMENT)
            .mapToObj(arguments::get)
            .toList();
    DataType element = elements.isEmpty() ? DataType.TEXT : commonType(elements, name);
    List<Expr> converted =
        IntStream.range(0, arguments.size())
            .mapToObj(
                i ->
                    switch (routine.parameter(i).role()) {
                      case EXACT -> as(arguments.get(i), routine.parameter(i).type());
                      case ELEMENT -> converted(arguments.get(i), element);
                      case ANY, ARRAY -> new FractionDigits(binding).stated(arguments.get(i));
                    })
            .toList();
    Overloads.Choice choice = new Overloads.Choice(routine, MysqlDecimals.withoutBranches(element));
    Expr result = binding.calls.apply(choice, converted, modifiers);
    // A null result has the type that other values would give, which shows beside them. That of
    // a sum of times would depend on what a text holds.
    return result.isNullConstant()
            && result.type().is(TypeKind.UNKNOWN)
            && converted.stream().anyMatch(Expr::isNullConstant)
            && !name.matches("addtime|subtime|timediff")
        ? new Expr.Literal(
            binding
                .calls
                .apply(choice, converted.stream().map(MysqlRules::anyOfItsType).toList(), modifiers)
                .type(),
            null)
        : result;
  }

  private static Expr anyOfItsType(Expr value) {
    DataType type = value.type();
    return value.isNullConstant() && !type.is(TypeKind.UNKNOWN)
        ? new Expr.Variable(0, type)
        : value;
  }

  /** The function table has a conversion to each family of types. */
  private Expr as(Expr value, DataType type) {
    String family =
        switch (type.kind()) {
          case BOOLEAN -> "bool";
          case SMALLINT, INTEGER, BIGINT -> "int8";
          case NUMERIC -> "number";
          case REAL, DOUBLE -> "float8";
          case CHAR, VARCHAR, TEXT, UUID -> "text";
          case TIMESTAMP, TIMESTAMPTZ -> "timestamp";
          case JSON, JSONB -> "jsonb";
          case BYTEA, DATE, TIME, INTERVAL -> type.kind().name().toLowerCase(Locale.ROOT);
          case ARRAY, STRUCT, MAP, UNKNOWN -> "";
        };
    if (value.isNullConstant()) {
      return new Expr.Literal(type, null);
    }
    boolean showsDigits = type.kind().isString() || type.kind().isNumber();
    return family.isEmpty() || value.type().is(type.kind())
        ? value
        : binding.calls.call(
            "_as_" + family, showsDigits ? new FractionDigits(binding).stated(value) : value);
  }

  @Override
  public Expr required(Expr value, DataType type, String clause) {
    return binding.casts.required(as(value, type), type, clause);
  }

  @Override
  public Expr assigned(Expr value, TableColumn column) {
    TypeKind from = value.type().kind();
    DataType type = column.type();
    Expr converted;
    if (type.is(TypeKind.BOOLEAN) && from != TypeKind.BOOLEAN) {
      converted =
          binding.calls.sql(
              "case when $1 <> 0 and $1 <> 1 then _fail('22003', $2) else $1 = 1 end",
              List.of(
                  as(value, DataType.NUMERIC),
                  Expr.Literal.of(
                      "column '" + column.name() + "' is a boolean, and holds only 0 and 1")),
              null);
    } else if (type.kind().isNumber() && from.isString()) {
      converted =
          binding.casts.to(
              value, type.kind().isInteger() ? DataType.numeric(DataType.MAX_PRECISION, 0) : type);
    } else if (TypeRules.isPoint(type.kind())) {
      Expr point = binding.calls.call("_real_year", as(value, type));
      converted =
          type.is(TypeKind.TIMESTAMPTZ) && !point.type().is(TypeKind.TIMESTAMPTZ)
              ? binding.calls.call("_instant", point)
              : point;
    } else {
      converted =
          type.is(TypeKind.UUID) ? binding.casts.to(as(value, type), type) : as(value, type);
    }
    return binding.casts.assigned(kept(converted), column);
  }

  /** JSON loses the marks of its types. */
  @Override
  public Expr kept(Expr value) {
    return value.type().is(TypeKind.JSONB) && !isStored(value)
        ? binding.calls.call("_json_shown", value)
        : value;
  }

  @Override
  public DataType commonType(List<Expr> values, String construct) {
    return new CommonTypes(binding).of(values, construct);
  }

  @Override
  public Expr converted(Expr value, DataType type) {
    boolean widens = value.type().kind().isInteger() && type.kind().isNumber();
    return MysqlDecimals.branch(widens ? value : as(value, type), type, binding.casts::to);
  }

  @Override
  public List<Expr> comparable(List<Expr> values) {
    return new MysqlComparisons(binding).comparable(values);
  }

  @Override
  public List<Expr> paired(Expr left, Expr right) {
    return List.of(left, right);
  }

  @Override
  public Expr sortable(Expr value) {
    return value.type().kind().isJson()
        ? binding.calls.call("_json_sort_key", binding.calls.call("_json_value", value))
        : matchable(value);
  }

  @Override
  public Expr matchable(Expr value) {
    return value.type().kind().isJson() || MysqlCollations.isCollated(value)
        ? comparable(List.of(value)).get(0)
        : value;
  }

  /** A computed truth value or integer is a {@code BIGINT}, and a time has its digits. */
  @Override
  public Query shown(Query query) {
    FractionDigits digits = new FractionDigits(binding);
    return Layers.converted(
        binding,
        query,
        (index, item) -> {
          boolean stored =
              (item instanceof Expr.GroupKey key ? key.key() : item) instanceof Expr.ColumnRef;
          return switch (item.type().kind()) {
            case BOOLEAN, SMALLINT, INTEGER -> stored ? item : as(item, DataType.BIGINT);
            case CHAR -> as(item, DataType.TEXT);
            case TEXT -> MysqlCollations.bare(item);
            case NUMERIC -> MysqlDecimals.shown(item);
            case JSONB -> kept(item);
            case DATE, TIME, INTERVAL, TIMESTAMP, TIMESTAMPTZ ->
                MysqlDateArithmetic.isOfText(item)
                    ? as(item, DataType.TEXT)
                    : digits.stated(item, digits.of(query, index));
            default -> item;
          };
        });
  }

  /**
   * A table's column is named as it was written; that of a subquery or a view, as it was defined.
   */
  @Override
  public String outputName(SqlNode item, Scope scope) {
    String written = OutputNames.of(item);
    if (!(item instanceof SqlIdentifier name)) {
      return written;
    }
    List<Scope.Named> columns =
        name.isSimple()
            ? scope.columns()
            : scope.relation(name.skipLast(1).names).map(Scope.Relation::columns).orElse(List.of());
    return columns.stream().anyMatch(column -> column.name().equals(written))
        ? written
        : columns.stream()
            .filter(column -> column.name().equalsIgnoreCase(written) && !isStored(column.value()))
            .map(Scope.Named::name)
            .findFirst()
            .orElse(written);
  }

  private boolean isStored(Expr value) {
    return value instanceof Expr.ColumnRef column
        && binding.tables().stream()
            .anyMatch(
                table ->
                    table.id() == column.source()
                        && !Introspection.isCatalogSchema(table.ref().name().schema()));
  }
}
