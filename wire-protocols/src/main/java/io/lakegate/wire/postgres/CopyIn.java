package io.lakegate.wire.postgres;

import io.lakegate.api.access.Limits;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.CopyOptions;
import io.lakegate.api.session.QuerySession;
import io.lakegate.api.session.RowSink;
import io.lakegate.api.session.UploadFormat;
import io.lakegate.api.session.Uploader;
import io.lakegate.wire.transport.Connection;
import io.lakegate.wire.transport.Transcoder;
import io.lakegate.wire.transport.UploadBuffer;
import java.nio.ByteBuffer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The messages of {@code COPY … FROM STDIN}. After an error the client is told at once, and what it
 * has yet to send is dropped as it comes.
 *
 * <pre>
 * CopyInResponse →     ← CopyData …     ← CopyDone or CopyFail
 * </pre>
 */
record CopyIn(Connection connection, QuerySession session, Replies replies, Limits limits)
    implements Uploader {

  @Override
  public void upload(UploadFormat format, RowSink rows, Cancellation cancellation) {
    UploadFormat.Copy copy = (UploadFormat.Copy) format;
    boolean binary = copy.options().format() == CopyOptions.Format.BINARY;
    replies.copyInResponse(binary, rows.columns().size());
    replies.flush();
    Messages messages = new Messages(connection, cancellation);
    try (UploadBuffer in =
        new UploadBuffer(
            binary ? messages : Transcoder.toUtf8(messages, copy.encoding()),
            session,
            limits.messageBytes())) {
      if (binary) {
        new BinaryCopyReader(in, rows).read();
      } else {
        new TextCopyReader(in, copy, rows).read();
      }
    }
    // The client can still call the load off, after the mark that ends its data.
    while (messages.get() != null) {
      cancellation.throwIfCancelled();
    }
  }

  @Override
  public String place(String table, long line) {
    return CopyErrors.place(table, line);
  }

  private static final class Messages implements Supplier<@Nullable ByteBuffer> {
    private final Connection connection;
    private final Cancellation cancellation;
    private boolean done;

    Messages(Connection connection, Cancellation cancellation) {
      this.connection = connection;
      this.cancellation = cancellation;
    }

    @Override
    public @Nullable ByteBuffer get() {
      while (!done) {
        Frame frame = connection.awaitMessage(Frame.class, cancellation);
        switch (frame.type()) {
          case 'd' -> {
            frame.throwIfRefused();
            return frame.rest();
          }
          case 'c' -> done = true;
          case 'f' ->
              throw new GatewayException(
                  ErrorCode.QUERY_CANCELED, "COPY from stdin failed: " + frame.string());
          case 'H', 'S' -> {
            // Drivers send these after any Execute, not knowing that it starts a COPY.
          }
          default -> {
            GatewayException lost =
                Frame.violation(
                    "unexpected message type 0x%02X during COPY from stdin"
                        .formatted((int) frame.type()));
            connection.stop(lost);
            throw lost;
          }
        }
      }
      return null;
    }
  }
}
