package io.lakegate.lake;

import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.LakeChanges.OnCommit;
import io.lakegate.lake.catalog.TablePointer;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a session's lake differs from the committed one: by its transaction's changes, and by its
 * temporary tables. Immutable, so a savepoint is an earlier draft.
 *
 * @param present by the names that they have now
 * @param vacated the names in the catalog of what has been renamed or dropped
 * @param lastSeen how the tables among those were when they lost their names
 * @param dropped by their names in the catalog
 * @param schemas true for one that has been created, and false for one that has been dropped
 * @param onCommit by the ids of temporary tables
 */
record Draft(
    Map<TableName, Pending> present,
    Set<TableName> vacated,
    Map<TableName, TablePointer> lastSeen,
    Map<TableName, Dropped> dropped,
    Map<SchemaName, Boolean> schemas,
    Map<String, OnCommit> onCommit) {
  static final Draft EMPTY = new Draft(Map.of(), Set.of(), Map.of(), Map.of(), Map.of(), Map.of());

  /** The id is a view's UUID, or a table's {@link OpenCatalog#identity}. */
  record Dropped(boolean isView, String id) {}

  static boolean isTemporary(TableName name) {
    return name.schema().equals(TableName.TEMP_SCHEMA);
  }

  /** Whether the catalog has no say in what the name stands for. */
  boolean decides(TableName name) {
    return present.containsKey(name) || vacated.contains(name) || isTemporary(name);
  }

  /** What a commit has to bring into the catalogs. */
  Stream<Pending> lasting() {
    return present.values().stream().filter(each -> !isTemporary(each.name()));
  }

  Stream<PendingTable> tables() {
    return present.values().stream()
        .filter(PendingTable.class::isInstance)
        .map(PendingTable.class::cast);
  }

  boolean changesLake() {
    return !dropped.isEmpty() || !schemas.isEmpty() || lasting().findAny().isPresent();
  }

  /** Those whose holders a commit changes. */
  Set<TableName> names() {
    Set<TableName> names = new HashSet<>(vacated);
    lasting().forEach(each -> names.add(each.name()));
    return names;
  }

  /** Whether it creates, drops or renames anything. */
  boolean changesNames() {
    return !vacated.isEmpty()
        || !schemas.isEmpty()
        || lasting().anyMatch(each -> each.origin() == null);
  }

  Draft with(Pending relation) {
    return new Draft(
        put(present, relation.name(), relation), vacated, lastSeen, dropped, schemas, onCommit);
  }

  /** Frees a name, for a rename or a drop. {@code origin} is its holder's name in the catalog. */
  Draft without(TableName name, @Nullable TableName origin) {
    Set<TableName> freed = new HashSet<>(vacated);
    if (origin != null) {
      freed.add(origin);
    }
    return new Draft(put(present, name, null), freed, lastSeen, dropped, schemas, onCommit);
  }

  Draft watching(TablePointer table) {
    return lastSeen.containsKey(table.name())
        ? this
        : new Draft(
            present, vacated, put(lastSeen, table.name(), table), dropped, schemas, onCommit);
  }

  /** For a statement that commits at once, and so comes after all that has been committed. */
  Draft watchingNothing() {
    return new Draft(present, vacated, Map.of(), dropped, schemas, onCommit);
  }

  Draft dropping(TableName origin, Dropped what) {
    return new Draft(present, vacated, lastSeen, put(dropped, origin, what), schemas, onCommit);
  }

  /** To drop a schema and create it again, or the reverse, leaves the catalog's as it is. */
  Draft withSchema(SchemaName name, boolean exists) {
    Boolean change = schemas.containsKey(name) ? null : exists;
    return new Draft(present, vacated, lastSeen, dropped, put(schemas, name, change), onCommit);
  }

  Draft with(PendingTable temporary, OnCommit action) {
    return new Draft(
        present, vacated, lastSeen, dropped, schemas, put(onCommit, temporary.base().id(), action));
  }

  /** What the session keeps after a commit. */
  Draft committed() {
    Draft kept = EMPTY;
    for (Pending relation : present.values()) {
      if (relation instanceof Pending.View && isTemporary(relation.name())) {
        kept = kept.with(relation);
      }
    }
    for (PendingTable table : tables().filter(each -> isTemporary(each.name())).toList()) {
      OnCommit action = onCommit.getOrDefault(table.base().id(), OnCommit.PRESERVE_ROWS);
      if (action != OnCommit.DROP) {
        kept =
            kept.with(action == OnCommit.DELETE_ROWS ? table.emptied() : table.flushed())
                .with(table, action);
      }
    }
    return kept;
  }

  private static <K, V> Map<K, V> put(Map<K, V> map, K key, @Nullable V value) {
    Map<K, V> copy = new LinkedHashMap<>(map);
    if (value == null) {
      copy.remove(key);
    } else {
      copy.put(key, value);
    }
    return copy;
  }
}
