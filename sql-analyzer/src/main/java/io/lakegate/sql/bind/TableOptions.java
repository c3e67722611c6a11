package io.lakegate.sql.bind;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableChange;
import io.lakegate.api.table.TableDefinition;
import io.lakegate.sql.parse.SqlParser;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.parse.SyntaxNode;
import io.lakegate.sql.parse.TableAction;
import io.lakegate.sql.value.Errors;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** The partitioning and properties of a table's draft, in Spark's spelling or Trino's. */
final class TableOptions {
  private static final Pattern POSTGRES_STORAGE =
      Pattern.compile(
          "(toast\\.)?(fillfactor|autovacuum_\\w+|vacuum_\\w+|log_autovacuum_min_duration"
              + "|toast_tuple_target|parallel_workers|user_catalog_table|oids)");

  private static final Pattern SORT_FIELD =
      Pattern.compile(
          "(?i)\\s*(\\w+|\"(?:[^\"]|\"\")+\")(?:\\s+(?:asc|(desc)))?(?:\\s+nulls\\s+(first|last))?\\s*");

  private final TableDraft draft;
  private @Nullable List<TableDefinition.SortField> sortOrder;
  private final List<TableDefinition.PartitionField> added = new ArrayList<>();
  private final List<TableDefinition.PartitionField> dropped = new ArrayList<>();
  private final Map<String, String> set = new LinkedHashMap<>();
  private final Set<String> reset = new LinkedHashSet<>();
  private boolean repartitions;

  TableOptions(TableDraft draft) {
    this.draft = draft;
  }

  void apply(TableAction action) {
    if (action instanceof TableAction.SetProperty property) {
      property(property.key(), property.value());
    } else if (action instanceof TableAction.Comment comment) {
      put("comment", comment.text() == null || comment.text().isEmpty() ? null : comment.text());
    } else if (action instanceof TableAction.SetPartitioning partitioning) {
      repartitions = true;
      partitioning.fields().forEach(field -> added.add(field(field)));
    } else if (action instanceof TableAction.AddPartitionField add) {
      added.add(field(add.field()));
    } else if (action instanceof TableAction.DropPartitionField drop) {
      dropped.add(field(drop.field()));
    } else {
      withoutEffect(((TableAction.StorageOption) action).name());
    }
  }

  TableDefinition definition() {
    return new TableDefinition(
        draft.name, draft.schema(), added, set, sortOrder == null ? List.of() : sortOrder);
  }

  TableChange change(Map<Integer, Set<Integer>> computedFrom) {
    if (sortOrder != null) {
      throw Errors.unsupported("sorted_by can only be given to a new table")
          .withHint("Call system.rewrite_data_files with a sort_order, and declare it there.");
    }
    return new TableChange(
        draft.name, draft.schema(), computedFrom, repartitions, added, dropped, set, reset);
  }

  /** Iceberg's keys have a dot or a hyphen. Any other is an option of some other system. */
  private void property(String key, @Nullable SqlNode node) {
    if (POSTGRES_STORAGE.matcher(key).matches()) {
      withoutEffect(key);
      return;
    }
    boolean resets = node == null || node.getKind() == SqlKind.DEFAULT;
    Object value = node == null || resets ? null : StatementBinder.constant(draft.binding, node);
    String text = resets ? null : String.valueOf(value);
    if (key.equals("partitioning")) {
      repartitions = true;
      (value instanceof List<?> list ? list : Stream.ofNullable(value).toList())
          .forEach(field -> added.add(field(SqlParser.expression(String.valueOf(field)))));
    } else if (key.equals("sorted_by")) {
      sortOrder =
          (value instanceof List<?> list ? list : Stream.ofNullable(value).toList())
              .stream().map(field -> sortField(String.valueOf(field))).toList();
    } else if (key.equals("format_version")) {
      put("format-version", text);
    } else if (key.contains(".") || key.contains("-") || key.equals("comment")) {
      put(key, text);
    } else if (!key.equals("format") || !"parquet".equalsIgnoreCase(text)) {
      throw Errors.invalidArgument("unrecognized table option \"" + key + "\"")
          .withHint(
              "Give partitioning, sorted_by, format_version, or an Iceberg property such as 'write.parquet.compression-codec'.");
    }
  }

  /** As in Iceberg, nulls come first in an ascending order unless it says otherwise. */
  private TableDefinition.SortField sortField(String text) {
    Matcher parts = SORT_FIELD.matcher(text);
    if (!parts.matches() || !(SqlParser.expression(parts.group(1)) instanceof SqlIdentifier name)) {
      throw Errors.invalidArgument("a table cannot be sorted by " + Errors.quoted(text))
          .withHint("Give a column, and perhaps ASC or DESC, and NULLS FIRST or LAST.");
    }
    boolean descending = parts.group(2) != null;
    return new TableDefinition.SortField(
        draft.column(name).name(),
        descending,
        parts.group(3) == null ? !descending : parts.group(3).equalsIgnoreCase("first"));
  }

  private void put(String key, @Nullable String value) {
    set.remove(key);
    reset.remove(key);
    if (value == null) {
      reset.add(key);
    } else {
      set.put(key, value);
    }
  }

  private void withoutEffect(String option) {
    draft.notices.add(option + " has no effect on an Iceberg table");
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
              .map(argument -> "[" + StatementBinder.constant(draft.binding, argument) + "]")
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
    return draft
        .find(name)
        .orElseThrow(
            () ->
                new GatewayException(
                    ErrorCode.UNDEFINED_COLUMN,
                    "column \"" + name + "\" named in partition key does not exist"))
        .name();
  }
}
