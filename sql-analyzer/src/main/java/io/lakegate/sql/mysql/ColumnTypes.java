package io.lakegate.sql.mysql;

import io.lakegate.sql.parse.TypeName;
import io.lakegate.sql.value.Errors;
import java.util.List;

/** MySQL's types, as a table's definition declares them. */
final class ColumnTypes {
  private ColumnTypes() {}

  /** The narrowest of our types that holds every value of MySQL's. */
  static TypeName stored(String name, List<Long> written, boolean unsigned, int position) {
    List<Integer> sizes =
        written.stream().map(size -> (int) Math.min(size, Integer.MAX_VALUE)).toList();
    if ((name.equals("tinyint") || name.equals("bit")) && sizes.equals(List.of(1))) {
      return new TypeName("bool", List.of(), 0, position);
    }
    String ours =
        switch (name) {
          case "bool", "boolean" -> "bool";
          case "tinyint", "year" -> "int2";
          case "smallint" -> unsigned ? "int4" : "int2";
          case "mediumint" -> "int4";
          case "int", "integer" -> unsigned ? "int8" : "int4";
          case "bigint" -> unsigned ? "numeric" : "int8";
          case "decimal", "dec", "numeric", "fixed" -> "numeric";
          case "float" -> sizes.size() == 1 && sizes.get(0) > 24 ? "float8" : "float4";
          case "double", "real" -> "float8";
          case "char", "character", "nchar", "varchar", "nvarchar" -> "varchar";
          case "tinytext", "text", "mediumtext", "longtext" -> "text";
          case "varbinary", "tinyblob", "blob", "mediumblob", "longblob" -> "bytea";
          case "date", "time" -> name;
          case "datetime" -> "timestamp";
          case "timestamp" -> "timestamptz";
          case "json" -> "jsonb";
          default ->
              throw Errors.unsupported("the type " + name + " is not supported").at(position);
        };
    if (ours.startsWith("float") && sizes.size() > 1) {
      throw Errors.unsupported("a float with a fixed number of decimals is not supported")
          .withHint("Use decimal.")
          .at(position);
    }
    List<Integer> kept =
        switch (ours) {
          case "numeric" ->
              name.equals("bigint") ? List.of(20) : sizes.isEmpty() ? List.of(10) : sizes;
          case "varchar" -> sizes.isEmpty() ? List.of(1) : sizes;
          case "time", "timestamp", "timestamptz" -> sizes.isEmpty() ? List.of(0) : sizes;
          default -> List.of();
        };
    return new TypeName(ours, kept, 0, position);
  }
}
