package io.lakegate.lake.duckdb;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.engine.EngineSql;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.lake.duckdb.worker.Task;
import io.lakegate.lake.scan.ParquetField;
import io.lakegate.lake.scan.ParquetField.Shape;
import io.lakegate.lake.scan.ParquetType;
import io.lakegate.lake.variant.ShreddedParts;
import io.lakegate.lake.variant.VariantBytes;
import io.lakegate.lake.variant.VariantJson;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Base64;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.variants.PhysicalType;
import org.duckdb.DuckDBFunctions;
import org.jspecify.annotations.Nullable;

/**
 * Variants inside DuckDB, as structs of their bytes. Its own type would change them: it takes a
 * variant's null for SQL's.
 */
final class VariantSql {
  static final String TYPE = "STRUCT(metadata BLOB, \"value\" BLOB)";

  static final Task<Boolean> REGISTER = worker -> register(worker.jdbc());

  private static final String TO_JSON = "lakegate_variant_json";
  private static final String FROM_JSON = "lakegate_json_variant";
  private static final String JOINED = "lakegate_joined_variant";

  private interface Body {
    String apply(String first, String second) throws IOException;
  }

  private VariantSql() {}

  private static boolean register(Connection connection) throws SQLException {
    register(
        connection, TO_JSON, (metadata, value) -> VariantJson.of(bytes(metadata), bytes(value)));
    register(
        connection,
        JOINED,
        (metadata, parts) -> text(ShreddedParts.joined(bytes(metadata), parts)));
    register(
        connection,
        FROM_JSON,
        (json, separator) -> {
          VariantBytes variant = VariantBytes.ofJson(json);
          return text(variant.metadata()) + separator + text(variant.value());
        });
    return true;
  }

  private static void register(Connection connection, String name, Body body) throws SQLException {
    BiFunction<@Nullable String, @Nullable String, @Nullable String> guarded =
        (first, second) -> {
          try {
            return first == null || second == null ? null : body.apply(first, second);
          } catch (GatewayException e) {
            throw raised(e.code(), e.getMessage(), e);
          } catch (IOException | RuntimeException | StackOverflowError e) {
            throw raised(
                ErrorCode.DATA_EXCEPTION, "a variant is malformed, or nested over 1000 deep", e);
          }
        };
    try (var function = DuckDBFunctions.scalarFunction()) {
      function
          .withName(name)
          .withParameters(String.class, String.class)
          .withReturnType(String.class)
          .withFunction(guarded)
          .register(connection);
    }
  }

  private static RuntimeException raised(ErrorCode code, @Nullable String message, Throwable e) {
    return new IllegalArgumentException(
        EngineSql.RAISED + code.sqlState() + ":" + message + EngineSql.RAISED, e);
  }

  private static ByteBuffer bytes(String text) {
    return ByteBuffer.wrap(Base64.getDecoder().decode(text));
  }

  private static String text(ByteBuffer bytes) {
    return Base64.getEncoder().encodeToString(ByteBuffers.toByteArray(bytes));
  }

  /** It stands in {@code substr} for the reason that a host function does. */
  private static String call(String function, String first, String second) {
    return "substr(" + function + "(" + first + ", " + second + "), 1)";
  }

  static String toJson(String variant) {
    return call(TO_JSON, base64(member(variant, 0)), base64(member(variant, 1)));
  }

  static String fromJson(String json) {
    String parts = "string_split(" + call(FROM_JSON, json, "' '") + ", ' ')";
    return "list_transform([%s], lambda parts: CASE WHEN parts IS NOT NULL THEN %s END)[1]"
        .formatted(parts, pack("from_base64(parts[1])", "from_base64(parts[2])"));
  }

  private static String pack(String metadata, String value) {
    return "struct_pack(metadata := " + metadata + ", \"value\" := " + value + ")";
  }

  /**
   * The variant in a file's group, which DuckDB reads as a struct of values without annotations.
   * Empty if the group has a layout that no variant has.
   */
  static Optional<String> stored(ParquetField group, String sql) {
    Optional<String> metadata = child(group, "metadata", sql);
    Optional<String> typed = child(group, "typed_value", sql);
    if (metadata.isEmpty() || (typed.isPresent() && group.shape() != Shape.VARIANT)) {
      return Optional.empty();
    }
    // A value that is missing here stands for the variant's null.
    String whole = "coalesce(" + child(group, "value", sql).orElse("NULL") + ", '\\x00'::BLOB)";
    Optional<String> value =
        typed.isEmpty()
            ? Optional.of(whole)
            : parts(group, sql, 0)
                .map(
                    parts ->
                        "CASE WHEN %s IS NULL THEN %s ELSE from_base64(%s) END"
                            .formatted(
                                typed.get(), whole, call(JOINED, base64(metadata.get()), parts)));
    return value.map(
        bytes -> "CASE WHEN " + sql + " IS NOT NULL THEN " + pack(metadata.get(), bytes) + " END");
  }

  /** The words that {@link ShreddedParts} reads, for a group of {@code value} and its shreds. */
  private static Optional<String> parts(ParquetField group, String sql, int depth) {
    String plain =
        child(group, "value", sql)
            .map(value -> "coalesce('= ' || " + base64(value) + ", '-')")
            .orElse("'-'");
    int at = position(group, "typed_value");
    if (group.shape() != Shape.STRUCT && group.shape() != Shape.VARIANT) {
      return Optional.empty();
    } else if (at < 0) {
      return Optional.of(plain);
    }
    ParquetField shreds = group.children().get(at);
    String typed = member(sql, at);
    Optional<String> words =
        switch (shreds.shape()) {
          case PRIMITIVE -> primitive(requireNonNull(shreds.type()), typed);
          case STRUCT -> object(shreds, typed, plain, depth);
          case LIST ->
              parts(shreds.children().get(0), "shred" + depth, depth + 1)
                  .map(
                      element ->
                          "'[ ' || array_to_string(list_append(list_transform(%s, lambda shred%d: %s), ']'), ' ')"
                              .formatted(typed, depth, element));
          default -> Optional.empty();
        };
    return words.map(
        some -> "CASE WHEN " + typed + " IS NULL THEN " + plain + " ELSE " + some + " END");
  }

  private static Optional<String> object(ParquetField fields, String sql, String rest, int depth) {
    StringJoiner words = new StringJoiner(", ", "concat_ws(' ', '{', ", ", '}')").add(rest);
    for (int i = 0; i < fields.children().size(); i++) {
      ParquetField field = fields.children().get(i);
      Optional<String> value = parts(field, member(sql, i), depth);
      if (value.isEmpty()) {
        return Optional.empty();
      }
      words.add("'" + text(StandardCharsets.UTF_8.encode(field.name())) + "'").add(value.get());
    }
    return Optional.of(words.toString());
  }

  private static Optional<String> primitive(ParquetType type, String sql) {
    PhysicalType shred = type.inVariant();
    if (shred == null) {
      return Optional.empty();
    }
    String scale =
        type.kind() == ParquetType.Kind.DECIMAL ? requireNonNull(type.readAs()).scale() + " " : "";
    String value =
        switch (shred) {
          case STRING, BINARY, UUID, DECIMAL16 -> base64(sql);
          default -> "CAST(" + sql + " AS VARCHAR)";
        };
    return Optional.of("'" + shred + " " + scale + "' || " + value);
  }

  private static Optional<String> child(ParquetField group, String name, String sql) {
    int at = position(group, name);
    return at < 0 ? Optional.empty() : Optional.of(member(sql, at));
  }

  private static int position(ParquetField group, String name) {
    return group.children().stream().map(ParquetField::name).toList().indexOf(name);
  }

  /** By its place, since an object's keys may differ only in case. */
  private static String member(String struct, int position) {
    return "struct_extract_at(" + struct + ", " + (position + 1) + ")";
  }

  private static String base64(String blob) {
    return "to_base64(" + blob + ")";
  }
}
