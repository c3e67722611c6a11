package io.lakegate.pipeline.catalog;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The types that can reach a client, and the functions by which drivers recognize them. */
final class TypeRows {
  private static final long CSTRING = 2275;
  private static final long INTERNAL = 2281;
  private static final long ANYARRAY = 2277;
  private static final long BYTEA = 17;

  /** A row of {@code pg_proc}. */
  record Procedure(long oid, String name, long argument, long result) {}

  static final Map<Long, Procedure> PROCEDURES = procedures();

  private TypeRows() {}

  static Map<String, CatalogRows> all() {
    return Map.of(
        "pg_type", (lake, wanted) -> PgType.ALL.stream().map(TypeRows::type),
        "pg_proc", (lake, wanted) -> PROCEDURES.values().stream().map(TypeRows::procedure));
  }

  private static Map<Long, Procedure> procedures() {
    Map<Long, Procedure> all = new TreeMap<>();
    for (PgType type : PgType.ALL) {
      long value = type.element() == 0 ? type.oid() : ANYARRAY;
      List<Long> arguments = List.of(CSTRING, value, INTERNAL, value);
      List<Long> results = List.of(value, CSTRING, value, BYTEA);
      for (int i = 0; i < type.functions().size(); i++) {
        PgType.Function function = type.functions().get(i);
        all.put(
            function.oid(),
            new Procedure(function.oid(), function.name(), arguments.get(i), results.get(i)));
      }
    }
    all.remove(0L);
    return Collections.unmodifiableMap(all);
  }

  private static Row type(PgType type) {
    return new Row()
        .with("oid", type.oid())
        .with("typname", type.name())
        .with("typnamespace", Inventory.PG_CATALOG.oid())
        .with("typowner", Inventory.OWNER_OID)
        .with("typlen", type.length())
        .with("typbyval", type.byValue())
        .with("typtype", type.kind())
        .with("typcategory", type.category())
        .with("typispreferred", type.preferred())
        .with("typisdefined", true)
        .with("typdelim", ",")
        .with("typelem", type.element())
        .with("typarray", type.array())
        .with("typinput", type.functions().get(0).oid())
        .with("typoutput", type.functions().get(1).oid())
        .with("typreceive", type.functions().get(2).oid())
        .with("typsend", type.functions().get(3).oid())
        .with("typalign", type.alignment())
        .with("typstorage", type.storage())
        .with("typtypmod", -1)
        .with("typcollation", type.collation());
  }

  private static Row procedure(Procedure procedure) {
    return new Row()
        .with("oid", procedure.oid())
        .with("proname", procedure.name())
        .with("pronamespace", Inventory.PG_CATALOG.oid())
        .with("proowner", Inventory.OWNER_OID)
        .with("prolang", ServerRows.INTERNAL_LANGUAGE)
        .with("procost", 1f)
        .with("prokind", "f")
        .with("proisstrict", true)
        .with("provolatile", "s")
        .with("proparallel", "s")
        .with("pronargs", 1)
        .with("prorettype", procedure.result())
        .with("proargtypes", List.of(procedure.argument()))
        .with("prosrc", procedure.name());
  }
}
