package io.lakegate.sql.trino.type;

import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.NumericForm;
import io.lakegate.api.type.TrinoTypes;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.bind.TypeRules;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Which of Trino's types turn into which without a cast. */
public final class TrinoCoercions {
  private static final int MAX_CHAR = 65_536;

  private TrinoCoercions() {}

  /** The zone of a timestamp does not count, nor do the names of a row's fields. */
  public static boolean allows(DataType from, DataType to) {
    if (from.fields().isEmpty() || !from.is(to.kind())) {
      return common(from, to)
          .filter(both -> TrinoTypes.name(both).equals(TrinoTypes.name(to)))
          .isPresent();
    }
    return from.fields().size() == to.fields().size()
        && IntStream.range(0, from.fields().size())
            .allMatch(i -> allows(from.fields().get(i).type(), to.fields().get(i).type()));
  }

  /** As {@link #common(DataType, DataType)}, where a timestamp that gains a zone gains this one. */
  public static Optional<DataType> common(DataType left, DataType right, @Nullable ZoneId session) {
    if (left.equals(right) || TrinoTypes.isUnknown(right)) {
      return Optional.of(left.is(TypeKind.UNKNOWN) ? right : left);
    } else if (TrinoTypes.isUnknown(left)) {
      return Optional.of(right);
    } else if (left.kind().isNumber() && right.kind().isNumber()) {
      return Optional.of(number(left, right));
    } else if (left.kind().isString() && right.kind().isString()) {
      int length = Math.max(TrinoTypes.length(left), TrinoTypes.length(right));
      return Optional.of(
          left.is(TypeKind.CHAR) || right.is(TypeKind.CHAR)
              ? DataType.character(Math.min(length, MAX_CHAR))
              : TrinoTypes.varchar(length));
    } else if (TypeRules.isPoint(left.kind()) && TypeRules.isPoint(right.kind())) {
      return Optional.of(point(left, right, session));
    } else if (left.is(TypeKind.TIME) && right.is(TypeKind.TIME)) {
      return Optional.of(TrinoTypes.digits(left) > TrinoTypes.digits(right) ? left : right);
    }
    return left.is(right.kind())
            && !left.fields().isEmpty()
            && left.fields().size() == right.fields().size()
        ? nested(left, right, session)
        : Optional.empty();
  }

  /** The narrowest type that both turn into. */
  public static Optional<DataType> common(DataType left, DataType right) {
    return common(left, right, null);
  }

  /** The decimal that holds every value of an exact number's type. */
  public static DataType decimal(DataType type) {
    return switch (type.kind()) {
      case SMALLINT -> DataType.numeric(type.equals(TrinoTypes.TINYINT) ? 3 : 5, 0);
      case INTEGER -> DataType.numeric(10, 0);
      case BIGINT -> DataType.numeric(19, 0);
      default -> type;
    };
  }

  private static DataType number(DataType left, DataType right) {
    DataType wider =
        left.equals(TrinoTypes.TINYINT) || left.kind().compareTo(right.kind()) < 0 ? right : left;
    if (!wider.is(TypeKind.NUMERIC)) {
      return wider;
    }
    DataType first = decimal(left);
    DataType second = decimal(right);
    int scale = Math.max(first.scale(), second.scale());
    int whole = Math.max(first.precision() - first.scale(), second.precision() - second.scale());
    return DataType.numeric(Math.min(DataType.MAX_PRECISION, whole + scale), scale);
  }

  private static DataType point(DataType left, DataType right, @Nullable ZoneId session) {
    int digits = Math.max(TrinoTypes.digits(left), TrinoTypes.digits(right));
    if (!left.is(TypeKind.TIMESTAMPTZ) && !right.is(TypeKind.TIMESTAMPTZ)) {
      return TrinoTypes.timestamp(digits);
    }
    DataType first = TrinoTypes.zoned(digits, zone(left, session));
    return first.equals(TrinoTypes.zoned(digits, zone(right, session)))
        ? first
        : TrinoTypes.zoned(digits, null);
  }

  private static @Nullable ZoneId zone(DataType point, @Nullable ZoneId session) {
    return point.is(TypeKind.TIMESTAMPTZ) ? TrinoTypes.zone(point).orElse(null) : session;
  }

  /** A field keeps its name only if it has it on both sides. */
  private static Optional<DataType> nested(
      DataType left, DataType right, @Nullable ZoneId session) {
    List<Column> fields = new ArrayList<>();
    for (int i = 0; i < left.fields().size(); i++) {
      Column first = left.fields().get(i);
      Column second = right.fields().get(i);
      Optional<DataType> type = common(first.type(), second.type(), session);
      if (type.isEmpty()) {
        return type;
      }
      fields.add(
          first.name().equals(second.name())
              ? new Column(first.name(), type.get())
              : TrinoTypes.anonymous(i, type.get()));
    }
    return Optional.of(new DataType(left.kind(), 0, 0, NumericForm.FIXED, fields));
  }
}
