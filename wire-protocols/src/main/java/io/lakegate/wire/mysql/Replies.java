package io.lakegate.wire.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakegate.api.engine.RowCounts;
import io.lakegate.api.session.PreparedQuery;
import io.lakegate.api.type.Column;
import io.lakegate.wire.transport.Output;
import io.netty.buffer.ByteBuf;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** The server's messages. */
final class Replies {
  static final int IN_TRANSACTION = 1;
  static final int AUTOCOMMIT = 1 << 1;
  static final int MORE_RESULTS = 1 << 3;
  static final int CURSOR_EXISTS = 1 << 6;
  static final int LAST_ROW_SENT = 1 << 7;
  static final int NO_BACKSLASH_ESCAPES = 1 << 9;

  private static final int PROTOCOL_VERSION = 10;
  private static final int NONCE_FIRST_PART = 8;
  private static final int OK = 0x00;
  private static final int MORE_AUTH_DATA = 0x01;
  private static final int EOF = 0xFE;
  private static final int ERROR = 0xFF;
  private static final int FIXED_FIELDS_BYTES = 12;
  private static final int NO_DEFAULT = 0xFB;

  /** Some clients take a column definition or an error only if it fits a small buffer. */
  private static final int MAX_NAME_CHARACTERS = 256;

  private static final int MAX_MESSAGE_CHARACTERS = 2_000;

  private final PacketWriter packets;
  private boolean eofIsOk;
  private boolean countsFoundRows;

  /** What ends a reply: the session's flags, and how many warnings the statement left. */
  record Status(int flags, int warnings) {
    Status with(int flag) {
      return new Status(flags | flag, warnings);
    }
  }

  Replies(Output output) {
    this.packets = new PacketWriter(output);
  }

  void answer(Packet request) {
    packets.answer(request.sequence());
  }

  void agreeOn(Capabilities capabilities) {
    eofIsOk = capabilities.has(Capabilities.DEPRECATE_EOF);
    countsFoundRows = capabilities.has(Capabilities.FOUND_ROWS);
  }

  void greeting(
      String version, int connectionId, byte[] nonce, Capabilities offered, String plugin) {
    ByteBuf out = PacketWriter.terminated(version, packets.begin().writeByte(PROTOCOL_VERSION));
    out.writeIntLE(connectionId).writeBytes(nonce, 0, NONCE_FIRST_PART).writeByte(0);
    out.writeShortLE(offered.flags()).writeByte(ColumnType.TEXT_COLLATION).writeShortLE(AUTOCOMMIT);
    out.writeShortLE(offered.flags() >>> 16).writeByte(nonce.length + 1).writeZero(10);
    out.writeBytes(nonce, NONCE_FIRST_PART, nonce.length - NONCE_FIRST_PART).writeByte(0);
    PacketWriter.terminated(plugin, out);
    packets.end();
  }

  void switchPlugin(String plugin, byte[] nonce) {
    PacketWriter.terminated(plugin, packets.begin().writeByte(EOF)).writeBytes(nonce).writeByte(0);
    packets.end();
  }

  void authData(byte... data) {
    packets.begin().writeByte(MORE_AUTH_DATA).writeBytes(data);
    packets.end();
  }

  void ok(long affectedRows, Status status) {
    ok(affectedRows, 0, status);
  }

  void ok(long affectedRows, long insertId, Status status) {
    ok(OK, affectedRows, insertId, status, "");
  }

  /** Ends a statement that has changed rows, which MySQL counts in ways of its own. */
  void changed(String command, RowCounts counts, long insertId, Status status) {
    long altered = counts.updated() - counts.unaltered();
    long found = countsFoundRows ? counts.unaltered() : 0;
    switch (command) {
      case "UPDATE" ->
          ok(
              OK,
              altered + found,
              0,
              status,
              "Rows matched: %d  Changed: %d  Warnings: %d"
                  .formatted(counts.updated(), altered, status.warnings()));
      case "INSERT" ->
          ok(counts.inserted() + counts.deleted() + 2 * altered + found, insertId, status);
      default -> ok(counts.total(), insertId, status);
    }
  }

  private void ok(int header, long affectedRows, long insertId, Status status, String info) {
    ByteBuf out = PacketWriter.length(affectedRows, packets.begin().writeByte(header));
    PacketWriter.length(insertId, out).writeShortLE(status.flags()).writeShortLE(status.warnings());
    if (!info.isEmpty()) {
      PacketWriter.length(info.length(), out).writeCharSequence(info, StandardCharsets.US_ASCII);
    }
    packets.end();
  }

  /** Ends rows, in the style that the client asked for. */
  void eof(Status status) {
    if (eofIsOk) {
      ok(EOF, 0, 0, status, "");
      return;
    }
    packets.begin().writeByte(EOF).writeShortLE(status.warnings()).writeShortLE(status.flags());
    packets.end();
  }

  void error(MysqlError error) {
    ByteBuf out = packets.begin().writeByte(ERROR).writeShortLE(error.number());
    out.writeByte('#')
        .writeBytes(
            (error.sqlState() + cut(error.message(), MAX_MESSAGE_CHARACTERS)).getBytes(UTF_8));
    packets.end();
  }

  /** Sends an error to an idle client, which reads it as the reply to its next command. */
  void unasked(MysqlError error) {
    packets.answer(0);
    error(error);
  }

  void text(String text) {
    packets.begin().writeBytes(text.getBytes(UTF_8));
    packets.end();
  }

  void askForFile(String name) {
    packets.begin().writeByte(0xFB).writeBytes(name.getBytes(UTF_8));
    packets.end();
  }

  /** Begins a result. If it has a cursor, both styles mark the end of the columns. */
  void resultColumns(List<Column> columns, Status status) {
    PacketWriter.length(columns.size(), packets.begin());
    packets.end();
    definitions(columns, status);
    if (eofIsOk && (status.flags() & CURSOR_EXISTS) != 0) {
      eof(status);
    }
  }

  void row(RowEncoder encoder, int row) {
    encoder.write(row, packets.begin());
    packets.end();
  }

  void prepared(int id, PreparedQuery query, Status status) {
    ByteBuf out = packets.begin().writeByte(OK).writeIntLE(id);
    out.writeShortLE(query.columns().size())
        .writeShortLE(query.parameterTypes().size())
        .writeZero(3);
    packets.end();
    definitions(
        query.parameterTypes().stream().map(type -> new Column("?", type)).toList(), status);
    definitions(query.columns(), status);
  }

  void fieldList(String table, List<Column> columns, Status status) {
    for (Column column : columns) {
      definition(table, column).writeByte(NO_DEFAULT);
      packets.end();
    }
    eof(status);
  }

  private void definitions(List<Column> columns, Status status) {
    for (Column column : columns) {
      definition("", column);
      packets.end();
    }
    if (!eofIsOk && !columns.isEmpty()) {
      eof(status);
    }
  }

  private ByteBuf definition(String table, Column column) {
    ByteBuf out = packets.begin();
    String name = cut(column.name(), MAX_NAME_CHARACTERS);
    for (String part : List.of("def", "", table, table, name, name)) {
      PacketWriter.sized(part, out);
    }
    ColumnType type = ColumnType.of(column.type());
    out.writeByte(FIXED_FIELDS_BYTES)
        .writeShortLE(type.collation())
        .writeIntLE((int) type.length());
    return out.writeByte(type.code())
        .writeShortLE(type.flags())
        .writeByte(type.decimals())
        .writeZero(2);
  }

  private static String cut(String text, int characters) {
    return text.codePointCount(0, text.length()) <= characters
        ? text
        : text.substring(0, text.offsetByCodePoints(0, characters));
  }
}
