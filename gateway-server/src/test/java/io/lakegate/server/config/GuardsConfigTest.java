package io.lakegate.server.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegate.guard.GuardStack;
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
      masks: [{column: "people.*", with: hash}] | does not begin with a catalog
      masks: [{column: 'lake.shop."People".email', with: hash}] | without quotes
      tables: {allow: []} | give at least one value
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
