package io.lakegate.guard;

import io.lakegate.api.table.Mask;
import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.ViewDefinition;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The guards that hide data: tables, rows and values.
 *
 * @param allowLists a visible table is on every one of them
 */
public record DataPolicy(
    List<List<NamePattern>> allowLists,
    List<NamePattern> denied,
    List<RowFilter> rowFilters,
    List<MaskRule> masks) {
  public static final DataPolicy NONE = new DataPolicy(List.of(), List.of(), List.of(), List.of());

  /** Hides all that either hides. */
  public DataPolicy and(DataPolicy other) {
    return new DataPolicy(
        both(allowLists, other.allowLists),
        both(denied, other.denied),
        both(rowFilters, other.rowFilters),
        both(masks, other.masks));
  }

  private static <T> List<T> both(List<T> some, List<T> others) {
    return others.isEmpty()
        ? some
        : Stream.concat(some.stream(), others.stream()).distinct().toList();
  }

  /** Whether each of the other's rules is among these. An allow list may have grown. */
  boolean hidesAllOf(DataPolicy other) {
    return denied.containsAll(other.denied)
        && rowFilters.containsAll(other.rowFilters)
        && masks.containsAll(other.masks)
        && other.allowLists.stream()
            .allMatch(list -> allowLists.stream().anyMatch(list::containsAll));
  }

  public boolean isEmpty() {
    return equals(NONE);
  }

  public boolean admits(TableName table) {
    String name = table.toString();
    return !denies(List.of(name))
        && (table.schema().equals(TableName.TEMP_SCHEMA)
            || allowLists.stream()
                .allMatch(list -> list.stream().anyMatch(each -> each.matches(name))));
  }

  /** Whether a visible table could be in the schema. */
  public boolean admits(SchemaName schema) {
    String prefix = schema + ".";
    return denied.stream().noneMatch(each -> each.matchesAllUnder(prefix))
        && (schema.name().equals(TableName.TEMP_SCHEMA)
            || allowLists.stream()
                .allMatch(list -> list.stream().anyMatch(each -> each.matchesSomeUnder(prefix))));
  }

  /** Takes all the full names that one table has had. */
  public boolean denies(Collection<String> names) {
    return denied.stream().anyMatch(each -> names.stream().anyMatch(each::matches));
  }

  /** Takes all the full names that one table has had. */
  public List<String> conditions(Collection<String> names) {
    return rowFilters.stream()
        .filter(filter -> names.stream().anyMatch(filter.table()::matches))
        .map(RowFilter::where)
        .distinct()
        .toList();
  }

  public Optional<Mask> mask(FieldNames field) {
    return masks.stream().filter(rule -> rule.matches(field)).map(MaskRule::with).reduce(Mask::and);
  }

  /** What matches a view's own name and columns. */
  public ViewDefinition.Guards guards(TableName name, ViewDefinition view) {
    Set<String> names = Set.of(name.toString());
    Map<String, Mask> matched = new HashMap<>();
    for (TableColumn column : view.columns()) {
      mask(new FieldNames(names, Set.of(column.name()), Set.of()))
          .ifPresent(mask -> matched.put(column.name(), mask));
    }
    return new ViewDefinition.Guards(!isEmpty(), matched, Set.copyOf(conditions(names)));
  }

  public boolean hashes() {
    return masks.stream().anyMatch(rule -> rule.with() == Mask.HASH);
  }
}
