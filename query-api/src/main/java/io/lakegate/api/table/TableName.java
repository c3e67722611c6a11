package io.lakegate.api.table;

/** The full name of a table. */
public record TableName(String catalog, String schema, String name) {
  /** The schema of the gateway's own tables, such as {@code system.queries}, in every catalog. */
  public static final String SYSTEM_SCHEMA = "system";

  /** Holds a session's temporary tables, in whichever catalog it is named. */
  public static final String TEMP_SCHEMA = "pg_temp";

  public SchemaName schemaName() {
    return new SchemaName(catalog, schema);
  }

  @Override
  public String toString() {
    return catalog + "." + schema + "." + name;
  }
}
