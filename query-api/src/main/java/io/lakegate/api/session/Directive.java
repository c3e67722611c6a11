package io.lakegate.api.session;

import org.jspecify.annotations.Nullable;

/**
 * A statement about cursors, prepared statements or {@code COPY}, which the protocol carries out
 * because it holds those. A statement inside it goes to the session like any other.
 */
public sealed interface Directive {
  /** The statement inside that takes the client's parameters and is run, if any. */
  default @Nullable ParsedStatement query() {
    return null;
  }

  record Declare(String cursor, boolean binary, boolean hold, ParsedStatement query)
      implements Directive {}

  /**
   * {@code FETCH}, or with {@code move} the same without sending the rows.
   *
   * @param count negative to go backward; {@link Long#MAX_VALUE} for all
   */
  record Fetch(String cursor, boolean move, Step step, long count) implements Directive {}

  /** What a count means: so many rows, the one row so far ahead, or the row with that number. */
  enum Step {
    FORWARD,
    RELATIVE,
    ABSOLUTE
  }

  /** A null name stands for {@code ALL}. */
  record Close(@Nullable String cursor) implements Directive {}

  /** The parameters of {@code types}, which is never run, have the declared types. */
  record Prepare(String name, @Nullable ParsedStatement types, ParsedStatement statement)
      implements Directive {}

  /** The query gives the arguments as one row of text. It is null if there are none. */
  record Execute(String name, @Nullable ParsedStatement query) implements Directive {}

  record CopyOut(ParsedStatement query, CopyOptions options) implements Directive {}
}
