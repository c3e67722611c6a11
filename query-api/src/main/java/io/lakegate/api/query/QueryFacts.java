package io.lakegate.api.query;

import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.TableName;
import io.lakegate.api.type.Column;
import java.util.List;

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
    List<TableName> written) {}
