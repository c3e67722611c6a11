package io.lakegate.server.admin;

import io.lakegate.api.access.Identity;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableName;
import io.lakegate.guard.DataPolicy;
import io.lakegate.guard.GuardConfig;
import io.lakegate.guard.GuardStack;
import io.lakegate.guard.privacy.DataGuards;
import io.lakegate.guard.privacy.Exposure;
import io.lakegate.guard.privacy.GuardedLake;
import io.lakegate.guard.privacy.TrashGuard;
import io.lakegate.pipeline.endpoint.Endpoint;
import io.lakegate.server.reload.LiveConfig;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;

/**
 * Keeps the API from being a way around the guards. A user learns of no table that their guards
 * hide on all their endpoints, nor of one whose figures would count rows that a filter hides. For
 * an admin only the guards of the user and their groups count.
 */
public final class Visibility {
  private final LiveConfig live;
  private final DataGuards guards;

  public Visibility(LiveConfig live, DataGuards guards) {
    this.live = live;
    this.guards = guards;
  }

  /** For one request. */
  public Viewer of(Identity user) {
    List<DataPolicy> policies = policies(user);
    boolean seesValues = user.isAdmin() && policies.stream().allMatch(DataPolicy::isEmpty);
    if (policies.stream().anyMatch(Visibility::hidesNoRows)) {
      return new Viewer(user.user(), seesValues, table -> true);
    }
    List<GuardedLake> views = policies.stream().map(guards::view).toList();
    return new Viewer(
        user.user(), false, table -> views.stream().anyMatch(view -> shows(view, table)));
  }

  /** For one request: the tables whose entries in the trash a user may know of. */
  Predicate<TableName> inTrash(Identity user) {
    List<TrashGuard> views =
        policies(user).stream().map(guards::view).map(TrashGuard::new).toList();
    return table -> views.stream().anyMatch(view -> view.shows(table));
  }

  private List<DataPolicy> policies(Identity user) {
    boolean ownOnly = user.isAdmin() || user.endpoints().isEmpty();
    Collection<Endpoint> endpoints = live.endpoints().byName().values();
    return endpoints.stream()
        .filter(each -> ownOnly || user.endpoints().contains(each.name()))
        .map(Endpoint::guards)
        .map(
            stack ->
                ownOnly ? new GuardStack(GuardConfig.NONE, stack.groups(), stack.users()) : stack)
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
