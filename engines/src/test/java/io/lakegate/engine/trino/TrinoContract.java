package io.lakegate.engine.trino;

import static org.awaitility.Awaitility.await;

import io.lakegate.api.engine.EngineQuery;
import io.lakegate.engine.Engine;
import io.lakegate.engine.EngineContract;
import io.lakegate.engine.remote.RemoteConfig;
import io.lakegate.engine.remote.RemoteSettings;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;

/** The contract for engines that lead to a real Trino. */
@Tag("services")
public abstract class TrinoContract extends EngineContract {
  protected static final String HUGE =
      "UNNEST(sequence(1, 10000)) a(x), UNNEST(sequence(1, 10000)) b(y), UNNEST(sequence(1, 10000)) c(z)";

  protected TestTrino trino;

  protected abstract RemoteConfig config(RemoteSettings settings) throws Exception;

  @Override
  protected Engine open(Path folder) throws Exception {
    trino = TestTrino.attach("lake", folder);
    return lake.open(config(trino.settings("cluster")), Clock.systemUTC());
  }

  @Override
  protected void closeServices() {
    trino.close();
  }

  @Override
  protected String endless() {
    return "SELECT sum(x + y + z) AS c1 FROM " + HUGE + " WHERE 'endless' <> ''";
  }

  @Override
  protected String raise(String text) {
    return "fail('" + text + "')";
  }

  @Override
  protected void awaitRunning(EngineQuery query) {
    await().atMost(Duration.ofMinutes(1)).until(() -> states(query).contains("RUNNING"));
  }

  @Override
  protected void awaitStopped(EngineQuery query) {
    await()
        .atMost(Duration.ofSeconds(30))
        .until(() -> states(query).stream().allMatch("FAILED"::equals));
  }

  /** The states of the cluster's queries that end as this one does. */
  private List<String> states(EngineQuery query) {
    List<String> fragments = query.sql().fragments();
    String end = fragments.get(fragments.size() - 1).replace("'", "''");
    return trino
        .run(
            "SELECT state FROM system.runtime.queries WHERE \"user\" = 'lakegate' AND strpos(query, '"
                + end
                + "') > 0")
        .stream()
        .map(row -> row.get(0))
        .toList();
  }
}
