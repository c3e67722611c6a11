package io.lakegate.sql.render;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.table.FieldMask;
import io.lakegate.api.table.Mask;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.tree.RestrictedScan;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Writes masks, so that each gives the same value on every engine and none can fail. */
final class MaskWriter {
  private final Dialect dialect;
  private final RestrictedScan scan;
  private final boolean duckDb;
  private int lastVariable;

  MaskWriter(Dialect dialect, RestrictedScan scan) {
    this.dialect = dialect;
    this.scan = scan;
    this.duckDb = dialect.id() == EngineDialect.DUCKDB;
  }

  String write(String value, DataType type, @Nullable FieldMask mask) {
    if (mask == null) {
      return value;
    } else if (mask instanceof FieldMask.Parts parts) {
      // Also refuses an engine that has no nested types.
      String shown = dialect.typeName(parts.type(type));
      return "CAST(" + parts(value, type, parts) + " AS " + shown + ")";
    }
    return switch (((FieldMask.Whole) mask).mask()) {
      case HASH -> hash(text(value, type));
      case LAST4 -> last4(text(value, type));
      case REDACT -> dialect.cast(dialect.string(Mask.REDACTED), DataType.TEXT);
      case NULL -> dialect.literal(null, type);
      case EXCLUDE -> throw new IllegalArgumentException("an excluded field has no value");
    };
  }

  private String text(String value, DataType type) {
    ExpressionWriter writer = new QueryWriter(dialect, ZoneOffset.UTC).expressions();
    writer.substitute(RestrictedScan.value(type), value);
    return writer.write(scan.asText().apply(type));
  }

  private String hash(String text) {
    String template =
        switch (dialect.id()) {
          case DUCKDB -> "sha256(%s || unhex(sha256(%s || encode(%s))))";
          case TRINO -> "lower(to_hex(sha256(%s || sha256(%s || to_utf8(%s)))))";
          case SNOWFLAKE ->
              "HEX_ENCODE(SHA2_BINARY(%s || SHA2_BINARY(%s || TO_BINARY(%s, 'UTF-8'), 256), 256), 0)";
        };
    return template.formatted(bytes(scan.key().outerPad()), bytes(scan.key().innerPad()), text);
  }

  private String bytes(byte[] bytes) {
    return dialect.bytes(HexFormat.of().formatHex(bytes));
  }

  private String last4(String text) {
    return "CASE WHEN length(%1$s) > 4 THEN %2$s || substr(%1$s, -4) WHEN %1$s IS NOT NULL THEN %2$s END"
        .formatted(text, dialect.cast(dialect.string(Mask.REDACTED), DataType.TEXT));
  }

  private String parts(String value, DataType type, FieldMask.Parts masks) {
    if (type.is(TypeKind.STRUCT)) {
      return struct(value, type, masks);
    }
    String item = "_m" + ++lastVariable;
    Column part = type.fields().get(type.fields().size() - 1);
    FieldMask mask = masks.fields().get(part.name());
    if (type.is(TypeKind.ARRAY)) {
      return (duckDb ? "list_transform(%s, lambda %s: %s)" : "transform(%s, %s -> %s)")
          .formatted(value, item, write(item, part.type(), mask));
    }
    return duckDb
        ? "map(map_keys(%1$s), list_transform(map_values(%1$s), lambda %2$s: %3$s))"
            .formatted(value, item, write(item, part.type(), mask))
        : "transform_values(%1$s, (%2$s_key, %2$s) -> %3$s)"
            .formatted(value, item, write(item, part.type(), mask));
  }

  private String struct(String value, DataType type, FieldMask.Parts masks) {
    StringJoiner row = new StringJoiner(", ", "ROW(", ")");
    for (int i = 0; i < type.fields().size(); i++) {
      Column field = type.fields().get(i);
      FieldMask mask = masks.fields().get(field.name());
      if (!FieldMask.EXCLUDE.equals(mask)) {
        String stored = (duckDb ? "struct_extract_at(%s, %s)" : "%s[%s]").formatted(value, i + 1);
        row.add(write(stored, field.type(), mask));
      }
    }
    return "CASE WHEN %s IS NOT NULL THEN %s END"
        .formatted(value, dialect.cast(row.toString(), masks.type(type)));
  }
}
