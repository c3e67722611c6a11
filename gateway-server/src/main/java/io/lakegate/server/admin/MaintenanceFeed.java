package io.lakegate.server.admin;

import io.lakegate.agent.MaintenanceListener;
import io.lakegate.agent.store.MaintenanceEvent;
import io.lakegate.api.table.TableName;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Passes the agent's news on to listeners that are made after the agent. */
public final class MaintenanceFeed implements MaintenanceListener {
  private final List<MaintenanceListener> listeners = new CopyOnWriteArrayList<>();

  public void add(MaintenanceListener listener) {
    listeners.add(listener);
  }

  @Override
  public void rewriting(TableName table, List<String> sortKey, String reason) {
    listeners.forEach(listener -> listener.rewriting(table, sortKey, reason));
  }

  @Override
  public void progress(TableName table, double fraction) {
    listeners.forEach(listener -> listener.progress(table, fraction));
  }

  @Override
  public void recorded(MaintenanceEvent event) {
    listeners.forEach(listener -> listener.recorded(event));
  }
}
