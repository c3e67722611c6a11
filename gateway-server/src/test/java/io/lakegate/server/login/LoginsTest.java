package io.lakegate.server.login;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jwt.PlainJWT;
import com.nimbusds.jwt.SignedJWT;
import io.lakegate.api.access.Identity;
import io.lakegate.api.access.PasswordVerifier;
import io.lakegate.api.access.Peer;
import io.lakegate.api.access.Role;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.server.config.ConfigFile;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LoginsTest {
  // Addresses that are set aside for documentation. Nothing is sent to them.
  private static final Peer HERE = peer("192.0.2.1", true);
  private static final Peer THERE = peer("192.0.2.2", true);
  private static final String USERS =
      """
      endpoints: {a: {}, b: {}, c: {}}
      groups: {ops: {roles: [approver], endpoints: [b]}, guests: {}}
      users:
        ana: {password: one, admin: true, endpoints: [c]}
        bob: {password: two, groups: [ops], roles: viewer, endpoints: [a]}
        bot: {password: three, token: four}
      """;

  private static TestProvider provider;
  private static RSAKey otherKey;

  private Instant now = Instant.now();

  @BeforeAll
  static void start() throws IOException {
    provider = new TestProvider();
    otherKey = TestProvider.newKey();
  }

  @AfterAll
  static void stop() {
    provider.close();
  }

  @Test
  void rightsAreThoseOfTheUserAndOfEachGroup() {
    Logins logins = logins(USERS);

    Identity ana = logins.checkPassword(HERE, "ana", "one");
    Identity bob = logins.checkPassword(HERE, "bob", "two");
    Identity bot = logins.checkToken(HERE, "four");

    assertThat(ana.endpoints()).containsExactly("c", "a", "b");
    assertThat(ana.has(Role.APPROVER)).isTrue();
    assertThat(bob.endpoints()).containsExactly("a", "b");
    assertThat(bob.roles()).containsExactlyInAnyOrder(Role.APPROVER, Role.VIEWER);
    assertThat(bot.endpoints()).containsExactly("a", "b", "c");
    assertThat(bot.roles()).isEmpty();
  }

  @Test
  void aSecretServesOnlyItsOwner() {
    String stored = PasswordVerifier.of("five").encoded();
    Logins logins = logins(USERS + "  job: {token: '" + stored + "'}");

    assertThat(logins.checkPassword(HERE, "bot", "four").user()).isEqualTo("bot");
    assertThat(logins.checkPassword(HERE, "token", "five").user()).isEqualTo("job");
    assertWrong(() -> logins.checkPassword(HERE, "ana", "four"));
    assertWrong(() -> logins.checkPassword(HERE, "ana", ""));
    assertWrong(() -> logins.checkPassword(HERE, "job", stored));
    assertWrong(() -> logins.checkToken(HERE, "three"));
    assertWrong(() -> logins.checkProof(HERE, "nobody", verifier -> true));
  }

  @Test
  void anUnknownUserHasASaltLikeAnyOther() {
    Logins logins = logins(USERS);

    assertThat(salt(logins, "eve"))
        .isEqualTo(salt(logins, "eve"))
        .isNotEqualTo(salt(logins, "mal"))
        .hasSameSizeAs(salt(logins, "ana"));
  }

  @Test
  void failuresHoldUpOneUserAtOneAddressForAWhile() {
    Logins logins = logins(USERS);
    for (int i = 0; i < 10; i++) {
      logins.checkPassword(HERE, "ana", "one");
      assertWrong(() -> logins.checkProof(HERE, "ana", verifier -> false));
    }

    assertThrottled(() -> logins.checkPassword(HERE, "ana", "one"));
    assertThrottled(() -> logins.challenge(HERE, "ana"));
    assertThat(logins.checkPassword(THERE, "ana", "one").user()).isEqualTo("ana");
    assertThat(logins.checkPassword(HERE, "bob", "two").user()).isEqualTo("bob");
    now = now.plusSeconds(6);
    assertWrong(() -> logins.checkPassword(HERE, "ana", "wrong"));
    assertThrottled(() -> logins.checkPassword(HERE, "ana", "one"));
    now = now.plusSeconds(6);
    assertThat(logins.checkPassword(HERE, "ana", "one").user()).isEqualTo("ana");
  }

  @Test
  void manyFailuresHoldUpANetworkButNotItsKnownUsers() {
    Logins logins = logins(USERS);
    Peer regular = peer("2001:db8::ffff", true);
    logins.checkToken(regular, "four");
    for (int i = 0; i < 100; i++) {
      Peer peer = peer("2001:db8::" + i, true);
      String token = "wrong " + i;
      assertWrong(() -> logins.checkToken(peer, token));
    }

    assertThrottled(() -> logins.checkPassword(regular, "bob", "two"));
    assertThat(logins.checkToken(regular, "four").user()).isEqualTo("bot");
  }

  @Test
  void newUsersEndOnlyTheLoginsThatTheyChange() {
    Logins logins = logins(USERS);
    List<Identity> before =
        List.of(
            logins.checkPassword(HERE, "ana", "one"),
            logins.checkPassword(HERE, "bob", "two"),
            logins.checkToken(HERE, "four"));

    logins.replace(users(USERS + "  new: {password: five}"));
    assertThat(before).map(logins::isCurrent).containsExactly(true, true, true);
    assertThat(before).map(logins(USERS)::isCurrent).containsExactly(true, true, true);
    logins.replace(users(USERS.replace("four", "six").replace("approver", "viewer")));
    assertThat(before).map(logins::isCurrent).containsExactly(true, false, false);
    logins.replace(users(USERS.replace("ana", "anna")));
    assertThat(before).map(logins::isCurrent).containsExactly(false, true, true);
  }

  @Test
  void aJwtBringsItsUserAndGroups() {
    Logins logins = withProvider(", groups-claim: realm.roles");
    String token =
        provider.sign(provider.claims("cy").claim("realm", Map.of("roles", List.of("ops", "x"))));

    Identity cy = logins.checkToken(HERE, token);

    assertThat(cy.groups()).containsExactly("ops", "x");
    assertThat(cy.endpoints()).containsExactly("b");
    assertThat(cy.roles()).containsExactly(Role.APPROVER);
    assertThat(logins.checkPassword(HERE, "cy", token)).isEqualTo(cy).matches(logins::isCurrent);
    assertWrong(() -> logins.checkPassword(HERE, "ana", token));
    assertThat(refusal(() -> logins.checkToken(HERE, provider.sign(provider.claims("di")))))
        .hasMessageContaining("no endpoint");
    assertThat(logins.challenge(HERE, "cy").wantsToken()).isTrue();
    assertThat(logins.challenge(HERE, "ana").wantsToken()).isFalse();
    assertThat(logins.challenge(peer("192.0.2.1", false), "cy").wantsToken()).isFalse();
    logins.replace(users(USERS));
    assertThat(logins.isCurrent(cy)).isFalse();
  }

  private static final String GUARDED =
      "groups: {europe: {guards: {read-only: true}}, /us/europe: {}, staff: {}}\n";

  private String withOidc(String yaml) {
    return yaml + "oidc: {issuer: '%s', audience: lakegate}".formatted(provider.issuer());
  }

  private static String token(String user, Object groups) {
    return provider.sign(provider.claims(user).claim("groups", groups));
  }

  static Stream<Object> unclearGroups() {
    Stream<Object> spellings =
        Stream.of(
                "Europe",
                "/europe",
                "/staff/europe",
                "/europe/paris",
                "europe,staff",
                "staff; europe",
                " europe",
                "[\"europe\"]",
                "CORP\\Europe",
                "CN=Europe,OU=Groups,DC=example",
                "europe@example.com",
                "0b7e1c52-8f6a-4d0e-9c3b-2a1d5e6f7a80")
            .flatMap(name -> Stream.of(name, List.of(name)));
    return Stream.concat(
        spellings,
        Stream.of(
            null,
            "",
            "staff europe",
            true,
            42,
            Map.of("europe", true),
            List.of(Map.of("name", "europe")),
            List.of(List.of("europe")),
            List.of("staff", "EUROPE")));
  }

  @ParameterizedTest
  @MethodSource("unclearGroups")
  void aJwtWhoseGroupsAreUnclearGetsInOnlyWhileNoGroupHasGuards(Object groups) {
    Logins logins = logins(withOidc("groups: {europe: {}}\n"));
    String token = token("cy", groups);
    Identity before = logins.checkToken(HERE, token);

    logins.replace(users(withOidc(GUARDED)));

    assertThat(logins.isCurrent(before)).isFalse();
    assertThat(refusal(() -> logins.checkToken(HERE, token)))
        .hasMessageContaining("which guards hold");
    assertThat(refusal(() -> logins.checkPassword(HERE, "cy", token)).code())
        .isEqualTo(ErrorCode.INVALID_AUTHORIZATION);
  }

  @Test
  void aJwtWhoseGroupsAreClearGetsIn() {
    Logins logins =
        logins(
            withOidc(
                GUARDED + "users: {svc: {groups: staff}, Bot: {guards: {read-only: true}}}\n"));

    for (Object groups :
        List.of(
            List.of(),
            "staff",
            "europe",
            List.of("europe", "/europe"),
            List.of("/us/europe"),
            List.of("Europe Sales", "europe-sales", "CN=it,OU=europe,DC=example"))) {
      assertThat(logins.checkToken(HERE, token("cy", groups))).matches(logins::isCurrent);
    }
    assertThat(logins.checkToken(HERE, token("svc", null)).groups()).containsExactly("staff");
    assertThat(refusal(() -> logins.checkToken(HERE, token("bot", List.of()))))
        .hasMessageContaining("spelt otherwise");
  }

  @Test
  void aJwtThatIsNotTheProvidersOrNotForUsIsRefused() throws Exception {
    Logins logins = withProvider(", endpoints: [a]");
    SignedJWT byPublicKey =
        new SignedJWT(new JWSHeader(JWSAlgorithm.HS256), provider.claims("cy").build());
    byPublicKey.sign(new MACSigner(provider.key().toPublicKey().getEncoded()));
    List<String> tokens =
        List.of(
            provider.sign(provider.claims("cy").audience("other")),
            provider.sign(provider.claims("cy").issuer("https://other.example.com")),
            provider.sign(provider.claims("cy").expirationTime(null)),
            provider.sign(provider.claims("cy").expirationTime(Date.from(now.minusSeconds(90)))),
            provider.sign(provider.claims("cy").notBeforeTime(Date.from(now.plusSeconds(90)))),
            provider.sign(provider.claims("cy").subject(null)),
            provider.sign(provider.claims("cy").claim("_claim_names", Map.of("groups", "src1"))),
            provider.sign(provider.claims("cy").claim("groups", null).claim("hasgroups", true)),
            TestProvider.sign(provider.claims("cy"), otherKey, provider.key().getKeyID()),
            new PlainJWT(provider.claims("cy").build()).serialize(),
            byPublicKey.serialize(),
            "bnVsbA.e30.AA");

    assertThat(logins.checkToken(HERE, provider.sign(provider.claims("cy"))).endpoints())
        .containsExactly("a");
    tokens.forEach(token -> assertWrong(() -> logins.checkToken(HERE, token)));
  }

  @Test
  void keysAreFetchedAgainWhenTheyRotateAndNotForEveryStranger() throws IOException {
    try (TestProvider rotating = new TestProvider()) {
      Logins logins =
          logins("oidc: {issuer: '%s', audience: lakegate}".formatted(rotating.issuer()));
      logins.checkToken(HERE, rotating.sign(rotating.claims("cy")));
      rotating.rotateTo(otherKey);

      assertThat(logins.checkToken(HERE, rotating.sign(rotating.claims("cy"))).user())
          .isEqualTo("cy");
      for (int i = 0; i < 20; i++) {
        String token = TestProvider.sign(rotating.claims("cy"), provider.key(), "unknown " + i);
        assertWrong(() -> logins.checkToken(HERE, token));
      }
      assertThat(rotating.fetches.get()).isLessThan(10);
    }
  }

  @Test
  void aProviderThatIsDownLeavesPasswordsWorking() {
    Logins logins = withProvider(", jwks-url: '" + provider.issuer() + "/gone'");

    assertThat(refusal(() -> logins.checkToken(HERE, provider.sign(provider.claims("cy")))).code())
        .isEqualTo(ErrorCode.IO_ERROR);
    assertThat(logins.checkPassword(HERE, "ana", "one").user()).isEqualTo("ana");
  }

  private Logins withProvider(String moreKeys) {
    return logins(
        USERS
            + "oidc: {issuer: '%s', audience: lakegate%s}".formatted(provider.issuer(), moreKeys));
  }

  private Logins logins(String yaml) {
    return new Logins(users(yaml), false, 10, () -> now);
  }

  private static Users users(String yaml) {
    return ConfigFile.parse(yaml, Path.of("").toAbsolutePath()).config().security().users();
  }

  private static byte[] salt(Logins logins, String user) {
    return logins.challenge(HERE, user).verifier().scram().salt();
  }

  private static Peer peer(String address, boolean encrypted) {
    return new Peer(new InetSocketAddress(address, 0).getAddress(), encrypted);
  }

  private static GatewayException refusal(Runnable login) {
    GatewayException refusal = catchThrowableOfType(GatewayException.class, login::run);
    assertThat(refusal).as("the refusal").isNotNull();
    return refusal;
  }

  private static void assertWrong(Runnable login) {
    assertThat(refusal(login).code()).isEqualTo(ErrorCode.INVALID_PASSWORD);
  }

  private static void assertThrottled(Runnable login) {
    assertThat(refusal(login).code()).isEqualTo(ErrorCode.TOO_MANY_LOGINS);
  }
}
