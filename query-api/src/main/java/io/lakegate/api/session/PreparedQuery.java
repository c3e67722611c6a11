package io.lakegate.api.session;

import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import java.util.List;

/**
 * A statement with its types resolved. It holds no resources.
 *
 * @param columns the result's columns; empty when the statement returns no rows
 */
public record PreparedQuery(
    ParsedStatement statement, List<DataType> parameterTypes, List<Column> columns) {}
