package io.lakegate.wire.mysql;

import io.lakegate.api.access.Limits;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.QuerySession;
import io.lakegate.api.session.RowSink;
import io.lakegate.api.session.UploadFormat;
import io.lakegate.api.session.Uploader;
import io.lakegate.wire.transport.Connection;
import io.lakegate.wire.transport.Transcoder;
import io.lakegate.wire.transport.UploadBuffer;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The messages of {@code LOAD DATA LOCAL}. The client reads nothing until it has sent its whole
 * file, so after an error the rest is still taken.
 *
 * <pre>
 * 0xFB and the file's name →     ← bytes …     ← an empty message
 * </pre>
 */
final class LocalInfile implements Uploader {
  private final Connection connection;
  private final QuerySession session;
  private final Replies replies;
  private final boolean allowed;
  private final Limits limits;
  private boolean sending;

  LocalInfile(
      Connection connection,
      QuerySession session,
      Replies replies,
      Capabilities capabilities,
      Limits limits) {
    this.connection = connection;
    this.session = session;
    this.replies = replies;
    this.allowed = capabilities.has(Capabilities.LOCAL_FILES);
    this.limits = limits;
  }

  @Override
  public void upload(UploadFormat format, RowSink rows, Cancellation cancellation) {
    if (!allowed) {
      throw new GatewayException(
              ErrorCode.LOCAL_FILES_DISABLED, "Loading local data is disabled in the client")
          .withHint("Connect with --local-infile, local_infile=True or allowLoadLocalInfile=true.");
    }
    UploadFormat.LocalFile file = (UploadFormat.LocalFile) format;
    replies.askForFile(file.file());
    connection.output().flush();
    sending = true;
    try (UploadBuffer in =
        new UploadBuffer(
            Transcoder.toUtf8(() -> next(cancellation), file.encoding()),
            session,
            limits.messageBytes())) {
      new LocalFileReader(in, file, rows).read();
    } finally {
      while (sending && connection.isOpen()) {
        take(new Cancellation());
      }
    }
  }

  private @Nullable ByteBuffer next(Cancellation cancellation) {
    Packet packet = take(cancellation);
    GatewayException noRoom = packet.whyCut();
    if (noRoom != null) {
      throw noRoom;
    }
    return sending ? packet.rest() : null;
  }

  private Packet take(Cancellation cancellation) {
    Packet packet = connection.awaitMessage(Packet.class, cancellation);
    replies.answer(packet);
    try {
      packet.throwIfRefused();
    } catch (GatewayException lost) {
      connection.stop(lost);
      throw lost;
    }
    sending = packet.size() > 0;
    return packet;
  }

  @Override
  public String place(String table, long line) {
    return "at row " + line;
  }
}
