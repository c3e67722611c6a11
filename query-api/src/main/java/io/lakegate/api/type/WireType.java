package io.lakegate.api.type;

/**
 * A type as RowDescription states it.
 *
 * @param length the bytes of a stored value, or -1 where that varies
 * @param modifier the declared length, or precision and scale; -1 for none
 */
public record WireType(int oid, int length, int modifier) {
  /** PostgreSQL adds the size of a value's length word to every modifier. */
  private static final int HEADER = 4;

  public static WireType of(DataType type) {
    PostgresType base = PostgresType.of(type);
    int modifier = modifierOf(innermost(type));
    return type.is(TypeKind.ARRAY) && !travelsAsJson(type)
        ? new WireType(base.arrayOid, -1, modifier)
        : new WireType(base.oid, base.length, modifier);
  }

  /** Structs, maps and arrays of them, for which clients know no other form. */
  public static boolean travelsAsJson(DataType type) {
    DataType innermost = innermost(type);
    return innermost.is(TypeKind.STRUCT) || innermost.is(TypeKind.MAP);
  }

  public static DataType innermost(DataType type) {
    return type.is(TypeKind.ARRAY) ? innermost(type.element()) : type;
  }

  public static int dimensions(DataType type) {
    return type.is(TypeKind.ARRAY) ? 1 + dimensions(type.element()) : 0;
  }

  private static int modifierOf(DataType type) {
    if (type.precision() == 0 || CatalogType.CHAR.is(type)) {
      return -1;
    }
    if (type.is(TypeKind.NUMERIC) && type.form() == NumericForm.FIXED) {
      return ((type.precision() << 16) | type.scale()) + HEADER;
    }
    return type.kind().isString() ? type.precision() + HEADER : -1;
  }
}
