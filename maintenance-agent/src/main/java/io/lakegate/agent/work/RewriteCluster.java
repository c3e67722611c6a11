package io.lakegate.agent.work;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.table.TableName;
import java.util.List;
import java.util.Optional;

/** The engines to which a rewrite that is too large for one machine can be handed. */
public interface RewriteCluster {
  RewriteCluster NONE = table -> Optional.empty();

  /** An engine that is up and can change the table. */
  Optional<Optimizer> optimizerOf(TableName table);

  /** One engine, for one table. */
  interface Optimizer {
    String name();

    /**
     * Merges these data files and sorts each new one in the table's order, in one or more commits.
     */
    void optimize(List<String> locations, Cancellation cancellation);
  }
}
