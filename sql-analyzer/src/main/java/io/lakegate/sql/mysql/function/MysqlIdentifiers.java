package io.lakegate.sql.mysql.function;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.sql.tree.Arguments;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.ValueFormatter;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** MySQL's functions on UUIDs and network addresses. */
final class MysqlIdentifiers {
  private static final String DASHED = "\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}";
  private static final Pattern UUID =
      Pattern.compile("\\p{XDigit}{32}|" + DASHED + "|\\{" + DASHED + "}");
  private static final int GROUPS = 8;

  private MysqlIdentifiers() {}

  static void addTo(MysqlFunctions table) {
    table.scalar("is_uuid(text) bool").java(call -> UUID.matcher(call.text(0)).matches());
    table.scalar("uuid_to_bin(text) bytea").means("_mysql_uuid_to_bin($1, false)");
    table
        .scalar("uuid_to_bin(text, bool) bytea")
        .java(
            call -> {
              String hex =
                  require(UUID.matcher(call.text(0)).matches(), call.text(0).replaceAll("\\W", ""));
              return bytes(
                  (Boolean) call.get(1)
                      ? hex.substring(12, 16)
                          + hex.substring(8, 12)
                          + hex.substring(0, 8)
                          + hex.substring(16)
                      : hex);
            });
    table.scalar("bin_to_uuid(bytea) text").means("_mysql_bin_to_uuid($1, false)");
    table
        .scalar("bin_to_uuid(bytea, bool) text")
        .java(
            call -> {
              String hex = require(hex(call).length() == 32, hex(call));
              return ((Boolean) call.get(1)
                      ? hex.substring(8, 16)
                          + hex.substring(4, 8)
                          + hex.substring(0, 4)
                          + hex.substring(16)
                      : hex)
                  .replaceFirst("(.{8})(.{4})(.{4})(.{4})", "$1-$2-$3-$4-");
            });
    table.scalar("is_ipv4(text) bool").java(call -> version4(call.text(0)) != null);
    table.scalar("is_ipv6(text) bool").java(call -> version6(call.text(0)) != null);
    table
        .scalar("inet6_aton(text) bytea")
        .java(
            call -> {
              String hex =
                  call.text(0).contains(":") ? version6(call.text(0)) : version4(call.text(0));
              return hex == null ? null : bytes(hex);
            });
    table.scalar("inet6_ntoa(bytea) text").java(call -> address(hex(call)));
  }

  private static String require(boolean valid, String hex) {
    if (!valid) {
      throw new GatewayException(
          ErrorCode.INVALID_TEXT_REPRESENTATION,
          "Incorrect string value for a UUID: " + Errors.quoted(hex));
    }
    return hex;
  }

  private static String hex(Arguments call) {
    return HexFormat.of().formatHex(ValueFormatter.bytes((ByteBuffer) call.get(0)));
  }

  private static ByteBuffer bytes(String hex) {
    return ByteBuffer.wrap(HexFormat.of().parseHex(hex));
  }

  /** The address in hexadecimal digits; null if it is none. */
  private static @Nullable String version4(String text) {
    return text.matches("(?:(?:25[0-5]|2[0-4]\\d|[01]?\\d?\\d)(?:\\.(?!$)|$)){4}")
            && text.chars().filter(c -> c == '.').count() == 3
        ? Stream.of(text.split("\\.", -1))
            .map(part -> "%02x".formatted(Integer.parseInt(part)))
            .collect(Collectors.joining())
        : null;
  }

  private static @Nullable String version6(String text) {
    String last = version4(text.substring(text.lastIndexOf(':') + 1));
    String[] halves =
        (last == null
                ? text
                : text.substring(0, text.lastIndexOf(':') + 1)
                    + last.substring(0, 4)
                    + ":"
                    + last.substring(4))
            .split("::", -1);
    if (halves.length > 2
        || !Stream.of(halves)
            .allMatch(half -> half.matches("(\\p{XDigit}{1,4}(:\\p{XDigit}{1,4}){0,7})?"))) {
      return null;
    }
    List<String> digits =
        Stream.of(halves)
            .map(
                half ->
                    Stream.of(half.split(":", -1))
                        .filter(group -> !group.isEmpty())
                        .map(group -> "0".repeat(4 - group.length()) + group)
                        .collect(Collectors.joining()))
            .toList();
    int missing = 4 * GROUPS - String.join("", digits).length();
    return missing < 0 || (halves.length == 1 && missing > 0)
        ? null
        : String.join("0".repeat(missing), digits);
  }

  /** The longest run of zero groups is left out, however short it is. */
  private static @Nullable String address(String hex) {
    if (hex.length() == 8) {
      return IntStream.range(0, 4)
          .mapToObj(i -> String.valueOf(HexFormat.fromHexDigits(hex, 2 * i, 2 * i + 2)))
          .collect(Collectors.joining("."));
    } else if (hex.length() != 4 * GROUPS) {
      return null;
    } else if (hex.matches("0{20}(ffff|0000(?!0000)).*")) {
      return (hex.charAt(20) == 'f' ? "::ffff:" : "::") + address(hex.substring(24));
    }
    String groups =
        IntStream.range(0, GROUPS)
            .mapToObj(i -> Integer.toHexString(HexFormat.fromHexDigits(hex, 4 * i, 4 * i + 4)))
            .collect(Collectors.joining(":", ":", ":"));
    for (int run = GROUPS; run > 0 && !groups.contains("::"); run--) {
      groups = groups.replaceFirst("(:0){" + run + "}:", "::");
    }
    return groups.replaceAll("^:(?!:)|(?<!:):$", "");
  }
}
