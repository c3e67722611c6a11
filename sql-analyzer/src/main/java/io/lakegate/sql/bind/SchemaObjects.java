package io.lakegate.sql.bind;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.Counter;
import io.lakegate.api.table.Declarations;
import io.lakegate.api.table.Index;
import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.table.TableResolver;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finds indexes and sequences by name. They are part of their tables, so this reads the definition
 * of each table in the schema until it has one.
 */
record SchemaObjects(Binding binding) {
  record Sequence(TableNames.Found table, TableColumn column, Counter counter) {}

  /** The table that has the index. */
  Optional<TableNames.Found> index(List<String> name) {
    return owner(name, declared -> index(declared, name.get(name.size() - 1)).isPresent());
  }

  Optional<Sequence> sequence(List<String> name) {
    String simple = name.get(name.size() - 1);
    return owner(name, declared -> counter(declared, simple).isPresent())
        .map(
            table -> {
              int id = counter(table.schema().declared(), simple).orElseThrow();
              return new Sequence(
                  table,
                  table.schema().column(id).orElseThrow(),
                  Objects.requireNonNull(table.schema().declared().column(id).counter()));
            });
  }

  static Optional<Index> index(Declarations declared, String name) {
    return declared.indexes().stream().filter(index -> index.name().equals(name)).findFirst();
  }

  /** The field id of the column whose sequence has this name. */
  static Optional<Integer> counter(Declarations declared, String name) {
    return declared.columns().entrySet().stream()
        .filter(
            each ->
                each.getValue().counter() != null && each.getValue().counter().name().equals(name))
        .map(Map.Entry::getKey)
        .findFirst();
  }

  private Optional<TableNames.Found> owner(List<String> name, Predicate<Declarations> has) {
    List<SchemaName> schemas =
        name.size() > 1
            ? List.of(
                new TableNames(binding.context, binding.conventions)
                    .schema(name.subList(0, name.size() - 1)))
            : Stream.concat(Stream.of(TableName.TEMP_SCHEMA), binding.context.searchPath().stream())
                .map(schema -> new SchemaName(binding.context.catalog(), schema))
                .toList();
    return schemas.stream()
        .flatMap(
            schema -> tables(schema).filter(table -> has.test(table.schema().declared())).limit(1))
        .findFirst();
  }

  /** One table that cannot be read must not stop the work on the others. */
  Stream<TableNames.Found> tables(SchemaName schema) {
    TableResolver lake = binding.context.tables();
    return (lake.hasSchema(schema) ? lake.tables(schema) : List.<TableName>of())
        .stream()
            .map(TableRef::of)
            .flatMap(
                ref -> {
                  try {
                    return lake.table(ref).stream()
                        .map(found -> new TableNames.Found(ref, found, binding.conventions));
                  } catch (GatewayException e) {
                    if (e.code() == ErrorCode.QUERY_CANCELED) {
                      throw e;
                    }
                    return Stream.empty();
                  }
                });
  }
}
