package io.lakegate.lake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegate.lake.catalog.CatalogType;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class JdbcCatalogTest extends CatalogContract {
  @Override
  CatalogConfig start() {
    return external(
        CatalogType.JDBC,
        Map.of(
            "uri",
            "jdbc:sqlite:" + folder.resolve("jdbc.db"),
            "warehouse",
            folder.resolve("warehouse").toString()));
  }

  @Test
  void aFailureToConnectShowsNoPassword() {
    CatalogConfig broken =
        external(
            CatalogType.JDBC,
            Map.of("uri", "jdbc:nodriver://db/x?password=hunter2", "warehouse", folder.toString()));

    assertThatThrownBy(() -> open(broken, 0))
        .hasMessageContainingAll("cannot connect to catalog \"lake\"", "No suitable driver")
        .hasMessageNotContaining("hunter2")
        .hasNoCause();
    assertThat(broken.toString()).doesNotContain("hunter2");
  }
}
