package io.lakegate.guard.privacy;

import io.lakegate.api.table.MaskKey;
import io.lakegate.api.table.TableName;
import io.lakegate.guard.DataPolicy;
import io.lakegate.lake.LakeView;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.catalog.TableState;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Gives each statement the lake as its user may see it. Thread-safe. */
public final class DataGuards {
  private static final Pattern PLAIN_NAME = Pattern.compile("\\w++(?:\\.\\w++)++");

  private final Set<TableName> listed = ConcurrentHashMap.newKeySet();
  private final Lakehouse lakehouse;
  private final MaskStore stored;
  private final CallTargets calls;
  private volatile Map<String, DataPolicy> policies = Map.of();
  private volatile DataPolicy everything = DataPolicy.NONE;
  private final MaskKey key;
  private final Map<TableState, TableIdentity> identities =
      Collections.synchronizedMap(new WeakHashMap<>());

  public DataGuards(
      PrivacyConfig config, Lakehouse lakehouse, MaskStore stored, CallTargets calls) {
    this.calls = calls;
    this.lakehouse = lakehouse;
    this.stored = stored;
    this.key = config.key() == null ? new MaskKey(stored.secret()) : config.key();
    replace(config);
    lakehouse.beforeRenaming(this::identity);
  }

  /** Takes the guards of a reloaded configuration. The key of the hash stays. */
  public void replace(PrivacyConfig config) {
    policies = config.policies();
    everything = config.policies().values().stream().reduce(DataPolicy.NONE, DataPolicy::and);
    identities.clear();
  }

  /** A view for one statement. It is cheap, and holds nothing that needs closing. */
  public GuardedLake view(DataPolicy policy) {
    return view(policy, lakehouse.view());
  }

  /** The same for a statement of a transaction. */
  public GuardedLake view(DataPolicy policy, LakeView lake) {
    return new GuardedLake(this, policy, lake);
  }

  /** Whether any mask is configured, for anyone. */
  boolean masksAnything() {
    return !everything.masks().isEmpty();
  }

  Lakehouse lakehouse() {
    return lakehouse;
  }

  CallTargets calls() {
    return calls;
  }

  MaskKey key() {
    return key;
  }

  Map<String, DataPolicy> policies() {
    return policies;
  }

  /** All that is hidden from anyone. */
  DataPolicy everything() {
    return everything;
  }

  void remember(List<MaskStore.Name> names) {
    stored.remember(names);
  }

  /** Also stores the names that any rule matches, so that the rule will follow a rename. */
  TableIdentity identity(TableState table) {
    TableIdentity identity = identities.get(table);
    if (identity == null) {
      List<MaskStore.Name> known = stored.names(table.id());
      identity =
          new TableIdentity(
              table.name(), table.metadata().schemas(), table.metadata().properties(), known);
      List<MaskStore.Name> fresh = new ArrayList<>(identity.matchedNames(table.id(), everything));
      fresh.removeAll(Set.copyOf(known));
      if (!fresh.isEmpty()) {
        stored.remember(fresh);
      }
      identities.put(table, identity);
    }
    return identity;
  }

  /**
   * Whether the catalog lists the table under this name. A catalog may also answer to other
   * spellings, which no rule would match: a REST catalog takes a control character for a dot, and
   * some databases ignore accents and trailing blanks.
   */
  boolean isOwnName(TableName name) {
    if (PLAIN_NAME.matcher(name.schema() + "." + name.name()).matches() || listed.contains(name)) {
      return true;
    }
    boolean own =
        lakehouse.schemas(name.catalog()).contains(name.schemaName())
            && (lakehouse.tables(name.schemaName()).contains(name)
                || lakehouse.view().storedViews(name.schemaName()).contains(name));
    if (own) {
      listed.add(name);
    }
    return own;
  }

  /** The names that tables were seen under which the policy denies under another name. */
  Set<String> aliasesOfDenied(DataPolicy policy) {
    if (policy.denied().isEmpty()) {
      return Set.of();
    }
    return stored.tableNames().stream()
        .collect(
            Collectors.groupingBy(
                MaskStore.Name::tableId,
                Collectors.mapping(MaskStore.Name::name, Collectors.toList())))
        .values()
        .stream()
        .filter(policy::denies)
        .flatMap(List::stream)
        .collect(Collectors.toSet());
  }

  /** For each name that is remembered, all the names of the tables that have had it. */
  Map<String, Set<String>> otherNames() {
    Map<String, Set<String>> others = new HashMap<>();
    stored.tableNames().stream()
        .collect(
            Collectors.groupingBy(
                MaskStore.Name::tableId,
                Collectors.mapping(MaskStore.Name::name, Collectors.toList())))
        .values()
        .forEach(
            names ->
                names.forEach(
                    name -> others.computeIfAbsent(name, key -> new HashSet<>()).addAll(names)));
    return others;
  }
}
