package io.lakegate.api.table;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;

/**
 * What a table's definition says beyond its columns' names and types. Columns go by field id.
 *
 * @param columns leaves out those that declare nothing
 */
public record Declarations(
    Map<Integer, ColumnDeclaration> columns,
    List<Index> indexes,
    List<Check> checks,
    List<ForeignKey> foreignKeys) {
  public static final Declarations NONE =
      new Declarations(Map.of(), List.of(), List.of(), List.of());

  /**
   * A condition that no stored row may make false.
   *
   * @param validated false if the rows that were there before it have not been tested
   */
  public record Check(String name, StoredExpression condition, boolean validated) {}

  /**
   * Recorded for tools, and never checked.
   *
   * @param table as it was called then
   * @param referenced field ids of that table
   * @param onUpdate in SQL's words, such as {@code NO ACTION}
   * @param deferral in SQL's words, such as {@code DEFERRABLE}; empty if it is not
   */
  public record ForeignKey(
      String name,
      List<Integer> columns,
      TableName table,
      List<Integer> referenced,
      String onUpdate,
      String onDelete,
      String deferral) {
    public ForeignKey named(String newName) {
      return new ForeignKey(newName, columns, table, referenced, onUpdate, onDelete, deferral);
    }

    public ForeignKey to(TableName renamed) {
      return new ForeignKey(name, columns, renamed, referenced, onUpdate, onDelete, deferral);
    }
  }

  public Declarations {
    Map<Integer, ColumnDeclaration> declared = new TreeMap<>(columns);
    declared.values().removeIf(ColumnDeclaration.NONE::equals);
    columns = Collections.unmodifiableMap(declared);
    indexes = List.copyOf(indexes);
    checks = List.copyOf(checks);
    foreignKeys = List.copyOf(foreignKeys);
  }

  public ColumnDeclaration column(int id) {
    return columns.getOrDefault(id, ColumnDeclaration.NONE);
  }

  /** The indexes in which no two rows may agree. */
  public List<Index> keys() {
    return indexes.stream().filter(Index::unique).toList();
  }

  public Optional<Index> primaryKey() {
    return indexes.stream().filter(index -> index.kind() == Index.Kind.PRIMARY_KEY).findFirst();
  }

  /** Whether a write has to do more than store the values that it is given. */
  public boolean governsWrites() {
    return !keys().isEmpty()
        || !checks.isEmpty()
        || columns.values().stream()
            .anyMatch(column -> !column.withComment(null).equals(ColumnDeclaration.NONE));
  }

  /** The names of its indexes and constraints. */
  public List<String> names() {
    return Stream.of(
            indexes.stream().map(Index::name),
            checks.stream().map(Check::name),
            foreignKeys.stream().map(ForeignKey::name))
        .flatMap(names -> names)
        .toList();
  }

  public Declarations withColumn(int id, ColumnDeclaration declaration) {
    Map<Integer, ColumnDeclaration> all = new TreeMap<>(columns);
    all.put(id, declaration);
    return new Declarations(all, indexes, checks, foreignKeys);
  }

  public Declarations withIndexes(List<Index> all) {
    return new Declarations(columns, all, checks, foreignKeys);
  }

  public Declarations withChecks(List<Check> all) {
    return new Declarations(columns, indexes, all, foreignKeys);
  }

  public Declarations withForeignKeys(List<ForeignKey> all) {
    return new Declarations(columns, indexes, checks, all);
  }

  /** Without all that mentions any other column, as dropping those leaves it. */
  public Declarations onlyOn(IntPredicate kept) {
    Map<Integer, ColumnDeclaration> left = new TreeMap<>(columns);
    left.keySet().removeIf(id -> !kept.test(id));
    return new Declarations(
        left,
        indexes.stream().filter(index -> all(index.mentioned(), kept)).toList(),
        checks.stream().filter(check -> all(check.condition().columns(), kept)).toList(),
        foreignKeys.stream().filter(key -> all(key.columns(), kept)).toList());
  }

  private static boolean all(List<Integer> ids, IntPredicate test) {
    return ids.stream().allMatch(test::test);
  }

  /** The same, for columns that have other field ids. */
  public Declarations renumbered(IntUnaryOperator ids) {
    Map<Integer, ColumnDeclaration> moved = new TreeMap<>();
    columns.forEach((id, column) -> moved.put(ids.applyAsInt(id), column));
    return new Declarations(
        moved,
        indexes.stream().map(index -> index.renumbered(ids)).toList(),
        checks.stream()
            .map(each -> new Check(each.name(), each.condition().renumbered(ids), each.validated()))
            .toList(),
        foreignKeys.stream()
            .map(
                key ->
                    new ForeignKey(
                        key.name(),
                        key.columns().stream().map(ids::applyAsInt).toList(),
                        key.table(),
                        key.referenced(),
                        key.onUpdate(),
                        key.onDelete(),
                        key.deferral()))
            .toList());
  }
}
