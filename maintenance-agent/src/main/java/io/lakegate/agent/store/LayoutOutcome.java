package io.lakegate.agent.store;

import io.lakegate.api.table.TableName;
import io.lakegate.lake.layout.Curve;
import io.lakegate.lake.layout.TableLayout;
import java.time.Instant;
import java.util.Locale;

/**
 * What a rewrite was predicted to save, and what it did. Bytes are those of a mean read, in the
 * sampled partitions that it rewrote.
 *
 * @param layout in words
 * @param correction the factor from earlier outcomes that the prediction already held
 */
public record LayoutOutcome(
    Instant at,
    TableName table,
    String tableId,
    Kind kind,
    String layout,
    long bytesBefore,
    long bytesPredicted,
    long bytesRealised,
    double correction) {

  /** A change to one sort of layout, or a repair of the one that the table has. */
  public enum Kind {
    ARRIVAL,
    LINEAR,
    ZORDER,
    HILBERT,
    REPAIR;

    public static Kind of(TableLayout layout) {
      Curve curve = layout.curve();
      if (curve == null) {
        return layout.isOrdered() ? LINEAR : ARRIVAL;
      }
      return curve.kind() == Curve.Kind.ZORDER ? ZORDER : HILBERT;
    }
  }

  public String inWords() {
    return String.format(
        Locale.ROOT,
        "the gain was predicted as %.1f times, and is %.1f",
        predictedGain(),
        realisedGain());
  }

  public double predictedGain() {
    return Math.max(1, bytesBefore) / (double) Math.max(1, bytesPredicted);
  }

  public double realisedGain() {
    return Math.max(1, bytesBefore) / (double) Math.max(1, bytesRealised);
  }
}
