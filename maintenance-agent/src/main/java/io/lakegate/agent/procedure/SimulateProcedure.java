package io.lakegate.agent.procedure;

import io.lakegate.agent.config.OrderText;
import io.lakegate.agent.simulation.SimulationReport;
import io.lakegate.agent.simulation.SimulationRequest;
import io.lakegate.agent.work.Job;
import io.lakegate.agent.work.Steps;
import io.lakegate.api.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code simulate_layouts}: a row for today's layout, then one for each candidate. */
final class SimulateProcedure {
  private static final int MAX_ORDERS = 16;
  private static final int MAX_READS = 1000;

  static final Procedure PROCEDURE =
      new Procedure(
          "simulate_layouts",
          List.of("table", "sort_orders", "reads", "max_bytes"),
          Stream.of(
                  Procedure.columns(DataType.TEXT, "layout"),
                  Procedure.columns(DataType.BOOLEAN, "is_current"),
                  Procedure.columns(DataType.BIGINT, "files stored_bytes reads bytes_per_read"),
                  Procedure.columns(DataType.DOUBLE, "files_per_read ms_per_read rewrite_ms"))
              .flatMap(List::stream)
              .toList(),
          SimulateProcedure::run);

  private SimulateProcedure() {}

  private static List<List<@Nullable Object>> run(Steps steps, Job job, Arguments arguments) {
    List<String> orders = arguments.texts("sort_orders");
    if (orders.size() > MAX_ORDERS) {
      throw Arguments.invalid("sort_orders may hold at most " + MAX_ORDERS + " orders");
    }
    SimulationRequest usual = SimulationRequest.DEFAULT;
    SimulationReport report =
        steps
            .simulation()
            .run(
                job,
                new SimulationRequest(
                    orders.stream().map(OrderText::parse).toList(),
                    arguments
                        .number("reads", 1, MAX_READS)
                        .map(Long::intValue)
                        .orElse(usual.reads()),
                    arguments.number("max_bytes", 1, Long.MAX_VALUE).orElse(usual.maxBytes())));
    List<List<@Nullable Object>> rows = new ArrayList<>();
    rows.add(row(report, report.today(), true));
    report.candidates().forEach(result -> rows.add(row(report, result, false)));
    return rows;
  }

  private static List<@Nullable Object> row(
      SimulationReport report, SimulationReport.Result result, boolean current) {
    return Arrays.asList(
        result.layout().inWords(),
        current,
        result.files(),
        result.storedBytes(),
        (long) report.reads(),
        result.bytesPerRead(),
        result.filesPerRead(),
        result.msPerRead(),
        current ? null : (Double) (double) result.rewriteMs());
  }
}
