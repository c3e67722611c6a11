package io.lakegate.lake.fetch;

/** How the wanted row groups of a file are shared out among pieces. */
public enum Cut {
  /** New pieces have only the wanted columns, for a scan that the cache cannot keep. */
  BARE,
  /**
   * New pieces take in the columns of cached ones of the same rows, so that a file's cached columns
   * come to lie together and few are kept twice.
   */
  MERGED,
  /**
   * The same, and all of a file's row groups are one piece. DuckDB then reads it as it would the
   * file, and can answer {@code min} and {@code max} from its footer.
   */
  JOINED,
  /** No piece has many other row groups, since DuckDB lacks the Bloom filters to skip them. */
  CLOSE
}
