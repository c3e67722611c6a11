package io.lakegate.sql.bind;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.value.Errors;
import java.util.List;
import java.util.stream.Stream;

/** Binds a call whose last arguments are the elements of an array, marked {@code VARIADIC}. */
record VariadicCalls(Binding binding) {
  Expr of(String name, List<Expr> first, Expr given) {
    boolean path = name.matches("jsonb?_extract_path(_text)?");
    if (!given.type().is(TypeKind.ARRAY) && !(path && given.type().is(TypeKind.UNKNOWN))) {
      throw new GatewayException(ErrorCode.DATATYPE_MISMATCH, "VARIADIC argument must be an array");
    }
    Expr array = new Grids(binding).flat(given);
    List<Expr> all = Stream.concat(first.stream(), Stream.of(array)).toList();
    List<Expr> elements = PredicateBinder.elements(array);
    String meaning =
        switch (name + "/" + first.size()) {
          case "concat/0" -> "array_to_string($1, '')";
          case "concat_ws/1" -> "array_to_string($2, $1)";
          case "num_nulls/0" -> "cardinality(array_positions($1, null))";
          case "num_nonnulls/0" -> "cardinality(array_remove($1, null))";
          case "json_extract_path/1", "jsonb_extract_path/1" -> "$1 #> $2";
          case "json_extract_path_text/1", "jsonb_extract_path_text/1" -> "$1 #>> $2";
          case "jsonb_build_array/0" -> "to_jsonb($1)";
          default -> "";
        };
    if (!meaning.isEmpty()) {
      return binding.calls.sql(meaning, all, null);
    } else if (!(name + "/" + first.size()).matches("format/1|jsonb?_build_(array|object)/0")) {
      throw Overloads.missing(name, all.stream().map(Expr::type).toList());
    } else if (elements == null) {
      throw Errors.unsupported("VARIADIC in " + name + " needs an array that is written out");
    }
    return binding.calls.call(name, Stream.concat(first.stream(), elements.stream()).toList());
  }
}
