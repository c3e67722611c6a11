package io.lakegate.lake.duckdb;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.TypeKind;
import io.lakegate.lake.catalog.FileCache;
import io.lakegate.lake.catalog.LocalFiles;
import io.lakegate.lake.catalog.TableStorage;
import io.lakegate.lake.fetch.Piece;
import io.lakegate.lake.fetch.Transfer;
import io.lakegate.lake.scan.PlannedFile;
import io.lakegate.lake.type.SqlTypes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.IdentityPartitionConverters;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.encryption.EncryptedFiles;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.formats.ReadBuilder;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * Has Iceberg's Java reader turn an ORC or Avro file into Parquet with field ids. Every row keeps
 * its position, so deletes apply to the copy as they do to the original.
 */
final class Conversion {
  /** Several conversions run at once, and each holds a row group in the heap. */
  private static final String ROW_GROUP_BYTES = Integer.toString(16 << 20);

  private static final Semaphore TURNS = new Semaphore(8, true);

  private final ReadSource source;
  private final PlannedFile file;
  private final Runnable stop;
  private final Schema schema;
  private final Map<Integer, @Nullable Object> constants = new HashMap<>();

  Conversion(ReadSource source, PlannedFile file, Runnable stop) {
    this.source = source;
    this.file = file;
    this.stop = stop;
    List<NestedField> columns = new ArrayList<>(source.schema().columns());
    columns.removeIf(column -> SqlTypes.stored(column).is(TypeKind.UNKNOWN));
    if (file.firstRowId() != null) {
      columns.addAll(ReaderSql.LINEAGE);
      constants.put(MetadataColumns.ROW_ID.fieldId(), file.firstRowId());
      constants.put(MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER.fieldId(), file.sequence());
    }
    schema = new Schema(columns);
    for (PartitionField field : file.spec().fields()) {
      Type type = schema.findType(field.sourceId());
      if (field.transform().isIdentity() && type != null) {
        constants.put(
            field.sourceId(),
            IdentityPartitionConverters.convertConstant(
                type, Constants.partitionValue(file, field.sourceId())));
      }
    }
  }

  Piece piece(Transfer.Count fetched) {
    TableStorage storage = TableStorage.of(source.io());
    FileCache.Source original = file.source(storage);
    String form =
        "converted"
            + FileCache.digest(
                String.join(
                    "\n",
                    SchemaParser.toJson(schema),
                    source.mappingJson(),
                    file.spec().partitionToPath(file.partition()),
                    file.firstRowId() + " " + file.sequence()));
    Transfer whole =
        LocalFiles.isRemote(file.location()) ? new Transfer(file.bytes(), 1) : Transfer.NONE;
    return new Piece(
        storage.cache(),
        original,
        form,
        new Piece.Rows(0, file.rows()),
        file.bytes(),
        storage.cache().forms(original, form::equals).isEmpty() ? whole : Transfer.NONE,
        target -> {
          TURNS.acquireUninterruptibly();
          try {
            stop.run();
            write(target);
            fetched.add(whole);
          } finally {
            TURNS.release();
          }
        },
        List.of());
  }

  private void write(Path target) throws IOException {
    ReadBuilder<Record, ?> reader =
        FormatModelRegistry.readBuilder(
            file.format(), Record.class, source.io().newInputFile(file.location(), file.bytes()));
    Optional.ofNullable(source.mapping()).ifPresent(reader::withNameMapping);
    long count = 0;
    try (CloseableIterable<Record> rows = reader.project(schema).idToConstant(constants).build();
        DataWriter<Record> out =
            FormatModelRegistry.<Record, Object>dataWriteBuilder(
                    FileFormat.PARQUET,
                    Record.class,
                    EncryptedFiles.plainAsEncryptedOutput(
                        org.apache.iceberg.Files.localOutput(target.toFile())))
                .schema(schema)
                .spec(PartitionSpec.unpartitioned())
                .set(TableProperties.PARQUET_COMPRESSION, "zstd")
                .set(TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, ROW_GROUP_BYTES)
                .overwrite()
                .build()) {
      for (Record row : rows) {
        stop.run();
        out.write(row);
        count++;
      }
    } catch (UnsupportedOperationException e) {
      throw new GatewayException(
          ErrorCode.FEATURE_NOT_SUPPORTED,
          "one of the table's " + file.format() + " files cannot be read: " + e.getMessage(),
          e);
    }
    if (count != file.rows()) {
      throw new IOException(
          file.location() + " has " + count + " rows, but its manifest says " + file.rows());
    }
  }
}
