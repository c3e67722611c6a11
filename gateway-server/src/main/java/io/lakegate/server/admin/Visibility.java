package io.lakegate.server.admin;

import io.lakegate.api.access.Identity;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.QueryTrace;
import io.lakegate.api.table.TableName;
import io.lakegate.guard.DataPolicy;
import io.lakegate.guard.GuardConfig;
import io.lakegate.guard.GuardStack;
import io.lakegate.server.LiveConfig;
import io.lakegate.server.pipeline.Endpoint;
import io.lakegate.server.privacy.DataGuards;
import io.lakegate.server.privacy.Exposure;
import io.lakegate.server.privacy.GuardedLake;
import io.lakegate.server.state.QueryHistory;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;

/**
 * Which tables the API may tell a user about. An admin sees all. Anyone else sees no more than in
 * SQL: not a table that their guards hide, nor one whose figures would count filtered rows.
 */
public final class Visibility {
  private final LiveConfig live;
  private final DataGuards guards;

  public Visibility(LiveConfig live, DataGuards guards) {
    this.live = live;
    this.guards = guards;
  }

  /** For one request. */
  public Predicate<TableName> of(Identity user) {
    List<DataPolicy> policies = policies(user);
    if (user.isAdmin() || policies.stream().anyMatch(Visibility::hidesNoRows)) {
      return table -> true;
    }
    List<GuardedLake> views = policies.stream().map(guards::view).toList();
    return table -> views.stream().anyMatch(view -> shows(view, table));
  }

  /** The statements whose tables are all visible. The figures of others would tell about rows. */
  Predicate<QueryHistory.Entry> ofQueries(Identity user) {
    Predicate<TableName> visible = of(user);
    return query -> {
      QueryTrace.Subject subject = query.trace().subject();
      return subject == null || subject.tables().stream().allMatch(visible);
    };
  }

  /** One for each endpoint that the user has; with none, that of the user and their groups. */
  private List<DataPolicy> policies(Identity user) {
    Collection<Endpoint> endpoints = live.endpoints().byName().values();
    return endpoints.stream()
        .filter(each -> user.endpoints().isEmpty() || user.endpoints().contains(each.name()))
        .map(Endpoint::guards)
        .map(
            stack ->
                user.endpoints().isEmpty()
                    ? new GuardStack(GuardConfig.NONE, stack.groups(), stack.users())
                    : stack)
        .map(stack -> stack.of(user.user(), user.groups()).config().data())
        .distinct()
        .toList();
  }

  private static boolean hidesNoRows(DataPolicy policy) {
    return policy.allowLists().isEmpty()
        && policy.denied().isEmpty()
        && policy.rowFilters().isEmpty();
  }

  private static boolean shows(GuardedLake view, TableName table) {
    try {
      return view.exposure(table).compareTo(Exposure.FILTERED) < 0;
    } catch (GatewayException unreadable) {
      return false;
    }
  }
}
