package io.lakegate.lake.scan;

import io.lakegate.api.scan.ScanFilter;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Projections;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Type.TypeID;

/**
 * A filter on rows as one on their partitions. Iceberg's own projection takes the transforms to
 * keep order, but its writers' arithmetic wraps around at the ends of a type, and then files a row
 * at the other end.
 */
public final class PartitionProjection {
  private static final Pattern TRUNCATE = Pattern.compile("truncate\\[(\\d+)]");

  /** The hours that overflow an int come to lie at least this far from 1970. */
  private static final int WRAPPED_HOURS = (int) ((1L << 32) - Long.MAX_VALUE / 3_600_000_000L - 1);

  private PartitionProjection() {}

  /** Admits at least the partitions that have a row which meets the filter. */
  public static Expression of(ScanFilter filter, PartitionSpec spec) {
    if (!spec.isPartitioned()) {
      return Expressions.alwaysTrue();
    }
    Expression partitions =
        Projections.inclusive(spec).project(IcebergFilters.toExpression(filter, spec.schema()));
    for (PartitionField field : spec.fields()) {
      Type source = spec.schema().findType(field.sourceId());
      if (source != null
          && !filter.equals(ScanFilter.onlyOn(filter, id -> id != field.sourceId()))) {
        partitions = Expressions.or(partitions, wrapped(field, source.typeId()));
      }
    }
    return partitions;
  }

  private static Expression wrapped(PartitionField field, TypeID source) {
    String name = field.name();
    String transform = field.transform().toString();
    if (transform.equals("hour") && source == TypeID.TIMESTAMP) {
      return Expressions.or(
          Expressions.lessThanOrEqual(name, -WRAPPED_HOURS),
          Expressions.greaterThanOrEqual(name, WRAPPED_HOURS));
    }
    Matcher truncate = TRUNCATE.matcher(transform);
    if (!truncate.matches() || (source != TypeID.INTEGER && source != TypeID.LONG)) {
      return Expressions.alwaysFalse();
    }
    int width = Integer.parseInt(truncate.group(1));
    if (width > 1 << 30) {
      // The sum of a remainder and such a width overflows for ordinary numbers.
      return Expressions.alwaysTrue();
    } else if (Integer.bitCount(width) == 1) {
      return Expressions.alwaysFalse();
    }
    // A long may have been an int when the file was written.
    Expression asInt = Expressions.equal(name, (int) leastTruncated(Integer.MIN_VALUE, width));
    return source == TypeID.INTEGER
        ? asInt
        : Expressions.or(asInt, Expressions.equal(name, leastTruncated(Long.MIN_VALUE, width)));
  }

  /** Only the values that share the least one's partition wrap around. */
  private static long leastTruncated(long least, int width) {
    return least - Math.floorMod(least, width);
  }
}
