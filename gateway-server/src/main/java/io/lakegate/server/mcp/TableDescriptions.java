package io.lakegate.server.mcp;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.FieldMask;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.table.TableSchema;
import io.lakegate.api.type.TypeKind;
import io.lakegate.guard.privacy.Exposure;
import io.lakegate.guard.privacy.GuardedLake;
import io.lakegate.lake.catalog.TableState;
import io.lakegate.lake.layout.TableLayout;
import io.lakegate.pipeline.catalog.SnapshotTotals;
import io.lakegate.pipeline.catalog.ViewDescription;
import io.lakegate.server.state.StateStore;
import io.lakegate.server.state.StoredJoins;
import io.lakegate.sql.function.Identifiers;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Describes a table by its structure, and never by its values: no samples, bounds or partition
 * values. A row filter also hides every figure, since those would count the hidden rows.
 */
final class TableDescriptions {
  private static final int PAGE_CHARS = 24_000;
  private static final int MAX_COMMENT = 500;
  private static final int MAX_TYPE = 4_000;
  private static final int MAX_JOINS = 10;

  private final StateStore state;

  TableDescriptions(StateStore state) {
    this.state = state;
  }

  /** The offset counts columns. */
  ObjectNode describe(ToolCaller agent, String written, int offset) {
    TableNames names = new TableNames(agent);
    TableName name = names.admit(names.findTableOrView(written));
    if (names.lake().exposure(name) == Exposure.HIDDEN) {
      return describeView(names, name, agent, offset);
    }
    TableSchema visible = names.lake().table(TableRef.of(name)).orElseThrow();
    TableState table = names.lake().unguarded().state(name).orElseThrow();
    TableMetadata metadata = table.metadata();

    ObjectNode reply = Tool.object().put("table", names.spell(name));
    putComment(reply, metadata.properties().get("comment"));
    putColumns(
        reply,
        visible,
        column ->
            Optional.ofNullable(metadata.schema().findField(column.id()))
                .map(Types.NestedField::doc)
                .orElse(null),
        offset);
    ArrayNode partitioning = reply.putArray("partitioned_by");
    metadata
        .spec()
        .fields()
        .forEach(
            each -> key(visible, each.sourceId(), each.transform()).ifPresent(partitioning::add));
    sortColumns(table).stream()
        .map(id -> unmasked(visible, id))
        .takeWhile(Optional::isPresent)
        .map(Optional::get)
        .forEach(reply.putArray("sorted_by")::add);
    if (names.lake().exposure(name) == Exposure.FILTERED) {
      reply.putArray("notes").add("you see only some of its rows, so size and health are hidden");
    } else {
      putSize(reply, metadata.currentSnapshot());
      putHealth(reply, agent, name);
    }
    putJoins(reply.putArray("joins"), names, table, visible);
    return reply;
  }

  private static ObjectNode describeView(
      TableNames names, TableName name, ToolCaller agent, int offset) {
    ViewDescription view =
        ViewDescription.of(names.lake(), name, agent.identity().user()).orElseThrow();
    ObjectNode reply = Tool.object().put("view", names.spell(name));
    putComment(reply, view.comment());
    putColumns(
        reply,
        new TableSchema(view.columns()),
        column -> view.comments().get(column.name()),
        offset);
    view.query("postgresql").ifPresent(sql -> reply.put("query", JsonCells.shorten(sql, MAX_TYPE)));
    return reply;
  }

  /** The rest is still worth having when a rate limit or a rule refuses this query. */
  private static void putHealth(ObjectNode reply, ToolCaller agent, TableName name) {
    try {
      MaintenanceTools.health(agent, name)
          .ifPresent(health -> reply.set("health", health.retain("tier", "insights")));
    } catch (GatewayException e) {
      reply.putArray("notes").add("its health could not be read: " + e.getMessage());
    }
  }

  private static void putComment(ObjectNode target, @Nullable String comment) {
    if (comment != null && !comment.isBlank()) {
      target.put("comment", JsonCells.shorten(comment, MAX_COMMENT));
    }
  }

  private static void putColumns(
      ObjectNode reply,
      TableSchema visible,
      Function<TableColumn, @Nullable String> comments,
      int offset) {
    ArrayNode page = reply.putArray("columns");
    int next = offset;
    for (int size = 0; next < visible.columns().size() && size < PAGE_CHARS; next++) {
      TableColumn column = visible.columns().get(next);
      String type = column.type().is(TypeKind.UNKNOWN) ? "unreadable" : column.type().toString();
      ObjectNode entry =
          page.addObject()
              .put("name", Identifiers.quoted(column.name()))
              .put("type", JsonCells.shorten(type, MAX_TYPE));
      if (column.required()) {
        entry.put("not_null", true);
      }
      putComment(entry, comments.apply(column));
      mask(visible, column.id())
          .map(mask -> mask instanceof FieldMask.Whole whole ? whole.mask().name() : "in part")
          .ifPresent(mask -> entry.put("masked", mask.toLowerCase(Locale.ROOT)));
      size += entry.toString().length();
    }
    if (next < visible.columns().size()) {
      reply.put("column_count", visible.columns().size()).put("next_offset", next);
    }
  }

  private static Optional<FieldMask> mask(TableSchema visible, int id) {
    return Optional.ofNullable(visible.restriction())
        .map(restriction -> restriction.masks().get(id));
  }

  /** A filter on a masked column skips no files, so it is no use as a key. */
  private static Optional<String> unmasked(TableSchema visible, int id) {
    return visible
        .column(id)
        .filter(column -> mask(visible, id).isEmpty())
        .map(column -> Identifiers.quoted(column.name()));
  }

  private static Optional<String> key(TableSchema visible, int id, Transform<?, ?> transform) {
    return unmasked(visible, id)
        .filter(column -> !transform.isVoid())
        .map(column -> transform.isIdentity() ? column : transform + "(" + column + ")");
  }

  private static List<Integer> sortColumns(TableState table) {
    return TableLayout.declaredBy(table.table()).keyColumns();
  }

  private static void putSize(ObjectNode reply, @Nullable Snapshot snapshot) {
    ObjectNode size = reply.putObject("size");
    putTotal(size, "rows", snapshot, SnapshotSummary.TOTAL_RECORDS_PROP);
    putTotal(size, "bytes", snapshot, SnapshotSummary.TOTAL_FILE_SIZE_PROP);
    putTotal(size, "files", snapshot, SnapshotSummary.TOTAL_DATA_FILES_PROP);
  }

  private static void putTotal(
      ObjectNode size, String name, @Nullable Snapshot snapshot, String key) {
    Long total = SnapshotTotals.of(snapshot, key);
    if (total != null) {
      size.put(name, total);
    }
  }

  /** From everyone's queries, but only between columns that this agent can see. */
  private void putJoins(ArrayNode joins, TableNames names, TableState table, TableSchema visible) {
    state.events().flush();
    GuardedLake lake = names.lake();
    for (StoredJoins.Join join : state.joins().of(table.id())) {
      if (joins.size() == MAX_JOINS) {
        return;
      }
      Optional<TableSchema> other = partner(lake, join);
      if (other.isPresent()
          && hasAll(visible, join.columns())
          && hasAll(other.get(), join.otherColumns())) {
        ObjectNode entry = joins.addObject();
        putNames(entry.putArray("columns"), visible, join.columns());
        entry.put("with", names.spell(join.other()));
        putNames(entry.putArray("its_columns"), other.get(), join.otherColumns());
      }
    }
  }

  /** Empty if it is hidden, has been dropped or replaced, or cannot be read just now. */
  private static Optional<TableSchema> partner(GuardedLake lake, StoredJoins.Join join) {
    try {
      return lake.table(TableRef.of(join.other()))
          .filter(found -> join.otherId().equals(lake.unguarded().tableId(join.other())));
    } catch (GatewayException e) {
      return Optional.empty();
    }
  }

  private static boolean hasAll(TableSchema schema, Set<Integer> ids) {
    return ids.stream().allMatch(id -> schema.column(id).isPresent());
  }

  private static void putNames(ArrayNode names, TableSchema schema, Set<Integer> ids) {
    schema.columns().stream()
        .filter(column -> ids.contains(column.id()))
        .forEach(column -> names.add(Identifiers.quoted(column.name())));
  }
}
