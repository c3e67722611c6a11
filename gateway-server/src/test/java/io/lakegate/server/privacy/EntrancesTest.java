package io.lakegate.server.privacy;

import java.nio.file.Path;
import java.sql.SQLException;

class EntrancesTest extends EntrancesContract {
  @Override
  GuardedGateway start(Path folder) throws SQLException {
    return GuardedGateway.onDuckDb(folder);
  }
}
