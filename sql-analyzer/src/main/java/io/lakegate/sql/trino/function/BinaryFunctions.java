package io.lakegate.sql.trino.function;

import static io.lakegate.sql.trino.function.DuckDbText.where;
import static io.lakegate.sql.trino.function.StringFunctions.require;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import com.google.common.collect.Lists;
import com.google.common.hash.Hashing;
import com.google.common.io.BaseEncoding;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Longs;
import io.lakegate.sql.tree.Arguments;
import io.lakegate.sql.tree.Modifiers;
import io.lakegate.sql.tree.Template;
import io.lakegate.sql.value.ValueFormatter;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.LongBinaryOperator;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.codec.digest.HmacUtils;

/** Bytes, their encodings and hashes, and the bits of integers. */
final class BinaryFunctions {
  private BinaryFunctions() {}

  static void addTo(TrinoFunctions table) {
    table
        .scalar("length(varbinary) bigint")
        .duckdb("octet_length($1)")
        .java(call -> (long) bytes(call, 0).length);
    table.scalar("substr(varbinary, bigint) varbinary").java(call -> slice(call, Long.MAX_VALUE));
    table
        .scalar("substr(varbinary, bigint, bigint) varbinary")
        .java(call -> slice(call, call.integer(2)));
    table
        .scalar("reverse(varbinary) varbinary")
        .java(call -> ByteBuffer.wrap(Bytes.toArray(Lists.reverse(Bytes.asList(bytes(call, 0))))));
    table
        .scalar("to_utf8(varchar) varbinary")
        .duckdb("encode($1)")
        .java(call -> ByteBuffer.wrap(bytes(call, 0)));
    table
        .scalar("from_utf8(varbinary) varchar")
        .means(
            call ->
                call.sql(
                    "coalesce($1, case when $2 is not null then $3 end)",
                    table
                        .named("_valid_utf8")
                        .get(0)
                        .apply(call.binding(), call.arguments(), Modifiers.NONE),
                    call.argument(0),
                    call.refusal("from_utf8 of bytes that are not UTF-8 is not supported")));
    table
        .scalar("_valid_utf8(varbinary) varchar")
        .trino("from_utf8($1)")
        .java(call -> Utf8.isWellFormed(bytes(call, 0)) ? new String(bytes(call, 0), UTF_8) : null);
    encodings(table);
    hashes(table);
    numbers(table);
    bits(table);
  }

  /** An argument's bytes, which for a text are those of UTF-8. */
  private static byte[] bytes(Arguments call, int index) {
    return call.get(index) instanceof String text
        ? text.getBytes(UTF_8)
        : ValueFormatter.bytes((ByteBuffer) call.get(index));
  }

  private static ByteBuffer slice(Arguments call, long length) {
    byte[] all = bytes(call, 0);
    long from = call.integer(1) < 0 ? all.length + call.integer(1) : call.integer(1) - 1;
    return from < 0 || from >= all.length || length <= 0
        ? ByteBuffer.allocate(0)
        : ByteBuffer.wrap(
            Arrays.copyOfRange(
                all, (int) from, (int) (from + Math.min(length, all.length - from))));
  }

  private static void encodings(TrinoFunctions table) {
    HexFormat hex = HexFormat.of().withUpperCase();
    BaseEncoding base32 = BaseEncoding.base32();
    encoding(table, "hex", hex::formatHex, hex::parseHex)
        .duckdb(where("octet_length($1) < 32768", "hex($1)"));
    encoding(table, "base64", Base64.getEncoder()::encodeToString, Base64.getDecoder()::decode);
    encoding(
        table, "base64url", Base64.getUrlEncoder()::encodeToString, Base64.getUrlDecoder()::decode);
    encoding(table, "base32", base32::encode, base32::decode);
  }

  /** Gives the entry that encodes. */
  private static Entry encoding(
      TrinoFunctions table,
      String name,
      Function<byte[], String> encode,
      Function<String, byte[]> decode) {
    for (String type : List.of("varchar", "varbinary")) {
      table
          .scalar("from_" + name + "(" + type + ") varbinary")
          .java(call -> ByteBuffer.wrap(decode.apply(new String(bytes(call, 0), UTF_8))));
    }
    return table
        .scalar("to_" + name + "(varbinary) varchar")
        .java(call -> encode.apply(bytes(call, 0)));
  }

  private static void hashes(TrinoFunctions table) {
    Map.of("md5", "MD5", "sha1", "SHA-1", "sha256", "SHA-256", "sha512", "SHA-512")
        .forEach(
            (name, algorithm) -> {
              table
                  .scalar(name + "(varbinary) varbinary")
                  .duckdb(name.equals("sha512") ? Template.JAVA : "unhex(" + name + "($1))")
                  .java(call -> ByteBuffer.wrap(new DigestUtils(algorithm).digest(bytes(call, 0))));
              table
                  .scalar("hmac_" + name + "(varbinary, varbinary) varbinary")
                  .java(
                      call ->
                          ByteBuffer.wrap(
                              new HmacUtils("Hmac" + algorithm.replace("-", ""), bytes(call, 1))
                                  .hmac(bytes(call, 0))));
            });
    table
        .scalar("crc32(varbinary) bigint")
        .java(call -> Hashing.crc32().hashBytes(bytes(call, 0)).padToLong());
    table
        .scalar("xxhash64(varbinary) varbinary")
        .java(call -> ByteBuffer.wrap(Longs.toByteArray(XxHash64.of(bytes(call, 0)))));
  }

  private static void numbers(TrinoFunctions table) {
    number(
        table,
        "big_endian_32",
        "integer",
        Integer.BYTES,
        (out, call) -> out.putInt(0, (int) call.integer(0)),
        in -> (long) in.getInt());
    number(
        table,
        "big_endian_64",
        "bigint",
        Long.BYTES,
        (out, call) -> out.putLong(0, call.integer(0)),
        ByteBuffer::getLong);
    number(
        table,
        "ieee754_32",
        "real",
        Float.BYTES,
        (out, call) -> out.putFloat(0, (float) call.floating(0)),
        ByteBuffer::getFloat);
    number(
        table,
        "ieee754_64",
        "double",
        Double.BYTES,
        (out, call) -> out.putDouble(0, call.floating(0)),
        ByteBuffer::getDouble);
  }

  private static void number(
      TrinoFunctions table,
      String name,
      String type,
      int size,
      BiFunction<ByteBuffer, Arguments, ByteBuffer> write,
      Function<ByteBuffer, Object> read) {
    table
        .scalar("to_" + name + "(" + type + ") varbinary")
        .java(call -> write.apply(ByteBuffer.allocate(size), call));
    table
        .scalar("from_" + name + "(varbinary) " + type)
        .java(
            call -> {
              require(bytes(call, 0).length == size, "expected " + size + "-byte input");
              return read.apply(ByteBuffer.wrap(bytes(call, 0)));
            });
  }

  private static void bits(TrinoFunctions table) {
    String pair = "(bigint, bigint) bigint";
    table
        .scalar("bitwise_and" + pair)
        .duckdb("($1 & $2)")
        .java(call -> call.integer(0) & call.integer(1));
    table
        .scalar("bitwise_or" + pair)
        .duckdb("($1 | $2)")
        .java(call -> call.integer(0) | call.integer(1));
    table
        .scalar("bitwise_xor" + pair)
        .duckdb("xor($1, $2)")
        .java(call -> call.integer(0) ^ call.integer(1));
    table.scalar("bitwise_not(bigint) bigint").duckdb("(~$1)").java(call -> ~call.integer(0));
    table
        .scalar("bit_count" + pair)
        .java(
            call -> {
              require(
                  call.integer(1) >= 2 && call.integer(1) <= Long.SIZE,
                  "Bits specified in bit_count must be between 2 and 64");
              int unused = Long.SIZE - (int) call.integer(1);
              long kept = call.integer(0) << unused;
              require(
                  kept >> unused == call.integer(0),
                  "Number must be representable with the bits specified");
              return (long) Long.bitCount(kept);
            });
    for (String type : MathFunctions.INTEGERS) {
      int unused = Long.SIZE - (Byte.SIZE << MathFunctions.INTEGERS.indexOf(type));
      Map.<String, LongBinaryOperator>of(
              "left_shift", (high, by) -> by >= Long.SIZE ? 0 : high << by,
              "right_shift", (high, by) -> by >= Long.SIZE ? 0 : high >>> by,
              "right_shift_arithmetic", (high, by) -> high >> Math.min(by, Long.SIZE - 1))
          .forEach(
              (name, shift) ->
                  table
                      .scalar("bitwise_" + name + "(" + type + ", integer) $1")
                      .java(
                          call ->
                              shift.applyAsLong(call.integer(0) << unused, call.integer(1))
                                  >> unused));
    }
  }
}
