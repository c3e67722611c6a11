package io.lakegate.api.table;

import java.util.List;
import java.util.Optional;

/** Looks up names for one statement. A table keeps one state however often it is asked for. */
public interface TableResolver {
  /** Empty when there is no such table. */
  Optional<TableSchema> table(TableRef ref);

  /** Empty when there is no such view. */
  default Optional<ViewDefinition> view(TableName name) {
    return Optional.empty();
  }

  boolean hasCatalog(String name);

  /** The catalog that a statement means by a name. */
  default Optional<String> catalogNamed(String name) {
    return Optional.of(name).filter(this::hasCatalog);
  }

  boolean hasSchema(SchemaName name);

  /** The tables of a schema that exists. */
  default List<TableName> tables(SchemaName schema) {
    return List.of();
  }

  /** Empty where no statement runs. */
  default Optional<Counters> counters() {
    return Optional.empty();
  }

  /** Empty where there are no system catalogs. */
  default Optional<Introspection> introspection() {
    return Optional.empty();
  }
}
