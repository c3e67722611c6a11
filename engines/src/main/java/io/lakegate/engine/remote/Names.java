package io.lakegate.engine.remote;

import io.lakegate.api.table.Quoting;
import io.lakegate.api.table.TableName;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.iceberg.Schema;

/** Names as engines that ignore their case see them. */
public final class Names {
  private Names() {}

  public static String table(String catalog, TableName name) {
    return Quoting.table(new TableName(catalog, name.schema(), name.name()));
  }

  /** A column or nested field whose full name differs from another's only by case, if any does. */
  public static Optional<String> clash(Schema schema) {
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (String name : new TreeSet<>(schema.idToName().values())) {
      if (!seen.add(name.toLowerCase(Locale.ROOT))) {
        return Optional.of(name);
      }
    }
    return Optional.empty();
  }
}
