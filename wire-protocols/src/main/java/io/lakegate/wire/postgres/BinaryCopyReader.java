package io.lakegate.wire.postgres;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.RowSink;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.api.type.WireType;
import io.lakegate.wire.postgres.type.Parameters;
import io.lakegate.wire.transport.UploadBuffer;
import java.nio.ByteBuffer;
import java.util.stream.Stream;

/**
 * Reads {@code COPY}'s binary format. Each value is in the binary form of its column's type.
 *
 * <pre>
 * signature | int32 flags | int32 length | extension
 * int16 fields | ( int32 length, or -1 for null | bytes ) …        for each row
 * int16 -1
 * </pre>
 */
final class BinaryCopyReader {
  private static final byte[] SIGNATURE = "PGCOPY\n\377\r\n\0".getBytes(ISO_8859_1);

  private final UploadBuffer in;
  private final RowSink rows;
  private final DataType[] types;
  private final DataType[] sentTypes;
  private final int[] oids;
  private long line;
  private int column = -1;

  BinaryCopyReader(UploadBuffer in, RowSink rows) {
    this.in = in;
    this.rows = rows;
    this.types = rows.columns().stream().map(Column::type).toArray(DataType[]::new);
    this.oids = Stream.of(types).mapToInt(type -> WireType.of(type).oid()).toArray();
    this.sentTypes =
        Stream.of(types)
            .map(
                type ->
                    type.is(TypeKind.ARRAY)
                        ? type
                        : Parameters.declaredType(WireType.of(type).oid()))
            .toArray(DataType[]::new);
  }

  void read() {
    try {
      readHeader();
      for (line = 1; in.has(1); line++) {
        int fields = take(2).getShort();
        if (fields == -1) {
          if (in.has(1)) {
            throw CopyErrors.malformed("received copy data after EOF marker");
          }
          return;
        }
        readRow(fields);
      }
    } catch (GatewayException e) {
      throw line == 0 ? e : e.within(CopyErrors.place(rows, line, column));
    }
  }

  private void readHeader() {
    if (!in.has(SIGNATURE.length) || !take(SIGNATURE.length).equals(ByteBuffer.wrap(SIGNATURE))) {
      throw CopyErrors.malformed("COPY file signature not recognized");
    } else if (take(4).getInt() >>> 16 != 0) {
      throw CopyErrors.malformed("unrecognized critical flags in COPY file header");
    }
    take(take(4).getInt());
  }

  private void readRow(int fields) {
    if (fields != types.length) {
      throw CopyErrors.malformed("row field count is " + fields + ", expected " + types.length);
    }
    for (column = 0; column < fields; column++) {
      int length = take(4).getInt();
      if (length != -1) {
        set(take(length));
      }
    }
    column = -1;
    rows.endRow(line);
  }

  private void set(ByteBuffer bytes) {
    Object value;
    try {
      value = Parameters.decodeBinary(column + 1, oids[column], types[column], bytes);
    } catch (GatewayException e) {
      throw e.code() == ErrorCode.INVALID_BINARY_REPRESENTATION
          ? new GatewayException(e.code(), "incorrect binary data format", e)
              .withHint("Send the value as " + types[column] + ", which is the column's type.")
          : e;
    }
    rows.setValue(column, value instanceof String ? DataType.UNKNOWN : sentTypes[column], value);
  }

  private ByteBuffer take(int length) {
    if (length < 0) {
      throw CopyErrors.malformed("invalid field size");
    } else if (!in.has(length)) {
      throw CopyErrors.malformed("unexpected EOF in COPY data");
    }
    ByteBuffer bytes = ByteBuffer.wrap(in.bytes(), in.start(), length);
    in.skip(length);
    return bytes;
  }
}
