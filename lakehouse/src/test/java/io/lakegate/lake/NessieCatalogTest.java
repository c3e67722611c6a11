package io.lakegate.lake;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.lake.catalog.CatalogType;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Against a real Nessie server. */
@Tag("services")
class NessieCatalogTest extends CatalogContract {
  @Override
  boolean holdsViews() {
    return true;
  }

  @Override
  CatalogConfig start() throws IOException {
    return external(
        CatalogType.NESSIE,
        Map.of(
            "uri",
            own(Service.start("nessie", folder)).url() + "/api/v2",
            "ref",
            "main",
            "warehouse",
            folder.resolve("warehouse").toString()));
  }

  @Test
  void newTablesKeepTheFilesThatOtherBranchesMayUse() {
    assertThat(lake.table(create("VALUES (1, 'a')")).properties())
        .containsEntry("gc.enabled", "false")
        .containsEntry("write.metadata.delete-after-commit.enabled", "false");
  }
}
