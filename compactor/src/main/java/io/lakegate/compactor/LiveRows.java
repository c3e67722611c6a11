package io.lakegate.compactor;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.lake.catalog.Tables;
import io.lakegate.lake.verify.JavaRows;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.DeleteFilter;
import org.apache.iceberg.data.DeleteLoader;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.DeleteCounter;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * The rows that deletes leave, by Iceberg's own code. Their count owes nothing to the reader that a
 * rewrite uses, so a delete that either of them gets wrong stops the commit.
 */
public final class LiveRows {
  private final Table table;
  private final DeleteCache loader;

  private LiveRows(Table table) {
    this.table = table;
    this.loader = new DeleteCache(table);
  }

  static long count(TableFiles table, List<DataFile> files, Cancellation cancellation) {
    LiveRows counter = new LiveRows(table.table());
    long rows = 0;
    for (DataFile file : files) {
      cancellation.throwIfCancelled();
      rows += counter.count(file, table.deletesOf(file));
    }
    return rows;
  }

  /** A file's live rows. They begin with the given columns, in Iceberg's inner classes. */
  public static CloseableIterable<Record> of(Table table, FileScanTask task, Schema columns) {
    return new LiveRows(table).read(task.file(), task.deletes(), columns);
  }

  private CloseableIterable<Record> read(DataFile file, List<DeleteFile> deletes, Schema columns) {
    Filter filter = new Filter(file, deletes, columns);
    return filter.filter(JavaRows.of(table, file, filter.requiredSchema()));
  }

  private long count(DataFile file, List<DeleteFile> deletes) {
    if (deletes.isEmpty()) {
      return file.recordCount();
    } else if (deletes.stream()
        .allMatch(delete -> delete.content() == FileContent.POSITION_DELETES)) {
      return file.recordCount()
          - loader.loadPositionDeletes(deletes, file.location()).cardinality();
    }
    AtomicLong count = new AtomicLong();
    Tables.forEach(read(file, deletes, new Schema()), row -> count.incrementAndGet());
    return count.get();
  }

  /** A delete may compare a column that has been dropped since. */
  private static @Nullable NestedField field(Table table, int id) {
    return Stream.concat(
            Stream.of(table.schema()),
            table.schemas().values().stream()
                .sorted(Comparator.comparingInt(Schema::schemaId).reversed()))
        .map(schema -> schema.findField(id))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  private final class Filter extends DeleteFilter<Record> {

    Filter(DataFile file, List<DeleteFile> deletes, Schema columns) {
      super(file.location(), deletes, id -> field(table, id), columns, new DeleteCounter(), true);
    }

    @Override
    protected StructLike asStructLike(Record record) {
      return record;
    }

    @Override
    protected InputFile getInputFile(String location) {
      return table.io().newInputFile(location);
    }

    @Override
    protected DeleteLoader newDeleteLoader() {
      return loader;
    }
  }
}
