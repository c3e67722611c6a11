package io.lakegate.wire.postgres;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.CopyOptions;
import io.lakegate.api.type.Column;
import io.lakegate.wire.postgres.type.RowWriter;
import io.lakegate.wire.result.CancelSwitch;
import io.lakegate.wire.result.RowSource;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** Sends a result as {@code COPY} data, a message for each row. */
final class CopyWriter {
  /** The signature, no flags, and an empty extension area. */
  private static final byte[] BINARY_HEADER =
      "PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0".getBytes(StandardCharsets.ISO_8859_1);

  private static final byte[] END_OF_DATA = {'\\', '.'};
  private static final String CONTROLS = "\b\f\n\r\t\013";
  private static final String CONTROL_LETTERS = "bfnrtv";

  private final CopyOptions options;
  private final List<Column> columns;
  private final Replies replies;
  private final byte[] nullText;
  private final BitSet forcedQuotes = new BitSet();

  /** One row as in a DataRow, which is also its form in binary {@code COPY}. */
  private final ByteBuf values = Unpooled.buffer();

  private final ByteBuf line = Unpooled.buffer();

  CopyWriter(CopyOptions options, List<Column> columns, Replies replies) {
    this.options = options;
    this.columns = columns;
    this.replies = replies;
    this.nullText = options.nullText().getBytes(StandardCharsets.UTF_8);
    List<String> names = columns.stream().map(Column::name).toList();
    if (options.forceQuote() == null) {
      forcedQuotes.set(0, names.size());
    } else {
      for (String name : options.forceQuote()) {
        if (!names.contains(name)) {
          throw new GatewayException(
              ErrorCode.UNDEFINED_COLUMN, "column \"" + name + "\" does not exist");
        }
        forcedQuotes.set(names.indexOf(name));
      }
    }
  }

  /** Sends all that comes before CommandComplete, and returns the number of rows. */
  long send(RowSource rows, ZoneId zone, CancelSwitch cancel) {
    boolean binary = options.format() == CopyOptions.Format.BINARY;
    replies.copyOutResponse(binary, columns.size());
    if (binary) {
      // Clients expect the header in one message with what follows it.
      line.writeBytes(BINARY_HEADER);
    } else if (options.header()) {
      header();
    }
    long count =
        rows.read(
            Long.MAX_VALUE,
            cancel,
            batch -> {
              RowWriter writer = new RowWriter(columns, batch, column -> binary, zone);
              return row -> {
                writer.write(row, binary ? line : values.clear());
                if (!binary) {
                  format(forcedQuotes);
                }
                flushLine();
              };
            });
    if (binary) {
      line.writeShort(-1);
      flushLine();
    }
    replies.copyDone();
    return count;
  }

  private void header() {
    values.writeShort(columns.size());
    for (Column column : columns) {
      byte[] name = column.name().getBytes(StandardCharsets.UTF_8);
      values.writeInt(name.length).writeBytes(name);
    }
    format(new BitSet());
    flushLine();
  }

  private void flushLine() {
    replies.copyData(line);
    line.clear();
  }

  private void format(BitSet quoted) {
    int count = values.readUnsignedShort();
    for (int column = 0; column < count; column++) {
      int length = values.readInt();
      int start = values.arrayOffset() + values.readerIndex();
      if (length < 0) {
        line.writeBytes(nullText);
      } else if (options.format() == CopyOptions.Format.TEXT) {
        escaped(values.array(), start, start + length);
      } else if (quoted.get(column) || needsQuotes(values.array(), start, start + length)) {
        quoted(values.array(), start, start + length);
      } else {
        line.writeBytes(values.array(), start, length);
      }
      values.skipBytes(Math.max(0, length));
      line.writeByte(column + 1 < count ? options.delimiter() : '\n');
    }
  }

  private void escaped(byte[] bytes, int start, int end) {
    for (int i = start; i < end; i++) {
      int control = bytes[i] < ' ' ? CONTROLS.indexOf(bytes[i]) : -1;
      if (control >= 0 || bytes[i] == '\\' || bytes[i] == options.delimiter()) {
        line.writeByte('\\');
      }
      line.writeByte(control >= 0 ? CONTROL_LETTERS.charAt(control) : bytes[i]);
    }
  }

  private boolean needsQuotes(byte[] bytes, int start, int end) {
    for (int i = start; i < end; i++) {
      if (bytes[i] == options.delimiter()
          || bytes[i] == options.quote()
          || bytes[i] == '\n'
          || bytes[i] == '\r') {
        return true;
      }
    }
    return Arrays.equals(bytes, start, end, nullText, 0, nullText.length)
        || (columns.size() == 1
            && Arrays.equals(bytes, start, end, END_OF_DATA, 0, END_OF_DATA.length));
  }

  private void quoted(byte[] bytes, int start, int end) {
    line.writeByte(options.quote());
    for (int i = start; i < end; i++) {
      if (bytes[i] == options.quote() || bytes[i] == options.escape()) {
        line.writeByte(options.escape());
      }
      line.writeByte(bytes[i]);
    }
    line.writeByte(options.quote());
  }
}
