package io.lakegate.sql;

import io.lakegate.api.table.TableName;
import io.lakegate.api.type.Column;
import java.util.List;

/**
 * What a user gets of a view.
 *
 * @param isGuarded whether any of its tables has masks or a row filter for them
 * @param ownNames what its query calls the columns, which the view may have renamed
 * @param reads the tables and views that its own text names
 */
public record ViewShape(
    List<Column> columns, boolean isGuarded, List<String> ownNames, List<Read> reads) {
  /** The position is in the view's text, in code points from 1. A bare name has no schema. */
  public record Read(TableName table, int position, boolean bare) {}
}
