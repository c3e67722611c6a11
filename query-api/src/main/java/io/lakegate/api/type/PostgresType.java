package io.lakegate.api.type;

import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The PostgreSQL types that can travel, with the numbers that {@code pg_type} gives them. */
public enum PostgresType {
  BOOL(16, 1000, 1, DataType.BOOLEAN),
  BYTEA(17, 1001, -1, DataType.BYTEA),
  CHAR(18, 1002, 1, DataType.TEXT),
  NAME(19, 1003, 64, DataType.TEXT),
  INT8(20, 1016, 8, DataType.BIGINT),
  INT2(21, 1005, 2, DataType.SMALLINT),
  INT4(23, 1007, 4, DataType.INTEGER),
  TEXT(25, 1009, -1, DataType.TEXT),
  OID(26, 1028, 4, CatalogType.OID.type()),
  JSON(114, 199, -1, DataType.JSON),
  FLOAT4(700, 1021, 4, DataType.REAL),
  FLOAT8(701, 1022, 8, DataType.DOUBLE),
  BPCHAR(1042, 1014, -1, DataType.character(0)),
  VARCHAR(1043, 1015, -1, DataType.VARCHAR),
  DATE(1082, 1182, 4, DataType.DATE),
  TIME(1083, 1183, 8, DataType.TIME),
  TIMESTAMP(1114, 1115, 8, DataType.TIMESTAMP),
  TIMESTAMPTZ(1184, 1185, 8, DataType.TIMESTAMPTZ),
  INTERVAL(1186, 1187, 16, DataType.INTERVAL),
  NUMERIC(1700, 1231, -1, DataType.NUMERIC),
  UUID(2950, 2951, 16, DataType.UUID),
  JSONB(3802, 3807, -1, DataType.JSONB);

  private static final Map<Integer, PostgresType> BY_OID = new HashMap<>();

  static {
    for (PostgresType type : values()) {
      BY_OID.put(type.oid, type);
      BY_OID.put(type.arrayOid, type);
    }
  }

  public final int oid;
  public final int arrayOid;

  /** The bytes of a stored value, or -1 where that varies. */
  public final int length;

  @SuppressWarnings("ImmutableEnumChecker") // DataType copies its one list
  public final DataType dataType;

  PostgresType(int oid, int arrayOid, int length, DataType dataType) {
    this.oid = oid;
    this.arrayOid = arrayOid;
    this.length = length;
    this.dataType = dataType;
  }

  /** The type with this OID, or whose arrays have it. */
  public static @Nullable PostgresType withOid(int oid) {
    return BY_OID.get(oid);
  }

  /** The type in which a value travels; for an array, that of its innermost elements. */
  public static PostgresType of(DataType type) {
    if (type.equals(TextCarriers.NUMERIC) || type.equals(TextCarriers.INTERVAL)) {
      return type.equals(TextCarriers.NUMERIC) ? NUMERIC : INTERVAL;
    }
    return switch (type.kind()) {
      case BOOLEAN -> BOOL;
      case SMALLINT -> INT2;
      case INTEGER -> INT4;
      case BIGINT -> CatalogType.OID.is(type) ? OID : INT8;
      case NUMERIC -> NUMERIC;
      case REAL -> FLOAT4;
      case DOUBLE -> FLOAT8;
      case CHAR -> BPCHAR;
      case VARCHAR -> VARCHAR;
      case TEXT, UNKNOWN -> CatalogType.CHAR.is(type) ? CHAR : TEXT;
      case BYTEA -> BYTEA;
      case DATE -> DATE;
      case TIME -> TIME;
      case TIMESTAMP -> TIMESTAMP;
      case TIMESTAMPTZ -> TIMESTAMPTZ;
      case INTERVAL -> INTERVAL;
      case UUID -> UUID;
      case JSON, STRUCT, MAP -> JSON;
      case JSONB -> JSONB;
      case ARRAY -> of(type.element());
    };
  }
}
