package io.lakegate.sql.trino.function;

import static io.lakegate.sql.trino.function.WindowFunctions.IGNORING;

import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TrinoTypes;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Template;
import java.util.List;
import java.util.stream.IntStream;

/** Renders a function on Trino as itself, between the types that carry values and its own. */
final class OnTrino {
  private OnTrino() {}

  static Template itself(Entry entry, List<Expr> operands, DataType type) {
    String name = entry.signature().name();
    List<String> arguments =
        IntStream.range(0, operands.size())
            .mapToObj(i -> restored("$" + (i + 1), operands.get(i), entry.signature().parameter(i)))
            .toList();
    String listed = String.join(", ", arguments);
    String call =
        switch (entry.routine().kind()) {
          case SCALAR -> name + "(" + listed + ")";
          case WINDOW ->
              name.startsWith(IGNORING)
                  ? name.replace(IGNORING, "") + "(" + listed + ") " + IGNORING + "$@"
                  : name + "(" + listed + ")$@";
          default -> name + "($D" + listed + "$O)$@";
        };
    return new Template(
        switch (type.kind()) {
          case JSON -> isOpaque(entry) ? call : "json_format(" + call + ")";
          case TIMESTAMPTZ -> "at_timezone(CAST(" + call + " AS $T), 'UTC')";

          default -> "CAST(" + call + " AS $T)";
        },
        operands);
  }

  /** Whether the result is a value of the arguments, which the function does not look into. */
  private static boolean isOpaque(Entry entry) {
    return Character.isUpperCase(entry.signature().result().name().charAt(0));
  }

  /** JSON stays text, which Trino's JSON functions take too. */
  private static String restored(String sql, Expr operand, TypePattern parameter) {
    DataType type = operand.type();
    if (operand instanceof Expr.Lambda) {
      return sql;
    }
    String cast = "CAST(" + sql + " AS " + TrinoTypes.name(type) + ")";
    return switch (type.kind()) {
      case TIMESTAMPTZ ->
          TrinoTypes.zone(type)
              .map(zone -> "at_timezone(" + cast + ", '" + zone.getId() + "')")
              .orElse(cast);
      case TIME, TIMESTAMP, SMALLINT, CHAR -> cast;
      case INTERVAL ->
          switch (parameter.name()) {
            case "months" -> "(INTERVAL '1' MONTH * " + sql + "[1])";
            case "millis" -> "(INTERVAL '0.001' SECOND * (" + sql + "[3] / 1000))";
            default -> sql;
          };
      default -> sql;
    };
  }
}
