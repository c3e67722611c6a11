package io.lakegate.pipeline.catalog;

import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.table.Introspection;
import io.lakegate.api.table.TableSchema;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Reads a scan's filter as a condition on the schemas and relations that its rows describe. */
record CatalogFilter(ScanFilter filter, TableSchema columns, boolean onOwners) {
  static final CatalogFilter ALL = new CatalogFilter(ScanFilter.ALL, new TableSchema(List.of()));

  private enum Key {
    CATALOG,
    SCHEMA_OID,
    SCHEMA_NAME,
    RELATION_OID,
    RELATION_NAME,
    KIND,
    OTHER
  }

  CatalogFilter(ScanFilter filter, TableSchema columns) {
    this(filter, columns, false);
  }

  /** The condition on the tables whose indexes and sequences the rows describe. */
  CatalogFilter ofOwners() {
    return new CatalogFilter(filter, columns, true);
  }

  /** The kind is a value of {@code relkind}. */
  boolean admitsKind(String kind) {
    return admits(filter, Map.of(Key.KIND, kind));
  }

  boolean admitsCatalog(String name) {
    return admits(filter, Map.of(Key.CATALOG, name));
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
    return listed(Key.RELATION_OID);
  }

  Optional<List<Object>> names() {
    return listed(Key.RELATION_NAME);
  }

  private Optional<List<Object>> listed(Key wanted) {
    for (ScanFilter term : filter instanceof ScanFilter.And and ? and.terms() : List.of(filter)) {
      if (term instanceof ScanFilter.OnColumn test && key(test) == wanted) {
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
    int id = test.fieldId();
    if (id == Introspection.OWNER_NAME || id == Introspection.OWNER_OID) {
      return !onOwners
          ? Key.OTHER
          : id == Introspection.OWNER_OID ? Key.RELATION_OID : Key.RELATION_NAME;
    }
    Key key = ownKey(id);
    return onOwners && (key == Key.RELATION_OID || key == Key.RELATION_NAME) ? Key.OTHER : key;
  }

  private Key ownKey(int fieldId) {
    return switch (fieldId) {
      case Introspection.RELATION_NAME -> Key.RELATION_NAME;
      case Introspection.SCHEMA_NAME -> Key.SCHEMA_NAME;
      case Introspection.SCHEMA_OID -> Key.SCHEMA_OID;
      default ->
          switch (columns.columns().get(fieldId - 1).name().toLowerCase(Locale.ROOT)) {
            case "oid" -> columns.column("relname").isPresent() ? Key.RELATION_OID : Key.OTHER;
            case "attrelid", "objoid", "relid", "conrelid", "indrelid", "adrelid" ->
                Key.RELATION_OID;
            case "relname", "tablename", "viewname", "table_name" -> Key.RELATION_NAME;
            case "relnamespace", "connamespace" -> Key.SCHEMA_OID;
            case "table_cat", "table_catalog", "catalog_name" -> Key.CATALOG;
            case "schemaname",
                "table_schem",
                "schema_name",
                "table_schema",
                "constraint_schema",
                "sequence_schema" ->
                Key.SCHEMA_NAME;
            case "relkind" -> Key.KIND;
            default -> Key.OTHER;
          };
    };
  }
}
