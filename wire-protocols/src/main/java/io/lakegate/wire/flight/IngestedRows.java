package io.lakegate.wire.flight;

import io.lakegate.api.access.Limits;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.RowSink;
import io.lakegate.api.session.UploadFormat;
import io.lakegate.api.session.Uploader;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import java.time.DateTimeException;
import java.util.List;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;

/** The batches of an ingest, taken from the client one at a time. */
final class IngestedRows implements Uploader {
  /** Of one row, in its lists and maps. */
  private static final int MAX_VALUES = 1_000_000;

  private final FlightStream stream;
  private final SessionCall work;
  private final ParameterValues values;
  private long line;
  private int column = -1;

  IngestedRows(FlightStream stream, SessionCall work, Limits limits) {
    this.stream = stream;
    this.work = work;
    this.values =
        new ParameterValues(stream.getDictionaryProvider(), MAX_VALUES, limits.messageBytes());
  }

  List<Column> columns() {
    List<FieldVector> vectors =
        Commands.whileCalled(stream::getRoot, new Cancellation()).getFieldVectors();
    if (vectors.isEmpty()) {
      throw new GatewayException(
          ErrorCode.INVALID_PARAMETER_VALUE, "an ingest needs at least one column");
    }
    return vectors.stream()
        .map(vector -> new Column(vector.getName(), values.type(vector)))
        .toList();
  }

  @Override
  public void upload(UploadFormat format, RowSink rows, Cancellation cancellation) {
    DataType[] types = columns().stream().map(Column::type).toArray(DataType[]::new);
    try {
      while (Commands.whileCalled(stream::next, cancellation)) {
        add(stream.getRoot(), types, rows);
      }
    } catch (GatewayException e) {
      throw located(e, rows);
    } catch (IndexOutOfBoundsException
        | IllegalArgumentException
        | IllegalStateException
        | ArithmeticException
        | DateTimeException e) {
      throw located(
          new GatewayException(
              ErrorCode.INVALID_BINARY_REPRESENTATION,
              "a value is not valid Arrow data, or is out of range",
              e),
          rows);
    }
    // To Flight, a call that has broken off can look like one that has ended.
    work.check();
  }

  private void add(VectorSchemaRoot batch, DataType[] types, RowSink rows) {
    FieldVector[] vectors = batch.getFieldVectors().toArray(FieldVector[]::new);
    for (int row = 0; row < batch.getRowCount(); row++) {
      line++;
      values.startOver();
      for (column = 0; column < types.length; column++) {
        FieldVector vector = vectors[column];
        if (!vector.isNull(row)
            && (vector.getField().getDictionary() != null
                || !rows.copyValue(column, vector, row))) {
          Object value = values.get(vector, row);
          if (value != null) {
            rows.setValue(column, types[column], value);
          }
        }
      }
      column = -1;
      rows.endRow(line);
    }
  }

  private GatewayException located(GatewayException error, RowSink rows) {
    return column < 0
        ? error
        : error.within(place(rows.table(), line) + ", column " + rows.columns().get(column).name());
  }

  @Override
  public String place(String table, long row) {
    return "row " + row;
  }
}
