package io.lakegate.sql.trino;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.error.TrinoError;
import io.lakegate.api.table.Introspection;
import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableName;
import io.lakegate.sql.AnalysisContext;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.parse.SyntaxNode;
import io.lakegate.sql.value.Errors;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.util.Util;

/**
 * Gives the faults that the shared binder finds the names that they have in Trino. What is a fault
 * only here, and not there, becomes a refusal.
 */
record TrinoFaults(AnalysisContext context) {
  private record Rule(ErrorCode code, Pattern message, TrinoError name) {}

  /** The first that applies decides. */
  private static final List<Rule> RULES =
      List.of(
          rule(
              ErrorCode.GROUPING_ERROR,
              "aggregate functions are not allowed in an aggregate",
              TrinoError.NESTED_AGGREGATION),
          rule(
              ErrorCode.GROUPING_ERROR,
              "window functions are not allowed",
              TrinoError.NESTED_WINDOW),
          rule(
              ErrorCode.GROUPING_ERROR,
              "aggregate functions are not allowed",
              TrinoError.EXPRESSION_NOT_SCALAR),
          rule(ErrorCode.GROUPING_ERROR, "arguments to GROUPING", TrinoError.INVALID_ARGUMENTS),
          rule(ErrorCode.WINDOWING_ERROR, "not allowed in a window", TrinoError.NESTED_WINDOW),
          rule(ErrorCode.WINDOWING_ERROR, "not allowed in", TrinoError.EXPRESSION_NOT_SCALAR),
          rule(ErrorCode.UNDEFINED_COLUMN, "^field ", TrinoError.INVALID_COLUMN_REFERENCE),
          rule(ErrorCode.UNDEFINED_OBJECT, "^window ", TrinoError.INVALID_WINDOW_REFERENCE),
          rule(ErrorCode.WRONG_OBJECT_TYPE, "requires an OVER", TrinoError.MISSING_OVER),
          rule(ErrorCode.WRONG_OBJECT_TYPE, "not a composite type", TrinoError.TYPE_MISMATCH),
          rule(
              ErrorCode.INVALID_COLUMN_REFERENCE,
              "DISTINCT, ORDER BY",
              TrinoError.EXPRESSION_NOT_IN_DISTINCT),
          rule(
              ErrorCode.INVALID_COLUMN_REFERENCE,
              "columns available",
              TrinoError.MISMATCHED_COLUMN_ALIASES),
          rule(
              ErrorCode.INVALID_COLUMN_REFERENCE,
              "must not contain variables",
              TrinoError.NOT_SUPPORTED),
          rule(ErrorCode.INVALID_PARAMETER_VALUE, "frame offset", TrinoError.INVALID_WINDOW_FRAME),
          rule(
              ErrorCode.INVALID_PARAMETER_VALUE,
              "^sample percentage",
              TrinoError.NUMERIC_VALUE_OUT_OF_RANGE),
          rule(
              ErrorCode.SYNTAX_ERROR,
              "same number of columns|the same length",
              TrinoError.TYPE_MISMATCH),
          rule(ErrorCode.SYNTAX_ERROR, "with no tables specified", TrinoError.COLUMN_NOT_FOUND),
          rule(ErrorCode.DUPLICATE_ALIAS, "^table name", TrinoError.NOT_SUPPORTED));

  private static Rule rule(ErrorCode code, String message, TrinoError name) {
    return new Rule(code, Pattern.compile(message), name);
  }

  GatewayException worded(GatewayException fault, SqlNode node) {
    if (fault.code() == ErrorCode.UNDEFINED_COLUMN
        && node instanceof SqlIdentifier name
        && Util.last(name.names).startsWith("$")) {
      return Errors.unsupported("the hidden column " + Util.last(name.names) + " is not supported");
    } else if (SyntaxNode.of(node) instanceof Syntax.Table table) {
      return ofTable(fault, table);
    }
    return RULES.stream()
        .filter(
            rule ->
                rule.code() == fault.code() && rule.message().matcher(fault.getMessage()).find())
        .findFirst()
        .map(
            rule ->
                rule.name() == TrinoError.NOT_SUPPORTED
                    ? Errors.unsupported(fault.getMessage())
                    : rule.name().on(fault))
        .orElse(fault);
  }

  private GatewayException ofTable(GatewayException fault, Syntax.Table table) {
    List<String> name = table.name().names;
    if (fault.code() != ErrorCode.UNDEFINED_TABLE || !fault.getMessage().startsWith("relation")) {
      boolean version =
          fault.code() == ErrorCode.UNDEFINED_OBJECT
              || fault.code() == ErrorCode.INVALID_PARAMETER_VALUE;
      return table.version() != null && version ? TrinoError.INVALID_ARGUMENTS.on(fault) : fault;
    } else if (Util.last(name).contains("$")) {
      return Errors.unsupported("the metadata table " + Util.last(name) + " is not supported");
    } else if (name.size() == 1 && context.searchPath().isEmpty()) {
      return TrinoError.MISSING_SCHEMA_NAME.error(
          "Schema must be specified when session schema is not set");
    }
    String catalog = name.size() > 2 ? name.get(0) : context.catalog();
    String schema = name.size() > 1 ? name.get(name.size() - 2) : context.searchPath().get(0);
    if (catalog.equals(TableName.SYSTEM_SCHEMA) || Introspection.isCatalogSchema(schema)) {
      return Errors.unsupported("the system table " + String.join(".", name) + " is not supported");
    }
    String meant = catalog.equals(context.database()) ? context.catalog() : catalog;
    return context.tables().hasCatalog(meant)
        ? inCatalog(fault, meant, schema)
        : TrinoError.CATALOG_NOT_FOUND.error("Catalog '" + catalog + "' not found");
  }

  private GatewayException inCatalog(GatewayException fault, String catalog, String schema) {
    return context.tables().hasSchema(new SchemaName(catalog, schema))
        ? fault
        : TrinoError.SCHEMA_NOT_FOUND.error("Schema '" + schema + "' does not exist");
  }
}
