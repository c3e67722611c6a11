package io.lakegate.wire.postgres.type;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.PostgresType;
import io.lakegate.api.type.WireType;
import io.lakegate.wire.result.Ascii;
import io.lakegate.wire.result.ValueWriter;
import io.netty.buffer.ByteBuf;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import org.apache.arrow.vector.ValueVector;
import org.apache.arrow.vector.complex.ListVector;

/**
 * Writes lists as arrays. Nested lists become one array of several dimensions, which must be
 * rectangular. The binary form is:
 *
 * <pre>
 * int32 dimensions | int32 has nulls | int32 element OID
 * (int32 size | int32 lower bound) ... | (int32 length | bytes) ...
 * </pre>
 */
final class ArrayWriter {
  private static final String NEEDS_QUOTES = "{},\"\\ \t\n\r\f\u000b";

  private final DataType elementType;
  private final ListVector[] levels;
  private final ValueVector elements;

  // The array that was measured last: its shape, and its run of elements.
  private final int[] sizes;
  private int first;
  private int end;

  ArrayWriter(DataType type, ListVector vector) {
    elementType = WireType.innermost(type);
    levels = new ListVector[WireType.dimensions(type)];
    sizes = new int[levels.length];
    ValueVector inner = vector;
    for (int i = 0; i < levels.length; i++) {
      levels[i] = (ListVector) inner;
      inner = levels[i].getDataVector();
    }
    elements = inner;
  }

  ValueWriter text(ZoneId zone) {
    ValueWriter element = TextWriters.of(elementType, elements, zone);
    return (index, out) -> {
      measure(index);
      if (first == end) {
        Ascii.word("{}", out);
      } else {
        writeLevel(0, index, element, out);
      }
    };
  }

  ValueWriter binary(ZoneId zone) {
    ValueWriter element = BinaryWriters.of(elementType, elements, zone);
    int elementOid = PostgresType.of(elementType).oid;
    return (index, out) -> {
      measure(index);
      int dimensions = first == end ? 0 : sizes.length;
      out.writeInt(dimensions).writeInt(hasNulls() ? 1 : 0).writeInt(elementOid);
      for (int i = 0; i < dimensions; i++) {
        out.writeInt(sizes[i]).writeInt(1);
      }
      for (int i = first; i < end; i++) {
        element.writeSized(elements, i, out);
      }
    };
  }

  private void measure(int index) {
    first = index;
    end = index + 1;
    for (int level = 0; level < levels.length && first < end; level++) {
      ListVector lists = levels[level];
      sizes[level] = size(lists, first);
      for (int i = first; i < end; i++) {
        if (lists.isNull(i) || size(lists, i) != sizes[level]) {
          throw new GatewayException(
                  ErrorCode.FEATURE_NOT_SUPPORTED,
                  "a nested list whose inner lists are null or differ in length cannot be sent as a PostgreSQL array")
              .withHint("Select its elements instead, with a subscript or unnest.");
        }
      }
      first = lists.getElementStartIndex(first);
      end = lists.getElementEndIndex(end - 1);
    }
  }

  private static int size(ListVector lists, int index) {
    return lists.getElementEndIndex(index) - lists.getElementStartIndex(index);
  }

  private boolean hasNulls() {
    for (int i = first; i < end; i++) {
      if (elements.isNull(i)) {
        return true;
      }
    }
    return false;
  }

  private void writeLevel(int level, int index, ValueWriter element, ByteBuf out) {
    int start = levels[level].getElementStartIndex(index);
    for (int i = start; i < start + sizes[level]; i++) {
      out.writeByte(i == start ? '{' : ',');
      if (level + 1 < levels.length) {
        writeLevel(level + 1, i, element, out);
      } else if (elements.isNull(i)) {
        Ascii.word("NULL", out);
      } else {
        int mark = out.writerIndex();
        element.write(i, out);
        if (needsQuotes(mark, out)) {
          quote(Ascii.takeBack(mark, out), out);
        }
      }
    }
    out.writeByte('}');
  }

  private static boolean needsQuotes(int start, ByteBuf out) {
    int length = out.writerIndex() - start;
    return length == 0
        || (length == 4
            && out.toString(start, 4, StandardCharsets.US_ASCII).equalsIgnoreCase("NULL"))
        || out.forEachByte(start, length, value -> NEEDS_QUOTES.indexOf(value) < 0) >= 0;
  }

  private static void quote(byte[] text, ByteBuf out) {
    out.writeByte('"');
    for (byte value : text) {
      if (value == '"' || value == '\\') {
        out.writeByte('\\');
      }
      out.writeByte(value);
    }
    out.writeByte('"');
  }
}
