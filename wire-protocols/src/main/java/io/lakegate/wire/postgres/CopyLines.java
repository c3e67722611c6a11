package io.lakegate.wire.postgres;

import io.lakegate.api.session.CopyOptions;
import io.lakegate.wire.postgres.type.Utf8;
import io.lakegate.wire.transport.UploadBuffer;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Finds where the rows of {@code COPY}'s text and CSV formats end. The first row decides how lines
 * end, and {@code \.} ends the data.
 */
final class CopyLines {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long LOW_BITS = 0x7F7F7F7F7F7F7F7FL;

  private enum Ending {
    UNKNOWN,
    LF,
    CR,
    CRLF
  }

  private final UploadBuffer in;
  private final boolean csv;
  private final byte delimiter;
  private final int quote;
  private final int escape;
  private final int[] delimiters;
  private Ending ending = Ending.UNKNOWN;
  private boolean finished;
  private long number;
  private int length;
  private int consumed;
  private int delimiterCount;

  CopyLines(UploadBuffer in, CopyOptions options, int columns) {
    this.in = in;
    this.csv = options.format() == CopyOptions.Format.CSV;
    this.delimiter = (byte) options.delimiter();
    this.quote = options.quote();
    this.escape = options.escape();
    this.delimiters = new int[Integer.highestOneBit(columns) * 2];
  }

  /** The row's number as PostgreSQL counts: that of the last line that it has reached. */
  long number() {
    return number;
  }

  /** The bytes of the row, from the buffer's start, without its line break. */
  int length() {
    return length;
  }

  /** Whether the row has so many values, none with a quote or an escape. */
  boolean isPlain(int values) {
    return delimiterCount == values - 1;
  }

  /** In a plain row, the index in the buffer at which a value ends. */
  int endOf(int value) {
    return value == delimiterCount ? in.start() + length : delimiters[value];
  }

  /** Moves to the next row. False at the end of the data. */
  boolean next() {
    in.skip(consumed);
    consumed = 0;
    number++;
    return !finished && (findPlain() || find());
  }

  /**
   * Most rows are only values between delimiters, and need no more than this loop. It looks at
   * eight bytes at a time, and leaves the buffer's last row to {@link #find}.
   */
  private boolean findPlain() {
    byte[] bytes = in.bytes();
    int mask = delimiters.length - 1;
    int end = in.end();
    int count = 0;
    int at = in.start();
    long special = 0;
    while (special == 0 && at + Long.BYTES <= end) {
      long word = (long) WORDS.get(bytes, at);
      special =
          marks(word, '\n')
              | marks(word, '\r')
              | marks(word, '\\')
              | marks(word, 0)
              | marks(word, csv ? quote : 0);
      for (long found = marks(word, delimiter) & (special - 1) & ~special;
          found != 0;
          found &= found - 1) {
        delimiters[count++ & mask] = at + Long.numberOfTrailingZeros(found) / Byte.SIZE;
      }
      at += Long.numberOfTrailingZeros(special) / Byte.SIZE;
    }
    boolean whole =
        special != 0
            && (ending == Ending.LF
                ? bytes[at] == '\n'
                : ending == Ending.CRLF
                    && at + 1 < end
                    && bytes[at] == '\r'
                    && bytes[at + 1] == '\n');
    delimiterCount = whole ? count : -1;
    length = at - in.start();
    consumed = whole ? length + (ending == Ending.LF ? 1 : 2) : 0;
    return whole;
  }

  /** The top bit of each of a word's bytes that is the character. */
  private static long marks(long word, int character) {
    long differences = word ^ (character * 0x0101010101010101L);
    return ~(((differences & LOW_BITS) + LOW_BITS) | differences | LOW_BITS);
  }

  private boolean find() {
    boolean quoted = false;
    for (int at = 0; ; at++) {
      int c = in.peek(at);
      if (c < 0) {
        finished = true;
        length = at;
        return at > 0;
      } else if (c == 0) {
        throw Utf8.invalid((byte) 0);
      } else if (quoted) {
        if (c == escape
            && escape != quote
            && (in.peek(at + 1) == quote || in.peek(at + 1) == escape)) {
          at++;
        } else if (c == quote) {
          quoted = false;
        } else if (c == (ending == Ending.LF ? '\n' : '\r')) {
          number++;
        }
      } else if (csv && c == quote) {
        quoted = true;
      } else if (c == '\n' || c == '\r') {
        length = at;
        consumed = at + lineBreak(c, at);
        return true;
      } else if (c == '\\' && (!csv || at == 0)) {
        if (in.peek(at + 1) == '.' && endsData(at + 2)) {
          finished = true;
          length = at;
          return at > 0;
        }
        at += !csv && in.peek(at + 1) > 0 ? 1 : 0;
      }
    }
  }

  /** Gives the bytes that the break takes. */
  private int lineBreak(int c, int at) {
    Ending found =
        c == '\n'
            ? Ending.LF
            : ending != Ending.CR && in.peek(at + 1) == '\n' ? Ending.CRLF : Ending.CR;
    if (ending != Ending.UNKNOWN && found != ending) {
      String name = c == '\n' ? "newline" : "carriage return";
      throw CopyErrors.malformed((csv ? "unquoted " : "literal ") + name + " found in data")
          .withHint(
              csv
                  ? "Use quoted CSV field to represent " + name + "."
                  : "Use \"\\" + (c == '\n' ? 'n' : 'r') + "\" to represent " + name + ".");
    }
    ending = found;
    return found == Ending.CRLF ? 2 : 1;
  }

  /** Whether {@code \.} is followed by a line break. In CSV it may also begin a value. */
  private boolean endsData(int at) {
    int c = in.peek(at);
    if (ending == Ending.CRLF) {
      c = c == '\r' ? in.peek(at + 1) : c == '\n' && !csv ? '\r' : -1;
    }
    if (c != '\n' && c != '\r') {
      if (csv) {
        return false;
      }
      throw CopyErrors.malformed("end-of-copy marker corrupt");
    } else if (ending != Ending.UNKNOWN && c != (ending == Ending.CR ? '\r' : '\n')) {
      throw CopyErrors.malformed("end-of-copy marker does not match previous newline style");
    }
    return true;
  }
}
