package io.lakegate.engine.duckdb;

import io.lakegate.api.result.ArrowTypes;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.lake.duckdb.DuckDbSql;
import io.lakegate.lake.type.SqlTypes;
import java.util.List;
import java.util.StringJoiner;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * Encoders trust a result's Arrow types, whatever DuckDB made of the SQL. Casting to them adds a
 * tenth to a lookup, so simple types, which rendered SQL already has, are only checked.
 */
final class ResultTypes {
  private ResultTypes() {}

  static boolean areSimple(List<Column> columns) {
    return !columns.isEmpty()
        && columns.stream()
            .map(Column::type)
            .allMatch(type -> type.fields().isEmpty() && !type.is(TypeKind.UUID));
  }

  /** For simple columns only. */
  static boolean match(List<Column> columns, Schema actual) {
    return types(ArrowTypes.schema(columns)).equals(types(actual));
  }

  private static List<ArrowType> types(Schema schema) {
    return schema.getFields().stream().map(Field::getType).toList();
  }

  static String cast(String sql, List<Column> columns) {
    StringJoiner select = new StringJoiner(", ").setEmptyValue("1");
    for (int i = 0; i < columns.size(); i++) {
      DataType type = columns.get(i).type();
      String column = "c" + (i + 1);
      select.add(
          canBeNamed(type) ? "CAST(" + column + " AS " + DuckDbSql.resultType(type) + ")" : column);
    }
    return "SELECT " + select + " FROM (" + sql + ")";
  }

  private static boolean canBeNamed(DataType type) {
    return (!type.is(TypeKind.STRUCT) || SqlTypes.hasDistinctNames(type.fields()))
        && type.fields().stream().allMatch(field -> canBeNamed(field.type()));
  }
}
