package io.lakegate.lake;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableDefinition;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.catalog.LakeCatalog;
import io.lakegate.lake.catalog.TableState;
import io.lakegate.lake.catalog.Tables;
import io.lakegate.lake.type.StoredSchema;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.NullOrder;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SortDirection;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.ValidationException;

/** A table that its catalog has given a place, and does not list yet. */
final class Creation {
  private final OpenCatalog catalog;
  private final TableName stagedAs;
  private final TableState empty;

  /** Commits the table, as it has become since, under the name that it was staged as. */
  private final Consumer<TableMetadata> commit;

  private Creation(
      OpenCatalog catalog, TableName stagedAs, TableState empty, Consumer<TableMetadata> commit) {
    this.catalog = catalog;
    this.stagedAs = stagedAs;
    this.empty = empty;
    this.commit = commit;
  }

  /** A catalog stages a table only under a name that is free, which its own need not be yet. */
  static Creation stage(OpenCatalog catalog, TableDefinition definition, TableName stagedAs) {
    LakeCatalog source = catalog.source();
    TableName name = definition.name();
    return defining(
        definition,
        (schema, spec, order, properties) -> {
          Catalog.TableBuilder builder =
              source
                  .place(name, source.tables().buildTable(LakeCatalog.identifier(stagedAs), schema))
                  .withPartitionSpec(spec)
                  .withSortOrder(order)
                  .withProperties(properties);
          if (!source.canStageCreation()) {
            TableMetadata empty =
                TableMetadata.newTableMetadata(schema, spec, order, "unplaced", properties);
            return new Creation(
                catalog,
                stagedAs,
                TableState.unshared(name, empty, catalog.storage(name, source::io)),
                defined -> createThenAlter(builder, TableUpdates.between(empty, defined)));
          }
          BaseTransaction staged = (BaseTransaction) source.read(builder::createTransaction);
          TableOperations operations = staged.underlyingOps();
          return new Creation(
              catalog,
              stagedAs,
              TableState.unshared(
                  name, staged.currentMetadata(), catalog.storage(name, operations::io)),
              defined -> operations.commit(null, defined));
        });
  }

  private static void createThenAlter(Catalog.TableBuilder builder, List<MetadataUpdate> updates) {
    TableOperations created = Tables.operations(builder.create());
    if (!updates.isEmpty()) {
      created.commit(created.current(), TableUpdates.apply(updates, created.current()));
    }
  }

  /** The metadata of a table that no catalog will have. */
  static TableMetadata temporary(TableDefinition definition, String location) {
    return defining(
        definition,
        (schema, spec, order, properties) ->
            TableMetadata.newTableMetadata(schema, spec, order, location, properties));
  }

  private interface Definer<T> {
    T define(Schema schema, PartitionSpec spec, SortOrder order, Map<String, String> properties);
  }

  private static SortOrder order(Schema schema, List<TableDefinition.SortField> fields) {
    SortOrder.Builder order = SortOrder.builderFor(schema);
    fields.forEach(
        field ->
            order.sortBy(
                field.column(),
                field.descending() ? SortDirection.DESC : SortDirection.ASC,
                field.nullsFirst() ? NullOrder.NULLS_FIRST : NullOrder.NULLS_LAST));
    return order.build();
  }

  private static <T> T defining(TableDefinition definition, Definer<T> definer) {
    if (definition.schema().columns().isEmpty()) {
      throw new GatewayException(
          ErrorCode.INVALID_TABLE_DEFINITION, "a table needs at least one column");
    }
    try {
      StoredSchema stored = StoredSchema.of(definition.schema());
      Map<String, String> properties = NewTableProperties.withDefaults(definition.properties());
      properties.putAll(stored.properties());
      return definer.define(
          stored.schema(),
          Partitioning.spec(stored.schema(), definition.partitioning()),
          order(stored.schema(), definition.sortOrder()),
          properties);
    } catch (AlreadyExistsException e) {
      throw duplicate(definition.name());
    } catch (IllegalArgumentException | ValidationException e) {
      throw new GatewayException(
          ErrorCode.INVALID_TABLE_DEFINITION,
          "cannot create table \"" + definition.name().name() + "\": " + e.getMessage(),
          e);
    }
  }

  TableName stagedAs() {
    return stagedAs;
  }

  TableState empty() {
    return empty;
  }

  void requireRoomForRows() {
    if (!catalog.source().canStageCreation()) {
      throw new GatewayException(
              ErrorCode.FEATURE_NOT_SUPPORTED,
              "catalog \"" + stagedAs.catalog() + "\" cannot create a table together with its rows")
          .withHint("Use CREATE TABLE, commit, and then INSERT.");
    }
  }

  /** The call that makes the table appear, in the given state. */
  StepCalls.Call call(TableMetadata table, StepCalls calls) {
    Snapshot first = table.currentSnapshot();
    CommitStep step =
        new CommitStep(
            CommitStep.Action.CREATE_TABLE,
            stagedAs,
            stagedAs,
            table.uuid(),
            first == null ? "" : String.valueOf(first.snapshotId()),
            "");
    return new StepCalls.Call(
        step, () -> catalog.change(() -> commit.accept(table)), calls.of(step).lookUp());
  }

  /** A rival of the same name can have the same location, and a server can assign another UUID. */
  static boolean made(CommitStep step, TableMetadata found) {
    return step.id().equals(found.uuid())
        || (!step.redo().isEmpty() && found.snapshot(Long.parseLong(step.redo())) != null);
  }

  static GatewayException duplicate(TableName name) {
    return new GatewayException(
        ErrorCode.DUPLICATE_TABLE, "relation \"" + name.name() + "\" already exists");
  }
}
