package io.lakegate.loadtest;

import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** Started by {@code loadtest/run}. Exits with 1 when a benchmark misses its target. */
@Command(
    name = "loadtest/run",
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    subcommands = {
      StoreBenchmark.class,
      PlanningBenchmark.class,
      ResortBenchmark.class,
      LayoutBenchmark.class,
      StarBenchmark.class,
      AppendsBenchmark.class,
      CompactionBenchmark.class,
      ReadCheckBenchmark.class,
      GradingBenchmark.class,
      WriterBenchmark.class,
      StreamingBenchmark.class,
      LookupBenchmark.class,
      DashboardBenchmark.class,
      ExportBenchmark.class,
      CopyBenchmark.class,
      TpchBenchmark.class,
      TrinoHopBenchmark.class,
      OffloadBenchmark.class,
      UpdateBenchmark.class,
      CommitBenchmark.class,
      BesideRewriteBenchmark.class,
      StartupBenchmark.class,
      GrowthBenchmark.class,
      RoutingBenchmark.class,
      DifferentialRun.class,
      CrashRun.class,
      FullDiskRun.class,
      OutageRun.class,
      LimitsRun.class,
      SoakRun.class
    })
public final class Benchmarks {
  private Benchmarks() {}

  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Benchmarks()).setCaseInsensitiveEnumValuesAllowed(true).execute(args));
  }
}
