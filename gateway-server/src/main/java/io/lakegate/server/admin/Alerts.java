package io.lakegate.server.admin;

import io.lakegate.agent.MaintenanceListener;
import io.lakegate.agent.config.TableNames;
import io.lakegate.agent.health.Insight;
import io.lakegate.agent.health.Severity;
import io.lakegate.agent.health.TableHealth;
import io.lakegate.agent.store.MaintenanceEvent;
import io.lakegate.server.state.StoredAlerts;
import io.lakegate.server.webhook.Webhook;
import io.lakegate.server.webhook.Webhooks;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Tells webhooks of critical insights and failed maintenance. A receiver is often a chat channel,
 * so it learns no more than a viewer of the API would.
 */
final class Alerts implements MaintenanceListener {
  /** The first look at a large, neglected lake must not overrun the webhooks' queues. */
  private static final int MAX_PER_LOOK = 20;

  private final Webhooks webhooks;
  private final StoredAlerts store;

  Alerts(Webhooks webhooks, StoredAlerts store) {
    this.webhooks = webhooks;
    this.store = store;
  }

  /** Announces each critical insight once, and again only after it has gone away. */
  void look(List<TableHealth> tables) {
    Set<String> standing = store.standing();
    Set<String> healed = new HashSet<>();
    // A table that cannot be listed or read just now has not been seen to heal.
    for (TableHealth table : tables) {
      if (TableSummary.isReadable(table)) {
        for (Insight.Kind kind : Insight.Kind.values()) {
          healed.add(subject(TableNames.spell(table.table()), kind));
        }
      }
    }
    int sent = 0;
    for (LakeRoutes.TableInsight insight : LakeRoutes.ranked(tables, /* withValues= */ false)) {
      String subject = subject(insight.table(), insight.kind());
      if (insight.severity() == Severity.CRITICAL) {
        healed.remove(subject);
        if (sent < MAX_PER_LOOK && !standing.contains(subject) && store.raise(subject)) {
          announce(insight);
          sent++;
        }
      }
    }
    standing.stream().filter(healed::contains).forEach(store::clear);
  }

  private static String subject(String table, Insight.Kind kind) {
    return kind.label() + " " + table;
  }

  private void announce(LakeRoutes.TableInsight insight) {
    webhooks.send(
        Webhook.Event.INSIGHT_CRITICAL,
        insight.table() + " is critical. " + insight.cause(),
        Map.of(
            "table", insight.table(),
            "kind", insight.kind().label(),
            "cause", insight.cause(),
            "remedy", insight.remedy()));
  }

  @Override
  public void recorded(MaintenanceEvent event) {
    if (event.status() == MaintenanceEvent.Status.FAILED
        || event.status() == MaintenanceEvent.Status.UNKNOWN) {
      String table = TableNames.spell(event.table());
      webhooks.send(
          Webhook.Event.JOB_FAILED,
          "Maintenance of %s failed in the step %s.".formatted(table, event.operation().label()),
          Map.of(
              "table", table,
              "event_id", event.id(),
              "operation", event.operation().label(),
              "status", event.status().label(),
              "trigger", event.trigger().label()));
    }
  }
}
