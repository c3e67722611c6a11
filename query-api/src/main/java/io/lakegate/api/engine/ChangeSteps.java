package io.lakegate.api.engine;

import io.lakegate.api.scan.RowLocation;
import io.lakegate.api.scan.ScanFilter;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A change of a table's rows, as the queries from which the embedded engine works it out. They hand
 * each other rows whose columns go by ids: the table's field ids, those of {@link RowLocation}, and
 * the constants here.
 *
 * @param <Q> a query, at any stage between its tree and its text
 * @param rows a row for each that is inserted, updated or deleted, with its new values
 * @param target null for an {@code INSERT}
 * @param keys those that the change could break
 * @param returning reads {@link #CHANGED_ROWS}
 */
public record ChangeSteps<Q>(
    Verb verb,
    Step<Q> rows,
    @Nullable Target target,
    @Nullable Upsert<Q> upsert,
    List<KeySql> keys,
    @Nullable Q returning) {

  /** In place of a scan's index: the gap for the rows that have been changed. */
  public static final int CHANGED_ROWS = -10;

  /**
   * Likewise, for each stored row whose key a proposed one has. The proposed values have the ids
   * {@link #extra}, by their place in the table. Any further columns of the proposed rows follow.
   */
  public static final int CONFLICTS = -11;

  /** The code of the {@link Verb} that befalls the row. Left out, it is the statement's. */
  public static final int ACTION = Integer.MAX_VALUE - 201;

  /** Whether an update gave the row other values than it had. Left out, it is true. */
  public static final int DIFFERS = ACTION - 1;

  /** Computed only for the errors that it raises. */
  public static final int CHECKED = ACTION - 2;

  /** The place of a proposed row among the statement's. */
  public static final int ORDINAL = ACTION - 3;

  public enum Verb {
    INSERT,
    UPDATE,
    DELETE,
    MERGE;

    /** Its value in {@link #ACTION}. */
    public int code() {
      return name().charAt(0);
    }
  }

  /** A query, and the id of each of its columns. */
  public record Step<Q>(Q query, List<Integer> columns) {
    <R> Step<R> map(Function<Q, R> next) {
      return new Step<>(next.apply(query), columns);
    }
  }

  /**
   * The scan that locates the rows to change.
   *
   * @param joined whether a row may come more than once
   * @param spared admits each row that stays, so that the files which it rules out go unread
   */
  public record Target(int scan, boolean joined, ScanFilter spared) {}

  /**
   * How an {@code INSERT} treats the rows whose keys are taken, by stored rows or earlier ones.
   *
   * @param arbiters the keys that count, in the order in which they find a row to update
   * @param update reads {@link #CONFLICTS}, and gives the rows to update with their {@link
   *     #ORDINAL}
   */
  public record Upsert<Q>(Resolution resolution, List<KeySql> arbiters, @Nullable Step<Q> update) {}

  public enum Resolution {
    SKIP,
    REPLACE,
    /** It is an error to update a row that the statement has inserted or updated. */
    UPDATE_ONCE,
    UPDATE_IN_TURN
  }

  /** The id of a value that is not one of the table's. */
  public static int extra(int index) {
    return ACTION - 100 - index;
  }

  public <R> ChangeSteps<R> map(Function<Q, R> next) {
    return map(next, next);
  }

  /** The first function is for the query of the rows, and the second for the others. */
  public <R> ChangeSteps<R> map(Function<Q, R> first, Function<Q, R> next) {
    Upsert<R> mapped = null;
    if (upsert != null) {
      Step<Q> update = upsert.update();
      mapped =
          new Upsert<>(
              upsert.resolution(), upsert.arbiters(), update == null ? null : update.map(next));
    }
    return new ChangeSteps<>(
        verb,
        rows.map(first),
        target,
        mapped,
        keys,
        returning == null ? null : next.apply(returning));
  }
}
