package io.lakegate.pipeline.explain;

import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.Explanation;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of {@code EXPLAIN}.
 *
 * @param run null unless the statement has been run
 */
public record Plan(
    Explanation.Options options, PlanNode root, double planningMillis, @Nullable Run run) {
  /** Engines tell nothing about single steps, so only the topmost has these figures. */
  public record Run(double firstRowMillis, double millis, long rows) {}

  public static List<Column> columns(Explanation.Format format) {
    return switch (format) {
      case TEXT, YAML, XML -> List.of(new Column("QUERY PLAN", DataType.TEXT));
      case JSON -> List.of(new Column("QUERY PLAN", DataType.JSON));
      case MYSQL_TREE, MYSQL_JSON -> List.of(new Column("EXPLAIN", DataType.TEXT));
      case TABLE -> MysqlPlans.COLUMNS;
      case TRINO -> List.of(new Column("Query Plan", DataType.TEXT));
    };
  }

  public List<List<@Nullable Object>> rows() {
    return switch (options.format()) {
      case TEXT -> PostgresPlans.lines(this).stream().flatMap(line -> cell(line).stream()).toList();
      case JSON -> cell(Documents.json(List.of(PostgresPlans.document(this))));
      case YAML -> cell(Documents.yaml(List.of(PostgresPlans.document(this))));
      case XML -> cell(Documents.xml(PostgresPlans.document(this)));
      case TABLE -> MysqlPlans.table(this);
      case TRINO -> cell(String.join("\n", PostgresPlans.lines(this)));
      case MYSQL_TREE -> cell(MysqlPlans.tree(this));
      case MYSQL_JSON -> cell(Documents.json(MysqlPlans.document(this)));
    };
  }

  private static List<List<@Nullable Object>> cell(String text) {
    return List.of(List.of(text));
  }

  static BigDecimal fixed(double value, int decimals) {
    return BigDecimal.valueOf(value).setScale(decimals, RoundingMode.HALF_UP);
  }
}
