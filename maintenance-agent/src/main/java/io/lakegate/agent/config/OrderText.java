package io.lakegate.agent.config;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.lake.layout.Curve;
import io.lakegate.lake.layout.TableLayout;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.NullOrder;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortDirection;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * An order of rows as a user writes it: {@code day(a), b.c DESC NULLS FIRST}, {@code zorder(a, b)},
 * {@code hilbert(a, b)}, or {@code none} for the order of arrival.
 */
public record OrderText(String text, Curve.@Nullable Kind curve, List<Term> terms) {
  private static final int MAX_LENGTH = 4000;
  private static final Pattern CURVE = Pattern.compile("(\\w++)\\s*+\\((.*)\\)", Pattern.DOTALL);
  private static final String NAME = "\"(?:[^\"]|\"\")++\"|`[^`]++`|[^\\s,.\"`()]++";
  private static final Pattern PART = Pattern.compile(NAME);
  private static final String PATH = "(?:" + NAME + ")(?:\\.(?:" + NAME + "))*+";
  private static final Pattern TERM =
      Pattern.compile(
          "\\G\\s*(?:(year|month|day|hour)s?\\s*\\(\\s*(%1$s)\\s*\\)|(%1$s))".formatted(PATH)
              + "(?:\\s+(asc|desc))?(?:\\s+nulls\\s+(first|last))?\\s*(,|\\z)",
          Pattern.CASE_INSENSITIVE);

  /**
   * One key.
   *
   * @param path a column, and perhaps fields inside it. A name without quotes matches in any case
   * @param unit the unit of time that it is cut to, if any
   */
  record Term(String path, @Nullable String unit, boolean descending, boolean nullsLast) {}

  /** Checks all that can be checked without a table. */
  public static OrderText parse(String given) {
    String text = given.strip();
    if (text.length() > MAX_LENGTH) {
      throw invalid("a sort order may have at most " + MAX_LENGTH + " characters");
    } else if (text.equalsIgnoreCase("none")) {
      return new OrderText(text, null, List.of());
    }
    Matcher call = CURVE.matcher(text);
    Curve.Kind curve = call.matches() ? Curve.Kind.named(call.group(1)).orElse(null) : null;
    List<Term> terms = terms(curve == null ? text : call.group(2), text);
    if (curve != null && terms.size() > Curve.MAX_COLUMNS) {
      throw invalid(
          curve.label() + " takes at most " + Curve.MAX_COLUMNS + " columns, not " + terms.size());
    } else if (curve != null && terms.stream().anyMatch(t -> t.descending() || t.nullsLast())) {
      throw invalid("the columns of " + curve.label() + " take no DESC or NULLS LAST");
    } else if (curve != null && terms.stream().anyMatch(term -> term.unit() != null)) {
      throw invalid("the columns of " + curve.label() + " take no transform");
    }
    return new OrderText(text, curve, terms);
  }

  /** For the configuration, whose errors begin with the key. */
  static OrderText parseSetting(String text) {
    try {
      return parse(text);
    } catch (GatewayException e) {
      throw new IllegalArgumentException("is not valid: " + e.getMessage(), e);
    }
  }

  /** Nulls come first when ascending and last when descending, as in Spark and in Iceberg. */
  private static List<Term> terms(String list, String whole) {
    List<Term> terms = new ArrayList<>();
    Matcher term = TERM.matcher(list);
    while (term.find()) {
      String unit = term.group(1) == null ? null : term.group(1).toLowerCase(Locale.ROOT);
      boolean descending = "desc".equalsIgnoreCase(term.group(4));
      boolean nullsLast =
          term.group(5) == null ? descending : term.group(5).equalsIgnoreCase("last");
      terms.add(new Term(term.group(unit == null ? 3 : 2), unit, descending, nullsLast));
      if (term.group(6).isEmpty()) {
        return List.copyOf(terms);
      }
    }
    throw new GatewayException(
        list.contains("(") ? ErrorCode.FEATURE_NOT_SUPPORTED : ErrorCode.INVALID_PARAMETER_VALUE,
        "the sort order '"
            + whole
            + "' is not like 'a, b DESC NULLS FIRST', 'zorder(a, b)' or 'hilbert(a, b)'"
            + (list.contains("(")
                ? "; of the transforms, only year, month, day and hour are supported"
                : ""));
  }

  /** The order over a table's columns. A curve through one column is a sort by it. */
  public TableLayout bind(Schema schema) {
    SortOrder.Builder order = SortOrder.builderFor(schema);
    List<Integer> ids = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    for (Term term : terms) {
      NestedField column = column(term, schema);
      String name = schema.findColumnName(column.fieldId());
      if (!seen.add(term.unit() + " " + column.fieldId())) {
        throw invalid("the sort order names column \"" + name + "\" twice");
      } else if (curve != null
          && terms.size() > 1
          && schema.asStruct().field(column.fieldId()) == null) {
        throw invalid(curve.label() + " takes only top-level columns, and not \"" + name + "\"");
      }
      Transform<?, ?> transform =
          Transforms.fromString(Objects.requireNonNullElse(term.unit(), "identity"));
      if (term.unit() != null && !transform.canTransform(column.type())) {
        throw invalid("column \"" + name + "\" has no " + term.unit() + " to sort by");
      }
      ids.add(column.fieldId());
      order.sortBy(
          Expressions.transform(name, transform),
          term.descending() ? SortDirection.DESC : SortDirection.ASC,
          term.nullsLast() ? NullOrder.NULLS_LAST : NullOrder.NULLS_FIRST);
    }
    return curve == null || ids.size() == 1
        ? TableLayout.of(order.build())
        : TableLayout.of(new Curve(curve, ids));
  }

  private static NestedField column(Term term, Schema schema) {
    // A column's own name may have dots.
    NestedField column = schema.asStruct().caseInsensitiveField(term.path());
    column = column == null || !term.path().contains(".") ? field(term.path(), schema) : column;
    if (!column.type().isPrimitiveType()) {
      throw invalid("column \"" + column.name() + "\" has a nested type, and cannot be sorted by");
    }
    return column;
  }

  private static NestedField field(String path, Schema schema) {
    Type within = schema.asStruct();
    NestedField field = null;
    List<String> names = new ArrayList<>();
    for (Matcher part = PART.matcher(path); part.find(); within = field.type()) {
      String text = part.group();
      boolean quoted = text.startsWith("\"") || text.startsWith("`");
      String bare = quoted ? text.substring(1, text.length() - 1) : text;
      String name = text.startsWith("\"") ? bare.replace("\"\"", "\"") : bare;
      names.add(name);
      Types.StructType struct =
          within.isStructType() ? within.asStructType() : Types.StructType.of();
      field =
          quoted || struct.field(name) != null
              ? struct.field(name)
              : struct.caseInsensitiveField(name);
      if (field == null) {
        throw new GatewayException(
            ErrorCode.UNDEFINED_COLUMN,
            "the table has no column or field \"" + String.join(".", names) + "\" to sort by");
      }
    }
    return Objects.requireNonNull(field);
  }

  private static GatewayException invalid(String message) {
    return new GatewayException(ErrorCode.INVALID_PARAMETER_VALUE, message);
  }

  @Override
  public String toString() {
    return text;
  }
}
