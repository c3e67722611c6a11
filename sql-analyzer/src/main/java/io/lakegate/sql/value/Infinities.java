package io.lakegate.sql.value;

import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The dates and timestamps {@code infinity} and {@code -infinity}, which are Java's extremes. */
public final class Infinities {
  private static final List<Object> LAST = List.of(LocalDate.MAX, LocalDateTime.MAX, Instant.MAX);
  private static final List<Object> FIRST = List.of(LocalDate.MIN, LocalDateTime.MIN, Instant.MIN);

  private Infinities() {}

  private static Object of(TypeKind kind, boolean positive) {
    return (positive ? LAST : FIRST)
        .get(kind == TypeKind.DATE ? 0 : kind == TypeKind.TIMESTAMP ? 1 : 2);
  }

  /** 1 for infinity, -1 for its opposite, and 0 for any other value. */
  public static int sign(@Nullable Object value) {
    return value == null ? 0 : LAST.contains(value) ? 1 : FIRST.contains(value) ? -1 : 0;
  }

  /** Also looks into an array. */
  public static boolean areIn(@Nullable Object value) {
    return value instanceof List<?> list
        ? list.stream().anyMatch(Infinities::areIn)
        : sign(value) != 0;
  }

  /** Only a constant in a query can be infinite. Other text goes to {@link Conversions#parse}. */
  public static Optional<Object> parse(String text, DataType type) {
    boolean point =
        type.is(TypeKind.DATE) || type.is(TypeKind.TIMESTAMP) || type.is(TypeKind.TIMESTAMPTZ);
    return point && text.strip().matches("(?i)-?infinity")
        ? Optional.of(of(type.kind(), !text.contains("-")))
        : Optional.empty();
  }

  /** What becomes of an infinite value that is converted, moved or truncated. */
  public static Object as(Object value, DataType type) {
    return parse(sign(value) > 0 ? "infinity" : "-infinity", type)
        .orElseThrow(
            () -> Errors.unsupported("this function does not take an infinite date or timestamp"));
  }

  public static GatewayException notStored() {
    return Errors.unsupported("an infinite date or timestamp can only be a constant in a query")
        .withHint("Iceberg cannot store it; use a date such as 9999-12-31.");
  }
}
