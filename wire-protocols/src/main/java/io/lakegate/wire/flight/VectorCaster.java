package io.lakegate.wire.flight;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.NumericForm;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * Gives vectors the types that were advertised. Only numerics can differ, because their digits may
 * depend on a parameter's value, as in {@code round(amount, ?)}. Closing frees the copies.
 */
final class VectorCaster implements AutoCloseable {
  private final List<FieldVector> copies = new ArrayList<>();

  /** The vector itself, unless it has to be converted. */
  FieldVector conform(FieldVector vector, Field advertised) {
    if (fits(vector.getField(), advertised)) {
      return vector;
    }
    FieldVector copy = advertised.createVector(vector.getAllocator());
    copies.add(copy);
    fill(copy, vector);
    return copy;
  }

  private static boolean fits(Field actual, Field advertised) {
    List<Field> children = advertised.getChildren();
    return sameLayout(actual.getType(), advertised.getType())
        && actual.getChildren().size() == children.size()
        && IntStream.range(0, children.size())
            .allMatch(i -> fits(actual.getChildren().get(i), children.get(i)));
  }

  private static boolean sameLayout(ArrowType actual, ArrowType advertised) {
    if (actual instanceof ArrowType.Decimal from && advertised instanceof ArrowType.Decimal to) {
      return from.getScale() == to.getScale()
          && from.getPrecision() <= to.getPrecision()
          && from.getBitWidth() == to.getBitWidth();
    }
    if (actual instanceof ArrowType.Timestamp from
        && advertised instanceof ArrowType.Timestamp to) {
      return from.getUnit() == to.getUnit();
    }
    return actual.equals(advertised);
  }

  private static void fill(FieldVector target, FieldVector source) {
    int count = source.getValueCount();
    if (sameLayout(source.getField().getType(), target.getField().getType())) {
      target.loadFieldBuffers(
          new ArrowFieldNode(count, source.getNullCount()), source.getFieldBuffers());
      List<FieldVector> children = target.getChildrenFromFields();
      for (int i = 0; i < children.size(); i++) {
        fill(children.get(i), source.getChildrenFromFields().get(i));
      }
      return;
    }
    target.allocateNew();
    for (int row = 0; row < count; row++) {
      if (!source.isNull(row)) {
        set(target, row, source.getObject(row));
      }
    }
    target.setValueCount(count);
  }

  private static void set(FieldVector target, int row, Object value) {
    if (target instanceof Float8Vector doubles && value instanceof BigDecimal decimal) {
      doubles.setSafe(row, decimal.doubleValue());
      return;
    }
    Object number = value instanceof Double d && Double.isFinite(d) ? NumericForm.shown(d) : value;
    if (target instanceof DecimalVector decimals
        && number instanceof BigDecimal decimal
        && decimal.stripTrailingZeros().scale() <= decimals.getScale()
        && decimal.setScale(decimals.getScale()).precision() <= decimals.getPrecision()) {
      decimals.setSafe(row, decimal.setScale(decimals.getScale()));
      return;
    }
    throw new GatewayException(
            ErrorCode.NUMERIC_OUT_OF_RANGE,
            "a value does not fit %s, the type advertised for \"%s\""
                .formatted(target.getField().getType(), target.getName()))
        .withHint("Cast the column to the type that you want.");
  }

  @Override
  public void close() {
    copies.forEach(FieldVector::close);
  }
}
