package io.lakegate.sql.bind;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.Interval;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.SortKey;
import io.lakegate.sql.tree.Trees;
import io.lakegate.sql.tree.Window;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.TypeNames;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlWindow;

/** Binds an {@code OVER} clause, with the named windows that it builds on. */
final class WindowBinder {
  private final ExpressionBinder expressions;
  private final Map<String, Syntax.Window> named;

  WindowBinder(ExpressionBinder expressions, Map<String, Syntax.Window> named) {
    this.expressions = expressions;
    this.named = named;
  }

  /** The frame is dropped unless the function heeds it, since some engines refuse an idle one. */
  Window bind(Syntax.Window written, boolean heedsFrame) {
    Syntax.Window window = merged(written);
    List<SortKey> order = window.order().stream().map(expressions::sortKey).toList();
    Binding binding = expressions.binding();
    Window.Frame frame = window.frame() == null ? null : frame(window.frame(), order);
    return new Window(
        window.partition().stream().map(expressions::typed).map(binding.rules::matchable).toList(),
        binding.sortable(order),
        heedsFrame ? frame : null);
  }

  private Syntax.Window merged(Syntax.Window window) {
    if (window.base() == null) {
      return window;
    }
    Syntax.Window found = named.get(window.base());
    if (found == null) {
      throw new GatewayException(
          ErrorCode.UNDEFINED_OBJECT, "window \"" + window.base() + "\" does not exist");
    }
    Syntax.Window base = merged(found);
    if (!window.partition().isEmpty() || (!window.order().isEmpty() && !base.order().isEmpty())) {
      throw error("cannot override PARTITION BY or ORDER BY of window \"" + window.base() + "\"");
    }
    return new Syntax.Window(
        null,
        base.partition(),
        window.order().isEmpty() ? base.order() : window.order(),
        window.frame() == null ? base.frame() : window.frame());
  }

  private Window.Frame frame(Syntax.Frame frame, List<SortKey> order) {
    String unit = frame.unit().toUpperCase(Locale.ROOT);
    if (unit.equals("GROUPS") && order.isEmpty()) {
      throw error("GROUPS mode requires an ORDER BY clause");
    }
    Window.Bound start = bound(frame.start(), unit, order);
    Window.Bound end = bound(frame.end(), unit, order);
    List<String> sequence =
        List.of(
            "UNBOUNDED PRECEDING", "PRECEDING", "CURRENT ROW", "FOLLOWING", "UNBOUNDED FOLLOWING");
    int first = sequence.indexOf(start.keywords());
    int last = sequence.indexOf(end.keywords());
    if (first > last || first == sequence.size() - 1 || last == 0) {
      throw error("a frame cannot run from " + start.keywords() + " to " + end.keywords());
    }
    return new Window.Frame(
        unit,
        start,
        end,
        frame.exclusion().endsWith("NO OTHERS") || frame.exclusion().endsWith("NO OTHER")
            ? ""
            : frame.exclusion());
  }

  private Window.Bound bound(SqlNode node, String unit, List<SortKey> order) {
    if (!(node instanceof SqlCall call)) {
      return new Window.Bound(
          null,
          SqlWindow.isCurrentRow(node)
              ? "CURRENT ROW"
              : SqlWindow.isUnboundedPreceding(node)
                  ? "UNBOUNDED PRECEDING"
                  : "UNBOUNDED FOLLOWING");
    }
    Expr offset =
        unit.equals("RANGE")
            ? rangeOffset(call.operand(0), order)
            : expressions.as(call.operand(0), DataType.BIGINT, unit);
    if (!Trees.outerReferences(Layers.over(null, List.of(offset))).isEmpty()) {
      throw new GatewayException(
          ErrorCode.INVALID_COLUMN_REFERENCE,
          "argument of " + unit + " must not contain variables");
    }
    if (offset.isNullConstant()) {
      throw new GatewayException(ErrorCode.NULL_NOT_ALLOWED, "frame offset must not be null");
    }
    Expr checked =
        expressions
            .binding()
            .calls
            .sql(
                "case when $1 is null then _fail('22004', 'frame offset must not be null') when $1 < $1 - $1 then _fail('22013', 'frame offset must not be negative') else $1 end",
                List.of(offset),
                null);
    if (offset instanceof Expr.Literal literal
        && literal.value() instanceof Number number
        && number.doubleValue() < 0) {
      throw new GatewayException(
          ErrorCode.INVALID_FRAME_OFFSET, "frame offset must not be negative");
    }
    return new Window.Bound(
        checked, call.getKind() == SqlKind.PRECEDING ? "PRECEDING" : "FOLLOWING");
  }

  private Expr rangeOffset(SqlNode node, List<SortKey> order) {
    if (order.size() != 1) {
      throw error("RANGE with offset PRECEDING/FOLLOWING requires exactly one ORDER BY column");
    }
    DataType key = order.get(0).value().type();
    if (key.is(TypeKind.NUMERIC)) {
      return expressions.binding().casts.toNumeric(expressions.bind(node));
    }
    boolean zoned =
        key.is(TypeKind.TIMESTAMPTZ)
            && !expressions.binding().context.timeZone().normalized().equals(ZoneOffset.UTC);
    Expr offset = expressions.as(node, key.kind().isNumber() ? key : DataType.INTERVAL, "RANGE");
    boolean calendar =
        offset instanceof Expr.Literal literal
            && literal.value() instanceof Interval span
            && (span.months() != 0 || span.days() != 0);
    if ((zoned && calendar) || !(key.kind().isNumber() || TypeRules.isPoint(key.kind()))) {
      throw Errors.unsupported(
              "RANGE with this offset is not supported for column type " + TypeNames.shown(key))
          .withHint("Order by a number, a date or a timestamp without time zone.");
    }
    return offset;
  }

  private static GatewayException error(String message) {
    return new GatewayException(ErrorCode.WINDOWING_ERROR, message);
  }
}
