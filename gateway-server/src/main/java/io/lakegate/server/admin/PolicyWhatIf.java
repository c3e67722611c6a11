package io.lakegate.server.admin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lakegate.agent.MaintenanceAgent;
import io.lakegate.agent.config.CatalogPolicy;
import io.lakegate.agent.config.EffectiveSetting;
import io.lakegate.agent.config.MaintenanceConfig;
import io.lakegate.agent.config.TableNames;
import io.lakegate.agent.health.TableHealth;
import io.lakegate.api.table.TableName;
import io.lakegate.server.config.EditableSection;
import io.lakegate.server.http.AccessLevel;
import io.lakegate.server.http.ApiCall;
import io.lakegate.server.http.ApiRoute;
import io.lakegate.server.reload.LiveConfig;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Compares each table's effective policy with what a draft would make it. */
final class PolicyWhatIf {
  private static final int MAX_EXAMPLES = 5;

  private final LakeSurvey survey;
  private final MaintenanceAgent agent;
  private final LiveConfig live;
  private final Visibility visibility;

  /** Of all {@code tables}, {@code changed} would have another value for some key. */
  record PolicyPreview(int tables, int changed, List<PolicyEffect> effects) {}

  /** The tables whose key would change in the same way. A value is null where it is not set. */
  record PolicyEffect(
      String key,
      @Nullable String before,
      @Nullable String after,
      int tables,
      List<String> examples) {}

  private record Shift(String key, @Nullable String before, @Nullable String after) {
    PolicyEffect on(List<String> tables) {
      List<String> examples = tables.stream().sorted().limit(MAX_EXAMPLES).toList();
      return new PolicyEffect(key, before, after, tables.size(), examples);
    }
  }

  PolicyWhatIf(LakeSurvey survey, MaintenanceAgent agent, LiveConfig live, Visibility visibility) {
    this.survey = survey;
    this.agent = agent;
    this.live = live;
    this.visibility = visibility;
  }

  ApiRoute route() {
    return ApiRoute.post(
            "/api/v1/policies/what-if",
            AccessLevel.VIEWER,
            "Check draft policies, and list what they would change for tables; changes nothing")
        .accepts(ObjectNode.class)
        .returns(PolicyPreview.class, this::preview);
  }

  private PolicyPreview preview(ApiCall call) {
    JsonNode document = call.body(JsonNode.class);
    SettingsRoutes.check(EditableSection.POLICIES, document, live);
    MaintenanceConfig current = agent.config();
    MaintenanceConfig draft = current.withPolicies(EditableSection.storedPolicies(document));
    List<TableHealth> tables = survey.current().only(visibility.of(call.identity()));
    Map<Shift, List<String>> shifted = new LinkedHashMap<>();
    int changed = 0;
    List<TableName> names = tables.stream().map(TableHealth::table).toList();
    for (Map.Entry<TableName, CatalogPolicy> each :
        agent.catalogPolicies().fetch(names).entrySet()) {
      TableName table = each.getKey();
      List<Shift> shifts =
          between(current.explain(table, each.getValue()), draft.explain(table, each.getValue()));
      for (Shift shift : shifts) {
        shifted.computeIfAbsent(shift, unused -> new ArrayList<>()).add(TableNames.spell(table));
      }
      changed += shifts.isEmpty() ? 0 : 1;
    }
    return new PolicyPreview(
        tables.size(),
        changed,
        shifted.entrySet().stream()
            .map(each -> each.getKey().on(each.getValue()))
            .sorted(Comparator.comparing(PolicyEffect::tables).reversed())
            .toList());
  }

  /** Both lists have every key, in the same order. */
  private static List<Shift> between(List<EffectiveSetting> before, List<EffectiveSetting> after) {
    List<Shift> shifts = new ArrayList<>();
    for (int i = 0; i < before.size(); i++) {
      if (!Objects.equals(before.get(i).value(), after.get(i).value())) {
        shifts.add(new Shift(before.get(i).key(), before.get(i).value(), after.get(i).value()));
      }
    }
    return shifts;
  }
}
