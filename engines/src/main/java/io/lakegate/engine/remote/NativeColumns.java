package io.lakegate.engine.remote;

import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The columns of a result that the gateway has not typed itself. */
final class NativeColumns {
  private static final int MICROSECOND_DIGITS = 6;

  private NativeColumns() {}

  static List<Column> of(@Nullable ResultSetMetaData result) throws SQLException {
    List<Column> columns = new ArrayList<>();
    for (int i = 1; result != null && i <= result.getColumnCount(); i++) {
      columns.add(new Column(result.getColumnLabel(i), type(result, i)));
    }
    return columns;
  }

  /** A type with no lossless match comes as the driver's text. */
  private static DataType type(ResultSetMetaData result, int column) throws SQLException {
    String name =
        result
            .getColumnTypeName(column)
            .toLowerCase(Locale.ROOT)
            .replaceFirst("\\([\\d, ]+\\)", "");
    return switch (name) {
      case "boolean" -> DataType.BOOLEAN;
      case "tinyint", "smallint" -> DataType.SMALLINT;
      case "integer" -> DataType.INTEGER;
      case "bigint" -> DataType.BIGINT;
      case "real" -> DataType.REAL;
      case "double" -> DataType.DOUBLE;
      case "decimal", "number" ->
          DataType.numeric(result.getPrecision(column), result.getScale(column));
      case "varbinary", "binary" -> DataType.BYTEA;
      case "date" -> DataType.DATE;
      case "timestamp", "timestampntz" ->
          result.getScale(column) <= MICROSECOND_DIGITS ? DataType.TIMESTAMP : DataType.TEXT;
      default -> DataType.TEXT;
    };
  }
}
