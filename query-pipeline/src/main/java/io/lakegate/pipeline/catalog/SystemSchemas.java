package io.lakegate.pipeline.catalog;

import io.lakegate.api.table.TableName;
import java.util.Optional;
import java.util.stream.Stream;

/** The system catalogs of one dialect. */
public interface SystemSchemas {
  Optional<Definition> definition(String schema, String name);

  /** Makes the rows of a table, named as in its definition: all that are wanted, and maybe more. */
  Stream<Row> rows(TableName table, Inventory lake, CatalogFilter wanted);
}
