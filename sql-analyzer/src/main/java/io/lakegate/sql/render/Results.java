package io.lakegate.sql.render;

import static io.lakegate.sql.render.NumericText.call;
import static io.lakegate.sql.render.NumericText.choice;

import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TextCarriers;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.function.GeneralFunctions;
import io.lakegate.sql.render.NumericText.Effort;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.tree.SortKey;
import io.lakegate.sql.value.Numerics;
import java.util.List;
import java.util.function.UnaryOperator;

/** Fits the columns of a statement's result to the way that they leave DuckDB. */
final class Results {
  private Results() {}

  static boolean mayDiffer(DataType type) {
    return type.is(TypeKind.INTERVAL) || NumericText.covers(type) || InfiniteTimes.isPoint(type);
  }

  /**
   * For a client that takes any value as text: numerics with their own digits, and whole intervals.
   */
  static Query inText(Query query, Refinements refinements) {
    Query result = query;
    for (int slot = 1; slot <= query.columns().size(); slot++) {
      DataType type = query.columns().get(slot - 1).type();
      if (type.is(TypeKind.INTERVAL) && !Companions.comparesRows(query)) {
        result =
            Companions.with(
                result,
                slot,
                slot,
                TextCarriers.INTERVAL,
                item -> call("_interval_parts(interval) text", TextCarriers.INTERVAL, item));
      } else if (NumericText.covers(type) && !Companions.comparesRows(query)) {
        result = withDigits(result, slot, refinements.texts(effort(query, slot)));
      }
    }
    return result;
  }

  /** Under a sort with a limit, the text would be made for all the rows that are then dropped. */
  private static Effort effort(Query query, int slot) {
    if (query instanceof Query.With with) {
      return effort(with.body(), slot);
    }
    if (query instanceof Query.Select select && select.limit() >= 0 && !select.order().isEmpty()) {
      Expr item = select.items().get(slot - 1);
      return Numerics.isFloating(item.type()) && !(item instanceof Expr.ColumnRef)
          ? Effort.SCALAR
          : Effort.LIGHT;
    }
    return Effort.SCALAR;
  }

  private static Query withDigits(Query query, int slot, NumericText texts) {
    List<Expr> items = Companions.items(query, slot);
    try {
      return items.stream().noneMatch(Expr::isVolatile)
              && items.stream().anyMatch(item -> texts.exact(item) != null)
          ? Companions.with(
              query, slot, slot, NumericText.carrier(items.get(0).type()), texts::text)
          : query;
    } catch (NumericText.OutOfReach e) {
      return query;
    }
  }

  /**
   * Refuses the values that would not arrive as they are.
   *
   * @param infinite whether dates and timestamps need a test
   * @param doubleDigits the whole digits that a numeric may have if it is carried as a double
   */
  static Query checked(Query query, boolean infinite, int doubleDigits) {
    Query result = query;
    for (int slot = 1; slot <= query.columns().size(); slot++) {
      DataType type = query.columns().get(slot - 1).type();
      if (type.is(TypeKind.INTERVAL)) {
        result =
            refusing(
                result,
                slot,
                item -> call("_is_long(interval) bool", DataType.BOOLEAN, item),
                "an interval of over 2.5 million hours cannot be returned here; cast it to text");
      } else if (infinite && InfiniteTimes.isPoint(type)) {
        result =
            refusing(
                result,
                slot,
                InfiniteTimes::isInfinite,
                "an infinite date or timestamp cannot be stored, or returned to this client");
      } else if (Numerics.isFloating(type)
          && !Companions.items(query, slot).stream().allMatch(Results::isFromFloat)) {
        result =
            refusing(
                result,
                slot,
                item -> new Expr.Not(Refinements.below(item, doubleDigits)),
                "this numeric was computed as a double, and lacks some of its whole digits; cast it to text or to double precision");
      }
    }
    return result;
  }

  private static boolean isFromFloat(Expr item) {
    return item instanceof Expr.Call call && call.is("_significant");
  }

  private static Query refusing(Query query, int slot, UnaryOperator<Expr> test, String message) {
    DataType type = query.columns().get(slot - 1).type();
    UnaryOperator<Expr> body =
        value -> choice(test.apply(value), GeneralFunctions.failure("0A000", message, type), value);
    UnaryOperator<Expr> checked =
        item ->
            item.isVolatile() || item.returnsSet()
                ? new Expr.Let(List.of(item), body.apply(new Expr.Variable(0, type)))
                : body.apply(item);
    // DISTINCT can only sort by its items.
    if (query instanceof Query.Select select && select.distinct()) {
      Expr item = select.items().get(slot - 1);
      Expr tested = checked.apply(item);
      List<SortKey> order =
          select.order().stream()
              .map(
                  key ->
                      key.value().equals(item)
                          ? new SortKey(tested, key.descending(), key.nullsFirst())
                          : key)
              .toList();
      return Companions.with(
          select.ordered(order, select.limit(), select.offset()),
          slot,
          slot,
          type,
          unused -> tested);
    }
    return query instanceof Query.With with
        ? new Query.With(with.ctes(), refusing(with.body(), slot, test, message))
        : Companions.with(query, slot, slot, type, checked);
  }
}
