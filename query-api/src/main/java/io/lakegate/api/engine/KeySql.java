package io.lakegate.api.engine;

import io.lakegate.api.error.GatewayException;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.TableColumn;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A primary key or a unique one, in DuckDB's SQL over columns named by {@link
 * TableScan#columnAlias}.
 *
 * @param condition picks the rows that the key is about; null for all
 * @param reads the columns that the parts and the condition use
 * @param violation the error for a duplicate, from the text of each part
 */
public record KeySql(
    List<Part> parts,
    @Nullable String condition,
    boolean nullsAreEqual,
    List<TableColumn> reads,
    Function<List<@Nullable String>, GatewayException> violation) {

  /** The column is null for an expression. */
  public record Part(String sql, @Nullable TableColumn column) {}
}
