package io.lakegate.sql.function;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.sql.tree.Arguments;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.TextLimit;
import io.lakegate.sql.value.ValueFormatter;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.BitSet;
import java.util.List;

/** The functions that look into the bytes of a {@code bytea}. */
final class ByteFunctions {
  private ByteFunctions() {}

  static void addTo(FunctionTable table) {
    for (String bits : List.of("224", "384", "512")) {
      table
          .scalar("sha" + bits + "(bytea) bytea")
          .java(call -> digest("SHA-" + bits, bytes(call, 0)));
    }
    table.withSignature("sha512(bytea) bytea").trino("sha512($1)");
    table
        .scalar("get_byte(bytea, int4) int4")
        .java(call -> (long) (bytes(call, 0)[index(call, 1)] & 0xff));
    table
        .scalar("get_bit(bytea, int8) int4")
        .java(call -> BitSet.valueOf(bytes(call, 0)).get(index(call, 8)) ? 1L : 0L);
    table
        .scalar("set_byte(bytea, int4, int4) bytea")
        .java(call -> with(call, index(call, 1), 0xff, call.integer(2)));
    table.scalar("set_bit(bytea, int8, int4) bytea").java(ByteFunctions::withBit);
    table
        .scalar("bit_count(bytea) int8")
        .java(call -> (long) BitSet.valueOf(bytes(call, 0)).cardinality());
    table.scalar("bit_length(bytea) int4").means("octet_length($1) * 8");
    // With a character for each byte, the functions on text serve.
    table
        .scalar("_latin(bytea) text")
        .java(call -> shifted(new String(bytes(call, 0), StandardCharsets.ISO_8859_1), 0x100));
    table
        .scalar("_from_latin(text) bytea")
        .java(
            call ->
                ByteBuffer.wrap(
                    shifted(call.text(0), -0x100).getBytes(StandardCharsets.ISO_8859_1)));
    for (String name : List.of("substr", "substring")) {
      table.scalar(name + "(bytea, int4) bytea").means("_from_latin(substr(_latin($1), $2))");
      table
          .scalar(name + "(bytea, int4, int4) bytea")
          .means("_from_latin(substr(_latin($1), $2, $3))");
    }
    for (String name : List.of("btrim", "ltrim", "rtrim")) {
      table
          .scalar(name + "(bytea, bytea) bytea")
          .means("_from_latin(" + name + "(_latin($1), _latin($2)))");
    }
    table.scalar("strpos(bytea, bytea) int4").means("strpos(_latin($1), _latin($2))");
    table.scalar("_escaped(bytea) text").java(call -> escaped(bytes(call, 0)));
  }

  private static byte[] bytes(Arguments call, int index) {
    return ValueFormatter.bytes((ByteBuffer) call.get(index));
  }

  private static String shifted(String text, int distance) {
    StringBuilder out = new StringBuilder();
    text.chars().forEach(c -> out.append((char) (c + distance)));
    return out.toString();
  }

  private static ByteBuffer digest(String algorithm, byte[] bytes) {
    try {
      return ByteBuffer.wrap(MessageDigest.getInstance(algorithm).digest(bytes));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  private static int index(Arguments call, int perByte) {
    long count = (long) ((ByteBuffer) call.get(0)).remaining() * perByte;
    if (call.integer(1) < 0 || call.integer(1) >= count) {
      throw new GatewayException(
          ErrorCode.SUBSCRIPT_OUT_OF_RANGE,
          "index " + call.integer(1) + " out of valid range, 0.." + (count - 1));
    }
    return Math.toIntExact(call.integer(1));
  }

  private static ByteBuffer withBit(Arguments call) {
    int bit = index(call, 8);
    if (call.integer(2) != 0 && call.integer(2) != 1) {
      throw Errors.invalidArgument("new bit must be 0 or 1");
    }
    return with(call, bit / 8, 1 << bit % 8, call.integer(2) << bit % 8);
  }

  private static ByteBuffer with(Arguments call, int index, int mask, long bits) {
    byte[] bytes = bytes(call, 0);
    bytes[index] = (byte) ((bytes[index] & ~mask) | (bits & mask));
    return ByteBuffer.wrap(bytes);
  }

  private static String escaped(byte[] bytes) {
    TextLimit.check(4L * bytes.length);
    StringBuilder out = new StringBuilder();
    for (byte octet : bytes) {
      out.append(
          octet <= 0
              ? "\\%03o".formatted(octet & 0xff)
              : octet == '\\' ? "\\\\" : Character.toString(octet));
    }
    return out.toString();
  }
}
