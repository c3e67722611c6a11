package io.lakegate.sql.bind;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableDefinition;
import io.lakegate.api.table.TableSchema;
import io.lakegate.sql.parse.Command;
import io.lakegate.sql.parse.SqlParser;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.parse.SyntaxNode;
import io.lakegate.sql.value.Errors;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;

/** The partitioning and properties of a new table, in Spark's spelling or Trino's. */
record TableOptions(Binding binding, Command.CreateTable create, TableSchema schema) {
  private static final String PARTITIONING = "partitioning";

  List<TableDefinition.PartitionField> partitioning() {
    List<SqlNode> fields = new ArrayList<>(create.partitioning());
    SqlNode property = create.properties().get(PARTITIONING);
    if (property != null) {
      Object value = StatementBinder.constant(binding, property);
      (value instanceof List<?> list ? list : Collections.singletonList(value))
          .forEach(field -> fields.add(SqlParser.expression(String.valueOf(field))));
    }
    return fields.stream().map(this::field).toList();
  }

  private TableDefinition.PartitionField field(SqlNode node) {
    if (node instanceof SqlIdentifier column) {
      return new TableDefinition.PartitionField(column(column), "identity");
    }
    if (SyntaxNode.of(node) instanceof Syntax.Call call) {
      List<SqlNode> columns =
          call.arguments().stream().filter(SqlIdentifier.class::isInstance).toList();
      String widths =
          call.arguments().stream()
              .filter(argument -> !columns.contains(argument))
              .map(argument -> "[" + StatementBinder.constant(binding, argument) + "]")
              .collect(joining());
      String transform = call.simpleName().replaceFirst("s$", "") + widths;
      if (columns.size() == 1
          && transform.matches("identity|year|month|day|hour|(bucket|truncate)\\[[1-9]\\d{0,8}]")) {
        return new TableDefinition.PartitionField(
            column((SqlIdentifier) columns.get(0)), transform);
      }
    }
    throw new GatewayException(
            ErrorCode.INVALID_TABLE_DEFINITION, "this is not a way to partition an Iceberg table")
        .withHint(
            "Use a column, or year(c), month(c), day(c), hour(c), bucket(16, c) or truncate(4, c).");
  }

  private String column(SqlIdentifier identifier) {
    String name = String.join(".", identifier.names);
    return schema
        .column(binding.spelling(name, schema.columns().stream().map(TableColumn::name).toList()))
        .orElseThrow(
            () ->
                new GatewayException(
                    ErrorCode.UNDEFINED_COLUMN,
                    "column \"" + name + "\" named in partition key does not exist"))
        .name();
  }

  /** Iceberg's keys have a dot or a hyphen. Any other is an option of some other system. */
  Map<String, String> properties() {
    Map<String, String> properties = new LinkedHashMap<>();
    create
        .properties()
        .forEach(
            (key, node) -> {
              if (key.equals(PARTITIONING)) {
                return;
              }
              String value = String.valueOf(StatementBinder.constant(binding, node));
              if (key.equals("format_version")) {
                properties.put("format-version", value);
              } else if (key.contains(".") || key.contains("-") || key.equals("comment")) {
                properties.put(key, value);
              } else if (!key.equals("format") || !value.equalsIgnoreCase("parquet")) {
                throw Errors.invalidArgument("unrecognized table option \"" + key + "\"")
                    .withHint(
                        "Give partitioning, format_version, or an Iceberg property such as 'write.parquet.compression-codec'.");
              }
            });
    return properties;
  }
}
