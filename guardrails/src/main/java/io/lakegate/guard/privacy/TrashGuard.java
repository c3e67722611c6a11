package io.lakegate.guard.privacy;

import io.lakegate.api.table.TableName;
import io.lakegate.guard.DataPolicy;
import io.lakegate.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a user may know of the trash, and bring back from it. The tables there cannot be looked up,
 * so this goes by their name, and by every other that a table of that name has had.
 */
public final class TrashGuard {
  private final GuardedLake lake;
  private final Map<String, Set<String>> otherNames;

  /** For one statement or request. */
  public TrashGuard(GuardedLake lake) {
    this.lake = lake;
    this.otherNames = lake.hidesAnything() ? lake.guards().otherNames() : Map.of();
  }

  /** An entry holds no value, but its figures would count the rows that a filter hides. */
  public boolean shows(TableName table) {
    Set<String> names = otherNames.getOrDefault(table.toString(), Set.of(table.toString()));
    DataPolicy policy = lake.policy();
    return policy.admits(table) && !policy.denies(names) && policy.conditions(names).isEmpty();
  }

  /** The name that the user may not restore, or restore a table as; empty if the call may run. */
  Optional<TableName> objection(Statement.Call call) {
    List<@Nullable Object> newNames = new ArrayList<>(call.positional().stream().skip(2).toList());
    call.named()
        .forEach(
            (name, value) -> {
              if (name.equalsIgnoreCase("rename_to")) {
                newNames.add(value);
              }
            });
    for (TableName table : lake.called(call)) {
      if (!shows(table)) {
        return Optional.of(table);
      }
      for (Object given : newNames) {
        if (given instanceof String text) {
          TableName target = lake.guards().calls().renamed(table, text);
          // A new name could bring values of the user's choice under a hash mask.
          if (!shows(target) || lake.policy().hashes()) {
            return Optional.of(target);
          }
        }
      }
    }
    return Optional.empty();
  }
}
