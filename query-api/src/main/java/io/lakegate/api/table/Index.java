package io.lakegate.api.table;

import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A key, or an index that only advises the table's layout. Neither is a structure on disk.
 *
 * @param where the rows that it covers; null for all
 * @param nullsDistinct whether rows with a null in the key never collide
 * @param method as it was declared, such as {@code btree}
 */
public record Index(
    String name,
    Kind kind,
    List<Part> parts,
    @Nullable StoredExpression where,
    boolean nullsDistinct,
    String method) {
  public static final String BTREE = "btree";

  public enum Kind {
    PRIMARY_KEY,
    UNIQUE_CONSTRAINT,
    UNIQUE_INDEX,
    HINT
  }

  public record Part(StoredExpression value, boolean descending) {}

  public Index {
    parts = List.copyOf(parts);
  }

  public static Index on(String name, Kind kind, List<Integer> columns) {
    List<Part> parts =
        columns.stream().map(id -> new Part(StoredExpression.ofColumn(id), false)).toList();
    return new Index(name, kind, parts, null, true, BTREE);
  }

  public boolean unique() {
    return kind != Kind.HINT;
  }

  /** Whether it is one of the table's constraints, as an index that was created apart is not. */
  public boolean constraint() {
    return kind == Kind.PRIMARY_KEY || kind == Kind.UNIQUE_CONSTRAINT;
  }

  /** The field ids of its parts, if each is a plain column. */
  public Optional<List<Integer>> columns() {
    return parts.stream().allMatch(part -> part.value().column().isPresent())
        ? Optional.of(parts.stream().map(part -> part.value().column().orElseThrow()).toList())
        : Optional.empty();
  }

  /** The field ids of all the columns that it mentions. */
  public List<Integer> mentioned() {
    return Stream.concat(parts.stream().map(Part::value), Stream.ofNullable(where))
        .flatMap(value -> value.columns().stream())
        .distinct()
        .toList();
  }

  public Index named(String newName) {
    return new Index(newName, kind, parts, where, nullsDistinct, method);
  }

  Index renumbered(IntUnaryOperator ids) {
    return new Index(
        name,
        kind,
        parts.stream()
            .map(part -> new Part(part.value().renumbered(ids), part.descending()))
            .toList(),
        where == null ? null : where.renumbered(ids),
        nullsDistinct,
        method);
  }
}
