package io.lakegate.server.system;

import static io.lakegate.api.type.DataType.BIGINT;
import static io.lakegate.api.type.DataType.DOUBLE;
import static io.lakegate.api.type.DataType.TEXT;
import static io.lakegate.api.type.DataType.TIMESTAMPTZ;

import io.lakegate.agent.store.LayoutOutcome;
import io.lakegate.server.state.StateStore;
import io.lakegate.server.system.SystemTable.Field;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What the advisor's rewrites were predicted to gain, and what they did. */
final class LayoutTables {
  private static final List<Field<LayoutOutcome>> OUTCOMES =
      List.of(
          new Field<>("recorded_at", TIMESTAMPTZ, outcome -> outcome.at()),
          new Field<>("catalog_name", TEXT, outcome -> outcome.table().catalog()),
          new Field<>("schema_name", TEXT, outcome -> outcome.table().schema()),
          new Field<>("table_name", TEXT, outcome -> outcome.table().name()),
          new Field<>("kind", TEXT, outcome -> outcome.kind().name().toLowerCase(Locale.ROOT)),
          new Field<>("layout", TEXT, outcome -> outcome.layout()),
          new Field<>("bytes_before", BIGINT, outcome -> outcome.bytesBefore()),
          new Field<>("bytes_predicted", BIGINT, outcome -> outcome.bytesPredicted()),
          new Field<>("bytes_realised", BIGINT, outcome -> outcome.bytesRealised()),
          new Field<>("predicted_gain", DOUBLE, outcome -> outcome.predictedGain()),
          new Field<>("realised_gain", DOUBLE, outcome -> outcome.realisedGain()),
          new Field<>("correction", DOUBLE, outcome -> outcome.correction()));

  private LayoutTables() {}

  static Map<String, SystemTable<?>> of(StateStore state) {
    return Map.of(
        "layout_outcomes",
        new SystemTable<>(viewer -> state.maintenance().outcomesNewestFirst(), OUTCOMES));
  }
}
