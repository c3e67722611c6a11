package io.lakegate.sql.bind;

import io.lakegate.api.query.StatementKind;
import io.lakegate.api.table.Introspection;
import io.lakegate.api.type.CatalogType;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.Statement;
import io.lakegate.sql.parse.Command;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.parse.SyntaxNode;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.tree.Routine;
import io.lakegate.sql.tree.Trait;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.TypeNames;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * Binds what reads the system catalogs or the session, and finds the queries that read nothing
 * else. With constant arguments a catalog function is computed at once; otherwise DuckDB calls back
 * for each row, so that only the tables in the answer are ever loaded.
 */
final class CatalogBinder {
  private final Binding binding;
  private final List<Statement.SetConfig> changes = new ArrayList<>();
  private boolean introspects;
  private boolean callsBack;

  CatalogBinder(Binding binding) {
    this.binding = binding;
  }

  void note(Routine routine) {
    introspects |= routine.has(Trait.SESSION) || routine.has(Trait.CATALOG);
  }

  /** Calls a routine that has the trait {@link Trait#CATALOG}. No argument is a null constant. */
  Expr call(Routine routine, List<Expr> arguments, DataType type) {
    Introspection catalogs =
        binding
            .context
            .tables()
            .introspection()
            .orElseThrow(() -> Errors.unsupported("there are no system catalogs here"));
    String name = routine.name();
    boolean setsConfig = name.equals("set_config");
    List<Expr> texts = arguments.stream().map(CatalogBinder::text).toList();
    if (texts.stream().allMatch(Expr.Literal.class::isInstance)) {
      List<String> values =
          texts.stream().map(text -> String.valueOf(((Expr.Literal) text).value())).toList();
      if (setsConfig) {
        changes.add(
            new Statement.SetConfig(
                values.get(0), values.get(1), Boolean.parseBoolean(values.get(2))));
      }
      String result = catalogs.call(name, values);
      return new Expr.Literal(
          type, result == null ? null : binding.conversions.parse(result, type));
    }
    if (setsConfig
        && texts.stream().noneMatch(text -> text.anyMatch(Expr.Parameter.class::isInstance))) {
      // pg_dump calls it for the rows of pg_settings that have a name which is not among ours.
      name = "_set_config_by_row";
    }
    callsBack |=
        texts.stream()
            .anyMatch(
                text ->
                    text.anyMatch(
                        part ->
                            !(part instanceof Expr.Parameter)
                                && !(part instanceof Expr.Literal)
                                && part.children().isEmpty()));
    List<Expr> operands = new ArrayList<>(texts);
    operands.addAll(0, List.of(Expr.Literal.of(catalogs.handle()), Expr.Literal.of(name)));
    return new Expr.Cast(binding.calls.call("_catalog", operands), type);
  }

  private static Expr text(Expr value) {
    return value instanceof Expr.Literal literal
        ? Expr.Literal.of(String.valueOf(literal.value()))
        : new Expr.Cast(value, DataType.TEXT);
  }

  /** The cast between a name and a type such as {@code regclass}; null for any other cast. */
  @Nullable Expr cast(Expr value, DataType to) {
    DataType from = value.type();
    if (CatalogType.isReference(to) && (from.kind().isString() || from.is(TypeKind.UNKNOWN))) {
      return binding.calls.call("_" + TypeNames.shown(to) + "_in", value);
    }
    if (CatalogType.isReference(from) && to.kind().isString()) {
      return binding.casts.to(binding.calls.call("_" + TypeNames.shown(from) + "_out", value), to);
    }
    if (from.equals(CatalogType.INT2VECTOR)) {
      Expr array = new Expr.Cast(value, DataType.array(DataType.SMALLINT));
      return binding.casts.to(
          to.kind().isString()
              ? binding.calls.call("array_to_string", array, Expr.Literal.of(" "))
              : array,
          to);
    }
    if (holdsReferences(from) && (to.is(TypeKind.ARRAY) ? to.element() : to).kind().isString()) {
      Expr oids = new Expr.Cast(value, DataType.array(DataType.BIGINT));
      return binding.casts.to(
          binding.calls.call("_names", Expr.Literal.of(TypeNames.shown(from.element())), oids), to);
    }
    return null;
  }

  private static boolean holdsReferences(DataType type) {
    return type.is(TypeKind.ARRAY) && CatalogType.isReference(type.element());
  }

  /** The query as its client reads it, with each reference to an object as that object's name. */
  Query shown(Query bound) {
    Query query = new CatalogColumns(binding).inStoredOrder(bound);
    Predicate<DataType> named =
        type ->
            CatalogType.isReference(type)
                || holdsReferences(type)
                || type.equals(CatalogType.INT2VECTOR);
    return query.columns().stream().map(Column::type).noneMatch(named)
        ? query
        : Layers.converted(
            binding,
            query,
            (index, item) ->
                named.test(item.type()) ? binding.casts.to(item, DataType.TEXT) : item);
  }

  /** Makes a query that reads no lake table, but the catalogs or the session, the gateway's own. */
  BoundStatement classified(Command command, BoundStatement bound) {
    boolean local =
        (introspects || !binding.tables().isEmpty() || command instanceof Command.Arguments)
            && !binding.counters.areCalled()
            && binding.tables().stream()
                .allMatch(table -> Introspection.isCatalogSchema(table.ref().name().schema()));
    if (local && bound.statement() instanceof Statement.Query query) {
      if (changes.size() > setConfigItems(command)) {
        throw Errors.unsupported("set_config must be a whole item of the outermost select list");
      }
      return new BoundStatement(
          new Statement.CatalogQuery(query.query(), List.copyOf(changes)),
          StatementKind.SESSION,
          bound.reads(),
          bound.columns(),
          List.of());
    }
    if (!(command instanceof Command.ExplainRoute) && (callsBack || !changes.isEmpty())) {
      throw Errors.unsupported(
              callsBack
                  ? "in a statement that uses lake tables, catalog functions take only constants"
                  : "set_config cannot be called in a statement that uses lake tables")
          .withHint("Send it as a query of its own.");
    }
    return bound;
  }

  private static long setConfigItems(Command command) {
    List<SqlNode> items =
        command instanceof Command.Query query
                && SyntaxNode.of(query.query()) instanceof Syntax.Select select
            ? select.items()
            : List.of();
    return items.stream()
        .map(SyntaxNode::of)
        .map(item -> item instanceof Syntax.Alias alias ? SyntaxNode.of(alias.operand()) : item)
        .filter(item -> item instanceof Syntax.Call call && call.simpleName().equals("set_config"))
        .count();
  }
}
