package io.lakegate.engine.snowflake;

import io.lakegate.api.result.ArrowTypes;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.engine.ArrowValues;
import io.lakegate.lake.duckdb.worker.Task;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/** Runs SQL in DuckDB, and encodes the rows in Arrow the way Snowflake's driver expects them. */
final class MockResults {
  private MockResults() {}

  /** A column's logical type, the vector that holds it, and the SQL for that vector's values. */
  private record Encoding(String logical, int scale, DataType vector, String sql) {}

  private static Encoding encoding(String type, int scale) {
    return switch (type.replaceAll("\\(.*", "")) {
      case "BOOLEAN" -> new Encoding("BOOLEAN", 0, DataType.BOOLEAN, "?");
      case "SMALLINT", "INTEGER", "BIGINT" -> new Encoding("FIXED", 0, DataType.BIGINT, "?");
      case "DECIMAL" -> new Encoding("FIXED", scale, DataType.numeric(38, scale), "?");
      case "FLOAT", "DOUBLE" -> new Encoding("REAL", 0, DataType.DOUBLE, "?");
      case "BLOB" -> new Encoding("BINARY", 0, DataType.BYTEA, "?");
      case "DATE" -> new Encoding("DATE", 0, DataType.DATE, "? - DATE '1970-01-01'");
      case "TIME" -> new Encoding("TIME", 6, DataType.BIGINT, "epoch_us(?)");
      case "TIMESTAMP" -> new Encoding("TIMESTAMP_NTZ", 6, DataType.BIGINT, "epoch_us(?)");
      case "TIMESTAMP WITH TIME ZONE" ->
          new Encoding("TIMESTAMP_LTZ", 6, DataType.BIGINT, "epoch_us(?)");
      default -> new Encoding("TEXT", 0, DataType.TEXT, "?");
    };
  }

  static Map<String, Object> column(String name, String type, int scale) {
    return Map.of(
        "name",
        name,
        "type",
        type,
        "scale",
        scale,
        "precision",
        38,
        "nullable",
        true,
        "length",
        1000,
        "byteLength",
        1000);
  }

  /** The reply, or DuckDB's own words for why there is none. */
  record Outcome(Map<String, Object> reply, String error) implements Serializable {
    Map<String, Object> get() throws SQLException {
      if (error != null) {
        throw new SQLException(error);
      }
      return reply;
    }
  }

  static Task<Outcome> arrow(String sql) {
    return worker -> {
      try {
        return new Outcome(arrow(worker.jdbc(), sql), null);
      } catch (SQLException e) {
        return new Outcome(null, e.getMessage());
      }
    };
  }

  private static Map<String, Object> arrow(Connection duckDb, String sql) throws SQLException {
    try (Statement statement = duckDb.createStatement()) {
      statement.execute("CREATE TEMP TABLE result AS " + sql);
      ResultSetMetaData types = statement.executeQuery("FROM result LIMIT 0").getMetaData();
      List<Encoding> encodings = new ArrayList<>();
      StringJoiner select = new StringJoiner(", ", "SELECT ", " FROM result");
      for (int i = 1; i <= types.getColumnCount(); i++) {
        encodings.add(encoding(types.getColumnTypeName(i), types.getScale(i)));
        select.add(encodings.get(i - 1).sql().replace("?", "c" + i));
      }
      return Map.of(
          "queryResultFormat", "arrow",
          "rowtype",
              encodings.stream()
                  .map(
                      encoding ->
                          column(
                              "C", encoding.logical().toLowerCase(Locale.ROOT), encoding.scale()))
                  .toList(),
          "rowsetBase64",
              Base64.getEncoder()
                  .encodeToString(stream(statement.executeQuery(select.toString()), encodings)));
    }
  }

  private static byte[] stream(ResultSet rows, List<Encoding> encodings) throws SQLException {
    List<Field> fields = new ArrayList<>();
    for (Encoding encoding : encodings) {
      Field plain =
          ArrowTypes.schema(List.of(new Column("C", encoding.vector()))).getFields().get(0);
      Map<String, String> metadata =
          Map.of(
              "logicalType", encoding.logical(), "precision", "38", "scale", "" + encoding.scale());
      fields.add(
          new Field(
              "C" + fields.size(),
              new FieldType(true, plain.getType(), null, metadata),
              List.of()));
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (BufferAllocator allocator = new RootAllocator();
        VectorSchemaRoot root = VectorSchemaRoot.create(new Schema(fields), allocator);
        ArrowStreamWriter writer = new ArrowStreamWriter(root, null, bytes)) {
      int row = 0;
      for (; rows.next(); row++) {
        for (int i = 0; i < fields.size(); i++) {
          DataType type = encodings.get(i).vector();
          Object value = rows.getObject(i + 1);
          if (value != null && type.is(TypeKind.BYTEA)) {
            value = ByteBuffer.wrap(rows.getBytes(i + 1));
          } else if (value != null && type.is(TypeKind.DATE)) {
            value = LocalDate.ofEpochDay(rows.getLong(i + 1));
          }
          ArrowValues.set(root.getVector(i), type, row, value);
        }
      }
      if (row == 0) {
        return new byte[0];
      }
      root.setRowCount(row);
      writer.writeBatch();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }
}
