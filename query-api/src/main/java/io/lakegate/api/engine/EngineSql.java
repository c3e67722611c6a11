package io.lakegate.api.engine;

import java.util.List;
import java.util.OptionalInt;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Generated SQL with a gap wherever it reads a table, for the engine to fill.
 *
 * <p>An error that the SQL raises on purpose has {@link #RAISED} in its message, then a SQLSTATE, a
 * colon, and the text for the client.
 *
 * @param fragments the text around the gaps: one more than there are gaps
 * @param scans for each gap, an index into the statement's scans
 * @param confidential whether the SQL, and whatever an engine says about it, must stay out of logs
 * @param ownRows the most rows that it gives beyond those of its scans; empty if unknown
 * @param narrow a faster form, which before its first row either gives the same result or fails
 *     with a numeric overflow
 */
public record EngineSql(
    List<String> fragments,
    List<Integer> scans,
    boolean confidential,
    OptionalInt ownRows,
    @Nullable EngineSql narrow) {
  public static final String RAISED = "LAKEGATE:";

  /** In place of a scan's index: the gap is for the quoted name of the table that is changed. */
  public static final int TARGET = -1;

  public EngineSql(List<String> fragments, List<Integer> scans) {
    this(fragments, scans, false);
  }

  public EngineSql(List<String> fragments, List<Integer> scans, boolean confidential) {
    this(fragments, scans, confidential, OptionalInt.empty(), null);
  }

  public EngineSql withOwnRows(OptionalInt most) {
    return new EngineSql(fragments, scans, confidential, most, narrow);
  }

  public EngineSql withNarrow(EngineSql faster) {
    return new EngineSql(fragments, scans, confidential, ownRows, faster);
  }

  /**
   * Completes the text.
   *
   * @param relation gives, for a scan's index, a parenthesized query with no alias. It must select
   *     each projected column under its {@link io.lakegate.api.scan.TableScan#columnAlias}, in the
   *     engine's equivalent of the column's type; with none projected, any one constant.
   */
  public String fill(IntFunction<String> relation) {
    StringBuilder sql = new StringBuilder(fragments.get(0));
    for (int gap = 0; gap < scans.size(); gap++) {
      sql.append(relation.apply(scans.get(gap))).append(fragments.get(gap + 1));
    }
    return sql.toString();
  }
}
