package io.lakegate.sql.tree;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.type.DataType;
import io.lakegate.api.type.Interval;
import io.lakegate.sql.value.Conversions;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values of one call that runs in Java. Only a null-aware routine sees nulls. */
public record Arguments(
    List<@Nullable Object> values,
    List<DataType> types,
    DataType resultType,
    Conversions conversions) {
  public int count() {
    return values.size();
  }

  public Object get(int index) {
    return requireNonNull(values.get(index));
  }

  public String text(int index) {
    return (String) get(index);
  }

  public long integer(int index) {
    return (Long) get(index);
  }

  public double floating(int index) {
    return ((Number) get(index)).doubleValue();
  }

  public BigDecimal decimal(int index) {
    return (BigDecimal) get(index);
  }

  public LocalDateTime timestamp(int index) {
    return (LocalDateTime) get(index);
  }

  public Interval interval(int index) {
    return (Interval) get(index);
  }

  public List<?> list(int index) {
    return (List<?>) get(index);
  }
}
