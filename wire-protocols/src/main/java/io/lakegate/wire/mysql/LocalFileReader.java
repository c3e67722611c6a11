package io.lakegate.wire.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.RowSink;
import io.lakegate.api.session.UploadFormat;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.wire.transport.UploadBuffer;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/**
 * Reads the file of {@code LOAD DATA}. Rows are counted as MySQL does, from the first that is not
 * ignored. Escapes are undone in place, since a value is never longer than its text.
 */
final class LocalFileReader {
  private static final byte[] NULL_WORD = "NULL".getBytes(UTF_8);
  private static final int NONE = -2;

  private final UploadBuffer in;
  private final RowSink rows;
  private final List<Column> columns;
  private final byte[] fieldEnd;
  private final byte[] lineStart;
  private final byte[] lineEnd;
  private final int quote;
  private final int escape;
  private final long ignoredLines;

  /** The bytes that may be more than part of a value. */
  private final boolean[] special = new boolean[256];

  private long row;
  private boolean lineEnded;

  // The current value: its length, and that of its text with whatever ends it.
  private int length;
  private int consumed;
  private boolean isNull;

  LocalFileReader(UploadBuffer in, UploadFormat.LocalFile format, RowSink rows) {
    this.in = in;
    this.rows = rows;
    this.columns = rows.columns();
    this.fieldEnd = format.fieldEnd().getBytes(UTF_8);
    this.lineStart = format.lineStart().getBytes(UTF_8);
    this.lineEnd = format.lineEnd().getBytes(UTF_8);
    this.quote = format.quote().isEmpty() ? NONE : format.quote().charAt(0);
    this.escape = format.escape().isEmpty() ? NONE : format.escape().charAt(0);
    this.ignoredLines = format.ignoredLines();
    for (int c : new int[] {fieldEnd[0] & 0xFF, lineEnd[0] & 0xFF, quote, escape}) {
      if (c != NONE) {
        special[c] = true;
      }
    }
  }

  void read() {
    try {
      for (long line = 0; line < ignoredLines && in.has(1); line++) {
        skipPast(lineEnd, escape);
      }
      for (row = 1; skipPast(lineStart, NONE) && in.has(1); row++) {
        readRow();
      }
    } catch (GatewayException e) {
      throw e.within("at row " + row);
    }
  }

  private boolean skipPast(byte[] mark, int hiding) {
    while (!isAt(0, mark)) {
      if (!in.has(1)) {
        return false;
      }
      in.skip(in.peek(0) == hiding && in.has(2) ? 2 : 1);
    }
    in.skip(mark.length);
    return true;
  }

  private void readRow() {
    lineEnded = false;
    for (int column = 0; column < columns.size(); column++) {
      if (lineEnded || !in.has(1)) {
        throw new GatewayException(
                ErrorCode.TOO_FEW_FIELDS, "The row doesn't contain data for all columns")
            .within(place(column));
      }
      readValue();
      try {
        set(column);
      } catch (GatewayException e) {
        throw e.within(place(column));
      }
      in.skip(consumed);
    }
    if (!lineEnded) {
      // A separator may follow the last value.
      if (in.has(1) && !isAt(0, lineEnd)) {
        throw new GatewayException(
            ErrorCode.TOO_MANY_FIELDS, "The row contains more data than there are input columns");
      }
      skipPast(lineEnd, NONE);
    }
    rows.endRow(row);
  }

  private String place(int column) {
    return "for column '" + columns.get(column).name() + "' at row " + row;
  }

  private void set(int column) {
    if (isNull) {
      return;
    } else if (columns.get(column).type().is(TypeKind.BYTEA)) {
      rows.setValue(column, DataType.BYTEA, ByteBuffer.wrap(in.bytes(), in.start(), length));
    } else {
      rows.setText(column, in.bytes(), in.start(), in.start() + length);
    }
  }

  private void readValue() {
    boolean quoted = in.peek(0) == quote;
    boolean escapedNull = false;
    int at = quoted ? 1 : 0;
    length = 0;
    while (true) {
      int c = in.peek(at);
      if (c < 0) {
        if (quoted) {
          throw new GatewayException(
              ErrorCode.TOO_FEW_FIELDS, "The file ends inside a quoted value");
        }
        endsAt(at);
        break;
      } else if (special[c]) {
        int next = in.peek(at + 1);
        if (c == escape && next >= 0 && (escape != quote || next == escape)) {
          escapedNull |= next == 'N';
          int letter = "0bnrtZ".indexOf(next);
          c = letter < 0 ? next : "\0\b\n\r\t\032".charAt(letter);
          at++;
        } else if (quoted && c == quote && escape == quote && next < 0) {
          keepQuotes();
          endsAt(at + 1);
          break;
        } else if (quoted && c == quote && next == quote) {
          at++;
        } else if (quoted ? c == quote && endsAt(at + 1) : endsAt(at)) {
          break;
        }
      }
      in.bytes()[in.start() + length++] = (byte) c;
      at++;
    }
    isNull = (escapedNull && length == 1) || (quote != NONE && !quoted && isNullWord());
  }

  /**
   * MySQL takes a quote at the file's very end for an escape, if it is one too, and so for text.
   */
  private void keepQuotes() {
    System.arraycopy(in.bytes(), in.start(), in.bytes(), in.start() + 1, length);
    in.bytes()[in.start()] = (byte) quote;
    in.bytes()[in.start() + length + 1] = (byte) quote;
    length += 2;
  }

  private boolean isNullWord() {
    return Arrays.equals(
        in.bytes(), in.start(), in.start() + length, NULL_WORD, 0, NULL_WORD.length);
  }

  /** Whether a value can end here. If so, notes what ends it. */
  private boolean endsAt(int at) {
    if (in.peek(at) < 0) {
      lineEnded = true;
      consumed = at;
    } else if (isAt(at, lineEnd)) {
      lineEnded = true;
      consumed = at + lineEnd.length;
    } else if (isAt(at, fieldEnd)) {
      consumed = at + fieldEnd.length;
    } else {
      return false;
    }
    return true;
  }

  private boolean isAt(int at, byte[] mark) {
    for (int i = 0; i < mark.length; i++) {
      if (in.peek(at + i) != (mark[i] & 0xFF)) {
        return false;
      }
    }
    return true;
  }
}
