package io.lakegate.engine.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.engine.EngineLake;
import io.lakegate.engine.remote.RemoteConfig;
import io.lakegate.engine.remote.RemoteSettings;
import io.lakegate.engine.trino.TrinoContract;
import io.trino.jdbc.TrinoDriver;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Trino's own driver, loaded as any other would be. */
@Tag("slow")
class JdbcEngineTest extends TrinoContract {
  static Path trinoJar() throws URISyntaxException {
    return Path.of(TrinoDriver.class.getProtectionDomain().getCodeSource().getLocation().toURI());
  }

  /** The zone shows that the session is put in UTC whatever the driver would choose. */
  @Override
  protected RemoteConfig config(RemoteSettings settings) throws URISyntaxException {
    return new JdbcConfig(
        new RemoteSettings(
            "other", settings.url(), Map.of("timezone", "Asia/Tokyo"), settings.catalogs(), 4),
        trinoJar(),
        EngineDialect.TRINO);
  }

  @Override
  protected boolean hasNestedTypes() {
    return false;
  }

  @Test
  void pinsTheZone() {
    assertThat(
            EngineLake.rows(
                engine,
                EngineLake.query(
                    "SELECT current_timezone() AS c1", List.of(new Column("z", DataType.TEXT)))))
        .containsExactly("UTC");
  }
}
