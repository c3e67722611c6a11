package io.lakegate.api.engine;

import io.lakegate.api.query.Caller;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.type.Column;
import java.util.List;

/**
 * A rendered query, ready to run.
 *
 * @param plans one for each of the statement's scans, in order
 * @param columns what the SQL selects, in order; the SQL names them {@code c1}, {@code c2} and so
 *     on
 */
public record EngineQuery(
    String id, Caller caller, EngineSql sql, List<ScanPlan> plans, List<Column> columns) {}
