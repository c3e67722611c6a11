package io.lakegate.pipeline.session;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.result.ResultStream;
import io.lakegate.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.arrow.vector.VectorSchemaRoot;

/** Reads the row that MySQL's {@code SELECT … INTO} assigns. */
final class SelectedVariables {
  private SelectedVariables() {}

  /** Closes the rows. With none, the variables keep their values. */
  static List<Statement.Variable> of(
      Statement.SelectInto into, ResultStream rows, Consumer<String> warn) {
    List<Statement.Variable> changes = new ArrayList<>(into.others());
    int count = 0;
    try (rows) {
      if (rows.columns().size() != 2 * into.names().size()) {
        throw new GatewayException(
            ErrorCode.CARDINALITY_VIOLATION,
            "INTO needs one variable for each column of the query");
      }
      while (rows.next()) {
        VectorSchemaRoot batch = rows.batch();
        count += batch.getRowCount();
        if (count > 1) {
          throw new GatewayException(
              ErrorCode.CARDINALITY_VIOLATION, "Result consisted of more than one row");
        }
        for (int i = 0; i < into.names().size() && batch.getRowCount() > 0; i++) {
          changes.add(
              new Statement.Variable(
                  false,
                  into.names().get(i),
                  Objects.toString(batch.getVector(i).getObject(0), null),
                  false));
        }
      }
    }
    if (count == 0) {
      warn.accept("No data - zero rows fetched, selected, or processed");
    }
    return changes;
  }
}
