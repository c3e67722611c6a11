package io.lakegate.guard.privacy;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.table.FieldMask;
import io.lakegate.api.table.Mask;
import io.lakegate.guard.DataPolicy;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** What one policy hides of one state of a table, in every version of its schema. Immutable. */
final class TableGuard {
  private final boolean denied;
  private final List<String> conditions;
  private final Map<Integer, Map<Integer, FieldMask>> bySchema = new HashMap<>();

  /** The fields that are masked, lie inside one that is, or hold one. */
  private final Set<Integer> affected = new HashSet<>();

  TableGuard(TableIdentity table, DataPolicy policy) {
    this.denied = policy.denies(table.tables());
    this.conditions = policy.conditions(table.tables());
    Map<Integer, @Nullable Mask> own = new HashMap<>();
    for (Schema schema : table.schemas()) {
      for (int id : schema.idToName().keySet()) {
        if (!own.containsKey(id)) {
          own.put(id, policy.mask(table.field(id)).orElse(null));
        }
      }
      Map<Integer, FieldMask> masks = new HashMap<>();
      for (NestedField column : schema.columns()) {
        FieldMask mask = mask(column, null, own);
        if (mask != null) {
          masks.put(column.fieldId(), mask);
        }
      }
      bySchema.put(schema.schemaId(), Map.copyOf(masks));
    }
  }

  private @Nullable FieldMask mask(
      NestedField field, @Nullable Mask inherited, Map<Integer, @Nullable Mask> own) {
    Mask mask = own.get(field.fieldId());
    if (inherited != null) {
      mask = mask == null ? inherited : mask.and(inherited);
    }
    Type type = field.type();
    Map<String, FieldMask> parts = new HashMap<>();
    for (NestedField part : fields(type)) {
      FieldMask inner = mask(part, mask, own);
      if (inner != null) {
        parts.put(part.name(), inner);
      }
    }
    if (mask == null && parts.isEmpty()) {
      return null;
    }
    affected.add(field.fieldId());
    long excluded = parts.values().stream().filter(FieldMask.EXCLUDE::equals).count();
    if (excluded > 0 && (!type.isStructType() || excluded == fields(type).size())) {
      return FieldMask.EXCLUDE;
    } else if (mask != null && (mask.isConstant() || parts.isEmpty())) {
      return new FieldMask.Whole(mask);
    }
    // Masked keys could collide.
    return type.isMapType() && parts.containsKey("key")
        ? FieldMask.NULL
        : new FieldMask.Parts(parts);
  }

  private static List<NestedField> fields(Type type) {
    return type.isNestedType() ? type.asNestedType().fields() : List.of();
  }

  /** By the field id of each top-level column that has any. */
  Map<Integer, FieldMask> masks(Schema schema) {
    return requireNonNull(bySchema.get(schema.schemaId()));
  }

  List<String> conditions() {
    return conditions;
  }

  boolean masksAny() {
    return !affected.isEmpty();
  }

  boolean affects(int fieldId) {
    return affected.contains(fieldId);
  }

  /** A masked column that was dropped still counts: its values are in files and old snapshots. */
  Exposure exposure() {
    if (denied) {
      return Exposure.HIDDEN;
    } else if (!conditions.isEmpty()) {
      return Exposure.FILTERED;
    }
    return masksAny() ? Exposure.MASKED : Exposure.OPEN;
  }
}
