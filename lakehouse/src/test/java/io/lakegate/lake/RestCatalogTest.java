package io.lakegate.lake;

import static io.lakegate.lake.TestLake.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.cache.FileCacheConfig;
import io.lakegate.lake.catalog.CatalogType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class RestCatalogTest extends CatalogContract {
  private RestServer server;

  @Override
  boolean holdsViews() {
    return true;
  }

  @Override
  CatalogConfig start() throws Exception {
    server = startServer("main", Service.freePort());
    server.authorization = Pattern.compile("Bearer .*sub=gateway.*");
    return withCredential("gateway:secret");
  }

  private RestServer startServer(String name, int port) throws Exception {
    Path home = Files.createDirectories(folder.resolve(name));
    return own(new RestServer(home, port, "file://" + home, Map.of()));
  }

  private CatalogConfig withCredential(String credential) {
    return external(
        CatalogType.REST,
        Map.of(
            "uri",
            server.url(),
            "rest.auth.type",
            "oauth2",
            "credential",
            credential,
            "oauth2-server-uri",
            server.url() + "/v1/oauth/tokens"));
  }

  @Test
  void wrongCredentialsAreNamedAsTheCause() {
    assertFails(
        ErrorCode.IO_ERROR, "NotAuthorized", () -> open(withCredential("stranger:secret"), 0));
  }

  @Test
  void aCommitWhoseReplyIsLostIsFoundAndKept() {
    server.loseNextReply = true;
    TableName name = create("VALUES (1, 'a')");
    server.loseNextReply = true;
    lake.insert(name, "VALUES (2, 'a')");

    assertThat(server.loseNextReply).isFalse();
    assertThat(lake.rows(name)).containsExactly("1|a", "2|a");
  }

  @Test
  void s3TablesSignsItsRequestsAndCreatesInOneStep() throws Exception {
    RestServer bucket = startServer("bucket", Service.freePort());
    bucket.authorization =
        Pattern.compile(
            "AWS4-HMAC-SHA256 Credential=signer/\\d+/eu-west-2/s3tables/aws4_request.*");
    TestLake tables =
        open(
            external(
                CatalogType.S3TABLES,
                Map.of(
                    "uri",
                    bucket.url(),
                    "warehouse",
                    "arn:aws:s3tables:eu-west-2:111122223333:bucket/b",
                    "rest.access-key-id",
                    "signer",
                    "rest.secret-access-key",
                    "secret")),
            FileCacheConfig.DEFAULT_BYTES);
    TableName name = tables.newName();

    assertFails(
        ErrorCode.FEATURE_NOT_SUPPORTED,
        "together with its rows",
        () -> tables.lakehouse.newTable(definition(name)).write(table -> List.of()));
    tables.lakehouse.createTable(definition(name), false);
    tables.insert(name, "VALUES (1, 'a')");
    assertThat(tables.rows(name)).containsExactly("1|a");
  }

  @Test
  void aCatalogThatIsDownHarmsNoOtherAndIsUsedOnceItIsUp() throws Exception {
    int port = Service.freePort();
    var now = new java.util.concurrent.atomic.AtomicReference<>(Instant.EPOCH);
    Lakehouse both =
        own(
            Lakehouse.open(
                List.of(
                    external(CatalogType.REST, Map.of("uri", "http://127.0.0.1:" + port)),
                    CatalogConfig.embedded("local", folder.resolve("local"))),
                now::get));

    assertFails(
        ErrorCode.IO_ERROR, "cannot connect to catalog \"lake\"", () -> both.schemas("lake"));
    assertThat(both.createSchema(new SchemaName("local", "s"), false)).isTrue();
    assertThat(both.tables("local")).isEmpty();

    RestServer late = startServer("late", port);
    now.set(Instant.EPOCH.plusSeconds(3));
    assertThat(both.schemas("lake")).isEmpty();

    late.close();
    assertFails(ErrorCode.IO_ERROR, "cannot be reached", () -> both.schemas("lake"));
  }
}
