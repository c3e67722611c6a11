package io.lakegate.wire.flight;

import io.lakegate.api.result.ResultStream;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.arrow.flight.FlightProducer.ServerStreamListener;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.NullVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * Sends batches under the schema that the client was promised, as fast as it reads them. An
 * engine's buffers go to gRPC as they are.
 */
final class BatchSender implements Consumer<VectorSchemaRoot> {
  /** Half of the 4 MB that a gRPC client accepts unless it is set up for more. */
  private static final long MESSAGE_BYTES = 2 << 20;

  private final ServerStreamListener listener;
  private final SessionCall work;
  private final Duration patience;
  private final Outgoing outgoing;

  /** Flight ties a stream to one root. This one shows whichever vectors are to be sent. */
  private static final class Outgoing extends VectorSchemaRoot {
    private List<FieldVector> vectors = List.of();
    private int rows;

    Outgoing(Schema schema, List<FieldVector> blanks) {
      super(schema, blanks, 0);
    }

    @Override
    public List<FieldVector> getFieldVectors() {
      return vectors;
    }

    @Override
    public int getRowCount() {
      return rows;
    }
  }

  /** Sends the schema at once: some clients can cancel only when they have it. */
  BatchSender(Schema schema, ServerStreamListener listener, SessionCall work, Duration patience) {
    this.listener = listener;
    this.work = work;
    this.patience = patience;
    outgoing =
        new Outgoing(
            schema,
            schema.getFields().stream()
                .<FieldVector>map(field -> new NullVector(field.getName()))
                .toList());
    listener.start(outgoing);
  }

  @Override
  public void accept(VectorSchemaRoot batch) {
    int rows = batch.getRowCount();
    long bytes = ResultStream.bytes(batch);
    if (rows > 1 && bytes > MESSAGE_BYTES) {
      sendPart(batch, 0, rows / 2);
      sendPart(batch, rows / 2, rows - rows / 2);
    } else if (rows > 0) {
      send(batch);
    }
  }

  private void sendPart(VectorSchemaRoot batch, int from, int rows) {
    try (VectorSchemaRoot part = batch.slice(from, rows)) {
      accept(part);
    }
  }

  private void send(VectorSchemaRoot batch) {
    work.awaitReader(listener::isReady, patience);
    try (VectorCaster conformer = new VectorCaster()) {
      List<Field> fields = outgoing.getSchema().getFields();
      outgoing.vectors =
          IntStream.range(0, fields.size())
              .mapToObj(i -> conformer.conform(batch.getVector(i), fields.get(i)))
              .toList();
      outgoing.rows = batch.getRowCount();
      listener.putNext();
    }
  }
}
