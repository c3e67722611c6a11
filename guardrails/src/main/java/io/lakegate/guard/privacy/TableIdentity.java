package io.lakegate.guard.privacy;

import io.lakegate.api.table.TableDefinition;
import io.lakegate.api.table.TableName;
import io.lakegate.guard.DataPolicy;
import io.lakegate.guard.FieldNames;
import io.lakegate.lake.type.StoredSchema;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Every name that one state of a table and its fields go by, or once went by. Rules are held
 * against all of them, and their matches are kept by field id. Thread-safe.
 */
final class TableIdentity {
  /** Followed by a field's path: the table property that lists its tags. */
  static final String TAGS = "lakegate.tags.";

  private final Set<String> tables = new LinkedHashSet<>();
  private final Map<Integer, Set<String>> paths = new HashMap<>();
  private final Map<String, Set<String>> tags = new HashMap<>();
  private final Map<DataPolicy, TableGuard> guards = new ConcurrentHashMap<>();
  private final List<Schema> schemas;

  TableIdentity(
      TableName name,
      Collection<Schema> schemas,
      Map<String, String> properties,
      List<MaskStore.Name> remembered) {
    this.schemas = List.copyOf(schemas);
    tables.add(name.toString());
    schemas.forEach(schema -> collect(schema.asStruct(), "", ""));
    for (MaskStore.Name earlier : remembered) {
      (earlier.fieldId() == MaskStore.TABLE ? tables : paths(earlier.fieldId()))
          .add(earlier.name());
    }
    properties.forEach(
        (key, value) -> {
          if (lower(key).startsWith(TAGS)) {
            Stream.of(lower(value).split(",", -1))
                .map(String::strip)
                .forEach(
                    tags.computeIfAbsent(
                            lower(key).substring(TAGS.length()), path -> new HashSet<>())
                        ::add);
          }
        });
  }

  /** That of a table which is yet to be made. */
  static TableIdentity of(TableDefinition table) {
    return new TableIdentity(
        table.name(),
        List.of(StoredSchema.of(table.schema()).schema()),
        table.properties(),
        List.of());
  }

  /** As in Iceberg, a path may leave out a list's {@code element} and a map's {@code value}. */
  private void collect(Type.NestedType type, String prefix, String shortPrefix) {
    for (NestedField field : type.fields()) {
      paths(field.fieldId()).addAll(List.of(prefix + field.name(), shortPrefix + field.name()));
      if (field.type().isNestedType()) {
        boolean implied = !type.isStructType() && !field.name().equals("key");
        collect(
            field.type().asNestedType(),
            prefix + field.name() + ".",
            implied ? shortPrefix : shortPrefix + field.name() + ".");
      }
    }
  }

  private Set<String> paths(int fieldId) {
    return paths.computeIfAbsent(fieldId, id -> new HashSet<>());
  }

  Set<String> tables() {
    return tables;
  }

  List<Schema> schemas() {
    return schemas;
  }

  FieldNames field(int id) {
    Set<String> known = paths.getOrDefault(id, Set.of());
    Set<String> tagged = new HashSet<>();
    known.forEach(path -> tagged.addAll(tags.getOrDefault(lower(path), Set.of())));
    return new FieldNames(tables, known, tagged);
  }

  TableGuard under(DataPolicy policy) {
    return guards.computeIfAbsent(policy, key -> new TableGuard(this, key));
  }

  /** The names that must outlive a rename, for the policy to keep matching. */
  List<MaskStore.Name> matchedNames(String tableId, DataPolicy policy) {
    List<MaskStore.Name> names = new ArrayList<>();
    paths.forEach(
        (id, known) -> {
          if (policy.mask(field(id)).isPresent()) {
            known.forEach(path -> names.add(new MaskStore.Name(tableId, id, path)));
          }
        });
    if (!names.isEmpty() || policy.denies(tables) || !policy.conditions(tables).isEmpty()) {
      tables.forEach(name -> names.add(new MaskStore.Name(tableId, MaskStore.TABLE, name)));
    }
    return names;
  }

  private static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }
}
