package io.lakegate.sql.value;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.InstantSource;
import java.time.ZoneId;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads a value from its text form. Lengths, precision and scale are left to {@link Conversions}.
 */
final class ValueParser {
  private static final int MAX_NUMBER_LENGTH = 1100;
  private static final Pattern INTEGER = Pattern.compile("[+-]?\\d+");
  private static final Pattern DECIMAL =
      Pattern.compile("[+-]?(\\d+(\\.\\d*)?|\\.\\d+)([eE][+-]?\\d{1,4})?");
  private static final Pattern UUID_TEXT = Pattern.compile("(\\p{XDigit}{4}-?){7}\\p{XDigit}{4}");

  private ValueParser() {}

  static Object parse(String text, DataType type, ZoneId zone, InstantSource now) {
    return switch (type.kind()) {
      case BOOLEAN -> bool(text);
      case SMALLINT, INTEGER, BIGINT -> integer(text, type);
      case NUMERIC -> numeric(text);
      case REAL, DOUBLE -> floating(text, type);
      case CHAR, VARCHAR, TEXT, UNKNOWN -> text;
      case BYTEA -> ByteBuffer.wrap(bytes(text));
      case DATE, TIME, TIMESTAMP, TIMESTAMPTZ -> DateTimeParser.parse(text, type.kind(), zone, now);
      case INTERVAL -> IntervalParser.parse(text);
      case UUID -> uuid(text);
      case JSON -> Json.validated(text);
      case JSONB -> Json.canonical(text);
      case ARRAY ->
          ArrayParser.parse(
              text,
              Dimensions.of(type),
              element -> parse(element, Dimensions.element(type), zone, now));
      case STRUCT, MAP ->
          throw Errors.unsupported("a value of type " + type + " cannot be given as text");
    };
  }

  private static boolean bool(String text) {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "t", "tr", "tru", "true", "y", "ye", "yes", "on", "1" -> true;
      case "f", "fa", "fal", "fals", "false", "n", "no", "of", "off", "0" -> false;
      default -> throw Errors.invalidText(DataType.BOOLEAN, text);
    };
  }

  private static String matching(Pattern pattern, String text, DataType type) {
    String stripped = text.strip();
    if (stripped.length() > MAX_NUMBER_LENGTH || !pattern.matcher(stripped).matches()) {
      throw Errors.invalidText(type, text);
    }
    return stripped;
  }

  private static long integer(String text, DataType type) {
    BigInteger value = new BigInteger(matching(INTEGER, text, type));
    if (value.bitLength() >= Numerics.bits(type)) {
      throw outOfRange(text, type);
    }
    return value.longValue();
  }

  private static BigDecimal numeric(String text) {
    if (special(text) != null) {
      throw Errors.unsupported("a numeric cannot be NaN or infinite here")
          .withHint("Use double precision.");
    }
    BigDecimal value = new BigDecimal(matching(DECIMAL, text, DataType.NUMERIC));
    return value.scale() < 0 ? value.setScale(0) : value;
  }

  private static @Nullable Double special(String text) {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "nan", "-nan" -> Double.NaN;
      case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
      case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
      default -> null;
    };
  }

  private static Object floating(String text, DataType type) {
    boolean real = type.is(TypeKind.REAL);
    Double value = special(text);
    if (value == null) {
      String digits = matching(DECIMAL, text, type);
      value = real ? Float.parseFloat(digits) : Double.parseDouble(digits);
      if (value.isInfinite() || (value == 0 && new BigDecimal(digits).signum() != 0)) {
        throw outOfRange(text, type);
      }
    }
    return real ? (Object) value.floatValue() : value;
  }

  private static GatewayException outOfRange(String text, DataType type) {
    return new GatewayException(
        ErrorCode.NUMERIC_OUT_OF_RANGE,
        "value " + Errors.quoted(text) + " is out of range for type " + type);
  }

  private static UUID uuid(String text) {
    String bare =
        text.startsWith("{") && text.endsWith("}") ? text.substring(1, text.length() - 1) : text;
    String hex = matching(UUID_TEXT, bare, DataType.UUID).replace("-", "");
    return new UUID(
        HexFormat.fromHexDigitsToLong(hex, 0, 16), HexFormat.fromHexDigitsToLong(hex, 16, 32));
  }

  private static byte[] bytes(String text) {
    if (text.startsWith("\\x")) {
      try {
        return HexFormat.of().parseHex(text.substring(2).replaceAll("\\s", ""));
      } catch (IllegalArgumentException e) {
        throw Errors.invalidArgument("invalid hexadecimal data: " + Errors.quoted(text));
      }
    }
    ByteBuffer in = ByteBuffer.wrap(text.getBytes(StandardCharsets.UTF_8));
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    while (in.hasRemaining()) {
      int octet = in.get();
      out.write(octet == '\\' ? escapedByte(in, text) : octet);
    }
    return out.toByteArray();
  }

  private static int escapedByte(ByteBuffer in, String text) {
    if (in.hasRemaining() && in.get(in.position()) == '\\') {
      return in.get();
    }
    int value = 0;
    for (int i = 0; i < 3; i++) {
      int digit = in.hasRemaining() ? Character.digit(in.get(), i == 0 ? 4 : 8) : -1;
      if (digit < 0) {
        throw Errors.invalidText(DataType.BYTEA, text);
      }
      value = value * 8 + digit;
    }
    return value;
  }
}
