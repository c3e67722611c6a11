package io.lakegate.agent.layout;

import io.lakegate.agent.layout.ReadMix.Read;
import io.lakegate.agent.layout.ReadMix.Visit;
import io.lakegate.agent.layout.Replay.Costs;
import io.lakegate.agent.store.LayoutOutcome;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.table.TableName;
import io.lakegate.compactor.PartitionFiles;
import io.lakegate.compactor.RewriteResult;
import io.lakegate.lake.layout.TableLayout;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.Table;

/** What a rewrite is expected to save, kept until the same reads can be replayed on its files. */
public final class Forecast {
  /** The predicted bytes of one visit of one read. */
  interface Prediction {
    double bytes(int read, int visit);
  }

  private final ReadMix mix;
  private final Set<Integer> columns;
  private final Costs before;
  private final Prediction prediction;
  private final LayoutOutcome.Kind kind;
  private final double correction;

  Forecast(
      Replay replay,
      Set<Integer> columns,
      Prediction prediction,
      LayoutOutcome.Kind kind,
      double correction) {
    this.mix = replay.mix();
    this.columns = columns;
    this.before = replay.stored();
    this.prediction = prediction;
    this.kind = kind;
    this.correction = correction;
  }

  /** Empty if the rewrite left the sampled partitions alone, or moved their rows to others. */
  public Optional<LayoutOutcome> compareWith(
      RewriteResult result,
      TableName name,
      String tableId,
      Instant now,
      Cancellation cancellation) {
    Table table = result.done().start().table();
    TableLayout layout = result.done().layout();
    Map<Integer, Blocks> rewritten = new HashMap<>();
    for (int s = 0; s < mix.samples().size(); s++) {
      PartitionFiles old = mix.samples().get(s).partition();
      Optional<PartitionFiles> fresh = Layouts.after(old, result);
      if (fresh.isPresent()) {
        rewritten.put(
            s, StoredFiles.read(table, layout, fresh.get(), columns, cancellation).blocks());
      }
    }
    double weight = 0;
    double was = 0;
    double predicted = 0;
    double realised = 0;
    for (int r = 0; r < mix.reads().size(); r++) {
      Read read = mix.reads().get(r);
      weight += read.weight();
      for (int v = 0; v < read.visits().size(); v++) {
        Visit visit = read.visits().get(v);
        Blocks blocks = rewritten.get(visit.sampleNumber());
        if (blocks != null && !visit.standIn()) {
          was += read.weight() * before.of(r, v);
          predicted += read.weight() * prediction.bytes(r, v);
          realised += read.weight() * blocks.bytesRead(visit.scan());
        }
      }
    }
    return was == 0
        ? Optional.empty()
        : Optional.of(
            new LayoutOutcome(
                now,
                name,
                tableId,
                kind,
                LayoutDescription.of(layout, table.schema()).inWords(),
                Math.round(was / weight),
                Math.round(predicted / weight),
                Math.round(realised / weight),
                correction));
  }
}
