package io.lakegate.sql.mysql.function;

import static io.lakegate.sql.tree.Trait.NULL_AWARE;
import static java.util.stream.Collectors.joining;

import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.tree.Arguments;
import io.lakegate.sql.value.ValueFormatter;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** MySQL's functions that write bytes and numbers in other forms. */
final class MysqlEncodings {
  private static final String SOUNDS = "01230120022455012623010202";

  private MysqlEncodings() {}

  static void addTo(MysqlFunctions table) {
    table
        .scalar("hex(any) text")
        .means(
            call ->
                call.sql(
                    call.argument(0).type().kind().isNumber()
                            || call.argument(0).type().is(TypeKind.BOOLEAN)
                        ? "upper(to_hex(_bits($1)))"
                        : "upper(_hex(_as_bytea($1)))",
                    call.arguments()));
    table
        .scalar("unhex(text) bytea")
        .means(
            "case when $1 ~ '^[0-9a-fA-F]*$' then _unhex(repeat('0', length($1) % 2) || $1) end");
    table.scalar("to_base64(bytea) text").means("rtrim(encode($1, 'base64'), E'\\n')");
    table.scalar("from_base64(text) bytea").means("_if_base64(regexp_replace($1, '\\s', '', 'g'))");
    table
        .block("_if_base64(text) bytea")
        .means(
            "case when length($1) % 4 = 0 and $1 ~ '^[A-Za-z0-9+/]*={0,2}$' then _unbase64($1) end");
    table.scalar("md5(bytea) text").means("md5($1)");
    table.scalar("sha1(bytea) text").duckdb("sha1($1)").trino("lower(to_hex(sha1($1)))");
    table.alias("sha1", "sha");
    table
        .scalar("sha2(bytea, int8) text")
        .means(
            "case when $2 = 0 or $2 = 256 then _hex(sha256($1)) when $2 = 224 or $2 = 384 or $2 = 512 then _sha2($1, $2) end");
    table.block("_sha2(bytea, int8) text").java(MysqlEncodings::sha2);
    table
        .scalar("crc32(bytea) int8")
        .trino("crc32($1)")
        .java(
            call -> {
              CRC32 sum = new CRC32();
              sum.update(bytes(call));
              return sum.getValue();
            });
    table
        .scalar("char(int8...) bytea")
        .with(NULL_AWARE)
        .java(
            call ->
                ByteBuffer.wrap(
                    HexFormat.of()
                        .parseHex(
                            call.values().stream()
                                .filter(Objects::nonNull)
                                .map(code -> Integer.toHexString(((Long) code).intValue()))
                                .map(hex -> "0".repeat(hex.length() % 2) + hex)
                                .collect(joining()))));
    table
        .scalar("conv(text, int8, int8) text")
        .java(call -> inBase(call.text(0), call.integer(1), call.integer(2)));
    table.scalar("bin(text) text").means("_mysql_conv($1, 10, 2)");
    table.scalar("oct(text) text").means("_mysql_conv($1, 10, 8)");
    table
        .scalar("make_set(int8, text...) text")
        .with(NULL_AWARE)
        .java(
            call ->
                call.values().get(0) == null
                    ? null
                    : IntStream.range(1, Math.min(call.count(), Long.SIZE + 1))
                        .filter(
                            i ->
                                (call.integer(0) >>> (i - 1) & 1) == 1
                                    && call.values().get(i) != null)
                        .mapToObj(call::text)
                        .collect(joining(",")));
    table.scalar("export_set(any, text, text) text").means("_mysql_export_set($1, $2, $3, ',')");
    table
        .scalar("export_set(any, text, text, text) text")
        .means("_mysql_export_set($1, $2, $3, $4, 64)");
    table
        .scalar("export_set(any, text, text, text, int8) text")
        .means("_export_set(_bits($1), $2, $3, $4, $5)");
    table
        .block("_export_set(int8, text, text, text, int8) text")
        .java(
            call ->
                LongStream.range(
                        0, call.integer(4) < 0 ? Long.SIZE : Math.min(call.integer(4), Long.SIZE))
                    .mapToObj(bit -> call.text((call.integer(0) >>> bit & 1) == 1 ? 1 : 2))
                    .collect(joining(call.text(3))));
    table.scalar("soundex(text) text").java(call -> soundex(call.text(0)));
    table.scalar("inet_aton(text) int8").java(call -> address(call.text(0)));
    table
        .scalar("inet_ntoa(int8) text")
        .means(
            "case when $1 between 0 and 4294967295 then ($1 / 16777216) || '.' || ($1 / 65536 % 256) || '.' || ($1 / 256 % 256) || '.' || ($1 % 256) end");
  }

  private static byte[] bytes(Arguments call) {
    return ValueFormatter.bytes((ByteBuffer) call.get(0));
  }

  private static String sha2(Arguments call) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-" + call.integer(1)).digest(bytes(call)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  /** MySQL's code has no greatest length, and a vowel does not part two letters of one sound. */
  private static String soundex(String text) {
    StringBuilder code = new StringBuilder();
    char last = '0';
    for (int letter :
        text.codePoints()
            .filter(c -> c >= 0xC0 || (c < 0x80 && Character.isLetter(c)))
            .map(c -> c < 0x80 ? Character.toUpperCase(c) : c)
            .toArray()) {
      char sound = letter <= 'Z' ? SOUNDS.charAt(letter - 'A') : '0';
      if (code.isEmpty()) {
        code.appendCodePoint(letter);
      } else if (sound != '0' && sound != last) {
        code.append(sound);
      }
      last = sound == '0' ? last : sound;
    }
    return code.isEmpty()
        ? ""
        : code + "0".repeat(Math.max(0, 4 - code.codePointCount(0, code.length())));
  }

  /** Works on 64 bits, which have a sign where the base is negative. */
  private static @Nullable String inBase(String text, long from, long to) {
    if (text.isEmpty()
        || LongStream.of(from, to).map(Math::abs).anyMatch(base -> base < 2 || base > 36)) {
      return null;
    }
    int radix = (int) Math.abs(from);
    String signed = text.stripLeading();
    String digits =
        signed
            .chars()
            .skip(signed.startsWith("-") || signed.startsWith("+") ? 1 : 0)
            .takeWhile(c -> c < 0x80 && Character.digit(c, radix) >= 0)
            .dropWhile(c -> c == '0')
            .limit(Long.SIZE + 1L)
            .mapToObj(Character::toString)
            .collect(joining());
    BigInteger size = new BigInteger("0" + digits, radix);
    long value =
        size.bitLength() > Long.SIZE
            ? -1
            : signed.startsWith("-") ? -size.longValue() : size.longValue();
    return (to < 0 ? Long.toString(value, (int) -to) : Long.toUnsignedString(value, (int) to))
        .toUpperCase(Locale.ROOT);
  }

  /** Where parts are missing, the last one is still the last byte. */
  private static @Nullable Long address(String text) {
    if (!text.matches("\\d{1,3}(\\.\\d{1,3}){0,3}")) {
      return null;
    }
    String[] parts = text.split("\\.", -1);
    long address = 0;
    for (int i = 0; i < parts.length; i++) {
      long part = Long.parseLong(parts[i]);
      if (part > 255) {
        return null;
      }
      address |= i == parts.length - 1 ? part : part << (24 - 8 * i);
    }
    return address;
  }
}
