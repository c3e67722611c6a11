package io.lakegate.sql.trino;

import io.lakegate.api.error.TrinoError;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TrinoTypes;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.bind.Binding;
import io.lakegate.sql.bind.Layers;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.tree.SortKey;
import io.lakegate.sql.tree.Trees;
import io.lakegate.sql.tree.Window;
import io.lakegate.sql.trino.type.Operations;
import io.lakegate.sql.trino.type.TrinoComparisons;
import io.lakegate.sql.value.Errors;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Checks a whole query for what engines would answer otherwise than Trino, and names its columns.
 */
record TrinoResults(Binding binding) {

  Query shown(Query query) {
    Trees.walk(query, new Keys());
    if (binding.isStored()) {
      return inLowerCase(
          Layers.converted(binding, query, (index, item) -> TrinoTables.asStored(item)));
    }
    query.columns().forEach(column -> requireShown(column.type()));
    return named(query, (index, name) -> name.isEmpty() ? "_col" + index : name);
  }

  Query storable(Query query) {
    Trees.walk(query, new Keys());
    return inLowerCase(
        Layers.converted(
            binding,
            query,
            (index, item) -> Operations.labelled(item, TrinoTables.ofNewColumn(item.type()))));
  }

  private static Query inLowerCase(Query query) {
    return named(query, (index, name) -> name.toLowerCase(Locale.ROOT));
  }

  private static void requireShown(DataType type) {
    if (type.is(TypeKind.TIMESTAMPTZ)) {
      TrinoTypes.requireZone(type);
    } else if (type.equals(DataType.INTERVAL)) {
      throw Errors.unsupported("an interval of months, days and time at once is not supported");
    }
    type.fields().forEach(field -> requireShown(field.type()));
  }

  /** The function is given an empty name for a column that has none. */
  private static Query named(Query query, BiFunction<Integer, String, String> naming) {
    List<Column> given = query.columns();
    List<Column> columns =
        IntStream.range(0, given.size())
            .mapToObj(
                i ->
                    new Column(
                        naming.apply(i, TrinoTypes.fieldName(given.get(i)).orElse("")),
                        given.get(i).type()))
            .toList();
    if (query instanceof Query.With with) {
      return new Query.With(with.ctes(), named(with.body(), naming));
    } else if (query instanceof Query.SetOperation set) {
      return new Query.SetOperation(columns, set.operator(), set.operands());
    } else if (query instanceof Query.Select select) {
      return new Query.Select(
          columns,
          select.items(),
          select.distinct(),
          select.from(),
          select.where(),
          select.grouping(),
          select.order(),
          select.limit(),
          select.offset());
    }
    return new Query.Values(columns, ((Query.Values) query).rows());
  }

  /** Looks at all that rows are sorted or grouped by. */
  private static final class Keys implements Trees.Visitor {

    @Override
    public void query(Query query) {
      if (query instanceof Query.Select select) {
        sorted(select.order());
        if (select.distinct()) {
          grouped(select.items().stream().map(Expr::type));
        }
        if (select.grouping() != null) {
          grouped(select.grouping().keys().stream().map(Expr::type));
        }
      } else if (query instanceof Query.SetOperation set && !set.operator().equals("UNION ALL")) {
        grouped(set.columns().stream().map(Column::type));
      }
    }

    @Override
    public void expression(Expr expression) {
      if (expression instanceof Expr.Aggregate call) {
        sorted(call.modifiers().order());
        Window window = call.modifiers().window();
        if (window != null) {
          sorted(window.order());
          grouped(window.partition().stream().map(Expr::type));
        }
      }
    }

    private static void sorted(List<SortKey> keys) {
      for (SortKey key : keys) {
        if (!TrinoComparisons.isOrderable(key.value().type())) {
          throw TrinoError.TYPE_MISMATCH.error(
              "Type " + TrinoTypes.name(key.value().type()) + " is not orderable");
        }
      }
    }

    private static void grouped(Stream<DataType> types) {
      if (types.anyMatch(TrinoComparisons::hasMap)) {
        throw Errors.unsupported("grouping by maps, or DISTINCT of them, is not supported");
      }
    }
  }
}
