package io.lakegate.sql.bind;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.NumericForm;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.parse.SyntaxNode;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Modifiers;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.TypeNames;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/** Binds column names, and the ways into and out of arrays, structs and maps. */
final class NestedValues {
  private final ExpressionBinder expressions;
  private final Binding binding;
  private final Scope scope;

  NestedValues(ExpressionBinder expressions) {
    this.expressions = expressions;
    this.binding = expressions.binding();
    this.scope = expressions.clause().scope();
  }

  /** Empty if the construct is none of these. */
  Optional<Expr> bind(SqlNode node) {
    Syntax syntax = SyntaxNode.of(node);
    Expr bound = null;
    if (node.getKind() == SqlKind.ARRAY_VALUE_CONSTRUCTOR) {
      bound = array(expressions.bindAll(SyntaxNode.operands(node)));
    } else if (node.getKind() == SqlKind.ARRAY_QUERY_CONSTRUCTOR) {
      bound = collected(expressions.subquery(SyntaxNode.operands(node).get(0)));
    } else if (node instanceof SqlCall item && item.getKind() == SqlKind.ITEM) {
      bound =
          new Subscripts(expressions)
              .of(
                  expressions.bind(item.operand(0)),
                  List.of(new Syntax.Bracket(null, item.operand(1), false)));
    } else if (syntax instanceof Syntax.Subscripts subscripts) {
      bound =
          new Subscripts(expressions)
              .of(expressions.bind(subscripts.operand()), subscripts.brackets());
    } else if (syntax instanceof Syntax.Field field) {
      bound = field(expressions.bind(field.operand()), field.name());
    } else if (binding.follows(Convention.NO_ROW_VALUES)) {
      return Optional.empty();
    } else if (node.getKind() == SqlKind.ROW) {
      bound = new RowValues(binding).of(expressions.fields(node));
    } else if (syntax instanceof Syntax.Star star && star.of() != null) {
      bound = starred(star.of());
    }
    return Optional.ofNullable(bound);
  }

  /** The row that {@code owner.*} stands for. */
  Expr starred(SqlNode owner) {
    return relation(owner)
        .map(new RowValues(binding)::whole)
        .orElseGet(() -> expressions.bind(owner));
  }

  /** The table that stands before {@code .*}; empty if a value does. */
  Optional<Scope.Relation> relation(SqlNode owner) {
    if (!(owner instanceof SqlIdentifier name)) {
      return Optional.empty();
    }
    Optional<Scope.Relation> relation = scope.relation(name.names);
    if (relation.isEmpty()
        && name.isSimple()
        && scope.column(name.getSimple(), binding.follows(Convention.CASELESS_COLUMNS)).isEmpty()) {
      throw missingRelation(name.getSimple());
    }
    return relation;
  }

  /** The columns of a table, or the fields of a struct, that {@code owner.*} stands for. */
  List<Scope.Named> columnsOf(SqlNode owner) {
    Optional<Scope.Relation> relation = relation(owner);
    if (relation.isPresent()) {
      return relation.get().columns();
    }
    Expr struct = expressions.bind(owner);
    requireStruct(struct, "*");
    List<Column> fields = struct.type().fields();
    return IntStream.range(0, fields.size())
        .mapToObj(
            i -> new Scope.Named(fields.get(i).name(), new RowValues(binding).field(struct, i)))
        .toList();
  }

  /** A column, maybe after its table's name, and maybe followed by fields of a struct. */
  Expr column(List<String> name) {
    for (int start = Math.min(name.size() - 1, 3); start >= 0; start--) {
      Optional<Expr> column =
          start == 0
              ? scope.column(name.get(0), binding.follows(Convention.CASELESS_COLUMNS))
              : inRelation(name.subList(0, start), name.get(start));
      if (column.isPresent()
          && (start == name.size() - 1 || column.get().type().is(TypeKind.STRUCT))) {
        Expr value = column.get();
        for (String field : name.subList(start + 1, name.size())) {
          value = field(value, field);
        }
        return servable(value, name.get(start));
      }
    }
    if (binding.follows(Convention.NO_ROW_VALUES)) {
      throw undefined("\"" + String.join(".", name) + "\"", "", List.of());
    }
    if (name.size() > 1) {
      throw missingRelation(name.get(name.size() - 2));
    }
    Optional<Scope.Relation> whole = scope.relation(name);
    if (whole.isPresent()
        && whole.get().columns().size() == 1
        && whole.get().columns().get(0).name().equals(FromBinder.JSON_ELEMENT)) {
      return whole.get().columns().get(0).value();
    }
    if (whole.isPresent()) {
      return new RowValues(binding).whole(whole.get());
    }
    throw undefined("\"" + name.get(0) + "\"", name.get(0), scope.columns());
  }

  static GatewayException missingRelation(String name) {
    return new GatewayException(
        ErrorCode.UNDEFINED_TABLE, "missing FROM-clause entry for table \"" + name + "\"");
  }

  static Expr servable(Expr column, String name) {
    if (column instanceof Expr.ColumnRef && column.type().is(TypeKind.UNKNOWN)) {
      throw Errors.unsupported("column \"" + name + "\" has an Iceberg type that cannot be served")
          .withHint("Select the other columns by name.");
    }
    return column;
  }

  private Optional<Expr> inRelation(List<String> relation, String name) {
    return scope
        .relation(relation)
        .map(
            found ->
                Scope.find(found.columns(), name, binding.follows(Convention.CASELESS_COLUMNS))
                    .orElseThrow(
                        () -> undefined(found.name() + "." + name, name, found.columns())));
  }

  private static GatewayException undefined(
      String shown, String name, List<Scope.Named> candidates) {
    GatewayException error =
        new GatewayException(ErrorCode.UNDEFINED_COLUMN, "column " + shown + " does not exist");
    return candidates.stream()
        .filter(column -> column.name().equalsIgnoreCase(name))
        .findFirst()
        .map(
            column ->
                error.withHint("Perhaps you meant \"" + column.name() + "\", in double quotes."))
        .orElse(error);
  }

  private static void requireStruct(Expr struct, String name) {
    if (!struct.type().is(TypeKind.STRUCT)) {
      throw new GatewayException(
          ErrorCode.WRONG_OBJECT_TYPE,
          "column notation ."
              + name
              + " applied to type "
              + TypeNames.shown(struct.type())
              + ", which is not a composite type");
    }
  }

  Expr field(Expr struct, String name) {
    requireStruct(struct, name);
    List<String> names = struct.type().fields().stream().map(Column::name).toList();
    int index = names.indexOf(binding.spelling(name, names));
    if (index < 0) {
      throw new GatewayException(
          ErrorCode.UNDEFINED_COLUMN, "field \"" + name + "\" not found in " + struct.type());
    }
    return new RowValues(binding).field(struct, index);
  }

  private Expr array(List<Expr> elements) {
    if (elements.isEmpty()) {
      throw new GatewayException(
              ErrorCode.INDETERMINATE_DATATYPE, "cannot determine type of empty array")
          .withHint("Cast it, as in ARRAY[]::integer[].");
    }
    DataType common = binding.casts.commonType(elements, "ARRAY");
    // For the engines and protocols that do not carry each element's own scale.
    boolean mixedScales =
        common.is(TypeKind.NUMERIC)
            && common.form() == NumericForm.FIXED
            && elements.stream().anyMatch(element -> element.type().scale() < common.scale());
    DataType type =
        mixedScales
            ? DataType.numeric(common.precision(), common.scale(), NumericForm.TRIMMED)
            : common;
    return new Grids(binding)
        .stacked(
            binding.calls.call(
                "_array",
                elements.stream().map(element -> binding.casts.to(element, type)).toList()),
            false);
  }

  private Expr collected(Query query) {
    if (query.columns().size() != 1) {
      throw new GatewayException(ErrorCode.SYNTAX_ERROR, "subquery must return only one column");
    }
    Layers.Exposed rows = Layers.expose(binding, query, List.of());
    Modifiers inOrder = new Modifiers(false, rows.order(), null, null);
    Expr array =
        new Grids(binding)
            .stacked(
                binding.calls.sql("coalesce(array_agg($1), '{}')", rows.items(), inOrder), true);
    return new Expr.Scalar(Layers.over(rows.source(), List.of(array)), array.type());
  }
}
