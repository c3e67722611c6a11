package io.lakegate.api.type;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.error.TrinoError;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Trino's types, as {@link DataType}s. What engines cannot carry is in a type's detail, and the
 * types of Iceberg's columns need none.
 *
 * <p>Trino keeps a zone with each value of a timestamp. Here the value is the instant, and its zone
 * is in the type, as long as it is the same for all rows.
 */
public final class TrinoTypes {
  /** The most digits of a second that are carried. */
  public static final int MAX_DIGITS = 6;

  public static final ZoneId UTC = ZoneId.of("UTC");

  public static final DataType TINYINT = detailed(DataType.SMALLINT, "tiny");

  /** The type of {@code NULL}, which has no other value. */
  public static final DataType UNKNOWN = detailed(DataType.TEXT, "unknown");

  /** Its values have only months. */
  public static final DataType YEAR_MONTH = detailed(DataType.INTERVAL, "year to month");

  /** Its values have only microseconds, in whole milliseconds. */
  public static final DataType DAY_SECOND = detailed(DataType.INTERVAL, "day to second");

  private static final DataType EMPTY_VARCHAR = detailed(DataType.VARCHAR, "empty");
  private static final String VARYING_ZONE = "?";
  private static final String ANONYMOUS = "#";

  private TrinoTypes() {}

  private static DataType detailed(DataType carrier, String detail) {
    return new DataType(carrier.kind(), 0, 0, NumericForm.FIXED, List.of(), detail);
  }

  /** Also holds for a parameter that has no value yet. */
  public static boolean isUnknown(DataType type) {
    return type.equals(UNKNOWN) || type.is(TypeKind.UNKNOWN);
  }

  /** With {@link Integer#MAX_VALUE} or more, it has no bound. */
  public static DataType varchar(long length) {
    return length >= Integer.MAX_VALUE
        ? DataType.TEXT
        : length == 0 ? EMPTY_VARCHAR : DataType.varchar((int) length);
  }

  /** The bound of a {@code varchar} or a {@code char}; {@link Integer#MAX_VALUE} for none. */
  public static int length(DataType type) {
    if (type.equals(EMPTY_VARCHAR) || isUnknown(type)) {
      return 0;
    }
    return type.is(TypeKind.TEXT) || type.precision() == 0 ? Integer.MAX_VALUE : type.precision();
  }

  public static DataType time(int digits) {
    return detailed(DataType.TIME, carried(digits) == MAX_DIGITS ? "" : String.valueOf(digits));
  }

  public static DataType timestamp(int digits) {
    return detailed(DataType.TIMESTAMP, time(digits).detail());
  }

  /** The zone is null where it may differ from row to row. */
  public static DataType zoned(int digits, @Nullable ZoneId zone) {
    String id = zone == null ? VARYING_ZONE : zone.equals(ZoneOffset.UTC) ? "UTC" : zone.getId();
    boolean plain = carried(digits) == MAX_DIGITS && id.equals("UTC");
    return detailed(DataType.TIMESTAMPTZ, plain ? "" : digits + id);
  }

  private static int carried(int digits) {
    if (digits > MAX_DIGITS) {
      throw TrinoError.NOT_SUPPORTED.error("times finer than a microsecond are not supported");
    }
    return digits;
  }

  /** The digits of a second in a time or a timestamp; none in a date. */
  public static int digits(DataType type) {
    if (type.is(TypeKind.DATE)) {
      return 0;
    }
    return type.detail().isEmpty() ? MAX_DIGITS : type.detail().charAt(0) - '0';
  }

  /** The zone of a timestamp with time zone; empty if it may differ from row to row. */
  public static Optional<ZoneId> zone(DataType type) {
    String id = type.detail().isEmpty() ? "UTC" : type.detail().substring(1);
    return id.equals(VARYING_ZONE) ? Optional.empty() : Optional.of(ZoneId.of(id));
  }

  public static ZoneId requireZone(DataType type) {
    return zone(type)
        .orElseThrow(
            () ->
                TrinoError.NOT_SUPPORTED
                    .error(
                        "a timestamp whose zone may differ from row to row is not supported here")
                    .withHint("Give it one zone, with AT TIME ZONE."));
  }

  /** A row whose fields have no names. */
  public static DataType row(List<DataType> types) {
    return DataType.struct(
        IntStream.range(0, types.size()).mapToObj(i -> anonymous(i, types.get(i))).toList());
  }

  /** A field that has no name, by its index. Engines need one for it nonetheless. */
  public static Column anonymous(int index, DataType type) {
    return new Column(ANONYMOUS + (index + 1), type);
  }

  public static Optional<String> fieldName(Column field) {
    return Optional.of(field.name()).filter(name -> !name.matches(ANONYMOUS + "\\d+"));
  }

  /** As {@code typeof} and {@code DESCRIBE} spell it. */
  public static String name(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN, INTEGER, BIGINT, REAL, DOUBLE, DATE, UUID, UNKNOWN ->
          type.kind().name().toLowerCase(Locale.ROOT);
      case SMALLINT -> type.equals(TINYINT) ? "tinyint" : "smallint";
      case NUMERIC -> "decimal(" + type.precision() + "," + type.scale() + ")";
      case CHAR -> "char(" + type.precision() + ")";
      case VARCHAR, TEXT ->
          isUnknown(type)
              ? "unknown"
              : length(type) == Integer.MAX_VALUE ? "varchar" : "varchar(" + length(type) + ")";
      case BYTEA -> "varbinary";
      case TIME -> "time(" + digits(type) + ")";
      case TIMESTAMP -> "timestamp(" + digits(type) + ")";
      case TIMESTAMPTZ -> "timestamp(" + digits(type) + ") with time zone";
      case INTERVAL -> ("interval " + type.detail()).strip();
      case JSON, JSONB -> "json";
      case ARRAY -> "array(" + name(type.element()) + ")";
      case MAP ->
          type.fields().stream().map(part -> name(part.type())).collect(joining(", ", "map(", ")"));
      case STRUCT ->
          type.fields().stream()
              .map(
                  field -> fieldName(field).map(name -> name + " ").orElse("") + name(field.type()))
              .collect(joining(", ", "row(", ")"));
    };
  }
}
