package io.lakegate.lake.change;

import static io.lakegate.lake.change.WorkTables.ACTION;
import static io.lakegate.lake.change.WorkTables.CHANGES;
import static io.lakegate.lake.change.WorkTables.DELETE;
import static io.lakegate.lake.change.WorkTables.FILE;
import static io.lakegate.lake.change.WorkTables.POSITION;
import static io.lakegate.lake.change.WorkTables.ROW_ID;
import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.joining;

import io.lakegate.api.engine.ChangeSteps;
import io.lakegate.api.engine.RowCounts;
import io.lakegate.api.scan.RowLocation;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.TableColumn;
import io.lakegate.lake.RowChange;
import io.lakegate.lake.catalog.TableStorage;
import io.lakegate.lake.change.StoredRows.Located;
import io.lakegate.lake.duckdb.DuckDbSession;
import io.lakegate.lake.duckdb.ReaderSql;
import io.lakegate.lake.duckdb.StoredValues;
import io.lakegate.lake.scan.PlannedFile;
import io.lakegate.lake.write.DeleteFileWriter;
import io.lakegate.lake.write.LayoutWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** Writes the files for the rows in {@link WorkTables#CHANGES}. */
final class ChangeFiles {
  /** Smaller files of a partition are copied together. Larger ones keep their own bounds. */
  private static final long COPIED_TOGETHER_BYTES = 16 << 20;

  /** Files that are in order serve their own ranges of keys from a smaller size. */
  private static final long SORTED_TOGETHER_BYTES = 512 << 10;

  private static final String SEQUENCE =
      TableScan.columnAlias(MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER.fieldId());

  private final DuckDbSession session;
  private final Table table;
  private final StoredRows stored;
  private final int format;
  private final LayoutWriter writer;
  private final List<DataFile> added = new ArrayList<>();
  private final List<DataFile> removed = new ArrayList<>();
  private final List<DeleteFile> addedDeletes = new ArrayList<>();
  private final List<DeleteFile> removedDeletes = new ArrayList<>();
  private final Set<String> deletedFrom = new HashSet<>();
  private final List<String> written = new ArrayList<>();

  ChangeFiles(DuckDbSession session, Table table, int format, StoredRows stored) {
    this.session = session;
    this.table = table;
    this.format = format;
    this.stored = stored;
    this.writer = new LayoutWriter(session, table);
  }

  /** Drops a file, with the deletes that point into it alone. */
  void remove(Located file) {
    removed.add(file.dataFile());
    removedDeletes.addAll(file.ownDeletes());
  }

  /** The counts are those of the rows in the table of changes. */
  void write(ChangeSteps.Verb verb, RowCounts counts) {
    Map<Long, Roaring64NavigableMap> positions = new LinkedHashMap<>();
    if (counts.inserted() < counts.total()) {
      session.forEach(
          "SELECT %s, %s FROM %s WHERE %1$s IS NOT NULL".formatted(FILE, POSITION, CHANGES),
          row ->
              positions
                  .computeIfAbsent(row.getLong(1), file -> new Roaring64NavigableMap())
                  .addLong(row.getLong(2)));
    }
    boolean copies = RowLevelMode.copiesOnWrite(format, table.properties(), verb);
    List<Located> toCopy = new ArrayList<>();
    Map<Located, Roaring64NavigableMap> toMark = new LinkedHashMap<>();
    positions.forEach(
        (number, gone) -> {
          session.throwIfStopped();
          Located file = stored.file(number);
          // A deletion vector hides all other position deletes, so it must take them in.
          List<DeleteFile> earlier = format >= 3 ? file.positionDeletes() : file.ownDeletes();
          if (!earlier.isEmpty()) {
            file.load(earlier).forEach(gone::addLong);
          }
          if (gone.getLongCardinality() > 0
              && gone.rankLong(file.file().rows() - 1) == file.file().rows()) {
            remove(file);
          } else if (copies) {
            toCopy.add(file);
          } else {
            toMark.put(file, gone);
          }
        });
    boolean hasNewRows = counts.deleted() < counts.total();
    for (List<Located> group : groups(toCopy)) {
      session.releaseFiles();
      copy(group, hasNewRows);
    }
    if (hasNewRows
        && (toCopy.isEmpty() || counts.inserted() > 0 || toCopy.size() < positions.size())) {
      writeData(
          newRows(
              toCopy.isEmpty()
                  ? "true"
                  : "coalesce(" + FILE + " NOT IN " + numbers(toCopy) + ", true)",
              counts.updated() == 0
                  ? List.of()
                  : positions.keySet().stream()
                      .map(stored::file)
                      .filter(not(Set.copyOf(toCopy)::contains))
                      .toList(),
              false),
          counts);
    }
    mark(toMark);
  }

  private void mark(Map<Located, Roaring64NavigableMap> positions) {
    List<DeleteFileWriter.Positions> all = new ArrayList<>();
    positions.forEach(
        (located, gone) -> {
          PlannedFile file = located.file();
          all.add(
              new DeleteFileWriter.Positions(
                  file.location(),
                  file.spec(),
                  file.partition(),
                  each -> gone.forEach(each::accept)));
          removedDeletes.addAll(located.ownDeletes());
          deletedFrom.add(file.location());
        });
    DeleteFileWriter deletes = new DeleteFileWriter(table, written::add);
    if (format >= 3) {
      addedDeletes.addAll(deletes.vectors(all));
      return;
    }
    for (DeleteFileWriter.Positions one : all) {
      session.throwIfStopped();
      addedDeletes.add(deletes.positionFile(List.of(one)));
    }
  }

  private List<List<Located>> groups(List<Located> files) {
    long together = writer.sorts() ? SORTED_TOGETHER_BYTES : COPIED_TOGETHER_BYTES;
    List<List<Located>> groups = new ArrayList<>();
    Map<String, List<Located>> open = new HashMap<>();
    for (Located next : files) {
      PlannedFile file = next.file();
      String partition = file.spec().specId() + "/" + file.spec().partitionToPath(file.partition());
      List<Located> group = open.get(partition);
      if (group == null
          || group.stream().mapToLong(each -> each.file().bytes()).sum() + file.bytes()
              > together) {
        group = new ArrayList<>();
        groups.add(group);
        open.put(partition, group);
      }
      group.add(next);
    }
    return groups;
  }

  private void copy(List<Located> group, boolean hasNewRows) {
    List<PlannedFile> files = group.stream().map(Located::file).toList();
    String live =
        ReaderSql.relationOf(
            session,
            table,
            located(schema(true).columns()),
            files,
            group.get(0).plan().only(files).deleteFiles());
    String own = FILE + " IN " + numbers(group);
    String kept =
        "SELECT a.* FROM %s a ANTI JOIN (FROM %s WHERE %s) c ON a.%s = c.%4$s AND a.%s = c.%5$s"
            .formatted(live, CHANGES, own, FILE, POSITION);
    add(
        writer.writeCopy(
            schema(true),
            kept + (hasNewRows ? " UNION ALL BY NAME " + newRows(own, group, true) : ""),
            FILE + ", " + POSITION,
            group.stream().map(Located::dataFile).toList()));
    group.forEach(this::remove);
  }

  private static Schema located(List<Types.NestedField> own) {
    List<Types.NestedField> columns = new ArrayList<>(own);
    for (TableColumn column : List.of(RowLocation.FILE, RowLocation.POSITION)) {
      columns.add(Types.NestedField.optional(column.id(), column.name(), Types.LongType.get()));
    }
    return new Schema(columns);
  }

  /**
   * An updated row keeps its id, and takes the sequence number of its new file. A value that SQL
   * sees no change in stays as it was stored, with all that SQL does not show of it.
   *
   * @param origins the files of the rows that are updated
   */
  private String newRows(String condition, List<Located> origins, boolean located) {
    List<Types.NestedField> converted =
        table.schema().columns().stream()
            .filter(column -> StoredValues.areConverted(column.type()))
            .toList();
    String wanted = ACTION + " <> " + DELETE + " AND " + condition;
    String rows = CHANGES + " WHERE " + wanted;
    if (!converted.isEmpty()) {
      List<PlannedFile> files = origins.stream().map(Located::file).toList();
      rows =
          "(SELECT c.* REPLACE (%s) FROM %s c LEFT JOIN %s o USING (%s, %s) WHERE %s ORDER BY c.rowid)"
              .formatted(
                  converted.stream().map(ChangeFiles::oldOrNew).collect(joining(", ")),
                  CHANGES,
                  ReaderSql.relationOf(session, table, located(converted), files, List.of()),
                  FILE,
                  POSITION,
                  wanted);
    }
    return "SELECT %s, %s, NULL::BIGINT AS %s%s FROM %s"
        .formatted(
            names(table.schema()),
            ROW_ID,
            SEQUENCE,
            located ? ", " + FILE + ", " + POSITION : "",
            rows);
  }

  private static String oldOrNew(Types.NestedField column) {
    String name = TableScan.columnAlias(column.fieldId());
    return "CASE WHEN %s IS NOT DISTINCT FROM c.%s THEN o.%2$s ELSE %s END AS %2$s"
        .formatted(
            StoredValues.shown(column, "o." + name),
            name,
            StoredValues.stored(column, "c." + name));
  }

  private void writeData(String rows, RowCounts counts) {
    Schema schema = schema(counts.updated() > 0);
    add(
        writer.writeStored(
            schema,
            "SELECT " + names(schema) + " FROM (" + rows + ")",
            counts.total() - counts.deleted()));
  }

  private void add(List<DataFile> files) {
    for (DataFile file : files) {
      added.add(file);
      written.add(file.location());
    }
  }

  private Schema schema(boolean keepsIds) {
    return keepsIds && format >= 3
        ? MetadataColumns.schemaWithRowLineage(table.schema())
        : table.schema();
  }

  private static String names(Schema schema) {
    return WorkTables.list(schema.columns().stream().map(Types.NestedField::fieldId).toList());
  }

  private static String numbers(List<Located> files) {
    return files.stream()
        .map(each -> Long.toString(each.file().number()))
        .collect(joining(", ", "(", ")"));
  }

  RowChange change() {
    return new RowChange(
        added, removed, addedDeletes, removedDeletes, deletedFrom, stored.searched());
  }

  void discard() {
    written.forEach(location -> TableStorage.discard(table.io(), location));
  }
}
