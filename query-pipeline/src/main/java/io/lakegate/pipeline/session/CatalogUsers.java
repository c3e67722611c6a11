package io.lakegate.pipeline.session;

import io.lakegate.api.access.Identity;
import io.lakegate.api.query.Caller;
import io.lakegate.api.query.QueryFacts;
import io.lakegate.api.query.Shape;
import io.lakegate.api.query.StatementKind;
import io.lakegate.guard.Verdict;
import io.lakegate.pipeline.catalog.CatalogUser;
import io.lakegate.pipeline.endpoint.Endpoint;
import java.util.List;

/** Tells the system catalogs about a session. */
final class CatalogUsers {
  private CatalogUsers() {}

  static CatalogUser of(
      Identity identity,
      Endpoint endpoint,
      Caller caller,
      Settings settings,
      Backends.Entry activity) {
    List<CatalogUser.SettingValue> values =
        settings.catalog().all().stream()
            .map(
                each ->
                    new CatalogUser.SettingValue(
                        each.name(), settings.get(each.name()), each.initial(), each.description()))
            .toList();
    return new CatalogUser(
        identity.user(),
        identity.isAdmin(),
        endpoint.name(),
        endpoint.catalog(),
        identity.endpoints(),
        settings.searchPath(),
        values,
        activity::ofSameUser,
        (name, value) -> Settings.checked(settings.catalog().named(name), value),
        (kind, tables) -> {
          Shape shape = kind == StatementKind.DDL ? Shape.DDL : Shape.WRITE;
          QueryFacts write = new QueryFacts(kind, shape, "", List.of(), List.of(), tables);
          return !(endpoint.guards().of(identity.user(), identity.groups()).authorize(caller, write)
              instanceof Verdict.Deny);
        });
  }
}
