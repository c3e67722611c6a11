package io.lakegate.lake.layout;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.lake.duckdb.StoredValues;
import io.lakegate.lake.type.StructFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.NullOrder;
import org.apache.iceberg.SortDirection;
import org.apache.iceberg.SortField;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.types.Type;

/** An Iceberg sort order in DuckDB's SQL. */
public final class OrderBy {
  private static final Set<String> TIME_UNITS = Set.of("year", "month", "day", "hour");

  private OrderBy() {}

  /** Empty for no order. Refuses an order that it cannot produce. */
  public static String clause(SortOrder order) {
    return OrderTerm.orderBy(keys(order));
  }

  /** The terms of the {@link #clause}. */
  public static List<OrderTerm> keys(SortOrder order) {
    List<OrderTerm> keys = new ArrayList<>();
    for (int i = 0; i < order.fields().size(); i++) {
      SortField field = order.fields().get(i);
      keys.add(
          new OrderTerm(
              term(order, field, i == order.fields().size() - 1),
              (field.direction() == SortDirection.ASC ? "ASC" : "DESC")
                  + (field.nullOrder() == NullOrder.NULLS_FIRST ? " NULLS FIRST" : " NULLS LAST")));
    }
    return keys;
  }

  private static String term(SortOrder order, SortField field, boolean last) {
    String column = StructFields.sql(order.schema(), field.sourceId()).orElse(null);
    String transform = field.transform().toString();
    if (column != null) {
      // Where nothing follows, sorting by the column also sorts by its coarser form.
      if (field.transform().isIdentity() || (last && field.transform().preservesOrder())) {
        return column;
      } else if (TIME_UNITS.contains(transform)) {
        boolean nanos =
            order.schema().findType(field.sourceId()).typeId() == Type.TypeID.TIMESTAMP_NANO;
        String time =
            nanos
                ? "make_timestamp(" + StoredValues.micros(column) + ")"
                : "CAST(" + column + " AS TIMESTAMP)";
        return "date_trunc('" + transform + "', " + time + ")";
      }
    }
    throw new GatewayException(
        ErrorCode.FEATURE_NOT_SUPPORTED,
        "the table is sorted by "
            + transform
            + "("
            + order.schema().findColumnName(field.sourceId())
            + "), an order that a rewrite cannot produce");
  }
}
