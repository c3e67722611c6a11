package io.lakegate.engine;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.Amounts;
import io.lakegate.api.result.ArrowTypes;
import io.lakegate.api.result.ResultStream;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.lake.catalog.LocalFiles;
import io.lakegate.lake.catalog.StorageErrors;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * The rows of a bulk load, kept in a file as Arrow batches until the last has come. So a slow
 * client holds no engine, and the rows can be read again. Only the embedded engine reads them.
 *
 * <p>Each batch has a vector for each column, and then one with the rows' lines.
 */
public final class UploadedRows implements ScanPlan, AutoCloseable {
  public static final String LINE = "line";

  private final TableScan scan;
  private final List<Column> columns;
  private final Path path;
  private final long maxBytes;
  private final LongFunction<String> place;
  private final FileChannel file;
  private final WriteChannel out;

  /** Where each batch begins, by the line of its last row. */
  private final NavigableMap<Long, Long> offsets = new TreeMap<>();

  private long rows;

  /**
   * Where an engine lets the rows be kept.
   *
   * @param maxBytes 0 for as many as the disk takes
   */
  public record Space(Path file, long maxBytes) {}

  /**
   * Creates the file.
   *
   * @param fields all that the client sends, whichever of them the scan uses
   * @param place says where a line is, for an error's context
   */
  public UploadedRows(
      TableScan scan, List<TableColumn> fields, Space space, LongFunction<String> place) {
    this.scan = scan;
    this.columns =
        Stream.concat(
                fields.stream()
                    .map(field -> new Column(TableScan.columnAlias(field.id()), field.type())),
                Stream.of(new Column(LINE, DataType.BIGINT)))
            .toList();
    this.path = space.file();
    this.maxBytes = space.maxBytes();
    this.place = place;
    try {
      this.file = FileChannel.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    } catch (IOException e) {
      throw StorageErrors.translate(new UncheckedIOException(e));
    }
    this.out = new WriteChannel(file);
  }

  public Schema schema() {
    return ArrowTypes.schema(columns);
  }

  /** The batch has rows, and the {@link #schema}. */
  public void add(VectorSchemaRoot batch) {
    if (maxBytes > 0 && bytes() + ResultStream.bytes(batch) > maxBytes) {
      throw new GatewayException(
              ErrorCode.DISK_FULL,
              "the rows of one load may take at most " + Amounts.size(maxBytes) + " of disk")
          .withHint("Load them in parts, or raise the embedded engine's max-spill.");
    }
    offsets.put(((BigIntVector) batch.getVector(LINE)).get(batch.getRowCount() - 1), bytes());
    try (ArrowRecordBatch buffers = new VectorUnloader(batch).getRecordBatch()) {
      MessageSerializer.serialize(out, buffers);
    } catch (IOException e) {
      throw StorageErrors.translate(new UncheckedIOException(e));
    }
    rows += batch.getRowCount();
  }

  private long bytes() {
    return out.getCurrentPosition();
  }

  public Path path() {
    return path;
  }

  public long lastLine() {
    return offsets.isEmpty() ? 0 : offsets.lastKey();
  }

  /** Where the batch begins that has this line, or the first after it. */
  public long offsetOf(long line) {
    Map.Entry<Long, Long> batch = offsets.ceilingEntry(line);
    return batch == null ? bytes() : batch.getValue();
  }

  /** Where the batch ends that {@link #offsetOf} finds. */
  public long endOf(long line) {
    Long last = offsets.ceilingKey(line);
    return last == null ? bytes() : offsetOf(last + 1);
  }

  public String place(long line) {
    return place.apply(line);
  }

  @Override
  public TableScan scan() {
    return scan;
  }

  @Override
  public Size size() {
    return new Size(0, 0, rows, bytes(), 0);
  }

  @Override
  public void close() {
    try {
      file.close();
    } catch (IOException e) {
      throw StorageErrors.translate(new UncheckedIOException(e));
    } finally {
      LocalFiles.deleteQuietly(path);
    }
  }
}
