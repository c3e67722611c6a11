package io.lakegate.wire.mysql;

import io.lakegate.api.access.Lease;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.result.ResultStream;
import io.lakegate.api.session.Outcome;
import io.lakegate.api.session.PreparedQuery;
import io.lakegate.api.session.QuerySession;
import io.lakegate.api.type.DataType;
import io.lakegate.wire.result.RowSource;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A prepared statement, with what the client has sent for it and its open cursor. */
final class Prepared {
  private final PreparedQuery described;
  private final QuerySession session;
  private final Lease kept;
  private Lease longDataKept = Lease.NONE;
  private final Map<Integer, ByteArrayOutputStream> longData = new HashMap<>();
  private int longDataBytes;
  private @Nullable GatewayException longDataFailure;
  private int @Nullable [] wireTypes;
  private List<DataType> boundTypes = List.of();
  private PreparedQuery bound;
  private @Nullable RowSource cursor;

  Prepared(PreparedQuery described, QuerySession session) {
    this.session = session;
    this.kept = session.keep(this, described.statement().weight());
    this.described = described;
    this.bound = described;
  }

  boolean returnsRows() {
    return !described.columns().isEmpty();
  }

  int longDataBytes() {
    return longDataBytes;
  }

  /** Takes a piece of a value. The message has no reply, so a fault waits for the execution. */
  void append(int parameter, byte[] piece) {
    if (parameter >= described.parameterTypes().size()) {
      refuseLongData(Packet.malformed("the statement has no parameter " + (parameter + 1)));
    } else if (longDataFailure == null) {
      try {
        longDataKept.close();
        longDataKept = session.keep(longData, (long) longDataBytes + piece.length);
      } catch (GatewayException noRoom) {
        refuseLongData(noRoom);
        return;
      }
      longData.computeIfAbsent(parameter, key -> new ByteArrayOutputStream()).writeBytes(piece);
      longDataBytes += piece.length;
    }
  }

  void refuseLongData(GatewayException reason) {
    dropLongData();
    longDataFailure = reason;
  }

  /**
   * Reads the values in the rest of the message, and uses up those that were sent ahead.
   *
   * <pre>
   * a bit for each NULL | int1 types follow | [int2 type for each] | the other values
   * </pre>
   */
  List<Argument> takeArguments(Packet in) {
    try {
      return arguments(in);
    } finally {
      dropLongData();
    }
  }

  Outcome execute(List<Argument> arguments) {
    // In MySQL a value brings its own type, which can change the type of the result.
    List<DataType> types = arguments.stream().map(Argument::type).toList();
    if (!types.equals(boundTypes)) {
      bound = session.prepare(described.statement(), types);
      boundTypes = types;
    }
    List<@Nullable Object> values = new ArrayList<>();
    arguments.forEach(argument -> values.add(argument.value()));
    return session.execute(bound, values);
  }

  private List<Argument> arguments(Packet in) {
    List<DataType> expected = described.parameterTypes();
    if (expected.isEmpty() && longDataFailure == null) {
      return List.of();
    }
    BitSet nulls = BitSet.valueOf(in.bytes((expected.size() + 7) / 8));
    int[] types = wireTypes;
    if (in.hasMore() && in.int1() != 0) {
      types = new int[expected.size()];
      Arrays.setAll(types, i -> in.int2());
      wireTypes = types;
    }
    if (longDataFailure != null) {
      throw longDataFailure;
    } else if (types == null) {
      throw Packet.malformed("the parameters have no types");
    }
    List<Argument> arguments = new ArrayList<>();
    for (int i = 0; i < types.length; i++) {
      ByteArrayOutputStream sent = longData.get(i);
      if (sent != null) {
        arguments.add(Argument.string(ByteBuffer.wrap(sent.toByteArray()), expected.get(i)));
      } else {
        arguments.add(nulls.get(i) ? Argument.NULL : Argument.read(in, types[i], expected.get(i)));
      }
    }
    return arguments;
  }

  @Nullable RowSource cursor() {
    return cursor;
  }

  RowSource openCursor(ResultStream rows) {
    cursor = new RowSource(rows);
    return cursor;
  }

  void closeCursor() {
    RowSource open = cursor;
    cursor = null;
    if (open != null) {
      open.close();
    }
  }

  void reset() {
    dropLongData();
    closeCursor();
  }

  /** The lost message may have had new types, so the old ones must not be taken for the next. */
  void abandon() {
    reset();
    wireTypes = null;
  }

  void close() {
    kept.close();
    reset();
  }

  private void dropLongData() {
    longDataKept.close();
    longData.clear();
    longDataBytes = 0;
    longDataFailure = null;
  }
}
