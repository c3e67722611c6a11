package io.lakegate.lake.layout;

import io.lakegate.api.scan.TableScan;
import io.lakegate.lake.duckdb.DuckDbSession;
import io.lakegate.lake.duckdb.Row;
import io.lakegate.lake.duckdb.StoredValues;
import io.lakegate.lake.duckdb.worker.Attachment;
import io.lakegate.lake.duckdb.worker.Task;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Type;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * A DuckDB function that gives each row of one relation its place on a curve. It works on whole
 * vectors; finding a rank in SQL, by {@code CASE} or by list lookups, takes five times as long.
 */
public final class CurveKey implements AutoCloseable {
  private static final int SAMPLE_ROWS = 32 * CurveIndex.CELLS;

  /** Text that agrees for this long shares a rank. */
  private static final int TEXT_LENGTH = 128;

  private static final Comparator<String> TEXT_ORDER =
      (Comparator<String> & Serializable) (a, b) -> Comparators.charSequences().compare(a, b);

  private final String name = "curve_" + UUID.randomUUID().toString().replace("-", "");
  private final Attachment<Grid> grid = new Attachment<>();
  private final DuckDbSession session;
  private final List<Input> inputs;

  /** A column as a number or as text, in an order that is the column's own. */
  private record Input(String sql, boolean isText) {}

  private record Grid(CurveIndex index, List<Axis> axes) implements Serializable {}

  private interface Axis extends Serializable {
    int cell(DuckDBReadableVector values, int row);
  }

  /** Samples the relation, which has about {@code rows} rows, for the ranks. */
  public CurveKey(DuckDbSession session, Curve curve, Schema schema, String relation, long rows) {
    this.session = session;
    inputs = curve.columns().stream().map(id -> input(id, schema.findType(id))).toList();
    List<@Nullable Object[]> sample =
        session.query(
            "SELECT "
                + arguments()
                + " FROM "
                + relation
                + " QUALIFY hash(row_number() OVER ()) % "
                + Math.max(1, rows / SAMPLE_ROWS)
                + " = 0",
            this::read);
    List<Axis> scaled = new ArrayList<>();
    for (int i = 0; i < inputs.size(); i++) {
      scaled.add(
          inputs.get(i).isText()
              ? textAxis(column(sample, i, String.class))
              : numberAxis(column(sample, i, Double.class)));
    }
    session.call(grid.put(new Grid(new CurveIndex(curve), scaled)));
    session.call(register(name, inputs.stream().map(Input::isText).toList(), grid));
  }

  /** The expression to sort the relation by. */
  public String sql() {
    return name + "(" + arguments() + ")";
  }

  private String arguments() {
    return String.join(", ", inputs.stream().map(Input::sql).toList());
  }

  private static Input input(int fieldId, Type type) {
    String column = TableScan.columnAlias(fieldId);
    return switch (type.typeId()) {
      case STRING, UNKNOWN -> new Input("left(" + column + ", " + TEXT_LENGTH + ")", true);
      case UUID -> new Input("CAST(" + column + " AS VARCHAR)", true);
      case BINARY, FIXED, GEOMETRY, GEOGRAPHY ->
          new Input("left(hex(" + column + "), " + TEXT_LENGTH + ")", true);
      case DATE, TIME, TIMESTAMP -> new Input("epoch(" + column + ")", false);
      case TIMESTAMP_NANO -> new Input("CAST(" + StoredValues.nanos(column) + " AS DOUBLE)", false);
      default -> new Input("CAST(" + column + " AS DOUBLE)", false);
    };
  }

  private @Nullable Object[] read(Row row) {
    @Nullable Object[] values = new Object[inputs.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = row.getObject(i + 1);
    }
    return values;
  }

  private static <T> List<@Nullable T> column(List<@Nullable Object[]> rows, int i, Class<T> type) {
    List<@Nullable T> values = new ArrayList<>();
    rows.forEach(row -> values.add(type.cast(row[i])));
    return values;
  }

  private static Axis textAxis(List<@Nullable String> sample) {
    RankScale<String> scale = new RankScale<>(sample, TEXT_ORDER);
    return (values, row) -> scale.cellOf(values.isNull(row) ? null : values.getString(row));
  }

  /** Searches without branches or boxing. NaN is ranked with the nulls. */
  private static Axis numberAxis(List<@Nullable Double> sample) {
    sample.replaceAll(value -> value == null || value.isNaN() ? null : (Double) (value + 0.0));
    RankScale<Double> scale = new RankScale<>(sample, Comparator.<Double>naturalOrder());
    double[] points = new double[CurveIndex.CELLS];
    Arrays.setAll(points, i -> i < scale.points().size() ? scale.points().get(i) : Double.NaN);
    int nullCell = scale.cellOf(null);
    return (values, row) -> {
      double value = values.getDouble(row, Double.NaN);
      int below = 0;
      for (int step = points.length / 2; step > 0; step /= 2) {
        below += points[below + step - 1] < value ? step : 0;
      }
      return Double.isNaN(value) ? nullCell : scale.cellAt(below, points[below] == value);
    };
  }

  private static Task<Boolean> register(String name, List<Boolean> areText, Attachment<Grid> grid) {
    return worker -> {
      try (var function = DuckDBFunctions.scalarFunction()) {
        for (boolean isText : areText) {
          function.withParameter(isText ? String.class : Double.class);
        }
        function
            .withName(name)
            .withReturnType(Long.class)
            .withVectorizedFunction((chunk, places) -> apply(grid.get(), chunk, places))
            .register(worker.jdbc());
      }
      return true;
    };
  }

  private static void apply(Grid grid, DuckDBDataChunkReader chunk, DuckDBWritableVector places) {
    Axis[] scaled = grid.axes().toArray(Axis[]::new);
    DuckDBReadableVector[] columns = new DuckDBReadableVector[scaled.length];
    Arrays.setAll(columns, chunk::vector);
    int[] cells = new int[scaled.length];
    int rows = (int) chunk.rowCount();
    for (int row = 0; row < rows; row++) {
      for (int i = 0; i < cells.length; i++) {
        cells[i] = scaled[i].cell(columns[i], row);
      }
      places.setLong(row, grid.index().of(cells));
    }
  }

  /** Frees the ranks, since DuckDB keeps a function for as long as the instance lives. */
  @Override
  public void close() {
    session.remove(grid);
  }
}
