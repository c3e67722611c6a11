package io.lakegate.lake.duckdb;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.lakegate.api.scan.TableScan;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.lake.scan.Demand;
import io.lakegate.lake.scan.LocalFile;
import io.lakegate.lake.scan.ParquetColumns;
import io.lakegate.lake.scan.ParquetField;
import io.lakegate.lake.scan.PlannedFile;
import io.lakegate.lake.type.SqlTypes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * The stored rows of some files, before any delete. Those that the reader does not demand may be
 * left out.
 *
 * @param sql a parenthesized query of the wanted columns, {@link #FILE} and {@link #POSITION}
 * @param files in the order in which {@link #FILE} numbers them
 */
record ParquetRelation(String sql, List<PlannedFile> files) {
  /** The number of a row's file, from 0. */
  static final String FILE = "file_number";

  /** The row's place in its file, from 0. */
  static final String POSITION = "row_position";

  private static final String FILE_INDEX = "CAST(file_index AS BIGINT)";

  /** Beyond this many kinds of file, parsing a query for each costs more than it gains. */
  private static final int MANY_KINDS = 16;

  /** Parsing a longer filter for each batch of a {@link Feed} costs more than it gains. */
  private static final int MAX_FILTER_CHARS = 20_000;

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
      DuckDbSession session,
      ReadSource source,
      List<NestedField> wanted,
      List<PlannedFile> planned,
      Purpose purpose,
      Demand demand) {
    ReadableFiles files = new ReadableFiles(session, source, wanted, planned, purpose, demand);
    Optional<List<LocalFile>> local = files.openAll();
    if (local.isEmpty()) {
      return new ParquetRelation(
          fed(session, source, wanted, files, demand, numbers(planned)), planned);
    }
    List<Group> groups = group(source, wanted, local.get(), false);
    List<PlannedFile> numbered =
        groups.stream()
            .flatMap(group -> group.files().stream().map(LocalFile::file))
            .distinct()
            .toList();
    return new ParquetRelation(union(source, wanted, groups, numbers(numbered)), numbered);
  }

  /** The wanted columns alone, of which there is at least one, for a {@code FROM} clause. */
  static String columnsOnly(
      DuckDbSession session,
      ReadSource source,
      List<NestedField> wanted,
      List<PlannedFile> planned,
      Purpose purpose,
      Demand demand) {
    ReadableFiles files = new ReadableFiles(session, source, wanted, planned, purpose, demand);
    Optional<List<LocalFile>> local = files.openAll();
    if (local.isEmpty()) {
      return fed(session, source, wanted, files, demand, null);
    }
    List<Group> groups = group(source, wanted, local.get(), purpose == Purpose.LOOKUP);
    if (purpose != Purpose.LOOKUP || groups.size() != 1 || groups.get(0).access() != null) {
      return union(source, wanted, groups, null);
    }
    // Parsing a subquery and a schema takes a quarter of a lookup.
    return read(groups.get(0).files(), "schema = " + session.abbreviate(schema(wanted)));
  }

  private static Map<PlannedFile, Long> numbers(List<PlannedFile> files) {
    Map<PlannedFile, Long> numbers = new HashMap<>();
    for (int i = 0; i < files.size(); i++) {
      numbers.put(files.get(i), (long) i);
    }
    return numbers;
  }

  /** DuckDB hands no filter to a {@link Feed}, so each of its batches has the scan's own. */
  private static String fed(
      DuckDbSession session,
      ReadSource source,
      List<NestedField> wanted,
      ReadableFiles files,
      Demand demand,
      @Nullable Map<PlannedFile, Long> numbers) {
    // DuckDB and the client's dialect may differ on when a nested value is null.
    Schema plain =
        new Schema(wanted.stream().filter(field -> field.type().isPrimitiveType()).toList());
    String filter = FilterSql.of(demand.filter(), plain);
    String where = filter.length() > MAX_FILTER_CHARS ? "" : " WHERE " + filter;
    return "(FROM "
        + Feed.of(
            session,
            files,
            types(wanted, numbers != null),
            some -> union(source, wanted, group(source, wanted, some, false), numbers) + where)
        + ")";
  }

  private static Map<String, String> types(List<NestedField> wanted, boolean located) {
    Map<String, String> types = new LinkedHashMap<>();
    for (NestedField field : wanted) {
      types.put(TableScan.columnAlias(field.fieldId()), StoredValues.type(field));
    }
    if (located) {
      types.put(FILE, "BIGINT");
      types.put(POSITION, "BIGINT");
    }
    return types;
  }

  private static List<Group> group(
      ReadSource source, List<NestedField> wanted, List<LocalFile> files, boolean lookup) {
    Map<Layout, ColumnAccess> accesses = new HashMap<>();
    for (LocalFile file : files) {
      accesses.computeIfAbsent(
          layout(file), key -> ColumnAccess.of(key.columns(), file.file().spec(), wanted, source));
    }
    boolean bySchema =
        !wanted.isEmpty() && (lookup || accesses.values().stream().distinct().count() > MANY_KINDS);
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

  /** With {@link #FILE} and {@link #POSITION} if the files have numbers. */
  private static String union(
      ReadSource source,
      List<NestedField> wanted,
      List<Group> groups,
      @Nullable Map<PlannedFile, Long> numbers) {
    if (groups.isEmpty()) {
      return types(wanted, numbers != null).entrySet().stream()
          .map(column -> "CAST(NULL AS " + column.getValue() + ") AS " + column.getKey())
          .collect(joining(", ", "(SELECT ", " WHERE false)"));
    }
    StringJoiner sql = new StringJoiner(" UNION ALL ", "(", ")");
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
      if (numbers != null) {
        select
            .add(number(group.files(), numbers) + " AS " + FILE)
            .add(position(group.files()) + " AS " + POSITION);
      }
      sql.add(select + " FROM " + from);
    }
    return sql.toString();
  }

  private static String number(List<LocalFile> files, Map<PlannedFile, Long> numbers) {
    long[] each =
        files.stream().mapToLong(file -> requireNonNull(numbers.get(file.file()))).toArray();
    return IntStream.range(0, each.length).allMatch(i -> each[i] == each[0] + i)
        ? FILE_INDEX + " + " + each[0]
        : byIndex(each);
  }

  private static String position(List<LocalFile> files) {
    long[] first = files.stream().mapToLong(file -> file.rows().first()).toArray();
    return "file_row_number"
        + (LongStream.of(first).allMatch(row -> row == 0) ? "" : " + " + byIndex(first));
  }

  private static String byIndex(long[] values) {
    return "('" + Arrays.toString(values) + "'::BIGINT[])[" + FILE_INDEX + " + 1]";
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
    long rows = files.stream().mapToLong(file -> file.rows().count()).sum();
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
    return "CAST(" + values + " AS " + StoredValues.type(field) + "[])[" + FILE_INDEX + " + 1]";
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
