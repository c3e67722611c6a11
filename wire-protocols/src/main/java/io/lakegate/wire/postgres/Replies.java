package io.lakegate.wire.postgres;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.Notice;
import io.lakegate.api.session.TransactionState;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.WireType;
import io.lakegate.wire.postgres.type.RowWriter;
import io.lakegate.wire.transport.Output;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.util.List;
import java.util.function.Consumer;

/** Writes the server's messages: a type byte, an int32 length that counts itself, and a body. */
final class Replies {
  private static final int AUTHENTICATION_OK = 0;
  private static final int CLEARTEXT_PASSWORD = 3;
  private static final int SASL = 10;
  private static final int SASL_CONTINUE = 11;
  private static final int SASL_FINAL = 12;

  private final Output output;

  Replies(Output output) {
    this.output = output;
  }

  void flush() {
    output.flush();
  }

  void declineEncryption() {
    output.buffer().writeByte('N');
  }

  void negotiateProtocolVersion(int version, List<String> unknownOptions) {
    message(
        'v',
        out -> {
          out.writeInt(version).writeInt(unknownOptions.size());
          unknownOptions.forEach(option -> string(out, option));
        });
  }

  void askForPassword() {
    message('R', out -> out.writeInt(CLEARTEXT_PASSWORD));
  }

  void offerSasl(List<String> mechanisms) {
    message(
        'R',
        out -> {
          out.writeInt(SASL);
          mechanisms.forEach(mechanism -> string(out, mechanism));
          out.writeByte(0);
        });
  }

  void saslContinue(String data) {
    message('R', out -> ByteBufUtil.writeUtf8(out.writeInt(SASL_CONTINUE), data));
  }

  void saslFinal(String data) {
    message('R', out -> ByteBufUtil.writeUtf8(out.writeInt(SASL_FINAL), data));
  }

  void authenticationOk() {
    message('R', out -> out.writeInt(AUTHENTICATION_OK));
  }

  void backendKeyData(SessionRegistry.Key key) {
    message('K', out -> out.writeInt(key.processId()).writeInt(key.secret()));
  }

  void parameterStatus(String name, String value) {
    message('S', out -> string(string(out, name), value));
  }

  void readyForQuery(TransactionState state) {
    char status =
        switch (state) {
          case IDLE -> 'I';
          case ACTIVE -> 'T';
          case FAILED -> 'E';
        };
    message('Z', out -> out.writeByte(status));
  }

  void parseComplete() {
    bare('1');
  }

  void bindComplete() {
    bare('2');
  }

  void closeComplete() {
    bare('3');
  }

  void portalSuspended() {
    bare('s');
  }

  void emptyQueryResponse() {
    bare('I');
  }

  void noData() {
    bare('n');
  }

  void commandComplete(String tag) {
    message('C', out -> string(out, tag));
  }

  void parameterDescription(List<Integer> oids) {
    message(
        't',
        out -> {
          out.writeShort(oids.size());
          oids.forEach(out::writeInt);
        });
  }

  void rowDescription(List<Column> columns, Formats formats) {
    message(
        'T',
        out -> {
          out.writeShort(columns.size());
          for (int i = 0; i < columns.size(); i++) {
            WireType type = WireType.of(columns.get(i).type());
            string(out, columns.get(i).name());
            out.writeInt(0).writeShort(0); // no source table, no source column
            out.writeInt(type.oid()).writeShort(type.length()).writeInt(type.modifier());
            out.writeShort(formats.isBinary(i) ? 1 : 0);
          }
        });
  }

  /** Waits while the client is not reading. */
  void dataRow(RowWriter writer, int row) {
    ByteBuf out = output.buffer();
    int start = begin(out, 'D');
    try {
      writer.write(row, out);
    } catch (RuntimeException | Error e) {
      out.writerIndex(start);
      throw e;
    }
    end(out, start);
    output.flushIfFull();
  }

  void copyInResponse(boolean binary, int columns) {
    copyResponse('G', binary, columns);
  }

  void copyOutResponse(boolean binary, int columns) {
    copyResponse('H', binary, columns);
  }

  private void copyResponse(char type, boolean binary, int columns) {
    int format = binary ? 1 : 0;
    message(
        type,
        out -> {
          out.writeByte(format).writeShort(columns);
          for (int i = 0; i < columns; i++) {
            out.writeShort(format);
          }
        });
  }

  /** Waits while the client is not reading. */
  void copyData(ByteBuf data) {
    message('d', out -> out.writeBytes(data));
    output.flushIfFull();
  }

  void copyDone() {
    bare('c');
  }

  void notice(String text) {
    message('N', out -> report(out, "NOTICE", "00000", text).writeByte(0));
  }

  /** Flushes, since the statement may be about to wait for a long time. */
  void noticeNow(Notice notice) {
    if (notice.kind() == Notice.Kind.RESULT_CUT) {
      message('N', out -> report(out, "WARNING", "01000", notice.message()).writeByte(0));
    } else {
      notice(notice.message());
    }
    flush();
  }

  void error(GatewayException error) {
    errorResponse("ERROR", error);
  }

  /** The last message of a connection. */
  void fatal(GatewayException error) {
    errorResponse("FATAL", error);
  }

  private void errorResponse(String severity, GatewayException error) {
    message(
        'E',
        out -> {
          report(out, severity, error.code().sqlState(), error.getMessage());
          error.hint().ifPresent(hint -> string(out.writeByte('H'), hint));
          error.context().ifPresent(context -> string(out.writeByte('W'), context));
          error
              .violation()
              .ifPresent(
                  broken -> {
                    string(out.writeByte('D'), broken.detail());
                    string(out.writeByte('s'), broken.schema());
                    string(out.writeByte('t'), broken.table());
                    string(out.writeByte('n'), broken.constraint());
                  });
          if (error.position() > 0) {
            string(out.writeByte('P'), Integer.toString(error.position()));
          }
          if (error.code() == ErrorCode.RESULT_TYPE_CHANGED) {
            // Drivers prepare the statement again when they see this routine of PostgreSQL's.
            string(out.writeByte('R'), "RevalidateCachedQuery");
          }
          out.writeByte(0);
        });
  }

  private static ByteBuf report(ByteBuf out, String severity, String sqlState, String text) {
    string(out.writeByte('S'), severity);
    string(out.writeByte('V'), severity);
    string(out.writeByte('C'), sqlState);
    return string(out.writeByte('M'), text);
  }

  /** A zero byte inside the text would end it early and put the client out of step. */
  private static ByteBuf string(ByteBuf out, String text) {
    ByteBufUtil.writeUtf8(out, text.replace('\0', '\uFFFD'));
    return out.writeByte(0);
  }

  private void bare(char type) {
    output.buffer().writeByte(type).writeInt(4);
  }

  private void message(char type, Consumer<ByteBuf> body) {
    ByteBuf out = output.buffer();
    int start = begin(out, type);
    body.accept(out);
    end(out, start);
  }

  private static int begin(ByteBuf out, char type) {
    int start = out.writerIndex();
    out.writeByte(type).writeInt(0);
    return start;
  }

  private static void end(ByteBuf out, int start) {
    out.setInt(start + 1, out.writerIndex() - start - 1);
  }
}
