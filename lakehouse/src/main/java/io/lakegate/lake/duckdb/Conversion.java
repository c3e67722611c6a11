package io.lakegate.lake.duckdb;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.TypeKind;
import io.lakegate.lake.catalog.FileCache;
import io.lakegate.lake.catalog.LocalFiles;
import io.lakegate.lake.catalog.ParquetFooter;
import io.lakegate.lake.catalog.ParquetSchemas;
import io.lakegate.lake.catalog.TableStorage;
import io.lakegate.lake.fetch.Piece;
import io.lakegate.lake.fetch.Transfer;
import io.lakegate.lake.scan.PlannedFile;
import io.lakegate.lake.scan.ReadPlanner;
import io.lakegate.lake.type.SqlTypes;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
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
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.DateTimeUtil;
import org.apache.parquet.format.FileMetaData;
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
            field.sourceId(), generic(type, Constants.partitionValue(file, field.sourceId())));
      }
    }
  }

  /** Iceberg's converter passes over nanoseconds, and fails on fixed bytes in a buffer. */
  private static @Nullable Object generic(Type type, @Nullable Object value) {
    if (type instanceof Types.TimestampNanoType nanos && value instanceof Long number) {
      return nanos.shouldAdjustToUTC()
          ? DateTimeUtil.timestamptzFromNanos(number)
          : DateTimeUtil.timestampFromNanos(number);
    } else if (type instanceof Types.FixedType && value instanceof ByteBuffer bytes) {
      return ByteBuffers.toByteArray(bytes);
    }
    return IdentityPartitionConverters.convertConstant(type, value);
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
    if (schema.columns().stream().anyMatch(ReadPlanner::needsSlices)) {
      // The last footer counts.
      FileMetaData footer = ParquetFooter.read(target);
      try (OutputStream out = Files.newOutputStream(target, StandardOpenOption.APPEND)) {
        ParquetFooter.write(footer.setSchema(ParquetSchemas.plain(footer.getSchema())), out);
      }
    }
  }
}
