package io.lakegate.api.table;

/** The counters of columns, as one statement uses them. */
public interface Counters {
  /**
   * The embedded engine's function from a handle, the name of a {@link Use} and a {@code BIGINT} to
   * a {@code BIGINT}.
   */
  String SQL_NAME = "lakegate_number";

  /** What a call does with its value. */
  enum Use {
    /** Gives the value, or the next number for a null or a zero. Later numbers are beyond it. */
    NEXT,
    /** Gives the value. Later numbers are beyond it. */
    PASS,
    /** Makes the value the last number that was given. */
    SET_LAST,
    /** Makes the value the next number to give. */
    SET_NEXT,
    /** Gives the last number that the session got from the counter. */
    CURRENT,
    /** Gives the last number that the session got from any counter. */
    LATEST,
    /** Gives the last number that anyone got, or before that the first one to come. */
    LAST_VALUE,
    /** Gives 1 if the {@link #LAST_VALUE} has been given out, or else 0. */
    IS_CALLED
  }

  /** Names a column's counter in rendered SQL. */
  String handle(TableName table, int fieldId, Counter counter);

  /** A handle for {@link Use#LATEST}. */
  String handle();
}
