package io.lakegate.server.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegate.guard.GuardStack;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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
}
