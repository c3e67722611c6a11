package io.lakegate.agent.layout;

import io.lakegate.agent.config.OrderText;
import io.lakegate.agent.config.Policy;
import io.lakegate.agent.config.Setting;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.compactor.RewritePlanner;
import io.lakegate.compactor.TableFiles;
import io.lakegate.compactor.TableLayout;
import org.apache.iceberg.Table;

/** What a policy says about a table's layout. */
public final class Layouts {
  private Layouts() {}

  /** The layout that holds without any advice: the declared one, in a pinned order if any. */
  public static TableLayout standing(Table table, Policy policy) {
    TableLayout declared = TableLayout.declaredBy(table);
    OrderText pinned = policy.find(Setting.SORT_ORDER).orElse(null);
    try {
      return pinned == null ? declared : declared.withOrderOf(pinned.bind(table.schema()));
    } catch (GatewayException e) {
      throw new GatewayException(
          ErrorCode.NOT_IN_PREREQUISITE_STATE,
          "the policy's sort-order '" + pinned + "' does not fit: " + e.getMessage(),
          e);
    }
  }

  public static RewritePlanner planner(TableFiles table, TableLayout layout, Policy policy) {
    return new RewritePlanner(
        table,
        layout,
        policy.find(Setting.TARGET_FILE_SIZE).orElse(null),
        policy.get(Setting.MIN_INPUT_FILES));
  }
}
