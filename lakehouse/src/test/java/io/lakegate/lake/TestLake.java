package io.lakegate.lake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.lake.cache.FileCacheConfig;
import io.lakegate.lake.catalog.LakeCatalog;
import io.lakegate.lake.catalog.LocalFiles;
import io.lakegate.lake.duckdb.DuckDb;
import io.lakegate.lake.duckdb.DuckDbConfig;
import io.lakegate.lake.duckdb.DuckDbSession;
import io.lakegate.lake.duckdb.ReaderSql;
import io.lakegate.lake.scan.FileScan;
import io.lakegate.lake.write.DataFileWriter;
import io.lakegate.lake.write.WriteOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.encryption.EncryptedFiles;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/**
 * A lake in a folder, with DuckDB on one side and Iceberg's Java reader and writer on the other.
 */
public final class TestLake implements AutoCloseable {
  public static final SchemaName SCHEMA = new SchemaName("lake", "s");

  public final Path folder;
  public final Lakehouse lakehouse;
  public final DuckDb duckDb;

  /** Holds the files of every relation that a test makes. */
  public final DuckDbSession reader;

  public volatile Instant now = Instant.parse("2026-01-01T00:00:00Z");
  private final AtomicLong names = new AtomicLong();

  public TestLake(Path folder) {
    this(folder, CatalogConfig.embedded("lake", folder), FileCacheConfig.DEFAULT_BYTES);
  }

  /** On any catalog that is named "lake". */
  public TestLake(Path folder, CatalogConfig catalog, long cacheBytes) {
    this.folder = folder;
    lakehouse =
        Lakehouse.open(
            List.of(catalog),
            new FileCacheConfig(folder.resolve("file-cache"), cacheBytes),
            () -> now);
    lakehouse.createSchema(SCHEMA, true);
    duckDb =
        DuckDb.open(
            new DuckDbConfig(512L << 20, 2, folder.resolve("spill"), 0, lakehouse.localFolders()));
    reader = duckDb.session(new Cancellation());
  }

  public TableName newName() {
    return new TableName("lake", "s", "t" + names.incrementAndGet());
  }

  public Catalog catalog() {
    return catalog(lakehouse);
  }

  public static Catalog catalog(Lakehouse lakehouse) {
    return lakehouse.catalog("lake").source().tables();
  }

  /** Creates a table as another engine would. */
  public TableName create(Schema schema, PartitionSpec spec, Map<String, String> properties) {
    TableName name = newName();
    catalog().createTable(LakeCatalog.identifier(name), schema, spec, properties);
    return name;
  }

  public TableName create(NestedField... columns) {
    return create(new Schema(columns), PartitionSpec.unpartitioned(), Map.of());
  }

  public Table table(TableName name) {
    return lakehouse.load(name).orElseThrow();
  }

  public long insert(TableName name, String query) {
    return lakehouse
        .view()
        .appendTo(name)
        .write(table -> write(table, query, WriteOptions.of(table)));
  }

  public List<DataFile> write(Table table, String query, WriteOptions options) {
    try (DuckDbSession session = duckDb.session(new Cancellation())) {
      return DataFileWriter.write(session, table, query, options);
    }
  }

  public static Record row(Types.StructType type, Object... values) {
    Record row = GenericRecord.create(type);
    for (int i = 0; i < values.length; i++) {
      row.set(i, values[i]);
    }
    return row;
  }

  public static PartitionKey partitionOf(Table table, Record row) {
    PartitionKey key = new PartitionKey(table.spec(), table.schema());
    key.partition(new InternalRecordWrapper(table.schema().asStruct()).wrap(row));
    return key;
  }

  /** Writes rows of one partition with Iceberg's own writer. */
  public static DataFile javaFile(
      Table table, String location, FileFormat format, List<Record> rows) {
    var writer =
        new GenericFileWriterFactory.Builder(table)
            .dataFileFormat(format)
            .build()
            .newDataWriter(
                EncryptedFiles.plainAsEncryptedOutput(table.io().newOutputFile(location)),
                table.spec(),
                table.spec().isPartitioned() ? partitionOf(table, rows.get(0)) : null);
    try (writer) {
      rows.forEach(writer::write);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return writer.toDataFile();
  }

  /** Appends each group of rows as a file for each partition in it, in one commit. */
  public void javaAppend(TableName name, List<List<Record>> groups) {
    Table table = table(name);
    AppendFiles append = table.newAppend();
    for (List<Record> rows : groups) {
      rows.stream()
          .collect(Collectors.groupingBy(row -> partitionOf(table, row)))
          .values()
          .forEach(
              part ->
                  append.appendFile(
                      javaFile(
                          table,
                          table.location() + "/data/" + UUID.randomUUID() + ".parquet",
                          FileFormat.PARQUET,
                          part)));
    }
    append.commit();
  }

  public void javaAppendRow(TableName name, Object... values) {
    javaAppend(name, List.of(List.of(row(table(name).schema().asStruct(), values))));
  }

  public List<Record> javaRows(TableName name, Expression filter) {
    List<Record> rows = new ArrayList<>();
    try (var found = IcebergGenerics.read(table(name)).where(filter).build()) {
      found.forEach(rows::add);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return rows;
  }

  public List<DataFile> files(TableName name) {
    List<DataFile> files = new ArrayList<>();
    table(name).newScan().includeColumnStats().planFiles().forEach(task -> files.add(task.file()));
    return files;
  }

  public ScanPlan plan(TableRef ref, ScanFilter filter) {
    LakeView view = lakehouse.view();
    return view.plan(
        new TableScan(
            ref, view.table(ref).orElseThrow().columns(), filter, Set.of(), Set.of(), Set.of()));
  }

  public String relation(TableName name) {
    return relation(TableRef.of(name), ScanFilter.ALL);
  }

  /** Offers only the columns with the given ids. */
  public synchronized String relation(TableName name, Integer... ids) {
    LakeView view = lakehouse.view();
    TableRef ref = TableRef.of(name);
    List<TableColumn> columns =
        view.table(ref).orElseThrow().columns().stream()
            .filter(column -> List.of(ids).contains(column.id()))
            .toList();
    return ReaderSql.relation(
        reader,
        (FileScan)
            view.plan(new TableScan(ref, columns, ScanFilter.ALL, Set.of(), Set.of(), Set.of())));
  }

  public synchronized String relation(TableRef ref, ScanFilter filter) {
    return ReaderSql.relation(reader, (FileScan) plan(ref, filter));
  }

  /** Each row as DuckDB's text for its columns, joined by bars. */
  public List<String> query(String sql) {
    try (DuckDbSession session = duckDb.session(new Cancellation())) {
      return query(session, sql);
    }
  }

  public static List<String> query(DuckDbSession session, String sql) {
    return session.query(
        "SELECT concat_ws('|', *COLUMNS(*)) FROM (SELECT coalesce(CAST(COLUMNS(*) AS VARCHAR), 'NULL') FROM ("
            + sql
            + "))",
        row -> row.getString(1));
  }

  public List<String> rows(TableName name) {
    return query("FROM " + relation(name));
  }

  public static List<Path> filesUnder(String location) {
    try (Stream<Path> paths = Files.walk(LocalFiles.path(location))) {
      return paths.filter(Files::isRegularFile).toList();
    } catch (NoSuchFileException e) {
      return List.of();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static void assertFails(
      ErrorCode code, String text, org.assertj.core.api.ThrowableAssert.ThrowingCallable work) {
    assertThatThrownBy(work)
        .hasMessageContaining(text)
        .isInstanceOfSatisfying(GatewayException.class, e -> assertThat(e.code()).isEqualTo(code));
  }

  @Override
  public void close() {
    reader.close();
    duckDb.close();
    lakehouse.close();
  }
}
