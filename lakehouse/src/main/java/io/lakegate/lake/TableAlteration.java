package io.lakegate.lake;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.Declarations;
import io.lakegate.api.table.TableChange;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableSchema;
import io.lakegate.lake.type.SqlTypes;
import io.lakegate.lake.type.StoredDeclarations;
import io.lakegate.lake.type.StoredSchema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.ReplaceSortOrder;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortDirection;
import org.apache.iceberg.SortField;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Term;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Brings a table's metadata to the definition that {@code ALTER TABLE} has worked out. */
public final class TableAlteration {
  private final Table table;
  private final TableChange change;
  private final Schema before;
  private final TableSchema served;

  /** The columns that become new fields: those that are added, or get a type that is not wider. */
  private final List<TableColumn> fresh = new ArrayList<>();

  /** The field ids that go. */
  private final Set<Integer> gone = new HashSet<>();

  private TableAlteration(Table table, TableChange change) {
    this.table = table;
    this.change = change;
    this.before = table.schema();
    this.served = SqlTypes.columns(before, table.properties());
    before.columns().forEach(field -> gone.add(field.fieldId()));
    for (TableColumn column : change.schema().columns()) {
      if (column.id() > 0 && (!isRetyped(column) || isPromoted(column))) {
        gone.remove(column.id());
      } else {
        fresh.add(column);
      }
    }
  }

  /** Returns the field id that each of the change's columns has now. */
  public static Map<Integer, Integer> apply(Table table, TableChange change) {
    try {
      return new TableAlteration(table, change).apply();
    } catch (IllegalArgumentException | ValidationException e) {
      throw new GatewayException(
          ErrorCode.INVALID_TABLE_DEFINITION,
          "cannot alter table \"" + change.table().name() + "\": " + e.getMessage(),
          e);
    }
  }

  private Map<Integer, Integer> apply() {
    requireNotPartitionedByGone();
    requireNothingLostInCopy();
    dropSortFields();
    String mapping = table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
    changeFields();
    addAndOrderFields();
    Map<Integer, Integer> ids = new HashMap<>();
    for (TableColumn column : change.schema().columns()) {
      ids.put(column.id(), table.schema().asStruct().field(column.name()).fieldId());
    }
    Declarations declared =
        change.schema().declared().renumbered(id -> requireNonNull(ids.get(id)));
    identify(StoredDeclarations.identifierFields(declared, table.schema()));
    Partitioning.evolve(table, change);
    setProperties(declared, mapping);
    return ids;
  }

  private boolean isRetyped(TableColumn column) {
    return !served.column(column.id()).map(TableColumn::type).equals(Optional.of(column.type()));
  }

  private boolean isPromoted(TableColumn column) {
    Type type = StoredSchema.type(column);
    Type old = before.findType(column.id());
    return type.isPrimitiveType()
        && old.isPrimitiveType()
        && TypeUtil.isPromotionAllowed(old, type.asPrimitiveType());
  }

  /** Computing a column copies all the others as SQL shows them. */
  private void requireNothingLostInCopy() {
    for (NestedField field : before.columns()) {
      if (!change.computedFrom().isEmpty()
          && !gone.contains(field.fieldId())
          && !change.computedFrom().containsKey(field.fieldId())
          && TypeUtil.find(
                  field.type(),
                  type -> type.isVariantType() || type.typeId() == Type.TypeID.TIMESTAMP_NANO)
              != null) {
        throw new GatewayException(
                ErrorCode.FEATURE_NOT_SUPPORTED,
                "this change copies every row, which would not keep column \"%s\" exactly: it has the Iceberg type %s"
                    .formatted(field.name(), field.type()))
            .withHint("Add a column without a default, and fill it with UPDATE.");
      }
    }
  }

  /** Other engines cannot read a table whose files were partitioned by a field that is gone. */
  private void requireNotPartitionedByGone() {
    Set<Integer> lost = TypeUtil.getProjectedIds(TypeUtil.select(before, gone));
    table.specs().values().stream()
        .flatMap(spec -> spec.fields().stream())
        .filter(field -> lost.contains(field.sourceId()))
        .findFirst()
        .ifPresent(
            field -> {
              throw new GatewayException(
                      ErrorCode.FEATURE_NOT_SUPPORTED,
                      "column \"%s\" cannot be dropped or converted: the table is or was partitioned by it"
                          .formatted(before.findColumnName(field.sourceId())))
                  .withHint("Copy the table with CREATE TABLE AS.");
            });
  }

  private void dropSortFields() {
    Set<Integer> lost = TypeUtil.getProjectedIds(TypeUtil.select(before, gone));
    List<SortField> fields = table.sortOrder().fields();
    if (fields.stream().noneMatch(field -> lost.contains(field.sourceId()))) {
      return;
    }
    ReplaceSortOrder order = table.replaceSortOrder();
    // Rows are in order by the fields before the first that goes, and by no others.
    for (SortField field :
        fields.stream().takeWhile(each -> !lost.contains(each.sourceId())).toList()) {
      Term term = Expressions.transform(before.findColumnName(field.sourceId()), field.transform());
      if (field.direction() == SortDirection.ASC) {
        order.asc(term, field.nullOrder());
      } else {
        order.desc(term, field.nullOrder());
      }
    }
    order.commit();
  }

  private void changeFields() {
    UpdateSchema update = table.updateSchema().allowIncompatibleChanges();
    Set<Integer> required = new HashSet<>();
    for (TableColumn column : change.schema().columns()) {
      if (fresh.contains(column)) {
        continue;
      }
      NestedField old = before.findField(column.id());
      String comment = change.schema().declared().column(column.id()).comment();
      if (isRetyped(column)) {
        update.updateColumn(old.name(), StoredSchema.type(column).asPrimitiveType());
      }
      if (!Objects.equals(comment, old.doc())) {
        update.updateColumnDoc(old.name(), comment);
      }
      if (column.required()) {
        update.requireColumn(old.name());
        required.add(column.id());
      } else {
        update.makeColumnOptional(old.name());
      }
      if (!column.name().equals(old.name())) {
        update.renameColumn(old.name(), column.name());
      }
    }
    gone.forEach(id -> update.deleteColumn(before.findColumnName(id)));
    if (before.identifierFieldIds().stream()
        .anyMatch(id -> before.asStruct().field(id) != null && !required.contains(id))) {
      update.setIdentifierFields(Set.of());
    }
    commit(update);
  }

  private void addAndOrderFields() {
    UpdateSchema update = table.updateSchema().allowIncompatibleChanges();
    List<String> order = new ArrayList<>();
    table.schema().columns().forEach(field -> order.add(field.name()));
    for (TableColumn column : fresh) {
      String comment = change.schema().declared().column(column.id()).comment();
      if (column.required()) {
        update.addRequiredColumn(null, column.name(), StoredSchema.type(column), comment);
      } else {
        update.addColumn(null, column.name(), StoredSchema.type(column), comment);
      }
      order.add(column.name());
    }
    List<String> wanted = change.schema().columns().stream().map(TableColumn::name).toList();
    if (!order.equals(wanted)) {
      update.moveFirst(wanted.get(0));
      for (int i = 1; i < wanted.size(); i++) {
        update.moveAfter(wanted.get(i), wanted.get(i - 1));
      }
    }
    commit(update);
  }

  /** Identifiers inside structs are no key that SQL can name, and stay unless one replaces them. */
  private void identify(Set<Integer> key) {
    Schema schema = table.schema();
    boolean nested =
        schema.identifierFieldIds().stream().anyMatch(id -> schema.asStruct().field(id) == null);
    if (!key.isEmpty() || !nested) {
      commit(
          table
              .updateSchema()
              .setIdentifierFields(key.stream().map(schema::findColumnName).toList()));
    }
  }

  private void commit(UpdateSchema update) {
    if (!update.apply().sameSchema(table.schema())) {
      update.commit();
    }
  }

  private void setProperties(Declarations declared, @Nullable String mapping) {
    Map<String, String> wanted = new HashMap<>(table.properties());
    change.resetProperties().forEach(NewTableProperties::checkChangeable);
    change.setProperties().keySet().forEach(NewTableProperties::checkChangeable);
    wanted.keySet().removeAll(change.resetProperties());
    wanted.putAll(NewTableProperties.of(change.setProperties()));
    for (TableColumn column : change.schema().columns()) {
      if (isRetyped(column) || fresh.contains(column)) {
        NestedField field = table.schema().asStruct().field(column.name());
        wanted.remove(SqlTypes.DECLARED_TYPE + field.fieldId());
        StoredSchema.remember(field, column.type(), wanted);
      }
    }
    wanted.remove(StoredDeclarations.PROPERTY);
    StoredDeclarations.property(declared)
        .ifPresent(json -> wanted.put(StoredDeclarations.PROPERTY, json));
    if (mapping != null && fresh.stream().anyMatch(column -> maps(mapping, column.name()))) {
      // Iceberg would give the new field what imported files hold under its name for another.
      wanted.put(TableProperties.DEFAULT_NAME_MAPPING, mapping);
    }
    if (wanted.equals(table.properties())) {
      return;
    }
    UpdateProperties update = table.updateProperties();
    Map<String, String> now = table.properties();
    now.keySet().stream().filter(key -> !wanted.containsKey(key)).forEach(update::remove);
    wanted.forEach(
        (key, value) -> {
          if (!value.equals(now.get(key))) {
            update.set(key, value);
          }
        });
    update.commit();
  }

  private static boolean maps(String mapping, String name) {
    return NameMappingParser.fromJson(mapping).find(name) != null;
  }
}
