package io.lakegate.sql.value;

import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.NumericForm;
import io.lakegate.api.type.TypeKind;

/**
 * The types of PostgreSQL's arrays of several dimensions. They are carried as arrays of arrays, but
 * unlike a stored list of lists they are rectangular, and their elements are the innermost values.
 */
public final class Dimensions {
  private static final String INNER = "dimension";

  private Dimensions() {}

  /** An array that has one more dimension than this one. */
  public static DataType above(DataType array) {
    return DataType.array(
        new DataType(TypeKind.ARRAY, 0, 0, NumericForm.FIXED, array.fields(), INNER));
  }

  public static boolean areSeveral(DataType type) {
    return type.is(TypeKind.ARRAY) && type.element().detail().equals(INNER);
  }

  public static int of(DataType array) {
    return areSeveral(array) ? 1 + of(array.element()) : 1;
  }

  public static DataType element(DataType array) {
    return areSeveral(array) ? element(array.element()) : array.element();
  }

  public static DataType array(DataType element, int dimensions) {
    return dimensions == 1 ? DataType.array(element) : above(array(element, dimensions - 1));
  }

  public static GatewayException refusal(String what) {
    return Errors.unsupported(what + " is not supported for arrays of more than one dimension");
  }
}
