package io.lakegate.loadtest;

import java.io.IOException;
import java.util.UUID;
import java.util.stream.LongStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.encryption.EncryptedOutputFile;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** Commits like a streaming job, with Iceberg's Java library and its default retries. */
final class StreamingWriter {
  static final Schema SCHEMA =
      new Schema(
          NestedField.required(1, "id", Types.LongType.get()),
          NestedField.required(2, "batch", Types.LongType.get()));
  static final int ROWS_PER_COMMIT = 1000;

  private static final int UPSERT_EVERY = 10;

  private final Table table;
  private long commits;

  StreamingWriter(Table table) {
    this.table = table;
  }

  /** Adds new ids. Every tenth commit also replaces an earlier row, by an equality delete. */
  void commit() throws IOException {
    Schema key = SCHEMA.select("id");
    GenericFileWriterFactory files =
        new GenericFileWriterFactory.Builder(table)
            .equalityFieldIds(new int[] {1})
            .equalityDeleteRowSchema(key)
            .build();
    boolean upserts = commits % UPSERT_EVERY == UPSERT_EVERY - 1;
    long replaced = commits * ROWS_PER_COMMIT / 2;
    DataWriter<Record> rows = files.newDataWriter(newFile(), table.spec(), null);
    try (rows) {
      LongStream.concat(
              LongStream.range(rows(), rows() + ROWS_PER_COMMIT),
              upserts ? LongStream.of(replaced) : LongStream.empty())
          .forEach(id -> rows.write(GenericRecord.create(SCHEMA).copy("id", id, "batch", commits)));
    }
    if (upserts) {
      EqualityDeleteWriter<Record> deletes =
          files.newEqualityDeleteWriter(newFile(), table.spec(), null);
      try (deletes) {
        deletes.write(GenericRecord.create(key).copy("id", replaced));
      }
      table.newRowDelta().addRows(rows.toDataFile()).addDeletes(deletes.toDeleteFile()).commit();
    } else {
      table.newFastAppend().appendFile(rows.toDataFile()).commit();
    }
    commits++;
  }

  /** The table holds each id below this once. */
  long rows() {
    return commits * ROWS_PER_COMMIT;
  }

  private EncryptedOutputFile newFile() {
    return table
        .encryption()
        .encrypt(
            table
                .io()
                .newOutputFile(
                    table.locationProvider().newDataLocation(UUID.randomUUID() + ".parquet")));
  }
}
