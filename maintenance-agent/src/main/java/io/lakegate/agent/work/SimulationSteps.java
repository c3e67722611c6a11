package io.lakegate.agent.work;

import io.lakegate.agent.cleanup.KnownTables;
import io.lakegate.agent.config.Setting;
import io.lakegate.agent.config.Units;
import io.lakegate.agent.layout.Advice;
import io.lakegate.agent.layout.LayoutAdvisor;
import io.lakegate.agent.layout.LayoutDescription;
import io.lakegate.agent.simulation.ScratchBranch;
import io.lakegate.agent.simulation.Simulation;
import io.lakegate.agent.simulation.SimulationReport;
import io.lakegate.agent.simulation.SimulationRequest;
import io.lakegate.agent.store.MaintenanceEvent.Operation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.compactor.Compactor;
import io.lakegate.compactor.FileGroup;
import io.lakegate.compactor.PartitionFiles;
import io.lakegate.compactor.RewritePlan;
import io.lakegate.compactor.TableFiles;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.layout.TableLayout;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleConsumer;
import java.util.stream.Collectors;

/** The step that tries layouts on a branch. */
public final class SimulationSteps {
  private static final int CANDIDATES = 3;

  private final Lakehouse lake;
  private final KnownTables knownTables;
  private final Compactor compactor;
  private final WorkBudget budget;
  private final RewriteListener listener;

  public SimulationSteps(
      Lakehouse lake,
      KnownTables knownTables,
      Compactor compactor,
      WorkBudget budget,
      RewriteListener listener) {
    this.lake = lake;
    this.knownTables = knownTables;
    this.compactor = compactor;
    this.budget = budget;
    this.listener = listener;
  }

  /** For a caller. */
  public SimulationReport run(Job job, SimulationRequest request) {
    removeLeftovers(job);
    return job.step(
        Operation.SIMULATE,
        report -> {
          if (job.tracked.isLeftToCatalog(job.policy())) {
            throw refusal(
                "a simulation makes a branch, which stops the catalog's own expiry of snapshots;"
                    + " to allow it, give the table a policy with a mode");
          }
          TableFiles table = job.rewritableFiles();
          TableLayout declared = TableLayout.declaredBy(table.table());
          List<TableLayout> asked =
              request.orders().stream()
                  .map(order -> declared.withOrderOf(order.bind(table.table().schema())))
                  .toList();
          TableAdvisor advisor = job.tracked.advisor();
          Advice advice =
              advisor.advise(
                  table, advisor.workload(), job.policy(), job.tracked.history(), job.cancellation);
          List<TableLayout> layouts =
              asked.isEmpty() ? advice.candidates().stream().limit(CANDIDATES).toList() : asked;
          Simulation simulation = simulation(job, table, table.partitions(), advice, request);
          if (!simulation.hasReads()) {
            throw refusal("no recorded read goes to the table's rows: query it first");
          } else if (layouts.isEmpty()) {
            throw refusal(
                "there is no candidate, so name an order: "
                    + advice.recommendation().reasons().get(0));
          }
          return budget.forCall(
              job,
              () ->
                  compare(
                      simulation, layouts, report, done -> listener.progress(job.table(), done)));
        });
  }

  /** Whether a rewrite on advice may go ahead: the policy asks for no simulation, or one agrees. */
  boolean confirm(Job job, RewritePlan plan, Advice advice) {
    long bytes = Report.figures(plan.files()).bytes();
    if (bytes <= job.policy().find(Setting.SIMULATE_ABOVE).orElse(Long.MAX_VALUE)) {
      return true;
    }
    List<PartitionFiles> inputs = plan.groups().stream().map(FileGroup::input).toList();
    Simulation simulation =
        simulation(job, plan.start(), inputs, advice, SimulationRequest.DEFAULT);
    try {
      return job.step(
          Operation.SIMULATE,
          report -> {
            report.sortKey =
                List.of(LayoutDescription.of(plan.layout(), plan.start().table().schema()).order());
            report.before = Report.figures(simulation.files());
            if (!simulation.hasReads()) {
              throw refusal("no recorded read goes to the files that are ready for a rewrite");
            }
            budget.spend(job, report.before.bytes());
            SimulationReport found =
                compare(simulation, List.of(plan.layout()), report, done -> {});
            if (share(found, found.candidates().get(0)) > LayoutAdvisor.CLEAR_GAIN) {
              throw refusal(report.reason + ", which is too little gain for a rewrite");
            }
            return true;
          });
    } catch (GatewayException e) {
      if (Job.isRefusal(e)) {
        return false;
      }
      throw e;
    }
  }

  /** A job has the table to itself, so a simulation's branch that it finds is left from a crash. */
  void removeLeftovers(Job job) {
    if (job.tracked.state().filter(table -> ScratchBranch.anyIn(table.metadata())).isEmpty()) {
      return;
    }
    job.cleanUp(
        Operation.SIMULATE,
        report -> {
          List<ScratchBranch> left =
              ScratchBranch.leftIn(lake, knownTables, job.table(), job.load());
          left.forEach(ScratchBranch::close);
          report.idle = left.isEmpty();
          report.reason =
              "removed what an interrupted simulation had left: "
                  + left.stream().map(ScratchBranch::name).collect(Collectors.joining(", "));
        });
  }

  private Simulation simulation(
      Job job,
      TableFiles table,
      List<PartitionFiles> wanted,
      Advice advice,
      SimulationRequest limits) {
    Simulation.Site site =
        new Simulation.Site(
            lake, knownTables, compactor, job.table(), job.load(), job.policy(), job.cancellation);
    return new Simulation(site, table, wanted, advice.typicalReads(), limits);
  }

  private static SimulationReport compare(
      Simulation simulation, List<TableLayout> layouts, Report report, DoubleConsumer progress) {
    report.before = Report.figures(simulation.files());
    SimulationReport found = simulation.run(layouts, progress);
    report.reason =
        Units.count(found.reads(), "read")
            + " took, of today's bytes, "
            + found.candidates().stream()
                .map(
                    result ->
                        String.format(
                            Locale.ROOT,
                            "%.1f%% %s",
                            100 * share(found, result),
                            result.layout().inWords()))
                .collect(Collectors.joining("; "));
    return found;
  }

  private static double share(SimulationReport found, SimulationReport.Result result) {
    return result.bytesPerRead() / (double) Math.max(1, found.today().bytesPerRead());
  }

  private static GatewayException refusal(String why) {
    return new GatewayException(ErrorCode.NOT_IN_PREREQUISITE_STATE, why);
  }
}
