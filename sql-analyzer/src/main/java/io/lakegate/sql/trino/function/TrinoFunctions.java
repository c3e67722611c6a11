package io.lakegate.sql.trino.function;

import io.lakegate.sql.function.FunctionTable;

/** Adds Trino's functions to the table. */
public final class TrinoFunctions implements FunctionTable.Extension {

  @Override
  public void addTo(FunctionTable table) {}
}
