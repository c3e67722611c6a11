package io.lakegate.server.state;

import java.util.Set;
import java.util.stream.Collectors;

/** The alerts that stand, so that neither a restart nor a second replica raises one again. */
public final class StoredAlerts {
  private final StateDatabase database;

  StoredAlerts(StateDatabase database) {
    this.database = database;
  }

  public Set<String> standing() {
    return database.withHandle(
        handle ->
            handle
                .select("SELECT subject FROM alerts")
                .mapTo(String.class)
                .collect(Collectors.toSet()));
  }

  /** False if it stands already. */
  public boolean raise(String subject) {
    String sql = "INSERT INTO alerts VALUES (?) ON CONFLICT DO NOTHING";
    return database.withHandle(handle -> handle.execute(sql, subject)) > 0;
  }

  public void clear(String subject) {
    database.useHandle(handle -> handle.execute("DELETE FROM alerts WHERE subject = ?", subject));
  }
}
