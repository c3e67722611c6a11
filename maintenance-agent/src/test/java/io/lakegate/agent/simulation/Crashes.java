package io.lakegate.agent.simulation;

import io.lakegate.agent.cleanup.KnownTables;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.table.TableName;
import io.lakegate.compactor.Compactor;
import io.lakegate.compactor.CompactorLimits;
import io.lakegate.compactor.FileGroup;
import io.lakegate.compactor.RewritePlan;
import io.lakegate.compactor.TableFiles;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.layout.FileLayout;
import io.lakegate.lake.layout.TableLayout;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.Table;

/** Leaves a table as the death of the process would, in the middle of a simulation. */
public final class Crashes {
  private Crashes() {}

  /** Returns the branch. Its folder also gets a file that no snapshot names. */
  public static String simulate(Lakehouse lake, TableName name, Path spill, boolean commits) {
    Table table = lake.load(name).orElseThrow();
    TableFiles files = TableFiles.read(table);
    ScratchBranch branch = ScratchBranch.named(lake, new KnownTables(lake, List::of), name, table);
    branch.createAt(table.currentSnapshot().snapshotId());
    String halfWritten = branch.table().locationProvider().newDataLocation("half.parquet");
    try (var out = table.io().newOutputFile(halfWritten).create()) {
      out.write(1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (commits) {
      List<FileGroup> groups =
          List.of(new FileGroup(files.partitions().get(0), new FileLayout(1 << 20, 4096)));
      RewritePlan plan =
          new RewritePlan(branch.start(files), TableLayout.ARRIVAL, groups, false, branch.name());
      new Compactor(lake, CompactorLimits.DEFAULT, spill)
          .rewrite(name, branch.table(), plan, new Cancellation());
    }
    return branch.name();
  }
}
