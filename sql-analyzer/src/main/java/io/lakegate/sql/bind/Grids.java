package io.lakegate.sql.bind;

import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Routine;
import io.lakegate.sql.tree.Slot;
import io.lakegate.sql.value.Dimensions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Binds what is done with PostgreSQL's arrays of {@linkplain Dimensions several dimensions}. */
record Grids(Binding binding) {
  /** An array of arrays as one array, which an aggregate may have gathered. Others as they are. */
  Expr stacked(Expr array, boolean aggregated) {
    return array.type().is(TypeKind.ARRAY) && array.type().element().is(TypeKind.ARRAY)
        ? binding.calls.call("_stacked", array, Conditions.constant(aggregated))
        : array;
  }

  Expr flat(Expr value) {
    return Dimensions.areSeveral(value.type()) ? binding.calls.call("_flat", value) : value;
  }

  /** A cast to an array type keeps the value's dimensions, whatever the type's name says. */
  static DataType target(Expr value, DataType type) {
    if (!type.is(TypeKind.ARRAY) || !type.element().fields().isEmpty()) {
      return type;
    } else if (value instanceof Expr.Literal literal && literal.value() instanceof String text) {
      long braces =
          text.chars()
              .filter(c -> !Character.isWhitespace(c))
              .takeWhile(c -> c == '{')
              .limit(6)
              .count();
      return braces < 2 ? type : Dimensions.array(type.element(), (int) braces);
    }
    return Dimensions.areSeveral(value.type())
        ? Dimensions.array(type.element(), Dimensions.of(value.type()))
        : type;
  }

  /** Whether it is one of the functions that are defined on arrays of one dimension. */
  static boolean takesArrays(Routine routine) {
    return !routine.isInternal()
        && routine.kind() == Routine.Kind.SCALAR
        && routine.parameters().stream().anyMatch(Grids::isArray);
  }

  private static boolean isArray(Slot slot) {
    return slot.role() == Slot.Role.ARRAY || slot.type().is(TypeKind.ARRAY);
  }

  /** Empty unless one of the arrays has several dimensions. */
  Optional<Expr> call(Overloads.Choice choice, List<Expr> given) {
    List<Expr> arguments = new ArrayList<>(given);
    for (int i = 0; i < given.size(); i++) {
      Slot slot = choice.routine().parameter(i);
      if (isArray(slot) && given.get(i).type().is(TypeKind.UNKNOWN)) {
        DataType type =
            target(
                given.get(i),
                slot.role() == Slot.Role.ARRAY ? DataType.array(choice.element()) : slot.type());
        arguments.set(i, binding.casts.to(given.get(i), type));
      }
    }
    return arguments.stream().anyMatch(argument -> Dimensions.areSeveral(argument.type()))
        ? Optional.of(call(choice.routine().name(), arguments))
        : Optional.empty();
  }

  private Expr call(String name, List<Expr> arguments) {
    return switch (name) {
      case "cardinality", "unnest", "array_to_string", "@>", "<@", "&&", "json_object" ->
          binding.calls.call(name, arguments.stream().map(this::flat).toList());
      case "jsonb_object" ->
          sql(
              arguments.size() == 1 ? "json_object($1)::jsonb" : "json_object($1, $2)::jsonb",
              arguments);
      case "array_length" -> sql("_element(_lengths($1), $2)", arguments);
      case "array_lower" -> sql("case when array_length($1, $2) > 0 then 1 end", arguments);
      case "array_ndims" -> sql("nullif(cardinality(_lengths($1)), 0)", arguments);
      case "array_dims" -> sql("_bounds($1)", arguments);
      case "generate_subscripts" -> {
        List<Expr> ends =
            List.of(Expr.Literal.of(1), call("array_length", arguments.subList(0, 2)));
        if (arguments.size() > 2) {
          throw Dimensions.refusal("reversing subscripts");
        }
        yield sql("_series($1, $2, 1)", ends);
      }
      case "array_to_json" ->
          sql(arguments.size() == 1 ? "_json($1)" : "_json_lines($1, $2)", arguments);
      case "array_cat", "||" -> concatenation(arguments);
      default -> throw Dimensions.refusal(name);
    };
  }

  /** An array of one dimension less is one more element. */
  private Expr concatenation(List<Expr> arrays) {
    if (!arrays.stream().allMatch(array -> array.type().is(TypeKind.ARRAY))) {
      throw Dimensions.refusal("appending a single value");
    }
    int most = arrays.stream().mapToInt(array -> Dimensions.of(array.type())).max().orElseThrow();
    List<Expr> alike =
        arrays.stream()
            .map(
                array ->
                    Dimensions.of(array.type()) == most
                        ? array
                        : stacked(binding.calls.call("_array", array), false))
            .map(array -> (Expr) new Expr.Cast(array, array.type().carrier()))
            .toList();
    return stacked(binding.calls.call("array_cat", alike), false);
  }

  private Expr sql(String expression, List<Expr> arguments) {
    return binding.calls.sql(expression, arguments, null);
  }
}
