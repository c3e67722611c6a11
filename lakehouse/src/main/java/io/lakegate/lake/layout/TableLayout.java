package io.lakegate.lake.layout;

import static java.util.stream.Collectors.joining;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortField;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * How a table's rows are arranged. Iceberg's sort order can declare only a linear order, so the
 * rest is declared in table properties, by field id.
 *
 * @param order unsorted under a curve; with neither, rows keep their order of arrival
 * @param rowGroupRows null for a size that suits each partition
 * @param bloomColumns field ids, beyond those that the table's own properties ask a filter for
 */
public record TableLayout(
    SortOrder order,
    @Nullable Curve curve,
    @Nullable Integer rowGroupRows,
    Set<Integer> bloomColumns) {
  public static final TableLayout ARRIVAL = of(SortOrder.unsorted());

  private static final String CURVE = "lakegate.layout.curve";
  private static final String ROW_GROUP_ROWS = "lakegate.layout.row-group-rows";
  private static final String BLOOM_COLUMNS = "lakegate.layout.bloom-columns";
  private static final String NUMBER = "[1-9]\\d{0,8}";

  public TableLayout {
    if (curve != null && order.isSorted()) {
      throw new IllegalArgumentException("A layout has a sort order or a curve, not both");
    }
    bloomColumns = Collections.unmodifiableSet(new TreeSet<>(bloomColumns));
  }

  public static TableLayout of(SortOrder order) {
    return new TableLayout(order, null, null, Set.of());
  }

  public static TableLayout of(Curve curve) {
    return new TableLayout(SortOrder.unsorted(), curve, null, Set.of());
  }

  /** A sort order that someone declares later wins over a curve, and a dropped column ends one. */
  public static TableLayout declaredBy(Table table) {
    Map<String, String> properties = table.properties();
    Curve curve =
        Curve.ofTag(properties.getOrDefault(CURVE, ""))
            .filter(found -> table.sortOrder().isUnsorted())
            .filter(found -> found.columns().stream().allMatch(id -> has(table.schema(), id)))
            .orElse(null);
    String rows = properties.getOrDefault(ROW_GROUP_ROWS, "");
    return new TableLayout(
        table.sortOrder(),
        curve,
        rows.matches(NUMBER) ? Integer.valueOf(rows) : null,
        Set.copyOf(
            Stream.of(properties.getOrDefault(BLOOM_COLUMNS, "").split(",", -1))
                .filter(id -> id.matches(NUMBER))
                .map(Integer::valueOf)
                .filter(id -> has(table.schema(), id))
                .toList()));
  }

  private static boolean has(Schema schema, int fieldId) {
    NestedField column = schema.asStruct().field(fieldId);
    return column != null && column.type().isPrimitiveType();
  }

  public TableLayout withRowGroupRows(@Nullable Integer rows) {
    return new TableLayout(order, curve, rows, bloomColumns);
  }

  public TableLayout withBloomColumns(Set<Integer> columns) {
    return new TableLayout(order, curve, rowGroupRows, columns);
  }

  /** The same row groups and Bloom filters, in another layout's order. */
  public TableLayout withOrderOf(TableLayout other) {
    return new TableLayout(other.order, other.curve, rowGroupRows, bloomColumns);
  }

  /** The field ids that decide the order. */
  public List<Integer> keyColumns() {
    return curve != null
        ? curve.columns()
        : order.fields().stream().map(SortField::sourceId).toList();
  }

  public boolean isOrdered() {
    return curve != null || order.isSorted();
  }

  public boolean sameOrder(TableLayout other) {
    return order.sameOrder(other.order) && Objects.equals(curve, other.curve);
  }

  /** Unlike {@code equals}, this ignores the ids of sort orders. */
  public boolean sameAs(TableLayout other) {
    return sameOrder(other) && properties().equals(other.properties());
  }

  /** Whether a file of the table says that it was written in this order. */
  public boolean isOrderOf(DataFile file, Table table) {
    if (curve != null) {
      return file.location().endsWith(fileSuffix() + ".parquet");
    }
    SortOrder written = table.sortOrders().get(file.sortOrderId());
    return written != null && written.satisfies(order);
  }

  /** A manifest has no field for a curve, so the file's name carries it. */
  public String fileSuffix() {
    return curve == null ? "" : "." + curve.tag();
  }

  /**
   * The order's terms for people: {@code a} or {@code day(a)}, or one term such as {@code
   * hilbert(a, b)}.
   */
  public List<String> key(Schema schema) {
    List<String> names =
        keyColumns().stream().map(id -> String.valueOf(schema.findColumnName(id))).toList();
    return curve == null
        ? order.fields().stream().map(field -> term(field, schema)).toList()
        : List.of(curve.kind().label() + "(" + String.join(", ", names) + ")");
  }

  private static String term(SortField field, Schema schema) {
    String name = String.valueOf(schema.findColumnName(field.sourceId()));
    return field.transform().isIdentity() ? name : field.transform() + "(" + name + ")";
  }

  /** Declares all but the sort order. */
  public void declare(UpdateProperties update) {
    Map<String, String> wanted = properties();
    wanted.forEach(update::set);
    Stream.of(CURVE, ROW_GROUP_ROWS, BLOOM_COLUMNS)
        .filter(key -> !wanted.containsKey(key))
        .forEach(update::remove);
    update.commit();
  }

  public static List<String> declaration(Map<String, String> properties) {
    return Stream.of(CURVE, ROW_GROUP_ROWS, BLOOM_COLUMNS)
        .map(key -> properties.getOrDefault(key, ""))
        .toList();
  }

  private Map<String, String> properties() {
    Map<String, String> properties = new HashMap<>();
    if (curve != null) {
      properties.put(CURVE, curve.tag());
    }
    if (rowGroupRows != null) {
      properties.put(ROW_GROUP_ROWS, rowGroupRows.toString());
    }
    if (!bloomColumns.isEmpty()) {
      properties.put(
          BLOOM_COLUMNS, bloomColumns.stream().map(String::valueOf).collect(joining(",")));
    }
    return properties;
  }
}
