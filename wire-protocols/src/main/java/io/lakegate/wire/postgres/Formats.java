package io.lakegate.wire.postgres;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.util.ArrayList;
import java.util.List;

/** Text or binary, for a list of values: no code means all text, and a single code covers all. */
record Formats(List<Boolean> binary) {
  static final Formats TEXT = new Formats(List.of());

  static Formats read(Frame frame) {
    List<Boolean> binary = new ArrayList<>();
    for (int count = frame.uint16(); count > 0; count--) {
      int code = frame.uint16();
      if (code > 1) {
        throw new GatewayException(
            ErrorCode.INVALID_PARAMETER_VALUE, "unsupported format code: " + code);
      }
      binary.add(code == 1);
    }
    return new Formats(binary);
  }

  boolean fits(int values) {
    return binary.size() <= 1 || binary.size() == values;
  }

  boolean isBinary(int index) {
    return !binary.isEmpty() && binary.get(binary.size() == 1 ? 0 : index);
  }
}
