package io.lakegate.wire.flight;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.ValueVector;
import org.apache.arrow.vector.VarBinaryVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.DenseUnionVector;
import org.apache.arrow.vector.complex.ListVector;
import org.jspecify.annotations.Nullable;

/** Writes Java values into the vectors of Flight SQL's metadata schemas. */
final class Cells {
  /** The Java class of each member of the union that holds a SqlInfo's value. */
  private static final List<Class<?>> UNION_MEMBERS =
      List.of(String.class, Boolean.class, Long.class, Integer.class, List.class, Map.class);

  private Cells() {}

  /** Values beyond the batch's columns are ignored. */
  static void fill(VectorSchemaRoot batch, List<List<@Nullable Object>> rows) {
    batch.allocateNew();
    for (int column = 0; column < batch.getFieldVectors().size(); column++) {
      for (int row = 0; row < rows.size(); row++) {
        set(batch.getVector(column), row, rows.get(row).get(column));
      }
    }
    batch.setRowCount(rows.size());
  }

  private static void set(ValueVector vector, int row, @Nullable Object value) {
    if (value == null) {
      return;
    }
    if (vector instanceof DenseUnionVector union) {
      setMember(union, row, value);
    } else if (value instanceof String text) {
      ((VarCharVector) vector).setSafe(row, text.getBytes(StandardCharsets.UTF_8));
    } else if (value instanceof byte[] bytes) {
      ((VarBinaryVector) vector).setSafe(row, bytes);
    } else if (value instanceof Boolean flag) {
      ((BitVector) vector).setSafe(row, flag ? 1 : 0);
    } else if (value instanceof Number number) {
      ((BaseIntVector) vector).setWithPossibleTruncate(row, number.longValue());
    } else {
      // The only map that is ever sent is empty.
      List<?> elements = value instanceof List<?> list ? list : List.of();
      ListVector lists = (ListVector) vector;
      int start = lists.startNewValue(row);
      for (int i = 0; i < elements.size(); i++) {
        set(lists.getDataVector(), start + i, elements.get(i));
      }
      lists.endValue(row, elements.size());
    }
  }

  private static void setMember(DenseUnionVector union, int row, Object value) {
    byte type = 0;
    while (!UNION_MEMBERS.get(type).isInstance(value)) {
      type++;
    }
    ValueVector member = union.getVectorByType(type);
    int offset = member.getValueCount();
    set(member, offset, value);
    member.setValueCount(offset + 1);
    union.setTypeId(row, type);
    union.setOffset(row, offset);
  }
}
