package io.lakegate.pipeline;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Holds a result to the columns that the client was told to expect. */
final class DescribedColumns {
  private DescribedColumns() {}

  /** A table may have been replaced since, and the client would misread the new types. */
  static void require(@Nullable List<Column> described, List<Column> actual) {
    if (described != null && !sameKinds(described, actual)) {
      throw new GatewayException(
              ErrorCode.RESULT_TYPE_CHANGED, "cached plan must not change result type")
          .withHint("Prepare the statement again.");
    }
  }

  private static boolean sameKinds(List<Column> left, List<Column> right) {
    if (left.size() != right.size()) {
      return false;
    }
    for (int i = 0; i < left.size(); i++) {
      DataType type = left.get(i).type();
      DataType other = right.get(i).type();
      if (!left.get(i).name().equals(right.get(i).name())
          || type.kind() != other.kind()
          || !sameKinds(type.fields(), other.fields())) {
        return false;
      }
    }
    return true;
  }
}
