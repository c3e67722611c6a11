package io.lakegate.agent.layout;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Term;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Type;

/** How finely a key tells values apart: one of Iceberg's transforms, coarsest first. */
enum Grain {
  YEAR,
  MONTH,
  DAY,
  HOUR,
  IDENTITY;

  /** Those that are coarser than the values of a type. */
  static List<Grain> coarserThan(Type type) {
    return switch (type.typeId()) {
      case DATE -> List.of(YEAR, MONTH);
      case TIMESTAMP -> List.of(YEAR, MONTH, DAY, HOUR);
      default -> List.of();
    };
  }

  static Optional<Grain> of(Transform<?, ?> transform) {
    return Stream.of(values())
        .filter(grain -> grain.label().equals(transform.toString()))
        .findFirst();
  }

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  Term term(String column) {
    return this == IDENTITY
        ? Expressions.ref(column)
        : Expressions.transform(column, Transforms.fromString(label()));
  }

  /** Equal for the values that it does not tell apart. */
  Object apply(Object value) {
    if (this == IDENTITY) {
      return value;
    }
    LocalDateTime time =
        value instanceof LocalDate date
            ? date.atStartOfDay()
            : value instanceof Instant instant
                ? LocalDateTime.ofInstant(instant, ZoneOffset.UTC)
                : (LocalDateTime) value;
    return switch (this) {
      case YEAR -> time.getYear();
      case MONTH -> time.toLocalDate().withDayOfMonth(1);
      case DAY -> time.toLocalDate();
      case HOUR, IDENTITY -> time.truncatedTo(ChronoUnit.HOURS);
    };
  }
}
