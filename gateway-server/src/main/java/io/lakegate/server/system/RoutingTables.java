package io.lakegate.server.system;

import static io.lakegate.api.type.DataType.BIGINT;
import static io.lakegate.api.type.DataType.DATE;
import static io.lakegate.api.type.DataType.DOUBLE;
import static io.lakegate.api.type.DataType.TEXT;

import io.lakegate.server.pipeline.PooledEngine;
import io.lakegate.server.state.Ledger;
import io.lakegate.server.system.SystemTable.Field;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;

/** {@code system.spend} and {@code system.engines}. */
final class RoutingTables {
  private static final List<Field<Ledger.Entry>> SPEND =
      List.of(
          new Field<>("day", DATE, entry -> entry.day()),
          new Field<>("endpoint", TEXT, entry -> entry.endpoint()),
          new Field<>("engine", TEXT, entry -> entry.engine()),
          new Field<>("user_name", TEXT, entry -> entry.user()),
          new Field<>("queries", BIGINT, entry -> entry.queries()),
          new Field<>("cost", DOUBLE, entry -> entry.cost()),
          new Field<>("baseline_cost", DOUBLE, entry -> entry.baselineCost()));

  private static final List<Field<PooledEngine>> ENGINES =
      List.of(
          new Field<>("engine", TEXT, engine -> engine.name()),
          new Field<>(
              "dialect", TEXT, engine -> engine.engine().dialect().name().toLowerCase(Locale.ROOT)),
          new Field<>("state", TEXT, engine -> engine.state().name().toLowerCase(Locale.ROOT)),
          new Field<>("problem", TEXT, engine -> engine.problem()),
          new Field<>("running", BIGINT, engine -> (long) engine.tracker().status().running()),
          new Field<>("queued", BIGINT, engine -> (long) engine.tracker().status().queued()));

  private RoutingTables() {}

  static Map<String, SystemTable<?>> of(Ledger ledger, Supplier<List<PooledEngine>> engines) {
    return Map.of(
        "spend",
        new SystemTable<>(
            viewer -> ledger.entries().stream().filter(entry -> viewer.maySee(entry.user())),
            SPEND),
        "engines",
        new SystemTable<>(viewer -> engines.get().stream(), ENGINES));
  }
}
