package io.lakegate.api.session;

import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import java.util.List;
import org.apache.arrow.vector.FieldVector;

/**
 * Takes the rows of a bulk load, a value at a time. A column that is not set is null. A value that
 * its column cannot take is refused with a {@link io.lakegate.api.error.GatewayException}, to which
 * the caller adds its place.
 */
public interface RowSink {
  /** The table's bare name, for messages. */
  String table();

  /** The fields of each row, in the order in which the client sends them. */
  List<Column> columns();

  /** A value's text form in the client's dialect, as UTF-8 that has not been checked. */
  void setText(int column, byte[] bytes, int from, int to);

  /**
   * A value in the Java class of its type, which is converted as in an assignment.
   *
   * @param type {@link DataType#UNKNOWN} for a text form
   */
  void setValue(int column, DataType type, Object value);

  /**
   * Takes a value that is not null straight from a vector, if its type allows that.
   *
   * @return false if nothing was set, and {@link #setValue} must be used
   */
  boolean copyValue(int column, FieldVector vector, int index);

  /** The line is the row's number in messages. It grows from row to row. */
  void endRow(long line);
}
