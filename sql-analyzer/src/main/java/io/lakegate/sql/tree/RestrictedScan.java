package io.lakegate.sql.tree;

import io.lakegate.api.table.FieldMask;
import io.lakegate.api.table.MaskKey;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.type.DataType;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The relation that a statement reads in place of a restricted table.
 *
 * @param rows selects stored columns of the visible rows
 * @param scans for each scan of {@code rows}, its index among the statement's scans
 * @param fenced whether the engine must be kept from computing anything on a row that is not
 *     visible
 * @param filterMayFail whether the row filter itself can fail on a row
 * @param asText the text of {@link #value} of a type
 */
public record RestrictedScan(
    Query.Select rows,
    List<Integer> scans,
    List<Output> outputs,
    boolean fenced,
    boolean filterMayFail,
    MaskKey key,
    Function<DataType, Expr> asText) {

  /**
   * One column that the statement uses.
   *
   * @param item its position among the items of {@code rows}, from 1; 0 under a constant mask
   */
  public record Output(TableColumn stored, int item, @Nullable FieldMask mask) {}

  /** Stands for a scalar that is being masked. No source has its id. */
  public static Expr.ColumnRef value(DataType type) {
    return new Expr.ColumnRef(0, 0, type);
  }
}
