package io.lakegate.api.type;

import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * The types of PostgreSQL's system catalogs. Each is carried as an ordinary kind of value, and told
 * from that kind's own type by its {@link DataType#precision}.
 */
public enum CatalogType {
  OID(TypeKind.BIGINT, 26),
  REGPROC(TypeKind.BIGINT, 24),
  REGCLASS(TypeKind.BIGINT, 2205),
  REGTYPE(TypeKind.BIGINT, 2206),
  REGNAMESPACE(TypeKind.BIGINT, 4089),
  REGROLE(TypeKind.BIGINT, 4096),
  /** The one-byte {@code "char"}. */
  CHAR(TypeKind.TEXT, 1);

  /** An array of {@code smallint} whose subscripts start at 0, and whose text has only blanks. */
  public static final DataType INT2VECTOR =
      new DataType(
          TypeKind.ARRAY, 22, 0, NumericForm.FIXED, DataType.array(DataType.SMALLINT).fields());

  private static final List<CatalogType> ALL = List.of(values());

  private final TypeKind kind;
  private final int mark;

  CatalogType(TypeKind kind, int mark) {
    this.kind = kind;
    this.mark = mark;
  }

  public static Optional<CatalogType> of(DataType type) {
    return ALL.stream().filter(each -> each.is(type)).findFirst();
  }

  public static Optional<CatalogType> named(String name) {
    return ALL.stream().filter(each -> each.sqlName().equals(name)).findFirst();
  }

  /** Whether the type is an OID whose text form is the name of its object. */
  public static boolean isReference(DataType type) {
    return type.is(TypeKind.BIGINT) && type.precision() != 0 && !OID.is(type);
  }

  public boolean is(DataType type) {
    return type.is(kind) && type.precision() == mark;
  }

  public DataType type() {
    return new DataType(kind, mark, 0, NumericForm.FIXED, List.of());
  }

  public String sqlName() {
    return this == CHAR ? "\"char\"" : name().toLowerCase(Locale.ROOT);
  }
}
