package io.lakegate.server.privacy;

import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.Tag;

@Tag("services")
class TrinoEntrancesTest extends EntrancesContract {
  @Override
  GuardedGateway start(Path folder) throws SQLException {
    return GuardedGateway.onTrino(folder);
  }
}
