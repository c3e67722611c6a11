package io.lakegate.pipeline.catalog;

import java.util.stream.Stream;

/** Makes the rows of one system catalog: all that are wanted, and maybe more. */
interface CatalogRows {
  Stream<Row> of(Inventory lake, CatalogFilter wanted);
}
