package io.lakegate.server.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegate.guard.GuardStack;
import io.lakegate.server.http.Json;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GuardsConfigTest {
  @TempDir Path folder;

  @Test
  void theStrictestLayerWins() {
    List<GatewayConfig.Endpoint> endpoints =
        read("""
            endpoints: {open: {}, closed: {guards: {read-only: true}}}
            groups: {readers: {guards: {read-only: true}}, writers: {guards: {read-only: false}}}
            users:
              ana: {password: x, guards: {read-only: false}}
              bot: {password: x, guards: {read-only: true}}
            """)
            .endpoints();
    GuardStack open = endpoints.get(0).guards();

    assertThat(open.of("ana", List.of("writers")).isEmpty()).isTrue();
    assertThat(open.of("ana", List.of("readers", "writers")).config().readOnly()).isTrue();
    assertThat(open.of("bot", List.of("writers")).config().readOnly()).isTrue();
    assertThat(endpoints.get(1).guards().of("ana", List.of()).config().readOnly()).isTrue();
  }

  @Test
  void aMisspeltGroupIsRefused() {
    assertThatThrownBy(
            () -> read("groups: {readers: {}}\nusers: {ana: {password: x, groups: [reader]}}"))
        .hasMessageContaining("there is no group \"reader\"");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      users: {bot: {password: x, groups: [europe]}} | there is no group "europe"; add it
      users: {bot: {password: x, guards: }} | users.bot.guards: this is empty
      groups: {europe: {guards: {}}} | groups.europe.guards: this is empty
      endpoints: {a: {guards: }} | endpoints.a.guards: this is empty
      endpoints: {a: {engines: []}} | this is empty
      endpoints: {a: {statement-timeout: }} | the value is missing
      groups: {"europe, staff": {guards: {read-only: true}}} | read as one name
      groups: {"*": {guards: {read-only: true}}} | named in full
      users: {"bot*": {guards: {read-only: true}}} | named in full
      oidc: {issuer: "https://127.0.0.1", audience: a, groups-claim: } | the value is missing
      maintenance: {policies: {"lake.a, lake.b": {mode: manual}}} | read as one name
      maintenance: {policies: {"lake.a.log%": {mode: manual}}} | only * is a wildcard
      telemetry: {senders: "a, b"} | read as one name
      """)
  void aSlipOutsideTheGuardsIsRefusedWithItsLine(String yaml, String problem) {
    assertThatThrownBy(() -> read("version: 1\n" + yaml))
        .isInstanceOf(ConfigException.class)
        .hasMessageStartingWith("configuration:2:")
        .hasMessageContaining(problem);
  }

  @Test
  void guardsThatAreCommentedOutAreRefused() {
    assertThatThrownBy(() -> read("endpoints:\n  a:\n    guards:\n      # read-only: true\n"))
        .hasMessageStartingWith("configuration:3: endpoints.a.guards: this is empty");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      "when": {"table": "lake.shop.a, lake.shop.b"} | read as one name
      "when": {"table": "lake.hr.%"} | only * is a wildcard
      "when": {"table": "hr*"} | there is no catalog
      "when": {"group": "hr, staff"} | read as one name
      "when": {"user": "bot*"} | named in full
      "when": {"application": "psql, dbeaver"} | read as one name
      "when": {"scan-above": "2 GB", "scan-below": "1 GB"} | no size is below this
      "when": {"statement": "select", "shape": "write"} | has such a shape
      "when": {"group": "hr"}, "unless": {"group": ["hr", "it"]} | exempts all
      """)
  void aRoutingRuleThatCouldNotMatchIsRefusedButOneThatIsStoredStillLoads(
      String conditions, String problem) {
    String oidc = "oidc: {issuer: 'https://127.0.0.1', audience: a}\n";
    String rules = "[{\"name\": \"a\", \"deny\": \"closed\", " + conditions + "}]";

    assertThatThrownBy(() -> read(oidc + "routing-rules: " + rules)).hasMessageContaining(problem);
    assertThatThrownBy(() -> EditableSection.ROUTING_RULES.check(Json.parse(rules), read(oidc)))
        .hasMessageContaining(problem);
    assertThat(EditableSection.storedRules(Json.parse(rules), read(oidc))).hasSize(1);
  }

  @Test
  void theApiRefusesAPolicyForSeveralScopesInOne() {
    assertThatThrownBy(
            () -> EditableSection.POLICIES.check(Json.parse("{\"lake.a lake.b\": {}}"), read("")))
        .hasMessageContaining("read as one name");
  }

  @Test
  void whatDoesNotExistYetIsLegal() {
    GuardStack guards =
        read("""
            groups: {hr: {}, it: , "CN=Europe,OU=Staff": {guards: {read-only: true}}}
            users: {ana: {password: x, groups: [hr, it]}}
            endpoints:
              a:
                guards:
                  tables: {allow: "*", deny: [lake.a.b.later, "lake.Q1 sales.*", "*payouts", lake.a-b.größe]}
                  masks:
                    - {column: "Amount (USD)", with: redact}
                    - {column: "lake.*.customer's e-mail", with: redact}
                    - {column: "*.order#", with: redact}
                    - {tag: "class:personal data", with: hash}
            """)
            .endpoints()
            .get(0)
            .guards();

    assertThat(guards.endpoint().data().denied()).hasSize(4);
    assertThat(guards.endpoint().data().masks()).hasSize(4);
  }

  @Test
  void aGuardedUserMayNotHaveNativeSql() {
    assertThatThrownBy(
            () ->
                read(
                    """
                    engines: {t: {type: trino, url: "jdbc:trino://127.0.0.1:1"}}
                    endpoints: {raw: {native-sql: true}}
                    groups: {readers: {guards: {read-only: true}}}
                    users: {ana: {password: x, groups: [readers]}}
                    """))
        .hasMessageContaining("users.ana: this user has guards and may use raw");
  }

  private GatewayConfig read(String yaml) {
    return ConfigFile.parse(yaml, folder).config();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      masks: [{column: email}] | give one of: hash, last4
      masks: [{column: email, with: }] | give one of: hash, last4
      masks: [{column: email, with: blur}] | "blur" is not one of
      masks: [{with: hash}] | either a column or a tag
      masks: [{column: email, tag: pii, with: hash}] | either a column or a tag
      masks: [{column: shop.people.email, with: hash}] | write catalog.schema.table.column
      masks: [{column: "people.*", with: hash}] | there is no catalog
      masks: [{column: 'lake.shop."People".email', with: hash}] | without quotes
      tables: {allow: []} | give at least one value
      tables: {} | this is empty
      tables: {deny: } | give at least one value
      masks: [] | this is empty
      masks: , read-only: true | this is empty
      row-filters: [] | this is empty
      budgets: [] | this is empty
      approval: {} | this is empty
      max-rate: {} | the value is missing
      tables: {deny: "lake.shop.payouts, lake.shop.grants"} | read as one name
      tables: {deny: "lake.shop.payouts; lake.shop.grants"} | read as one name
      tables: {deny: lake.shop.payouts lake.shop.grants} | read as one name
      tables: {deny: lake.shop.payouts - lake.shop.grants} | read as one name
      tables: {deny: "lake.shop.{a}"} | only * is a wildcard
      tables: {deny: lake.shop.} | an empty part
      tables: {deny: lake..payouts} | an empty part
      tables: {deny: lake. shop.payouts} | a space beside a dot
      tables: {deny: "lake.shop.'a'"} | without quotes
      tables: {deny: "lake.shop.pay\\u200bouts"} | invisible
      row-filters: [{table: "lake.shop.%", where: a}] | only * is a wildcard
      masks: [{column: '%email%', with: hash}] | only * is a wildcard
      masks: [{column: 'e?mail', with: hash}] | only * is a wildcard
      masks: [{column: '^email$', with: hash}] | only * is a wildcard
      masks: [{column: '.*email.*', with: hash}] | an empty part
      masks: [{column: 'email, phone', with: hash}] | read as one name
      masks: [{column: '*email* *phone*', with: hash}] | read as one name
      masks: [{column: '"email"', with: hash}] | without quotes
      masks: [{column: , tag: pii, with: hash}] | the value is missing
      masks: [{tag: 'pii, contact', with: hash}] | read as one name
      masks: [{tag: 'pii*', with: hash}] | tags have no wildcards
      tables: {deny: [shop.people]} | write a table as catalog.schema.table
      row-filters: [{table: lake.a.b}] | needs a condition
      row-filters: [{table: lake.a.b, where: "a = 1) OR (true"}] | syntax error
      row-filters: [{table: lake.a.b, where: "a = 1; SELECT 2"}] | semicolon
      """)
  void aRuleThatCouldNotHoldIsRefused(String guard, String problem) {
    assertThatThrownBy(() -> read("endpoints: {a: {guards: {" + guard + "}}}"))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining(problem);
  }

  @Test
  void theMaskKeyIsNeverShown() {
    ConfigFile file = ConfigFile.parse("mask-key: sixteen-secret-letters", folder);

    assertThat(file.effectiveYaml() + file.config())
        .contains("mask-key")
        .doesNotContain("secret-letters");
    assertThatThrownBy(() -> read("mask-key: tiny"))
        .hasMessageContaining("at least 16")
        .hasMessageNotContaining("tiny");
  }
}
