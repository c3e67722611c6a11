package io.lakegate.wire.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.CopyOptions;
import io.lakegate.api.session.RowSink;
import io.lakegate.api.session.UploadFormat;
import io.lakegate.api.type.Column;
import io.lakegate.wire.postgres.type.Utf8;
import io.lakegate.wire.transport.UploadBuffer;
import java.util.List;

/**
 * Reads {@code COPY}'s text and CSV formats: cuts each row into values, and undoes their escapes.
 */
final class TextCopyReader {
  private final UploadBuffer in;
  private final UploadFormat.Copy format;
  private final RowSink rows;
  private final CopyLines lines;
  private final boolean csv;
  private final byte delimiter;
  private final byte quote;
  private final byte escape;
  private final byte[] nullText;
  private final boolean[] forceNotNull;
  private final boolean[] forceNull;

  // The current row's values. Those beyond the columns are counted, and share the last place.
  private final int[] starts;
  private final int[] ends;
  private final boolean[] nulls;
  private byte[] values = new byte[0];
  private byte[] unescaped = new byte[0];
  private int written;

  TextCopyReader(UploadBuffer in, UploadFormat.Copy format, RowSink rows) {
    CopyOptions options = format.options();
    int columns = rows.columns().size();
    this.in = in;
    this.format = format;
    this.rows = rows;
    this.lines = new CopyLines(in, options, columns);
    this.csv = options.format() == CopyOptions.Format.CSV;
    this.delimiter = (byte) options.delimiter();
    this.quote = (byte) options.quote();
    this.escape = (byte) options.escape();
    this.nullText = options.nullText().getBytes(UTF_8);
    this.forceNotNull = new boolean[columns];
    this.forceNull = new boolean[columns];
    for (int i = 0; i < columns; i++) {
      forceNotNull[i] = format.forceNotNull().contains(rows.columns().get(i).name());
      forceNull[i] = format.forceNull().contains(rows.columns().get(i).name());
    }
    this.starts = new int[columns + 1];
    this.ends = new int[columns + 1];
    this.nulls = new boolean[columns + 1];
  }

  void read() {
    try {
      if (format.options().header()) {
        lines.next();
        if (format.matchHeader()) {
          matchHeader();
        }
      }
      while (lines.next()) {
        readRow();
      }
    } catch (GatewayException e) {
      throw e.within(CopyErrors.place(rows.table(), lines.number()));
    }
  }

  private void matchHeader() {
    List<Column> columns = rows.columns();
    int count = split();
    if (count != columns.size()) {
      throw badRow(
          "wrong number of fields in header line: got " + count + ", expected " + columns.size());
    }
    for (int i = 0; i < count; i++) {
      String name = new String(values, starts[i], ends[i] - starts[i], UTF_8);
      if (nulls[i] || !name.equals(columns.get(i).name())) {
        throw badRow(
            "column name mismatch in header line field %d: got \"%s\", expected \"%s\""
                .formatted(i + 1, name, columns.get(i).name()));
      }
    }
  }

  private void readRow() {
    int columns = forceNull.length;
    int count = lines.isPlain(columns) ? splitPlain(columns) : split();
    if (count > columns) {
      throw badRow("extra data after last expected column");
    }
    for (int i = 0; i < count; i++) {
      if (nulls[i] ? forceNotNull[i] : !(forceNull[i] && isNullText(values, starts[i], ends[i]))) {
        try {
          rows.setText(i, values, starts[i], ends[i]);
        } catch (GatewayException e) {
          throw e.within(
              CopyErrors.place(rows, lines.number(), i)
                  + CopyErrors.quoted(values, starts[i], ends[i]));
        }
      }
    }
    if (count < columns) {
      throw badRow("missing data for column \"" + rows.columns().get(count).name() + "\"");
    }
    rows.endRow(lines.number());
  }

  private int splitPlain(int columns) {
    values = in.bytes();
    int from = in.start();
    for (int i = 0; i < columns; i++) {
      starts[i] = from;
      ends[i] = lines.endOf(i);
      nulls[i] = isNullText(values, from, ends[i]);
      from = ends[i] + 1;
    }
    return columns;
  }

  /** Gives the number of values. */
  private int split() {
    if (unescaped.length < lines.length()) {
      unescaped = new byte[in.bytes().length];
    }
    values = unescaped;
    written = 0;
    byte[] row = in.bytes();
    int end = in.start() + lines.length();
    int count = 0;
    for (int from = in.start(); from <= end; count++) {
      int place = Math.min(count, starts.length - 1);
      starts[place] = written;
      int to = csv ? csvValue(row, from, end) : textValue(row, from, end);
      ends[place] = written;
      // The text for null has no quote, and is matched before escapes are undone.
      nulls[place] = isNullText(row, from, to);
      from = to + 1;
    }
    return count;
  }

  private boolean isNullText(byte[] bytes, int from, int to) {
    boolean same = to - from == nullText.length;
    for (int i = 0; same && i < nullText.length; i++) {
      same = bytes[from + i] == nullText[i];
    }
    return same;
  }

  /** Copies a value out, and gives where it ends. */
  private int csvValue(byte[] row, int from, int end) {
    boolean quoted = false;
    int at = from;
    for (; at < end && (quoted || row[at] != delimiter); at++) {
      byte c = row[at];
      if (quoted
          && c == escape
          && at + 1 < end
          && (row[at + 1] == quote || row[at + 1] == escape)) {
        values[written++] = row[++at];
      } else if (c == quote) {
        quoted = !quoted;
      } else {
        values[written++] = c;
      }
    }
    if (quoted) {
      throw badRow("unterminated CSV quoted field");
    }
    return at;
  }

  private int textValue(byte[] row, int from, int end) {
    int at = from;
    while (at < end && row[at] != delimiter) {
      byte c = row[at++];
      if (c != '\\') {
        values[written++] = c;
      } else if (at < end) {
        at = escaped(row, at, end);
      }
    }
    return at;
  }

  /** Copies out what follows a backslash, and gives where that ends. */
  private int escaped(byte[] row, int from, int end) {
    boolean hex = row[from] == 'x';
    int radix = hex ? 16 : 8;
    int first = hex ? from + 1 : from;
    int at = first;
    int value = 0;
    for (; at < Math.min(end, from + 3) && Character.digit(row[at], radix) >= 0; at++) {
      value = value * radix + Character.digit(row[at], radix);
    }
    if (at == first) {
      int letter = "bfnrtv".indexOf(row[from]);
      values[written++] = letter < 0 ? row[from] : (byte) "\b\f\n\r\t\013".charAt(letter);
      return from + 1;
    } else if ((byte) value == 0) {
      throw Utf8.invalid((byte) 0);
    }
    values[written++] = (byte) value;
    return at;
  }

  private GatewayException badRow(String message) {
    return CopyErrors.malformed(message)
        .within(
            CopyErrors.place(rows.table(), lines.number())
                + CopyErrors.quoted(in.bytes(), in.start(), in.start() + lines.length()));
  }
}
