package io.lakegate.wire.flight;

import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import java.sql.Types;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** The types that a table's column can have, in the terms of ODBC and JDBC. */
final class TypeInfo {
  private static final int NULLABLE = 1;
  private static final int SEARCHABLE_BUT_FOR_LIKE = 2;
  private static final int SEARCHABLE = 3;
  private static final int DATETIME = 9;

  /** In the order that the specification asks for: by code, then by name. */
  private static final List<Entry> ALL =
      List.of(
          new Entry(TypeKind.BOOLEAN, Types.BIT, 1),
          new Entry(TypeKind.BIGINT, Types.BIGINT, 19),
          new Entry(TypeKind.BYTEA, Types.VARBINARY, Integer.MAX_VALUE),
          new Entry(TypeKind.NUMERIC, Types.DECIMAL, DataType.MAX_PRECISION),
          new Entry(TypeKind.INTEGER, Types.INTEGER, 10),
          new Entry(TypeKind.REAL, Types.REAL, 7),
          new Entry(TypeKind.DOUBLE, Types.DOUBLE, 15),
          new Entry(TypeKind.TEXT, Types.VARCHAR, Integer.MAX_VALUE),
          new Entry(TypeKind.UUID, Types.VARCHAR, 36),
          new Entry(TypeKind.DATE, Types.DATE, 10),
          new Entry(TypeKind.TIME, Types.TIME, 15),
          new Entry(TypeKind.TIMESTAMPTZ, Types.TIMESTAMP, 32),
          new Entry(TypeKind.TIMESTAMP, Types.TIMESTAMP, 26));

  private record Entry(TypeKind kind, int code, int size) {}

  private TypeInfo() {}

  static List<List<@Nullable Object>> rows(IntPredicate wanted) {
    return ALL.stream().filter(type -> wanted.test(type.code())).map(TypeInfo::row).toList();
  }

  private static List<@Nullable Object> row(Entry type) {
    TypeKind kind = type.kind();
    boolean decimal = kind == TypeKind.NUMERIC;
    boolean datetime = type.code() >= Types.DATE;
    String quote = kind.isNumber() || kind == TypeKind.BOOLEAN ? null : "'";
    return Listings.row(
        kind.sqlName(),
        type.code(),
        type.size(),
        quote,
        quote,
        decimal ? List.of("precision", "scale") : null,
        NULLABLE,
        kind.isString(),
        kind.isString() ? SEARCHABLE : SEARCHABLE_BUT_FOR_LIKE,
        kind.isNumber() ? Boolean.FALSE : null,
        false,
        kind.isNumber() ? Boolean.FALSE : null,
        null,
        decimal ? Integer.valueOf(0) : null,
        decimal ? Integer.valueOf(DataType.MAX_PRECISION) : null,
        datetime ? DATETIME : type.code(),
        datetime ? Integer.valueOf(type.code() - Types.DATE + 1) : null,
        kind.isNumber() ? Integer.valueOf(10) : null,
        null);
  }
}
