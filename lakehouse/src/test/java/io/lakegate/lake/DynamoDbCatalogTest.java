package io.lakegate.lake;

import io.lakegate.lake.catalog.CatalogType;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Tag;

/** Against moto's emulation of DynamoDB, with the files in MinIO. */
@Tag("services")
class DynamoDbCatalogTest extends CatalogContract {
  @Override
  CatalogConfig start() throws IOException {
    return external(
        CatalogType.DYNAMODB,
        own(Service.start("minio", folder)).s3Properties(),
        Map.of(
            "warehouse",
            "s3://lake/dynamodb",
            "dynamodb.endpoint",
            own(Service.start("moto", folder)).url()));
  }
}
