package io.lakegate.lake.sort;

import org.apache.parquet.format.Statistics;

/** The values of one column of a row group, nulls apart. It is used again for the next column. */
interface Values {
  /** Takes the batch's next column, and returns the number of its values. */
  int read(RowBatch batch, int column, ColumnKind kind);

  void writePlain(Bytes page);

  /**
   * Gives each value its place in a dictionary, and returns that one's size; 0 if it would have
   * more than the most entries.
   */
  int index(int[] places, int mostEntries);

  /** After an {@link #index} that has succeeded. */
  void writeDictionary(Bytes page);

  /** Sets the least and the greatest value, if they can be told. For at least one value. */
  void bound(Statistics statistics);
}
