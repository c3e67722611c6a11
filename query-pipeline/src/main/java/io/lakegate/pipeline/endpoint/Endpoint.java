package io.lakegate.pipeline.endpoint;

import io.lakegate.api.access.Identity;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.Caller;
import io.lakegate.api.query.StatementKind;
import io.lakegate.engine.NativeSession;
import io.lakegate.guard.GuardConfig;
import io.lakegate.guard.GuardStack;
import io.lakegate.routing.EndpointPolicy;
import io.lakegate.routing.Rule;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An address that clients connect to.
 *
 * @param catalog the catalog of names that give none
 * @param embedded answers what reads no lake table, if the pool has no DuckDB
 */
public record Endpoint(
    String name,
    String catalog,
    List<PooledEngine> pool,
    PooledEngine embedded,
    EndpointPolicy policy,
    List<Rule> rules,
    GuardStack guards,
    @Nullable PassThrough passThrough) {
  /** Null unless the endpoint passes SQL through. */
  public @Nullable NativeSession openNativeSession() {
    return policy.nativeSql() ? pool.get(0).engine().openNativeSession().orElseThrow() : null;
  }

  /** Whether a user's session can go on here. One with native SQL lives on its engine. */
  public boolean canReplace(Endpoint old, Identity user) {
    return policy.nativeSql()
        ? old.policy.nativeSql()
            && pool.equals(old.pool)
            && guards.of(user.user(), user.groups()).isEmpty()
        : !old.policy.nativeSql() && (passThrough == null) == (old.passThrough == null);
  }

  /** The groups that a rule refuses something here. */
  public List<String> deniedGroups() {
    return rules.stream()
        .filter(rule -> rule.deny() != null)
        .map(Rule::when)
        .filter(when -> when.endpoints().isEmpty() || when.endpoints().contains(name))
        .flatMap(when -> when.groups().stream())
        .toList();
  }

  /**
   * Refuses the rest of a result that began on the older endpoint, if it might not be given now.
   */
  public void requireNoStricterThan(Endpoint old, Caller caller, List<String> groups) {
    GuardConfig before = old.guards.of(caller.user(), groups).config();
    boolean stricter =
        !before.limitsReadsAsMuchAs(guards.of(caller.user(), groups).config())
            || (old.policy.allows(StatementKind.SELECT) && !policy.allows(StatementKind.SELECT))
            || rules.stream()
                .filter(rule -> rule.mayDenyQuery(caller, groups))
                .anyMatch(rule -> old.rules.stream().noneMatch(each -> each.deniesAllOf(rule)));
    if (stricter) {
      throw new GatewayException(
              ErrorCode.INSUFFICIENT_PRIVILEGE,
              "the user's guards have been tightened since this statement began")
          .withHint("Run it again.");
    }
  }

  public List<String> engineNames() {
    return pool.stream().map(PooledEngine::name).toList();
  }
}
