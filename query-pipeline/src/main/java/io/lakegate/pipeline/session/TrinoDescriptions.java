package io.lakegate.pipeline.session;

import io.lakegate.api.session.Outcome;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TrinoTypes;
import io.lakegate.pipeline.statement.LiteralRows;
import io.lakegate.sql.Analysis;
import io.lakegate.sql.Statement;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/** The answers to {@code DESCRIBE INPUT} and {@code DESCRIBE OUTPUT}. */
record TrinoDescriptions(BufferAllocator allocator) {
  private static final List<Column> INPUT =
      List.of(new Column("Position", DataType.INTEGER), new Column("Type", DataType.TEXT));
  private static final List<Column> OUTPUT =
      List.of(
          new Column("Column Name", DataType.TEXT),
          new Column("Catalog", DataType.TEXT),
          new Column("Schema", DataType.TEXT),
          new Column("Table", DataType.TEXT),
          new Column("Type", DataType.TEXT),
          new Column("Type Size", DataType.INTEGER),
          new Column("Aliased", DataType.BOOLEAN));

  Outcome input(List<DataType> types) {
    return rows(
        INPUT,
        IntStream.range(0, types.size())
            .mapToObj(i -> List.<@Nullable Object>of((long) i, TrinoTypes.name(types.get(i))))
            .toList());
  }

  Outcome output(Analysis analysis, List<Column> columns) {
    boolean counts =
        switch (analysis.facts().kind()) {
          case INSERT, UPDATE, DELETE, MERGE -> true;
          default ->
              analysis.statement() instanceof Statement.CreateTable create && create.rows() != null;
        };
    return output(counts ? List.of(new Column("rows", DataType.BIGINT)) : columns);
  }

  /** No column is traced to its table, so each is described as Trino describes an expression. */
  Outcome output(List<Column> columns) {
    return rows(
        OUTPUT,
        columns.stream()
            .map(
                each ->
                    List.<@Nullable Object>of(
                        each.name(),
                        "",
                        "",
                        "",
                        TrinoTypes.name(each.type()),
                        size(each.type()),
                        false))
            .toList());
  }

  /** The bytes in which Trino keeps a value, or 0 where that varies. */
  private static long size(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN -> 1;
      case SMALLINT -> type.equals(TrinoTypes.TINYINT) ? 1 : 2;
      case INTEGER, REAL, DATE -> 4;
      case BIGINT, DOUBLE, TIME, TIMESTAMP -> 8;
      case INTERVAL -> type.equals(TrinoTypes.YEAR_MONTH) ? 4 : 8;
      case TIMESTAMPTZ -> TrinoTypes.digits(type) > 3 ? 12 : 8;
      case NUMERIC -> type.precision() > 18 ? 16 : 8;
      case UUID -> 16;
      default -> TrinoTypes.isUnknown(type) ? 1 : 0;
    };
  }

  private Outcome rows(List<Column> columns, List<List<@Nullable Object>> rows) {
    return new Outcome.Rows("SHOW", new LiteralRows(allocator, columns, rows));
  }
}
