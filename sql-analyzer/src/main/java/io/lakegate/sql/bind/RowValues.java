package io.lakegate.sql.bind;

import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.function.FunctionTable;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.Records;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Builds {@linkplain Records row values}, and takes them apart. */
record RowValues(Binding binding) {
  /** Its fields are called f1, f2 and so on. */
  Expr of(List<Expr> values) {
    return named(
        IntStream.range(0, values.size())
            .mapToObj(i -> new Scope.Named("f" + (i + 1), values.get(i)))
            .toList());
  }

  /** Only the columns that the user sees, and null where an outer join has found no row. */
  Expr whole(Scope.Relation relation) {
    return Conditions.onlyIf(binding.marks.presence(relation), named(relation.columns()));
  }

  private Expr named(List<Scope.Named> fields) {
    if (fields.isEmpty()) {
      throw Errors.unsupported("a row value needs at least one field");
    }
    List<Expr> values =
        fields.stream()
            .map(field -> binding.casts.typed(NestedValues.servable(field.value(), field.name())))
            .toList();
    return row(
        values,
        Records.of(
            IntStream.range(0, values.size())
                .mapToObj(i -> new Column(fields.get(i).name(), values.get(i).type()))
                .toList()));
  }

  private static Expr row(List<Expr> values, DataType type) {
    return new Expr.Call(FunctionTable.POSTGRES.withSignature("_record(any...) any"), values, type);
  }

  /** Of any struct. The other columns of a whole row are then not read. */
  Expr field(Expr struct, int index) {
    if (struct instanceof Expr.Call row && row.is("_record")) {
      return row.children().get(index);
    } else if (struct instanceof Expr.Case choice
        && choice.results().size() == 1
        && choice.otherwise().isNullConstant()) {
      return Conditions.onlyIf(choice.conditions().get(0), field(choice.results().get(0), index));
    }
    return binding.calls.call("_field", struct, Expr.Literal.of(index + 1));
  }

  /** The fields of a row value, or else the one value. */
  List<Expr> spread(Expr value) {
    return Records.is(value.type())
        ? IntStream.range(0, value.type().fields().size()).mapToObj(i -> field(value, i)).toList()
        : List.of(value);
  }

  /** Several values as a row, if they are to be compared with a row value. */
  List<Expr> comparedWith(List<Expr> values, List<Expr> other) {
    if (values.size() == 1 || other.size() != 1 || !Records.is(other.get(0).type())) {
      return values;
    }
    List<Column> fields = other.get(0).type().fields();
    return List.of(
        of(
            IntStream.range(0, values.size())
                .mapToObj(
                    i ->
                        values.get(i).type().is(TypeKind.UNKNOWN) && i < fields.size()
                            ? binding.casts.to(values.get(i), fields.get(i).type())
                            : values.get(i))
                .toList()));
  }

  /** To a type of row that has as many fields. */
  Expr converted(Expr value, DataType type) {
    List<Expr> fields =
        IntStream.range(0, type.fields().size())
            .mapToObj(i -> binding.casts.to(field(value, i), type.fields().get(i).type()))
            .toList();
    return value instanceof Expr.Call call && call.is("_record")
        ? row(fields, type)
        : Conditions.onlyIf(Conditions.not(Conditions.isNull(value)), row(fields, type));
  }

  /** A client reads a row as text, and an array of rows as an array of texts. */
  Expr shown(Expr value) {
    return !Records.areIn(value.type())
        ? value
        : binding.casts.to(
            value,
            Records.is(value.type())
                ? DataType.TEXT
                : Grids.target(value, DataType.array(DataType.TEXT)));
  }

  /** An array with each element converted. */
  static Expr each(Binding binding, Expr array, UnaryOperator<Expr> conversion) {
    Expr.Local element = new Expr.Local(0, array.type().element());
    return binding.calls.call(
        "_each", array, new Expr.Lambda(List.of(element), conversion.apply(element)));
  }
}
