package io.lakegate.sql.trino;

import io.lakegate.api.error.TrinoError;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.NumericForm;
import io.lakegate.api.type.TrinoTypes;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.bind.Binding;
import io.lakegate.sql.bind.Scope;
import io.lakegate.sql.parse.TableAction;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.trino.type.Operations;
import io.lakegate.sql.trino.type.Zones;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.Numerics;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** What Trino sees of a table: only Iceberg's types, and its own forms of the metadata tables. */
record TrinoTables(Binding binding) {

  /** Trino's columns, in order. Those that ours lack, or have in another form, end in a minus. */
  private static final Map<String, String> METADATA =
      Map.of(
          "snapshots",
          "committed_at snapshot_id parent_id operation manifest_list summary",
          "history",
          "made_current_at snapshot_id parent_id is_current_ancestor",
          "refs",
          "name type snapshot_id max_reference_age_in_ms min_snapshots_to_keep max_snapshot_age_in_ms",
          "files",
          "content file_path file_format spec_id partition- record_count file_size_in_bytes column_sizes value_counts null_value_counts nan_value_counts lower_bounds- upper_bounds- key_metadata- split_offsets equality_ids sort_order_id readable_metrics-");

  /** The type that Iceberg stores this one as, with a timestamp's zone if it has one. */
  static DataType stored(DataType type) {
    return switch (type.kind()) {
      case SMALLINT -> DataType.INTEGER;
      case CHAR, VARCHAR, TEXT, JSON, JSONB -> DataType.TEXT;
      case BIGINT -> DataType.BIGINT;
      case NUMERIC ->
          Numerics.isFloating(type)
              ? DataType.DOUBLE
              : DataType.numeric(type.precision(), type.scale());
      case TIME, TIMESTAMP -> type.carrier();
      case TIMESTAMPTZ ->
          TrinoTypes.zoned(TrinoTypes.MAX_DIGITS, TrinoTypes.zone(type).orElse(null));
      case ARRAY, MAP, STRUCT ->
          new DataType(
              type.kind(),
              0,
              0,
              NumericForm.FIXED,
              type.fields().stream()
                  .map(field -> new Column(field.name(), stored(field.type())))
                  .toList());
      default -> type;
    };
  }

  /** Times are stored to the microsecond, and an instant without its zone. */
  static DataType ofNewColumn(DataType type) {
    if (TrinoTypes.isUnknown(type)) {
      throw TrinoError.COLUMN_TYPE_UNKNOWN.error("Column type is unknown");
    } else if (type.kind().isJson() || type.is(TypeKind.INTERVAL)) {
      throw Errors.unsupported("Type not supported for Iceberg: " + TrinoTypes.name(type));
    } else if (type.fields().stream().anyMatch(field -> TrinoTypes.fieldName(field).isEmpty())) {
      throw Errors.unsupported("Row type field does not have a name: " + TrinoTypes.name(type));
    }
    type.fields().forEach(field -> ofNewColumn(field.type()));
    return stored(type).carrier();
  }

  static void requireTypes(List<TableAction> parts) {
    if (parts.stream()
        .anyMatch(part -> part instanceof TableAction.AddColumn column && column.type() == null)) {
      throw TrinoError.SYNTAX_ERROR.error("A column needs a type");
    }
  }

  static Expr asStored(Expr value) {
    DataType type = stored(value.type());
    return type.equals(value.type()) ? value : new Expr.Cast(value, type);
  }

  List<Scope.Named> seen(TableRef table, List<Scope.Named> columns) {
    if (table.metadata() == null) {
      return columns.stream()
          .map(
              column ->
                  new Scope.Named(column.name().toLowerCase(Locale.ROOT), asStored(column.value())))
          .toList();
    }
    String kind = table.metadata().name().toLowerCase(Locale.ROOT);
    String names = METADATA.get(kind);
    if (names == null) {
      throw Errors.unsupported("the metadata table $" + kind + " is not supported");
    }
    return Stream.of(names.split(" ", -1))
        .map(
            name ->
                columns.stream()
                    .filter(column -> column.name().equals(name))
                    .map(column -> new Scope.Named(name, inMilliseconds(column.value())))
                    .findFirst()
                    .orElseGet(
                        () ->
                            new Scope.Named(
                                name.replace("-", ""), new Expr.ColumnRef(0, 0, DataType.UNKNOWN))))
        .toList();
  }

  private Expr inMilliseconds(Expr value) {
    return value.type().is(TypeKind.TIMESTAMPTZ)
        ? Operations.labelled(value, TrinoTypes.zoned(3, new Zones(binding).session()))
        : value;
  }
}
