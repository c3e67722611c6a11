package io.lakegate.engine.duckdb;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.engine.EngineQuery;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.TableColumn;
import io.lakegate.engine.UploadedRows;
import io.lakegate.lake.duckdb.DuckDbSession;
import io.lakegate.lake.duckdb.DuckDbSql;
import io.lakegate.lake.duckdb.worker.Task;
import io.lakegate.lake.write.WriteOptions;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ReadChannel;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.arrow.vector.util.VectorSchemaRootAppender;

/** Some lines of {@link UploadedRows}, which DuckDB pulls from their file a batch at a time. */
record UploadScan(UploadedRows rows, long firstLine, long lastLine) implements ScanPlan {
  private static final String VIEW = "lakegate_upload";

  /** Each of DuckDB's threads holds one, outside its memory limit. */
  private static final long MAX_BATCH_BYTES = 32 << 20;

  static UploadScan ofAll(UploadedRows rows) {
    return new UploadScan(rows, 1, rows.lastLine());
  }

  @Override
  public TableScan scan() {
    return rows.scan();
  }

  @Override
  public Size size() {
    return rows.size();
  }

  /** It can be read once, and leaves a temporary view on the session's connection. */
  String relation(DuckDbSession session) {
    session.call(
        register(
            rows.path().toString(),
            rows.schema().serializeAsMessage(),
            rows.offsetOf(firstLine),
            rows.endOf(lastLine),
            Math.min(
                MAX_BATCH_BYTES,
                session.config().memoryBytes() / (16L * session.config().threads()))));
    return "(SELECT %s FROM %s%s)"
        .formatted(
            Stream.concat(scan().projected().stream().map(UploadScan::typed), Stream.of("1 AS one"))
                .collect(joining(", ")),
            VIEW,
            equals(ofAll(rows))
                ? ""
                : " WHERE " + UploadedRows.LINE + " BETWEEN " + firstLine + " AND " + lastLine);
  }

  private static String typed(TableColumn column) {
    String alias = TableScan.columnAlias(column.id());
    return "CAST(" + alias + " AS " + DuckDbSql.type(column.type()) + ") AS " + alias;
  }

  /**
   * DuckDB says what is wrong with a row, but not with which. So the lines are halved until one is
   * left, which costs about one more pass over them.
   *
   * @param trial computes the statement's rows for some of the lines, and keeps none
   */
  static GatewayException located(
      GatewayException failure, EngineQuery query, Consumer<EngineQuery> trial) {
    for (ScanPlan plan : query.plans()) {
      if (plan instanceof UploadedRows rows && isAboutRow(failure)) {
        return located(failure, rows, part -> trial.accept(part.in(query)));
      }
    }
    return failure;
  }

  private EngineQuery in(EngineQuery query) {
    List<ScanPlan> plans =
        query.plans().stream().map(plan -> plan.equals(rows) ? this : plan).toList();
    return new EngineQuery(query.id(), query.caller(), query.sql(), plans, query.columns());
  }

  private static GatewayException located(
      GatewayException failure, UploadedRows rows, Consumer<UploadScan> trial) {
    long first = 1;
    for (long last = rows.lastLine(); first < last; ) {
      long middle = first + (last - first) / 2;
      if (failureOf(trial, new UploadScan(rows, first, middle)).isPresent()) {
        last = middle;
      } else {
        first = middle + 1;
      }
    }
    String place = rows.place(first);
    return failureOf(trial, new UploadScan(rows, first, first))
        .map(own -> own.within(place))
        .orElse(failure);
  }

  private static Optional<GatewayException> failureOf(Consumer<UploadScan> trial, UploadScan part) {
    try {
      trial.accept(part);
      return Optional.empty();
    } catch (GatewayException e) {
      if (!isAboutRow(e)) {
        throw e;
      }
      return Optional.of(e);
    }
  }

  private static boolean isAboutRow(GatewayException failure) {
    String state = failure.code().sqlState();
    return state.startsWith("22") || state.equals("23502") || state.equals("23514");
  }

  private static Task<Boolean> register(
      String file, byte[] schema, long from, long to, long batchBytes) {
    return worker -> {
      BufferAllocator allocator = worker.allocator();
      ArrowReader reader =
          new Batches(
              allocator,
              Schema.deserializeMessage(ByteBuffer.wrap(schema)),
              FileChannel.open(Path.of(file)).position(from),
              to,
              batchBytes);
      ArrowArrayStream stream = ArrowArrayStream.allocateNew(allocator);
      Data.exportArrayStream(allocator, reader, stream);
      worker.onClose(
          () -> {
            // DuckDB releases the stream once it has begun to read it.
            if (stream.snapshot().release != 0) {
              stream.release();
            }
            stream.close();
          });
      worker.jdbc().registerArrowStream(VIEW, stream);
      return true;
    };
  }

  /**
   * Runs in DuckDB's process. It joins the file's batches into row groups, which DuckDB would
   * otherwise do value by value.
   */
  private static final class Batches extends ArrowReader {
    private final Schema schema;
    private final FileChannel file;
    private final long end;
    private final long maxBytes;

    Batches(BufferAllocator allocator, Schema schema, FileChannel file, long end, long maxBytes) {
      super(allocator);
      this.schema = schema;
      this.file = file;
      this.end = end;
      this.maxBytes = maxBytes;
    }

    @Override
    public boolean loadNextBatch() throws IOException {
      prepareLoadNextBatch();
      long start = file.position();
      if (start == end) {
        return false;
      }
      VectorSchemaRoot joined = getVectorSchemaRoot();
      try (VectorSchemaRoot part = VectorSchemaRoot.create(schema, allocator)) {
        read(part);
        double parts = Math.min(maxBytes, end - start) / (double) (file.position() - start);
        int rows =
            (int)
                Math.min(
                    WriteOptions.DEFAULT_ROW_GROUP_ROWS, part.getRowCount() * Math.ceil(parts));
        // The last batch's memory is DuckDB's by now.
        joined.getFieldVectors().forEach(vector -> vector.setInitialCapacity(rows));
        joined.allocateNew();
        VectorSchemaRootAppender.append(false, joined, part);
        while (joined.getRowCount() < rows && file.position() < Math.min(end, start + maxBytes)) {
          read(part);
          VectorSchemaRootAppender.append(false, joined, part);
        }
      }
      return true;
    }

    private void read(VectorSchemaRoot part) throws IOException {
      try (ArrowRecordBatch batch =
          MessageSerializer.deserializeRecordBatch(new ReadChannel(file), allocator)) {
        new VectorLoader(part).load(batch);
      }
    }

    @Override
    public long bytesRead() {
      throw new UnsupportedOperationException("DuckDB does not ask");
    }

    @Override
    protected void closeReadSource() throws IOException {
      file.close();
    }

    @Override
    protected Schema readSchema() {
      return schema;
    }
  }
}
