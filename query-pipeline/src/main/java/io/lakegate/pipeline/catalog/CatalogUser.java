package io.lakegate.pipeline.catalog;

import io.lakegate.api.query.StatementKind;
import io.lakegate.api.table.TableName;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;

/**
 * A session, as the system catalogs show it.
 *
 * @param database the endpoint's name
 * @param catalog the endpoint's catalog, whose schemas the database holds
 * @param databases the endpoints that the user may connect to
 * @param sessions the user's own, on any endpoint
 * @param checkSetting gives the value that a setting would take, or refuses it
 * @param mayWrite whether the endpoint's guards admit a kind of statement on some tables
 */
public record CatalogUser(
    String name,
    boolean admin,
    String database,
    String catalog,
    List<String> databases,
    List<String> searchPath,
    List<SettingValue> settings,
    Supplier<List<Activity>> sessions,
    BinaryOperator<String> checkSetting,
    BiPredicate<StatementKind, List<TableName>> mayWrite) {

  public record SettingValue(String name, String value, String initial, String description) {}
}
