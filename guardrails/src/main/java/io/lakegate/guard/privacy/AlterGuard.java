package io.lakegate.guard.privacy;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableChange;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableName;
import io.lakegate.guard.FieldNames;
import io.lakegate.lake.catalog.TableState;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.types.TypeUtil;

/** Keeps a change of a table's definition from lifting anyone's guards, whoever makes it. */
public record AlterGuard(GuardedLake lake) {
  /** Stores the names that guards match, so that they hold after those have changed. */
  public void rememberNames(TableName table) {
    identity(table);
  }

  public void requireGuardsKept(TableChange change) {
    TableState table = lake.unguarded().definition(change.table()).orElseThrow();
    requireTagsKept(table.metadata().properties(), change);
    identity(change.table())
        .map(identity -> lake.guards().everything().conditions(identity.tables()))
        .ifPresent(conditions -> requireFiltersKept(table, change, conditions));
  }

  private static void requireTagsKept(Map<String, String> properties, TableChange change) {
    properties.forEach(
        (key, tags) -> {
          String left =
              change.resetProperties().contains(key)
                  ? ""
                  : change.setProperties().getOrDefault(key, tags);
          if (key.toLowerCase(Locale.ROOT).startsWith(TableIdentity.TAGS)
              && !tags(left).containsAll(tags(tags))) {
            throw refusal("a column's tags choose its masks, so \"" + key + "\" can only gain tags")
                .withHint("Change the rule in the gateway's configuration instead.");
          }
        });
  }

  private static Set<String> tags(String list) {
    return Stream.of(list.toLowerCase(Locale.ROOT).split(",", -1))
        .map(String::strip)
        .filter(tag -> !tag.isEmpty())
        .collect(Collectors.toSet());
  }

  /** A name in a row filter means the column that had it last, so it must not pass to another. */
  private static void requireFiltersKept(
      TableState table, TableChange change, List<String> conditions) {
    Map<String, Integer> meant = GuardedLake.lastHolders(table);
    for (TableColumn column : change.schema().columns()) {
      Integer holder = meant.get(column.name());
      Set<Integer> itself = Set.of(column.id());
      Set<String> taken = new HashSet<>();
      if (holder != null && holder != column.id()) {
        taken.add(column.name());
      } else if (!change.computedFrom().getOrDefault(column.id(), itself).equals(itself)) {
        meant.keySet().stream()
            .filter(name -> itself.contains(meant.get(name)))
            .forEach(taken::add);
      }
      for (String name : taken) {
        if (conditions.stream().anyMatch(condition -> Redaction.mentions(condition, name))) {
          throw refusal(
                  "a row filter names \"" + name + "\", and would come to test another column")
              .withHint("Change the filter in the gateway's configuration first.");
        }
      }
    }
  }

  /**
   * Gives each computed column the masks of all that it is computed from.
   *
   * @param ids the field id that each of the change's columns has got
   */
  public void carryMasks(TableChange change, Map<Integer, Integer> ids) {
    TableState table = lake.unguarded().definition(change.table()).orElseThrow();
    Optional<TableIdentity> identity = identity(change.table());
    List<MaskStore.Name> names = new ArrayList<>();
    if (identity.isEmpty()) {
      return;
    }
    change
        .computedFrom()
        .forEach(
            (column, sources) -> {
              int id = Objects.requireNonNull(ids.get(column));
              Set<Integer> whole = new HashSet<>(sources);
              whole.add(column);
              for (int source :
                  TypeUtil.select(table.metadata().schema(), whole).idToName().keySet()) {
                FieldNames field = identity.get().field(source);
                if (lake.guards().everything().mask(field).isPresent()) {
                  field
                      .paths()
                      .forEach(path -> names.add(new MaskStore.Name(table.id(), id, path)));
                }
              }
            });
    if (!names.isEmpty()) {
      lake.guards().remember(names);
    }
  }

  private Optional<TableIdentity> identity(TableName table) {
    return lake.guards().everything().isEmpty()
        ? Optional.empty()
        : lake.unguarded().definition(table).map(lake.guards()::identity);
  }

  private static GatewayException refusal(String reason) {
    return new GatewayException(ErrorCode.INSUFFICIENT_PRIVILEGE, reason);
  }
}
