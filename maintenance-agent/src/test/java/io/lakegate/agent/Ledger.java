package io.lakegate.agent;

import io.lakegate.api.table.TableName;
import io.lakegate.compactor.TableFiles;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.catalog.LocalFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.data.BaseDeleteLoader;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.encryption.EncryptedOutputFile;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** A table of {@code id, day, note}, written and read by Iceberg's own Java code. */
final class Ledger {
  static final Schema SCHEMA =
      new Schema(
          NestedField.required(1, "id", Types.LongType.get()),
          NestedField.optional(2, "day", Types.DateType.get()),
          NestedField.optional(3, "note", Types.StringType.get()));
  static final LocalDate JANUARY = LocalDate.of(2026, 1, 15);
  static final LocalDate FEBRUARY = LocalDate.of(2026, 2, 15);

  final TableName name;
  private final Lakehouse lake;

  Ledger(Lakehouse lake, TableName name) {
    this.lake = lake;
    this.name = name;
  }

  /** Registers a new table at a location, as another engine would have made it. */
  static Ledger create(Lakehouse lake, String name, Path location, int formatVersion) {
    TableName table = new TableName("lake", "shop", name);
    TableMetadata metadata =
        TableMetadata.newTableMetadata(
            SCHEMA,
            PartitionSpec.unpartitioned(),
            LocalFiles.location(location),
            Map.of(
                "format-version",
                "" + formatVersion,
                "commit.retry.min-wait-ms",
                "1",
                "commit.retry.max-wait-ms",
                "2"));
    Path file = location.resolve("metadata/00000-" + UUID.randomUUID() + ".metadata.json");
    TableMetadataParser.write(metadata, org.apache.iceberg.Files.localOutput(file.toFile()));
    lake.registerTable(table, LocalFiles.location(file));
    return new Ledger(lake, table);
  }

  Table table() {
    return lake.load(name).orElseThrow();
  }

  long snapshot() {
    return table().currentSnapshot().snapshotId();
  }

  DataFile append(LocalDate day, long... ids) {
    Table table = table();
    DataFile file = write(table, day, "new", ids);
    table.newFastAppend().appendFile(file).commit();
    return file;
  }

  static DataFile write(Table table, LocalDate day, String note, long... ids) {
    DataWriter<Record> writer =
        new GenericFileWriterFactory.Builder(table)
            .build()
            .newDataWriter(newFile(table), table.spec(), partition(table, table.spec(), day));
    try (writer) {
      LongStream.of(ids).forEach(id -> writer.write(row(table.schema(), id, day, note)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return writer.toDataFile();
  }

  /** Deletes by position in version 2, and by deletion vector in version 3. */
  void deleteByPosition(long id) {
    Table table = table();
    TableFiles files = TableFiles.outline(table);
    RowDelta delta = table.newRowDelta().validateFromSnapshot(table.currentSnapshot().snapshotId());
    boolean found = false;
    for (Record row :
        read(
            IcebergGenerics.read(table)
                .where(Expressions.equal("id", id))
                .project(
                    new Schema(
                        SCHEMA.findField(1),
                        MetadataColumns.FILE_PATH,
                        MetadataColumns.ROW_POSITION)))) {
      DataFile file =
          files.partitions().stream()
              .flatMap(partition -> partition.files().stream())
              .filter(candidate -> candidate.location().equals(row.getField("_file").toString()))
              .findFirst()
              .orElseThrow();
      delete(table, file, (Long) row.getField("_pos"), files.deletesOf(file), delta);
      found = true;
    }
    if (found) {
      delta.commit();
    }
  }

  private static void delete(
      Table table, DataFile file, long position, List<DeleteFile> earlier, RowDelta delta) {
    PartitionSpec spec = table.specs().get(file.specId());
    try {
      if (TableUtil.formatVersion(table) >= 3) {
        List<DeleteFile> merged =
            earlier.stream()
                .filter(delete -> delete.content() == FileContent.POSITION_DELETES)
                .toList();
        BaseDVFileWriter writer =
            new BaseDVFileWriter(
                OutputFileFactory.builderFor(table, 0, 0).format(FileFormat.PUFFIN).build(),
                path ->
                    merged.isEmpty()
                        ? null
                        : new BaseDeleteLoader(table.io()::newInputFile)
                            .loadPositionDeletes(merged, path));
        try (writer) {
          writer.delete(file.location(), position, spec, file.partition());
        }
        writer.result().deleteFiles().forEach(delta::addDeletes);
        writer.result().rewrittenDeleteFiles().forEach(delta::removeDeletes);
      } else {
        PositionDeleteWriter<Record> writer =
            new GenericFileWriterFactory.Builder(table)
                .build()
                .newPositionDeleteWriter(newFile(table), spec, file.partition());
        try (writer) {
          writer.write(PositionDelete.<Record>create().set(file.location(), position));
        }
        delta.addDeletes(writer.toDeleteFile());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** In the first spec, which has no fields, the delete applies to every partition. */
  static DeleteFile equalityDelete(Table table, int specId, LocalDate day, long id) {
    Schema key = new Schema(SCHEMA.findField(1));
    PartitionSpec spec = table.specs().get(specId);
    EqualityDeleteWriter<Record> writer =
        new GenericFileWriterFactory.Builder(table)
            .equalityFieldIds(new int[] {1})
            .equalityDeleteRowSchema(key)
            .build()
            .newEqualityDeleteWriter(newFile(table), spec, partition(table, spec, day));
    try (writer) {
      writer.write(GenericRecord.create(key).copy("id", id));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return writer.toDeleteFile();
  }

  void upsert(LocalDate day, long id, String note) {
    Table table = table();
    table
        .newRowDelta()
        .addDeletes(equalityDelete(table, 0, day, id))
        .addRows(write(table, day, note, id))
        .commit();
  }

  /** The current rows as {@code id|day|note}, sorted. */
  List<String> rows() {
    return texts(IcebergGenerics.read(table()));
  }

  List<String> rows(long snapshotId, Expression filter) {
    return texts(IcebergGenerics.read(table()).useSnapshot(snapshotId).where(filter));
  }

  List<Long> ids() {
    return read(IcebergGenerics.read(table())).stream()
        .map(row -> (Long) row.get(0))
        .sorted()
        .toList();
  }

  /** The rows of every snapshot, whole and filtered. */
  Map<Long, List<List<String>>> history() {
    Map<Long, List<List<String>>> history = new HashMap<>();
    for (Snapshot snapshot : table().snapshots()) {
      history.put(
          snapshot.snapshotId(),
          Stream.of(
                  Expressions.alwaysTrue(),
                  Expressions.equal("id", 2L),
                  Expressions.isNull("day"),
                  Expressions.and(
                      Expressions.notNull("day"), Expressions.equal("day", JANUARY.toString())))
              .map(filter -> rows(snapshot.snapshotId(), filter))
              .toList());
    }
    return history;
  }

  Path folder() {
    return LocalFiles.path(table().location());
  }

  Set<Path> filesOnDisk() {
    try (Stream<Path> all = Files.walk(folder())) {
      return all.filter(Files::isRegularFile).collect(Collectors.toCollection(TreeSet::new));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Leaves a file that no snapshot knows. */
  Path stray(String path) {
    Path file = folder().resolve(path);
    try {
      Files.createDirectories(file.getParent());
      return Files.writeString(file, "stray");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static List<Record> read(IcebergGenerics.ScanBuilder scan) {
    List<Record> rows = new ArrayList<>();
    try (CloseableIterable<Record> read = scan.build()) {
      read.forEach(rows::add);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return rows;
  }

  private static List<String> texts(IcebergGenerics.ScanBuilder scan) {
    return read(scan).stream()
        .map(row -> row.get(0) + "|" + row.get(1) + "|" + row.get(2))
        .sorted()
        .toList();
  }

  private static Record row(Schema schema, long id, LocalDate day, String note) {
    Record row = GenericRecord.create(schema);
    row.set(0, id);
    row.set(1, day);
    row.set(2, note);
    return row;
  }

  private static StructLike partition(Table table, PartitionSpec spec, LocalDate day) {
    PartitionKey key = new PartitionKey(spec, table.schema());
    key.partition(
        new InternalRecordWrapper(table.schema().asStruct())
            .wrap(row(table.schema(), 0, day, null)));
    return key;
  }

  private static EncryptedOutputFile newFile(Table table) {
    return table
        .encryption()
        .encrypt(
            table
                .io()
                .newOutputFile(
                    table.locationProvider().newDataLocation(UUID.randomUUID() + ".parquet")));
  }
}
