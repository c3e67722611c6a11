package io.lakegate.server.demo;

import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableSchema;
import io.lakegate.api.type.DataType;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchColumnType;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** The generator's tables in our types. Money and quantities are exact, as TPC-H requires. */
final class TpchTables {
  private TpchTables() {}

  static TableSchema schema(TpchTable<?> table) {
    List<TableColumn> columns = new ArrayList<>();
    for (TpchColumn<?> column : table.getColumns()) {
      columns.add(
          new TableColumn(
              columns.size() + 1, column.getColumnName(), type(column.getType()), false));
    }
    return new TableSchema(columns);
  }

  /** One of a number of equal parts of a table, counting from 1. */
  static <E extends TpchEntity> Stream<List<@Nullable Object>> rows(
      TpchTable<E> table, double scale, int part, int parts) {
    List<TpchColumn<E>> columns = table.getColumns();
    return StreamSupport.stream(table.createGenerator(scale, part, parts).spliterator(), false)
        .map(
            entity -> {
              List<@Nullable Object> row = new ArrayList<>(columns.size());
              for (TpchColumn<E> column : columns) {
                row.add(value(column, entity));
              }
              return row;
            });
  }

  private static DataType type(TpchColumnType type) {
    return switch (type.getBase()) {
      case IDENTIFIER -> DataType.BIGINT;
      case INTEGER -> DataType.INTEGER;
      case DATE -> DataType.DATE;
      case DOUBLE -> DataType.numeric(15, 2);
      case VARCHAR -> DataType.TEXT;
    };
  }

  private static <E extends TpchEntity> Object value(TpchColumn<E> column, E entity) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> column.getIdentifier(entity);
      case INTEGER -> (long) column.getInteger(entity);
      case DATE -> LocalDate.ofEpochDay(column.getDate(entity));
      case DOUBLE -> BigDecimal.valueOf(Math.round(column.getDouble(entity) * 100), 2);
      case VARCHAR -> column.getString(entity);
    };
  }
}
