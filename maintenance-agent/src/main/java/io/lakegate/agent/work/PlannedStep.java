package io.lakegate.agent.work;

import io.lakegate.agent.store.MaintenanceEvent.Operation;
import io.lakegate.api.table.TableName;
import org.jspecify.annotations.Nullable;

/**
 * A step that the agent would take now.
 *
 * @param predictedGain how many times fewer bytes reads would take after a layout's rewrite, or
 *     manifests after their merge; null where nothing is predicted
 * @param estimatedCost of the work, at the policy's price
 * @param worth the bytes of storage and of reading that it saves for each one that it rewrites
 */
public record PlannedStep(
    TableName table,
    Operation operation,
    String reason,
    long bytesRewritten,
    long bytesFreed,
    @Nullable Double predictedGain,
    double estimatedCost,
    double worth) {}
