package io.lakegate.lake.duckdb;

import io.lakegate.api.scan.RowLocation;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.type.TypeKind;
import io.lakegate.lake.catalog.StorageErrors;
import io.lakegate.lake.catalog.TableState;
import io.lakegate.lake.catalog.Tables;
import io.lakegate.lake.fetch.Transfer;
import io.lakegate.lake.scan.CachedInput;
import io.lakegate.lake.scan.DeleteIndex;
import io.lakegate.lake.scan.Demand;
import io.lakegate.lake.scan.FileScan;
import io.lakegate.lake.scan.PlannedFile;
import io.lakegate.lake.type.SqlTypes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Files;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.DeleteFileSet;

/**
 * The SQL with which DuckDB reads an Iceberg table's files. Each method gives a parenthesized query
 * that offers columns under their {@link TableScan#columnAlias}, and whose files are local or will
 * be in their turn. The query is good in the given session, until {@link
 * DuckDbSession#releaseFiles}. A scan's plan gives values as SQL shows them, and a table's files
 * give them {@linkplain StoredValues as stored}.
 */
public final class ReaderSql {
  /** {@code _row_id} and {@code _last_updated_sequence_number}. */
  public static final List<NestedField> LINEAGE =
      List.of(MetadataColumns.ROW_ID, MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER);

  private final DuckDbSession session;
  private final ReadSource source;
  private final Map<Integer, PartitionSpec> specs;
  private final Collection<Schema> history;

  private ReaderSql(
      DuckDbSession session,
      ReadSource source,
      Map<Integer, PartitionSpec> specs,
      Collection<Schema> history) {
    this.session = session;
    this.source = source;
    this.specs = specs;
    this.history = history;
  }

  /**
   * The projected columns of the planned files' rows, without those that are deleted, and perhaps
   * without those that fail the scan's filter.
   */
  public static String relation(DuckDbSession session, FileScan plan) {
    return relation(session, plan, Purpose.AMONG_OTHERS);
  }

  /** The same, for a query that reads nothing else. It may be a call, with no parentheses. */
  public static String onlyRelation(DuckDbSession session, FileScan plan) {
    TableScan scan = plan.scan();
    boolean lookup = ScanFilter.picksByEquality(plan.ownFilter()) && scan.groupColumns().isEmpty();
    return relation(session, plan, lookup ? Purpose.LOOKUP : Purpose.ALONE);
  }

  private static String relation(DuckDbSession session, FileScan plan, Purpose purpose) {
    if (plan.isCountedByMetadata()) {
      return "(SELECT 1 AS one FROM range(" + plan.size().rows() + "))";
    }
    TableMetadata table = plan.table().metadata();
    ReadSource source = ReadSource.of(plan.table().io(), plan.schema(), table.properties());
    List<TableColumn> columns = plan.scan().projected();
    boolean converted = columns.stream().anyMatch(column -> isConverted(plan.schema(), column));
    String stored =
        new ReaderSql(session, source, table.specsById(), table.schemas())
            .relation(columns, plan.files(), plan.deletes(), purpose, plan.demand());
    if (!plan.keyFilter().equals(ScanFilter.ALL)) {
      stored =
          "(FROM %s WHERE %s)".formatted(stored, FilterSql.of(plan.keyFilter(), plan.schema()));
    }
    return converted ? shown(plan, stored) : stored;
  }

  private static boolean isConverted(Schema schema, TableColumn column) {
    NestedField field = schema.asStruct().field(column.id());
    return field != null && StoredValues.areConverted(field.type());
  }

  /** A filter on what is shown cannot reach the files, so the stored values get their own. */
  private static String shown(FileScan plan, String stored) {
    Schema schema = plan.schema();
    List<TableColumn> columns = plan.scan().projected();
    List<NestedField> nanos =
        columns.stream()
            .filter(column -> isConverted(schema, column))
            .map(column -> schema.findField(column.id()))
            .filter(field -> field.type().typeId() == Type.TypeID.TIMESTAMP_NANO)
            .toList();
    Function<TableColumn, String> value =
        column -> {
          String alias = TableScan.columnAlias(column.id());
          return isConverted(schema, column)
              ? PrimitiveSql.cast(
                  StoredValues.shown(schema.findField(column.id()), alias), column.type())
              : alias;
        };
    return "%s FROM (FROM %s WHERE %s))"
        .formatted(
            select(columns, value),
            stored,
            FilterSql.of(plan.demand().filter(), new Schema(nanos)));
  }

  /**
   * Every column of the table's schema, in order and as stored, from files that need not be
   * committed. Deletes are not applied.
   */
  public static String relation(
      DuckDbSession session, Table table, Collection<? extends DataFile> files) {
    return relation(session, table, table.schema(), files, List.of());
  }

  /**
   * The rows of whole files, without those that the given delete files remove. Unless there are
   * equality deletes or files of several schemas, they come in the order of the files.
   *
   * @param columns the table's schema or some of its top-level columns, and perhaps the {@link
   *     #LINEAGE} columns, as from {@link MetadataColumns#schemaWithRowLineage}. Those are NULL for
   *     a row that has no id yet.
   * @param deletes as from {@link FileScanTask#deletes}, in any order and with repeats; each
   *     applies only to the files that it should
   */
  public static String relation(
      DuckDbSession session,
      Table table,
      Schema columns,
      Collection<? extends DataFile> files,
      Collection<DeleteFile> deletes) {
    return relationOf(session, table, columns, planned(table, files), deletes);
  }

  /** The same for files that are {@link #planned} once, and then remember their schemas. */
  public static String relationOf(
      DuckDbSession session,
      Table table,
      Schema columns,
      List<PlannedFile> files,
      Collection<DeleteFile> deletes) {
    Map<Integer, PartitionSpec> specs = table.specs();
    return new ReaderSql(
            session,
            ReadSource.of(table.io(), table.schema(), table.properties()),
            specs,
            table.schemas().values())
        .relation(
            SqlTypes.columns(columns, Map.of()).columns(),
            files,
            new DeleteIndex(
                TableState.idOf(Tables.metadata(table)), specs, DeleteFileSet.of(deletes)),
            Purpose.MAINTENANCE,
            Demand.all(files, new Transfer.Count()));
  }

  public static List<PlannedFile> planned(Table table, Collection<? extends DataFile> files) {
    return files.stream().map(file -> PlannedFile.of(table, file)).toList();
  }

  /** The Parquet that DuckDB reads for a file, in full: the file itself, or its conversion. */
  public static InputFile parquet(DuckDbSession session, Table table, PlannedFile file) {
    if (file.format() == FileFormat.PARQUET) {
      return CachedInput.of(table, file);
    }
    List<PlannedFile> files = List.of(file);
    ReadableFiles readable =
        new ReadableFiles(
            session,
            ReadSource.of(table.io(), table.schema(), table.properties()),
            table.schema().columns(),
            files,
            Purpose.MAINTENANCE,
            Demand.all(files, new Transfer.Count()));
    return Files.localInput(StorageErrors.translating(() -> readable.converted(file)).toFile());
  }

  private String relation(
      List<TableColumn> columns,
      List<PlannedFile> files,
      DeleteIndex deletes,
      Purpose purpose,
      Demand demand) {
    Map<Integer, NestedField> wanted = new LinkedHashMap<>();
    for (TableColumn column : columns) {
      if (column.equals(RowLocation.FILE) || column.equals(RowLocation.POSITION)) {
        continue;
      }
      NestedField field = field(column.id());
      if (column.type().is(TypeKind.UNKNOWN)) {
        throw SqlTypes.unsupported(field);
      }
      wanted.put(column.id(), field);
    }
    if (files.isEmpty()) {
      return select(
              columns,
              column ->
                  isConverted(source.schema(), column)
                      ? StoredValues.cast("NULL", field(column.id()))
                      : PrimitiveSql.cast("NULL", column.type()))
          + " WHERE false)";
    }
    try {
      // DuckDB takes as long to parse and bind a lookup as to run it, so each layer counts.
      if (areAsStored(columns) && !hasDeletes(files, deletes)) {
        return ParquetRelation.columnsOnly(
            session, source, List.copyOf(wanted.values()), files, purpose, demand);
      }
      EqualityDeletes equalities = new EqualityDeletes(specs, deletes, files);
      List<NestedField> known = new ArrayList<>(source.schema().columns());
      for (NestedField key : equalities.columns(source.schema(), history)) {
        if (wanted.putIfAbsent(key.fieldId(), key) == null
            && source.schema().findField(key.fieldId()) == null) {
          known.add(key);
        }
      }
      ReadSource widened =
          known.size() == source.schema().columns().size()
              ? source
              : source.with(new Schema(known));
      ParquetRelation data =
          ParquetRelation.of(
              session, widened, List.copyOf(wanted.values()), files, purpose, demand);
      String joins = equalities.joins(session, widened, data, demand.fetched());
      Optional<String> live =
          session.positionDeletes().condition(session, source.io(), data.files(), deletes);
      return select(columns, column -> value(column, data))
          + " FROM "
          + liveRows(data, joins, live)
          + ")";
    } catch (RuntimeException e) {
      session.throwIfStopped();
      throw StorageErrors.translate(e);
    }
  }

  private static boolean areAsStored(List<TableColumn> columns) {
    return !columns.isEmpty()
        && columns.stream()
            .noneMatch(
                column ->
                    isNarrowed(column)
                        || RowLocation.COLUMNS.contains(column)
                        || LINEAGE.stream().anyMatch(field -> field.fieldId() == column.id()));
  }

  private static boolean hasDeletes(List<PlannedFile> files, DeleteIndex deletes) {
    return !deletes.equalityDeletes(files).isEmpty()
        || files.stream().anyMatch(file -> !deletes.positionDeletes(file).isEmpty());
  }

  /** Files are read in the stored type, of which a declared smallint is a narrower one. */
  private static boolean isNarrowed(TableColumn column) {
    return DuckDbSql.type(column.type()).contains("SMALLINT");
  }

  /**
   * DuckDB moves no expression that can fail below a volatile one, so the value of a deleted row
   * never raises an error. Plain comparisons still reach the files.
   */
  private static String liveRows(ParquetRelation data, String joins, Optional<String> live) {
    if (joins.isEmpty() && live.isEmpty()) {
      return data.sql();
    }
    return "(SELECT *, "
        + live.orElse("random() < 2")
        + " AS live FROM "
        + data.sql()
        + " AS d"
        + joins
        + ") WHERE live";
  }

  private NestedField field(int id) {
    return LINEAGE.stream()
        .filter(field -> field.fieldId() == id)
        .findFirst()
        .orElseGet(() -> source.schema().findField(id));
  }

  private String value(TableColumn column, ParquetRelation data) {
    String alias = TableScan.columnAlias(column.id());
    if (column.equals(RowLocation.FILE)) {
      return Constants.byFile(data.files(), PlannedFile::number);
    } else if (column.equals(RowLocation.POSITION)) {
      return ParquetRelation.POSITION;
    } else if (column.id() == MetadataColumns.ROW_ID.fieldId()) {
      return "coalesce("
          + alias
          + ", "
          + Constants.byFile(data.files(), PlannedFile::firstRowId)
          + " + "
          + ParquetRelation.POSITION
          + ")";
    } else if (column.id() == MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER.fieldId()) {
      return "coalesce("
          + alias
          + ", "
          + Constants.byFile(
              data.files(), file -> file.firstRowId() == null ? null : (Long) file.sequence())
          + ")";
    }
    return isNarrowed(column) && !isConverted(source.schema(), column)
        ? PrimitiveSql.cast(alias, column.type())
        : alias;
  }

  private static String select(List<TableColumn> columns, Function<TableColumn, String> value) {
    StringJoiner select = new StringJoiner(", ", "(SELECT ", "").setEmptyValue("(SELECT 1 AS one");
    columns.forEach(
        column -> select.add(value.apply(column) + " AS " + TableScan.columnAlias(column.id())));
    return select.toString();
  }
}
