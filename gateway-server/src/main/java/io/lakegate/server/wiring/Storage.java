package io.lakegate.server.wiring;

import io.lakegate.api.table.SchemaName;
import io.lakegate.lake.CatalogConfig;
import io.lakegate.lake.Lakehouse;
import io.lakegate.server.DataDirectory;
import io.lakegate.server.LogSecrets;
import io.lakegate.server.StartupException;
import io.lakegate.server.config.LakeConfig;
import io.lakegate.server.state.StateConfig;
import io.lakegate.server.state.StateStore;
import java.time.Clock;
import java.util.List;

/** Opens the state database and the lake, with their secrets hidden from the log first. */
final class Storage {
  private Storage() {}

  static StateStore openState(StateConfig config, DataDirectory directory, Clock clock) {
    StateConfig.Postgres server = config.postgres();
    if (server != null && server.password() != null) {
      LogSecrets.add(List.of(server.password()));
    }
    try {
      return new StateStore(config, () -> directory.privateFile("state.db"), clock);
    } catch (StartupException e) {
      throw e;
    } catch (RuntimeException e) {
      throw new StartupException(
          "cannot open the state database %s: %s"
              .formatted(
                  server == null ? directory.root().resolve("state.db") : server,
                  StartupException.rootMessage(e)),
          e);
    }
  }

  static Lakehouse openLake(LakeConfig config, DataDirectory directory, Clock clock) {
    LakeConfig lake = config.under(directory.root());
    LogSecrets.add(lake.secrets());
    Lakehouse opened = Lakehouse.open(lake.catalogs(), lake.fileCache(), clock);
    // As in a new PostgreSQL database, CREATE TABLE works with no schema made first.
    for (CatalogConfig catalog : lake.catalogs()) {
      if (catalog instanceof CatalogConfig.Embedded && opened.schemas(catalog.name()).isEmpty()) {
        opened.createSchema(new SchemaName(catalog.name(), "public"), true);
      }
    }
    return opened;
  }
}
