package io.lakegate.lake.duckdb;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.lakegate.api.scan.TableScan;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.lake.scan.LocalFile;
import io.lakegate.lake.scan.ParquetColumns;
import io.lakegate.lake.scan.ParquetField;
import io.lakegate.lake.scan.PlannedFile;
import io.lakegate.lake.type.SqlTypes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * The stored rows of some files, before any delete.
 *
 * @param sql a parenthesized query of the wanted columns, {@link #FILE} and {@link #POSITION}
 * @param files in the order in which {@link #FILE} numbers them
 */
record ParquetRelation(String sql, List<PlannedFile> files) {
  /** The number of a row's file, from 0. */
  static final String FILE = "file_number";

  /** The row's place in its file, from 0. */
  static final String POSITION = "row_position";

  /** Beyond this many kinds of file, parsing a query for each costs more than it gains. */
  private static final int MANY_KINDS = 16;

  /** What DuckDB must know of the files to plan well. */
  enum Use {
    ANY,
    /**
     * A few rows of one table. Given a schema, DuckDB does not first sum up every row group's
     * statistics, which takes a seventh of a lookup and helps only joins and aggregates.
     */
    LOOKUP
  }

  /**
   * Files that are read as one.
   *
   * @param access null if DuckDB is given a schema. It then takes the files for one row and joins
   *     them in a ruinous order, so that is only for lookups and for tables of many schemas
   */
  private record Group(@Nullable ColumnAccess access, List<LocalFile> files) {}

  private record Layout(ParquetColumns columns, int specId) {}

  /** Reads at least one file. */
  static ParquetRelation of(
      DuckDbSession session, ReadSource source, List<NestedField> wanted, List<PlannedFile> files) {
    return union(source, wanted, group(session, source, wanted, files, Use.ANY), true);
  }

  /** The wanted columns alone, of which there is at least one, for a {@code FROM} clause. */
  static String columnsOnly(
      DuckDbSession session,
      ReadSource source,
      List<NestedField> wanted,
      List<PlannedFile> files,
      Use use) {
    List<Group> groups = group(session, source, wanted, files, use);
    if (use == Use.ANY || groups.size() > 1 || groups.get(0).access() != null) {
      return union(source, wanted, groups, false).sql();
    }
    // Parsing a subquery and a schema takes a quarter of a lookup.
    return read(groups.get(0).files(), "schema = " + session.abbreviate(schema(wanted)));
  }

  private static List<Group> group(
      DuckDbSession session,
      ReadSource source,
      List<NestedField> wanted,
      List<PlannedFile> planned,
      Use use) {
    List<LocalFile> files = ReadableFiles.open(session, source, planned);
    Map<Layout, ColumnAccess> accesses = new HashMap<>();
    for (LocalFile file : files) {
      accesses.computeIfAbsent(
          layout(file), key -> ColumnAccess.of(key.columns(), file.file().spec(), wanted, source));
    }
    boolean bySchema =
        !wanted.isEmpty()
            && (use == Use.LOOKUP || accesses.values().stream().distinct().count() > MANY_KINDS);
    Map<@Nullable ColumnAccess, Group> groups = new LinkedHashMap<>();
    Map<Layout, Group> groupOf = new HashMap<>();
    for (LocalFile file : files) {
      groupOf
          .computeIfAbsent(
              layout(file),
              layout -> {
                ColumnAccess access = requireNonNull(accesses.get(layout));
                return groups.computeIfAbsent(
                    bySchema && access.suitsSchema(wanted) ? null : access,
                    key -> new Group(key, new ArrayList<>()));
              })
          .files()
          .add(file);
    }
    return List.copyOf(groups.values());
  }

  private static Layout layout(LocalFile file) {
    return new Layout(file.columns(), file.file().spec().specId());
  }

  private static ParquetRelation union(
      ReadSource source, List<NestedField> wanted, List<Group> groups, boolean located) {
    StringJoiner sql = new StringJoiner(" UNION ALL ", "(", ")");
    List<PlannedFile> numbered = new ArrayList<>();
    for (Group group : groups) {
      StringJoiner select = new StringJoiner(", ", "SELECT ", "");
      ColumnAccess access = group.access();
      String from;
      if (access == null) {
        wanted.forEach(field -> select.add(TableScan.columnAlias(field.fieldId())));
        from = read(group.files(), "schema = " + schema(wanted));
      } else {
        values(source, wanted, access, group.files()).forEach(select::add);
        from = ownColumns(access, group.files());
      }
      if (located) {
        select
            .add("CAST(file_index AS BIGINT) + " + numbered.size() + " AS " + FILE)
            .add("file_row_number AS " + POSITION);
      }
      sql.add(select + " FROM " + from);
      group.files().forEach(file -> numbered.add(file.file()));
    }
    return new ParquetRelation(sql.toString(), numbered);
  }

  private static List<String> values(
      ReadSource source, List<NestedField> wanted, ColumnAccess access, List<LocalFile> files) {
    ColumnSql columns =
        new ColumnSql(
            access.mapped() ? requireNonNull(source.mapping()).asMappedFields() : null,
            field ->
                access.fromPartition().contains(field.fieldId())
                    ? Optional.of(partitionValues(field, files))
                    : Optional.empty());
    List<String> values = new ArrayList<>();
    for (NestedField field : wanted) {
      ParquetField stored = access.columns().get(field.fieldId());
      values.add(
          (stored == null
                  ? columns.absent(field)
                  : columns.present(field, stored, reference(access, stored)))
              + " AS "
              + TableScan.columnAlias(field.fieldId()));
    }
    return values;
  }

  private static String reference(ColumnAccess access, ParquetField column) {
    ParquetColumns all = access.byPosition();
    return "parquet."
        + (all == null ? DuckDbSql.identifier(column.name()) : "c" + all.fields().indexOf(column));
  }

  private static String ownColumns(ColumnAccess access, List<LocalFile> files) {
    ParquetColumns all = access.byPosition();
    long rows = files.stream().mapToLong(file -> file.file().rows()).sum();
    return read(files, "explicit_cardinality = " + rows)
        + " parquet"
        + (all == null
            ? ""
            : IntStream.range(0, all.fields().size())
                .mapToObj(i -> "c" + i)
                .collect(joining(", ", "(", ")")));
  }

  private static String read(List<LocalFile> files, String layout) {
    // Parquet's bounds leave NaN out, so unless told DuckDB skips row groups in which it matches.
    return "read_parquet("
        + files.stream()
            .map(file -> DuckDbSql.pathPattern(file.path()))
            .collect(joining(", ", "[", "]"))
        + ", hive_partitioning = false, can_have_nan = true, "
        + layout
        + ")";
  }

  private static String partitionValues(NestedField field, List<LocalFile> files) {
    String values =
        files.stream()
            .map(
                file ->
                    Constants.text(
                        field.type(), Constants.partitionValue(file.file(), field.fieldId())))
            .collect(joining(", ", "[", "]"));
    return PrimitiveSql.cast(values, DataType.array(SqlTypes.stored(field)))
        + "[CAST(file_index AS BIGINT) + 1]";
  }

  private static String schema(List<NestedField> wanted) {
    return wanted.stream()
        .map(field -> entry(field, TableScan.columnAlias(field.fieldId()), SqlTypes.stored(field)))
        .collect(joining(", ", "MAP {", "}"));
  }

  private static String entry(NestedField field, String name, DataType type) {
    StringJoiner children = new StringJoiner(", ", ", children: MAP {", "}").setEmptyValue("");
    for (int i = 0; i < type.fields().size(); i++) {
      Column child = type.fields().get(i);
      children.add(entry(field.type().asNestedType().fields().get(i), child.name(), child.type()));
    }
    return field.fieldId()
        + ": {name: "
        + DuckDbSql.string(name)
        + ", type: "
        + DuckDbSql.string(DuckDbSql.type(type))
        + ", default_value: "
        + Constants.initialDefault(field)
        + children
        + "}";
  }
}
