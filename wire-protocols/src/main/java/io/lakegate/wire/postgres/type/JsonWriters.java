package io.lakegate.wire.postgres.type;

import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.wire.result.Ascii;
import io.lakegate.wire.result.ValueWriter;
import io.netty.buffer.ByteBuf;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.ValueVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;

/**
 * Values as PostgreSQL's {@code to_json} gives them. Unlike other writers, these take nulls too.
 */
public final class JsonWriters {
  private JsonWriters() {}

  public static ValueWriter of(DataType type, ValueVector vector, ZoneId zone) {
    ValueWriter present =
        switch (type.kind()) {
          case BOOLEAN ->
              (i, out) -> Ascii.word(((BitVector) vector).get(i) != 0 ? "true" : "false", out);
          case SMALLINT, INTEGER, BIGINT, JSON, JSONB -> TextWriters.of(type, vector, zone);
          case NUMERIC, REAL, DOUBLE -> number(TextWriters.of(type, vector, zone));
          case TIMESTAMP, TIMESTAMPTZ ->
              quoted(TextWriters.timestamp(type, vector, zone, TimeText.Style.JSON));
          case CHAR, VARCHAR, TEXT, BYTEA, DATE, TIME, INTERVAL, UUID, UNKNOWN ->
              quoted(TextWriters.of(type, vector, zone));
          case ARRAY -> array(type, (ListVector) vector, zone);
          case MAP -> map(type, (ListVector) vector, zone);
          case STRUCT -> struct(type, (StructVector) vector, zone);
        };
    return (index, out) -> {
      if (vector.isNull(index)) {
        Ascii.word("null", out);
      } else {
        present.write(index, out);
      }
    };
  }

  /** JSON has no NaN or infinity, so those become strings. */
  private static ValueWriter number(ValueWriter text) {
    return (index, out) -> {
      int start = out.writerIndex();
      text.write(index, out);
      if (out.getByte(out.writerIndex() - 1) > '9') {
        string(Ascii.takeBack(start, out), out);
      }
    };
  }

  private static ValueWriter quoted(ValueWriter text) {
    return (index, out) -> {
      int start = out.writerIndex();
      text.write(index, out);
      string(Ascii.takeBack(start, out), out);
    };
  }

  private static ValueWriter array(DataType type, ListVector vector, ZoneId zone) {
    return enclosed('[', vector, of(type.element(), vector.getDataVector(), zone), ']');
  }

  private static ValueWriter map(DataType type, ListVector vector, ZoneId zone) {
    StructVector entries = (StructVector) vector.getDataVector();
    ValueWriter key = of(type.fields().get(0).type(), entries.getChildByOrdinal(0), zone);
    ValueWriter value = of(type.fields().get(1).type(), entries.getChildByOrdinal(1), zone);
    ValueWriter entry =
        (index, out) -> {
          int start = out.writerIndex();
          key.write(index, out);
          if (out.getByte(start) != '"') {
            string(Ascii.takeBack(start, out), out);
          }
          value.write(index, out.writeByte(':'));
        };
    return enclosed('{', vector, entry, '}');
  }

  private static ValueWriter enclosed(char open, ListVector vector, ValueWriter item, char close) {
    return (index, out) -> {
      out.writeByte(open);
      int start = vector.getElementStartIndex(index);
      int end = vector.getElementEndIndex(index);
      for (int i = start; i < end; i++) {
        item.write(i, i == start ? out : out.writeByte(','));
      }
      out.writeByte(close);
    };
  }

  private static ValueWriter struct(DataType type, StructVector vector, ZoneId zone) {
    List<byte[]> names = new ArrayList<>();
    List<ValueWriter> values = new ArrayList<>();
    for (Column field : type.fields()) {
      names.add(field.name().getBytes(StandardCharsets.UTF_8));
      values.add(of(field.type(), vector.getChildByOrdinal(values.size()), zone));
    }
    return (index, out) -> {
      out.writeByte('{');
      for (int i = 0; i < names.size(); i++) {
        string(names.get(i), i == 0 ? out : out.writeByte(','));
        values.get(i).write(index, out.writeByte(':'));
      }
      out.writeByte('}');
    };
  }

  static void string(byte[] utf8, ByteBuf out) {
    out.writeByte('"');
    for (byte value : utf8) {
      int escape = "\"\\\b\f\n\r\t".indexOf(value);
      if (escape >= 0) {
        out.writeByte('\\').writeByte("\"\\bfnrt".charAt(escape));
      } else if (value >= 0 && value < ' ') {
        Ascii.word("\\u00" + HexFormat.of().toHexDigits(value), out);
      } else {
        out.writeByte(value);
      }
    }
    out.writeByte('"');
  }
}
