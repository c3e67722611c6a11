package io.lakegate.agent.procedure;

import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.table.TableName;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * One call of a procedure.
 *
 * @param catalog in which the call's table is looked for first
 * @param zone in which a timestamp without one is meant
 * @param conditions reads the SQL of a {@code where} argument for a table
 * @param wrote is run if the call has, or may have, changed the lake, even one that then fails
 */
public record Invocation(
    String catalog,
    String procedure,
    List<@Nullable Object> positional,
    Map<String, @Nullable Object> named,
    ZoneId zone,
    BiFunction<TableName, String, ScanFilter> conditions,
    Runnable wrote) {}
