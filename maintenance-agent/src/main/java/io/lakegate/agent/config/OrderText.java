package io.lakegate.agent.config;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.lake.layout.Curve;
import io.lakegate.lake.layout.TableLayout;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.NullOrder;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortDirection;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * An order of rows as a user writes it: {@code a, b DESC NULLS FIRST}, {@code zorder(a, b)}, {@code
 * hilbert(a, b)}, or {@code none} for the order of arrival.
 */
public record OrderText(String text, Curve.@Nullable Kind curve, List<Term> terms) {
  private static final int MAX_LENGTH = 4000;
  private static final Pattern CURVE = Pattern.compile("(\\w++)\\s*+\\((.*)\\)", Pattern.DOTALL);
  private static final Pattern TERM =
      Pattern.compile(
          "\\G\\s*(?:\"((?:[^\"]|\"\")++)\"|`([^`]++)`|([^\\s,\"`()]++))(?:\\s+(asc|desc))?(?:\\s+nulls\\s+(first|last))?\\s*(,|\\z)",
          Pattern.CASE_INSENSITIVE);

  /** One column. A name without quotes matches in any case. */
  record Term(String name, boolean quoted, boolean descending, boolean nullsLast) {}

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
      String name =
          term.group(1) != null
              ? term.group(1).replace("\"\"", "\"")
              : term.group(term.group(2) != null ? 2 : 3);
      boolean descending = "desc".equalsIgnoreCase(term.group(4));
      boolean nullsLast =
          term.group(5) == null ? descending : term.group(5).equalsIgnoreCase("last");
      terms.add(new Term(name, term.group(3) == null, descending, nullsLast));
      if (term.group(6).isEmpty()) {
        return List.copyOf(terms);
      }
    }
    throw new GatewayException(
        list.contains("(") ? ErrorCode.FEATURE_NOT_SUPPORTED : ErrorCode.INVALID_PARAMETER_VALUE,
        "the sort order '"
            + whole
            + "' is not like 'a, b DESC NULLS FIRST', 'zorder(a, b)' or 'hilbert(a, b)'"
            + (list.contains("(") ? "; transforms are not supported" : ""));
  }

  /** The order over a table's columns. A curve through one column is a sort by it. */
  public TableLayout bind(Schema schema) {
    SortOrder.Builder order = SortOrder.builderFor(schema);
    List<Integer> ids = new ArrayList<>();
    Set<Integer> seen = new HashSet<>();
    for (Term term : terms) {
      NestedField column = column(term, schema);
      if (!seen.add(column.fieldId())) {
        throw invalid("the sort order names column \"" + column.name() + "\" twice");
      }
      ids.add(column.fieldId());
      order.sortBy(
          column.name(),
          term.descending() ? SortDirection.DESC : SortDirection.ASC,
          term.nullsLast() ? NullOrder.NULLS_LAST : NullOrder.NULLS_FIRST);
    }
    return curve == null || ids.size() == 1
        ? TableLayout.of(order.build())
        : TableLayout.of(new Curve(curve, ids));
  }

  private static NestedField column(Term term, Schema schema) {
    NestedField column = schema.asStruct().field(term.name());
    if (column == null && !term.quoted()) {
      column = schema.asStruct().caseInsensitiveField(term.name());
    }
    if (column == null) {
      throw new GatewayException(
          ErrorCode.UNDEFINED_COLUMN,
          "the table has no top-level column \"" + term.name() + "\" to sort by");
    } else if (!column.type().isPrimitiveType()) {
      throw invalid("column \"" + term.name() + "\" has a nested type, and cannot be sorted by");
    }
    return column;
  }

  private static GatewayException invalid(String message) {
    return new GatewayException(ErrorCode.INVALID_PARAMETER_VALUE, message);
  }

  @Override
  public String toString() {
    return text;
  }
}
