package io.lakegate.lake.duckdb;

import io.lakegate.lake.duckdb.worker.Task;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.function.Function;
import org.apache.iceberg.util.BucketUtil;
import org.duckdb.DuckDBFunctions;
import org.jspecify.annotations.Nullable;

/** Gives DuckDB the hash behind Iceberg's bucket transform, computed by Iceberg's own code. */
public final class BucketHashes {
  /** Takes a {@code BIGINT}. */
  public static final String OF_LONG = "iceberg_hash_long";

  /** Takes bytes as hexadecimal text. */
  public static final String OF_HEX = "iceberg_hash_hex";

  /** Takes a decimal as text, with all the digits of its scale. */
  public static final String OF_DECIMAL = "iceberg_hash_decimal";

  static final Task<Boolean> REGISTER = worker -> register(worker.jdbc());

  private BucketHashes() {}

  private static boolean register(Connection connection) throws SQLException {
    register(connection, OF_LONG, Long.class, value -> BucketUtil.hash(value.longValue()));
    register(
        connection,
        OF_HEX,
        String.class,
        hex -> BucketUtil.hash(ByteBuffer.wrap(HexFormat.of().parseHex(hex))));
    register(connection, OF_DECIMAL, String.class, text -> BucketUtil.hash(new BigDecimal(text)));
    return true;
  }

  private static <T> void register(
      Connection connection, String name, Class<T> input, Function<T, Integer> hash)
      throws SQLException {
    Function<@Nullable T, @Nullable Integer> nullSafe =
        value -> value == null ? null : hash.apply(value);
    try (var function = DuckDBFunctions.scalarFunction()) {
      function
          .withName(name)
          .withParameter(input)
          .withReturnType(Integer.class)
          .withFunction(nullSafe)
          .register(connection);
    }
  }
}
