package io.lakegate.lake.duckdb;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.lakegate.api.scan.TableScan;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.lake.scan.ParquetColumns;
import io.lakegate.lake.scan.PlannedFile;
import io.lakegate.lake.type.SqlTypes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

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

  /** With no column wanted, DuckDB still needs a schema: one field that no file has. */
  private static final NestedField ABSENT =
      NestedField.optional(2147483000, "absent", Types.IntegerType.get());

  /** What DuckDB must know of the files to plan well. */
  enum Use {
    ANY,
    /**
     * A few rows of one table. Given a schema, DuckDB does not first sum up every row group's
     * statistics, which takes a seventh of a lookup and helps only joins and aggregates.
     */
    LOOKUP
  }

  /** Reads at least one file. */
  static ParquetRelation of(
      DuckDbSession session, ReadSource source, List<NestedField> wanted, List<PlannedFile> files) {
    return union(wanted, group(session, source, wanted, files, Use.ANY), true);
  }

  /** The wanted columns alone, of which there is at least one, for a {@code FROM} clause. */
  static String columnsOnly(
      DuckDbSession session,
      ReadSource source,
      List<NestedField> wanted,
      List<PlannedFile> files,
      Use use) {
    Map<ColumnAccess, List<ReadableFiles.LocalFile>> groups =
        group(session, source, wanted, files, use);
    ColumnAccess first = groups.keySet().iterator().next();
    if (use == Use.ANY || groups.size() > 1 || !first.fromPartition().isEmpty()) {
      return union(wanted, groups, false).sql();
    }
    // Parsing a subquery and a schema takes a quarter of a lookup.
    List<String> entries = wanted.stream().map(field -> entry(first, field)).toList();
    return read(
        requireNonNull(groups.get(first)), "schema = " + session.abbreviate(schema(entries)));
  }

  private static Map<ColumnAccess, List<ReadableFiles.LocalFile>> group(
      DuckDbSession session,
      ReadSource source,
      List<NestedField> wanted,
      List<PlannedFile> files,
      Use use) {
    Map<ColumnAccess, List<ReadableFiles.LocalFile>> groups = new LinkedHashMap<>();
    for (ReadableFiles.LocalFile file : ReadableFiles.open(session, source, wanted, files)) {
      ColumnAccess access = use == Use.LOOKUP ? file.access().bySchema() : file.access();
      groups.computeIfAbsent(access, first -> new ArrayList<>()).add(file);
    }
    return groups;
  }

  private static ParquetRelation union(
      List<NestedField> wanted,
      Map<ColumnAccess, List<ReadableFiles.LocalFile>> groups,
      boolean located) {
    StringJoiner sql = new StringJoiner(" UNION ALL ", "(", ")");
    List<PlannedFile> numbered = new ArrayList<>();
    groups.forEach(
        (access, group) -> {
          sql.add(select(wanted, access, group, numbered.size(), located));
          group.forEach(file -> numbered.add(file.file()));
        });
    return new ParquetRelation(sql.toString(), numbered);
  }

  private static String select(
      List<NestedField> wanted,
      ColumnAccess access,
      List<ReadableFiles.LocalFile> files,
      int firstNumber,
      boolean located) {
    StringJoiner select = new StringJoiner(", ", "SELECT ", "");
    List<String> entries = new ArrayList<>();
    Map<Integer, ParquetColumns.Flat> direct = access.direct();
    for (NestedField field : wanted) {
      String alias = TableScan.columnAlias(field.fieldId());
      if (access.fromPartition().contains(field.fieldId())) {
        select.add(partitionValues(field, files) + " AS " + alias);
      } else if (direct != null) {
        select.add(ownColumn(requireNonNull(direct.get(field.fieldId())), field) + " AS " + alias);
      } else {
        select.add(alias);
        entries.add(entry(access, field));
      }
    }
    if (entries.isEmpty()) {
      entries.add(entry(access, ABSENT, ABSENT.name(), DataType.INTEGER));
    }
    if (located) {
      select
          .add("CAST(file_index AS BIGINT) + " + firstNumber + " AS " + FILE)
          .add("file_row_number AS " + POSITION);
    }
    // Given a schema, DuckDB takes every table for one row and joins them in a ruinous order. So
    // it only gets one for a lookup, or where the file's own columns will not do.
    String layout =
        direct != null
            ? "explicit_cardinality = " + files.stream().mapToLong(file -> file.file().rows()).sum()
            : "schema = " + schema(entries);
    return select + " FROM " + read(files, layout) + " parquet";
  }

  private static String read(List<ReadableFiles.LocalFile> files, String layout) {
    // Parquet's bounds leave NaN out, so unless told DuckDB skips row groups in which it matches.
    return "read_parquet("
        + files.stream()
            .map(file -> DuckDbSql.pathPattern(file.path()))
            .collect(joining(", ", "[", "]"))
        + ", hive_partitioning = false, can_have_nan = true, "
        + layout
        + ")";
  }

  private static String schema(List<String> entries) {
    return "MAP {" + String.join(", ", entries) + "}";
  }

  /** A cast that does nothing still takes DuckDB a fiftieth of a lookup to parse and bind. */
  private static String ownColumn(ParquetColumns.Flat column, NestedField field) {
    String name = "parquet." + DuckDbSql.identifier(column.name());
    DataType wanted = SqlTypes.stored(field);
    return wanted.equals(column.readAs())
        ? name
        : "CAST(" + name + " AS " + DuckDbSql.type(wanted) + ")";
  }

  private static String partitionValues(NestedField field, List<ReadableFiles.LocalFile> files) {
    String values =
        files.stream()
            .map(
                file ->
                    Constants.text(
                        field.type(), Constants.partitionValue(file.file(), field.fieldId())))
            .collect(joining(", ", "[", "]"));
    return "CAST("
        + values
        + " AS "
        + DuckDbSql.type(SqlTypes.stored(field))
        + "[])[CAST(file_index AS BIGINT) + 1]";
  }

  private static String entry(ColumnAccess access, NestedField field) {
    return entry(access, field, TableScan.columnAlias(field.fieldId()), SqlTypes.stored(field));
  }

  private static String entry(ColumnAccess access, NestedField field, String name, DataType type) {
    StringJoiner children = new StringJoiner(", ", ", children: MAP {", "}").setEmptyValue("");
    for (int i = 0; i < type.fields().size(); i++) {
      Column child = type.fields().get(i);
      children.add(
          entry(access, field.type().asNestedType().fields().get(i), child.name(), child.type()));
    }
    Map<Integer, String> names = access.names();
    return (names == null
            ? Integer.toString(field.fieldId())
            : DuckDbSql.string(
                names.getOrDefault(field.fieldId(), "lakegate: no column " + field.fieldId())))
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
