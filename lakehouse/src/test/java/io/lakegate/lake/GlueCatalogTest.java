package io.lakegate.lake;

import io.lakegate.lake.catalog.CatalogType;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Tag;

/** Against moto's emulation of Glue, with the files in MinIO. */
@Tag("services")
class GlueCatalogTest extends CatalogContract {
  @Override
  CatalogConfig start() throws IOException {
    return external(
        CatalogType.GLUE,
        own(Service.start("minio", folder)).s3Properties(),
        Map.of(
            "warehouse",
            "s3://lake/glue",
            "glue.endpoint",
            own(Service.start("moto", folder)).url()));
  }

  @Override
  boolean nests() {
    return false;
  }
}
