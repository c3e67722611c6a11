package io.lakegate.api.query;

import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.type.Column;
import java.util.List;
import java.util.stream.Stream;

/**
 * What analysis found out about a statement.
 *
 * @param fingerprint equal for statements that differ only in constants, spacing and comments
 * @param columns the result's columns; empty when the statement returns no rows
 * @param written the tables that the statement changes, creates or drops
 */
public record QueryFacts(
    StatementKind kind,
    Shape shape,
    String fingerprint,
    List<Column> columns,
    List<TableScan> scans,
    List<TableName> written) {
  /** The full names of the tables that the statement changes, then of those that it reads. */
  public List<String> tableNames() {
    return Stream.concat(written.stream(), scans.stream().map(scan -> scan.table().name()))
        .filter(name -> !name.equals(TableRef.UPLOAD.name()))
        .map(TableName::toString)
        .distinct()
        .toList();
  }
}
