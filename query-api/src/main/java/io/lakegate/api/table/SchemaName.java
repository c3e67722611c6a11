package io.lakegate.api.table;

/** An Iceberg namespace. The levels of a nested one are joined with dots. */
public record SchemaName(String catalog, String name) {
  @Override
  public String toString() {
    return catalog + "." + name;
  }
}
