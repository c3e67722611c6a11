package io.lakegate.server.privacy;

import io.lakegate.api.table.TableName;
import io.lakegate.engine.trino.TestTrino;
import io.lakegate.server.TestGateway;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.apache.iceberg.Table;

/**
 * A small lake behind guards. The endpoint {@code lakegate} has none, {@code guarded} hides data,
 * and {@code agents} is read-only too.
 *
 * @param trino null unless it is the engine of the guarded endpoints
 */
record GuardedGateway(TestGateway gateway, TestTrino trino) implements AutoCloseable {
  static final String KEY = "a secret that nobody may find";
  static final String ADDRESS = "alice@example.com";

  private static final String CONFIG =
      """
      mask-key: %1$s
      engines: {local: {type: duckdb}%2$s}
      groups:
        eu:
          guards:
            tables: {deny: ["lake.hr.*", lake.public.secrets, lake.public.grants]}
            row-filters:
              - {table: "lake.public.accounts*", where: "region ~ 'EU'"}
              - {table: lake.public.tickets, where: "team in (select team from grants where who = current_user)"}
              - {table: lake.public.codes, where: "code::int > 0"}
            masks:
              - {column: "lake.public.people*.email", with: redact}
              - {column: lake.public.people.phone, with: last4}
              - {column: ssn, with: exclude}
              - {column: "*.salary", with: null}
              - {tag: pii, with: hash}
              - {column: lake.public.orders.buyer, with: hash}
              - {column: lake.public.visits.contacts.phone, with: last4}
              - {column: lake.public.visits.home, with: hash}
              - {column: lake.public.visits.labels.value, with: redact}
              - {column: lake.public.visits.scores.key, with: hash}
              - {column: lake.public.moving.email, with: redact}
              - {column: lake.public.people.e_mail, with: hash}
      users:
        ana: {password: %3$s, admin: true}
        bot: {password: %3$s, groups: [eu]}
        eve: {password: %3$s, groups: [eu], admin: true}
        kim:
          password: %3$s
          groups: [eu]
          guards:
            tables: {allow: [lake.public.people, lake.public.accounts, lake.public.secrets]}
            row-filters: [{table: lake.public.accounts, where: "id < 2"}]
            masks: [{column: phone, with: hash}, {column: email, with: null}]
      endpoints:
        lakegate: {engines: [local]}
        guarded: {engines: [%4$s]}
        agents: {engines: [%4$s], guards: {read-only: true}}
        capped: {engines: [%4$s], guards: {read-only: true, max-rows: 2}}
      """;

  private static final String LAKE =
      """
      CREATE TABLE people (id int, name text, email text, phone text, ssn text, salary int, card bigint)
        WITH ('lakegate.tags.name' = 'PII', 'lakegate.tags.card' = 'finance, pii');
      INSERT INTO people VALUES (1, 'Zoë', 'alice@example.com', '+44 20 7946 0321', '078-05-1120', 91234, 4111);
      CREATE TABLE orders (id int, amount int, buyer varchar(20));
      INSERT INTO orders VALUES (1, 10, 'Zoë'), (2, 20, 'Zoë'), (3, 30, '4111'), (4, 40, ''), (5, 50, NULL);
      CREATE TABLE accounts (id int, region text, code text, share int);
      INSERT INTO accounts VALUES (3, 'US', 'hidden-code', 0), (4, NULL, 'hidden-too', NULL);
      INSERT INTO accounts VALUES (5, 'US', 'hidden-code', 0), (1, 'EU', '10', 5), (2, 'EU', '20', 2);
      """;

  static GuardedGateway onDuckDb(Path folder) throws SQLException {
    return new GuardedGateway(filled(folder), null);
  }

  static GuardedGateway onTrino(Path folder) throws SQLException {
    // Trino can only attach a catalog that a first run has made.
    filled(folder).close();
    TestTrino trino = TestTrino.attach("lake", folder.resolve("data/catalogs/lake"));
    String cluster =
        ", cluster: {type: trino, url: \"%s\", properties: {user: lakegate}, catalogs: {lake: %s}}"
            .formatted(TestTrino.url(), trino.catalog());
    return new GuardedGateway(
        TestGateway.start(folder, CONFIG.formatted(KEY, cluster, TestGateway.PASSWORD, "cluster")),
        trino);
  }

  private static TestGateway filled(Path folder) throws SQLException {
    TestGateway gateway =
        TestGateway.start(folder, CONFIG.formatted(KEY, "", TestGateway.PASSWORD, "local"));
    try (Connection admin = gateway.connect()) {
      TestGateway.execute(admin, LAKE);
    }
    return gateway;
  }

  Table table(String name) {
    return gateway.gateway().lakehouse().load(new TableName("lake", "public", name)).orElseThrow();
  }

  /** What a hash mask must give, by the JDK's own HMAC. */
  static String hash(String text) {
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      byte[] key =
          MessageDigest.getInstance("SHA-256").digest(KEY.getBytes(StandardCharsets.UTF_8));
      mac.init(new SecretKeySpec(key, "HmacSHA256"));
      return HexFormat.of().formatHex(mac.doFinal(text.getBytes(StandardCharsets.UTF_8)));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() {
    gateway.close();
    if (trino != null) {
      trino.close();
    }
  }
}
