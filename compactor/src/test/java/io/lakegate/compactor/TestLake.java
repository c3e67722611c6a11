package io.lakegate.compactor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableDefinition;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableSchema;
import io.lakegate.api.type.DataType;
import io.lakegate.lake.CatalogConfig;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.catalog.LocalFiles;
import io.lakegate.lake.layout.FileLayout;
import io.lakegate.lake.layout.TableLayout;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.encryption.EncryptedOutputFile;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;

/** One real table, written and read by Iceberg's own Java code. */
final class TestLake implements AutoCloseable {
  static final TableName NAME = new TableName("lake", "shop", "orders");

  final Lakehouse lake;
  final Path folder;

  TestLake(Path folder) {
    this.folder = folder;
    lake = Lakehouse.open(List.of(CatalogConfig.embedded("lake", folder)), InstantSource.system());
    lake.createSchema(NAME.schemaName(), false);
    TableSchema columns =
        new TableSchema(
            List.of(
                new TableColumn(1, "id", DataType.BIGINT, true),
                new TableColumn(2, "customer", DataType.INTEGER, false),
                new TableColumn(3, "region", DataType.TEXT, false)));
    lake.createTable(new TableDefinition(NAME, columns, List.of(), Map.of()), false);
  }

  Table table() {
    return lake.load(NAME).orElseThrow();
  }

  void evolve(Consumer<UpdateSchema> change) {
    UpdateSchema update = table().updateSchema().allowIncompatibleChanges();
    change.accept(update);
    update.commit();
  }

  static Record row(Schema schema, Object... values) {
    Record row = GenericRecord.create(schema);
    for (int i = 0; i < values.length; i++) {
      row.set(i, values[i]);
    }
    return row;
  }

  /** Commits a file of consecutive ids, with customers scattered from 0 to 999. */
  DataFile appendOrders(long firstId, int count, String region) {
    Schema schema = table().schema();
    return append(
        LongStream.range(firstId, firstId + count)
            .mapToObj(id -> row(schema, id, (int) (id * 7919 % 1000), region))
            .toList());
  }

  /** Commits one file. All rows must lie in the same partition. */
  DataFile append(List<Record> rows) {
    return append(rows, FileFormat.PARQUET);
  }

  DataFile append(List<Record> rows, FileFormat format) {
    Table table = table();
    PartitionKey partition = new PartitionKey(table.spec(), table.schema());
    partition.partition(new InternalRecordWrapper(table.schema().asStruct()).wrap(rows.get(0)));
    DataWriter<Record> writer =
        new GenericFileWriterFactory.Builder(table)
            .dataFileFormat(format)
            .build()
            .newDataWriter(newFile(table, format), table.spec(), partition);
    try (writer) {
      writer.write(rows);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    table.newFastAppend().appendFile(writer.toDataFile()).commit();
    return writer.toDataFile();
  }

  static EncryptedOutputFile newFile(Table table, FileFormat format) {
    String name = format.addExtension(UUID.randomUUID().toString());
    return table
        .encryption()
        .encrypt(table.io().newOutputFile(table.locationProvider().newDataLocation(name)));
  }

  List<Record> read(Expression filter) {
    List<Record> rows = new ArrayList<>();
    try (CloseableIterable<Record> read = IcebergGenerics.read(table()).where(filter).build()) {
      read.forEach(rows::add);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return rows;
  }

  /** A plan that takes every file. */
  RewritePlan plan(SortOrder order, FileLayout layout) {
    return plan(TableLayout.of(order), layout);
  }

  RewritePlan plan(TableLayout order, FileLayout layout) {
    TableFiles files = TableFiles.read(table());
    return new RewritePlan(
        files, order, files.partitions().stream().map(all -> new FileGroup(all, layout)).toList());
  }

  Compactor compactor() {
    return new Compactor(lake, CompactorLimits.DEFAULT, folder.resolve("spill"));
  }

  RewriteResult rewrite(Compactor compactor, Table table, RewritePlan plan) {
    return compactor.rewrite(NAME, table, plan, new Cancellation());
  }

  void assertFailsWithoutATrace(Runnable rewrite, String message) {
    Set<Path> files = parquetFiles();
    String version = TableUtil.metadataFileLocation(table());

    assertThatThrownBy(rewrite::run)
        .isInstanceOf(GatewayException.class)
        .hasMessageContaining(message);

    assertThat(parquetFiles()).isEqualTo(files);
    assertThat(TableUtil.metadataFileLocation(table())).isEqualTo(version);
  }

  Set<Path> parquetFiles() {
    try (Stream<Path> all = Files.walk(LocalFiles.path(table().location()))) {
      return all.filter(file -> file.toString().endsWith(".parquet")).collect(Collectors.toSet());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    lake.close();
  }
}
