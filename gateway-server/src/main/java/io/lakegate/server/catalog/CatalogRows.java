package io.lakegate.server.catalog;

import java.util.stream.Stream;

/** Makes the rows of one system catalog: all that are wanted, and maybe more. */
interface CatalogRows {
  Stream<Row> of(Inventory lake, Wanted wanted);
}
