package io.lakegate.pipeline.catalog;

import java.util.Optional;
import java.util.stream.Stream;

/** The system catalogs of one dialect. */
public interface SystemSchemas {
  Optional<Definition> definition(String schema, String name);

  /**
   * Makes the rows of the table with that definition's name: all that are wanted, and maybe more.
   */
  Stream<Row> rows(String table, Inventory lake, CatalogFilter wanted);
}
