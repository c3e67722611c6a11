package io.lakegate.pipeline.catalog;

import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.table.Introspection;
import io.lakegate.api.table.TableSchema;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Reads a scan's filter as a condition on the schemas and relations that its rows describe. */
record CatalogFilter(ScanFilter filter, TableSchema columns) {
  private enum Key {
    SCHEMA_OID,
    SCHEMA_NAME,
    RELATION_OID,
    RELATION_NAME,
    OTHER
  }

  boolean admits(Inventory.Schema schema) {
    return admits(filter, Map.of(Key.SCHEMA_OID, schema.oid(), Key.SCHEMA_NAME, schema.name()));
  }

  boolean admits(Relation relation) {
    return admits(
        filter,
        Map.of(
            Key.SCHEMA_OID, relation.schema().oid(),
            Key.SCHEMA_NAME, relation.schema().name(),
            Key.RELATION_OID, relation.oid(),
            Key.RELATION_NAME, relation.name()));
  }

  /** The OIDs of all wanted relations, if the filter lists them. */
  Optional<List<Object>> oids() {
    for (ScanFilter term : filter instanceof ScanFilter.And and ? and.terms() : List.of(filter)) {
      if (term instanceof ScanFilter.OnColumn test && key(test) == Key.RELATION_OID) {
        if (term instanceof ScanFilter.In in) {
          return Optional.of(in.values());
        } else if (term instanceof ScanFilter.Compare compare
            && compare.operator() == ScanFilter.Operator.EQ) {
          return Optional.of(List.of(compare.value()));
        }
      }
    }
    return Optional.empty();
  }

  private boolean admits(ScanFilter condition, Map<Key, Object> known) {
    if (condition instanceof ScanFilter.And and) {
      return and.terms().stream().allMatch(term -> admits(term, known));
    } else if (condition instanceof ScanFilter.Or or) {
      return or.terms().stream().anyMatch(term -> admits(term, known));
    }
    Object value = known.get(key((ScanFilter.OnColumn) condition));
    if (value == null) {
      return true;
    } else if (condition instanceof ScanFilter.Compare compare) {
      return switch (compare.operator()) {
        case EQ -> value.equals(compare.value());
        case NE -> !value.equals(compare.value());
        default -> true;
      };
    } else if (condition instanceof ScanFilter.In in) {
      return in.values().contains(value);
    }
    return !(condition instanceof ScanFilter.StartsWith prefix)
        || value.toString().startsWith(prefix.prefix());
  }

  private Key key(ScanFilter.OnColumn test) {
    return switch (test.fieldId()) {
      case Introspection.RELATION_NAME -> Key.RELATION_NAME;
      case Introspection.SCHEMA_NAME -> Key.SCHEMA_NAME;
      case Introspection.SCHEMA_OID -> Key.SCHEMA_OID;
      default ->
          switch (columns.columns().get(test.fieldId() - 1).name().toLowerCase(Locale.ROOT)) {
            case "oid", "attrelid", "objoid", "relid" -> Key.RELATION_OID;
            case "relname", "tablename", "viewname", "table_name" -> Key.RELATION_NAME;
            case "relnamespace" -> Key.SCHEMA_OID;
            case "schemaname", "table_schema" -> Key.SCHEMA_NAME;
            default -> Key.OTHER;
          };
    };
  }
}
