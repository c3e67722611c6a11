package io.lakegate.wire.flight;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/**
 * The parameters that a client has sent: a row for each run of the statement.
 *
 * @param types those to declare, {@link DataType#UNKNOWN} where the statement decides
 */
record Bindings(List<DataType> types, List<List<@Nullable Object>> rows) {
  static final Bindings NONE = new Bindings(List.of(), List.of(List.of()));

  private static final int MAX_VALUES = 1_000_000;

  /**
   * Reads a client's stream to its end, so that a broken one runs nothing.
   *
   * @param inferred the types that the statement gives its parameters
   */
  static Bindings read(FlightStream stream, List<DataType> inferred, long maxBytes) {
    List<DataType> sent = new ArrayList<>(Collections.nCopies(inferred.size(), DataType.UNKNOWN));
    List<List<@Nullable Object>> rows = new ArrayList<>();
    ParameterValues values =
        new ParameterValues(stream.getDictionaryProvider(), MAX_VALUES, maxBytes);
    boolean described = false;
    try {
      while (stream.next()) {
        if (!stream.hasRoot() || stream.getRoot().getFieldVectors().isEmpty()) {
          continue;
        }
        List<FieldVector> vectors = stream.getRoot().getFieldVectors();
        if (vectors.size() != inferred.size()) {
          throw new GatewayException(
              ErrorCode.UNDEFINED_PARAMETER,
              "the statement has %d parameters, but %d were sent"
                  .formatted(inferred.size(), vectors.size()));
        }
        described = true;
        for (int i = 0; i < vectors.size(); i++) {
          sent.set(i, values.type(vectors.get(i)));
        }
        for (int row = 0; row < stream.getRoot().getRowCount(); row++) {
          List<@Nullable Object> one = new ArrayList<>();
          for (FieldVector vector : vectors) {
            one.add(values.get(vector, row));
          }
          rows.add(one);
        }
      }
    } catch (IndexOutOfBoundsException
        | IllegalArgumentException
        | IllegalStateException
        | ArithmeticException
        | DateTimeException e) {
      throw new GatewayException(
          ErrorCode.INVALID_BINARY_REPRESENTATION,
          "the parameters are not valid Arrow data, or are out of range",
          e);
    }
    if (!described) {
      // A stream with columns but no batch asks for no run at all.
      boolean hasColumns = stream.hasRoot() && !stream.getRoot().getFieldVectors().isEmpty();
      return hasColumns ? new Bindings(sent, rows) : NONE;
    }
    return new Bindings(
        IntStream.range(0, sent.size())
            .mapToObj(i -> declare(rows, i, sent.get(i), inferred.get(i)))
            .toList(),
        rows);
  }

  /** Chooses a parameter's type, and adapts its values to that. */
  private static DataType declare(
      List<List<@Nullable Object>> rows, int index, DataType sent, DataType inferred) {
    if (rows.stream().allMatch(row -> row.get(index) == null)) {
      return inferred.is(TypeKind.TEXT) ? sent : DataType.UNKNOWN;
    }
    // Python has only 64-bit integers, and substr or round take only smaller ones.
    if (sent.kind().isInteger() && inferred.kind().isInteger()) {
      long limit = inferred.is(TypeKind.SMALLINT) ? Short.MAX_VALUE : Integer.MAX_VALUE;
      boolean fits =
          rows.stream()
              .allMatch(row -> !(row.get(index) instanceof Long n) || (n >= -limit && n <= limit));
      return fits ? inferred : sent;
    }
    if (sent.is(TypeKind.ARRAY) && sent.element().is(TypeKind.UNKNOWN)) {
      rows.stream()
          .filter(row -> row.get(index) != null)
          .forEach(row -> row.set(index, arrayText((List<?>) requireNonNull(row.get(index)))));
      return inferred.is(TypeKind.ARRAY) ? inferred : DataType.array(DataType.TEXT);
    }
    return sent;
  }

  /** Strings take their type from the statement, in an array as outside one. */
  private static String arrayText(List<?> strings) {
    return strings.stream()
        .map(
            each ->
                each == null
                    ? "NULL"
                    : '"' + each.toString().replace("\\", "\\\\").replace("\"", "\\\"") + '"')
        .collect(joining(",", "{", "}"));
  }
}
