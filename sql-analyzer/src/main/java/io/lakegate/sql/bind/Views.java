package io.lakegate.sql.bind;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableVersion;
import io.lakegate.api.table.ViewDefinition;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.ViewShape;
import io.lakegate.sql.parse.SyntaxNode;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.value.Errors;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.sql.SqlIdentifier;

/**
 * Puts each view that a statement names in its place, as a subquery. Its tables are then the
 * statement's own, with the reader's guards, and no engine ever hears of the view.
 */
final class Views {
  private static final int MAX_DEPTH = 64;
  private static final int MAX_MENTIONS = 10_000;

  /** The views whose queries are being bound, the outermost first. */
  private final Set<TableName> open = new LinkedHashSet<>();

  /**
   * The nulls that stand in for columns which a view names and the reader lacks, so that it keeps
   * its shape. The text says what has become of the column, and is empty if a mask excludes it.
   */
  private final Map<Expr.ColumnRef, String> absent = new HashMap<>();

  /** What the outermost views name, and what the last of them calls its columns. */
  final List<ViewShape.Read> reads = new ArrayList<>();

  List<String> ownNames = List.of();

  private int mentions;

  /** Whether the statement has named a view, and no view's query is still being bound. */
  boolean areAllBound() {
    return mentions > 0 && open.isEmpty();
  }

  /** What a name in {@code FROM} stands for, in a statement or inside a view. */
  FromBinder.Bound source(
      Binding binding, SqlIdentifier name, TableVersion version, FromBinder from) {
    ViewSources sources = binding.sources;
    String alias = name.names.get(name.names.size() - 1);
    TableNames.Found found;
    if (sources == null) {
      TableNames names = new TableNames(binding.context, binding.conventions);
      Optional<TableNames.Found> table = names.find(name.names, version);
      Optional<Query> sequence =
          table.isEmpty() ? binding.counters.row(name.names) : Optional.empty();
      if (sequence.isPresent()) {
        FromBinder.Bound row = from.derived(sequence.get(), false);
        return FromBinder.Bound.of(row.from(), alias, null, row.columns());
      }
      found = table.orElseGet(() -> names.existing(name.names, version));
    } else {
      found = sources.find(name, version);
      if (open.size() == 1) {
        reads.add(
            new ViewShape.Read(found.ref().name(), SyntaxNode.position(name), name.isSimple()));
      }
    }
    FromBinder.Bound bound =
        found.view() == null ? from.scan(found, alias) : expand(binding, found, alias);
    if (sources != null) {
      bound = asTheViewSees(binding, sources, name, found, bound);
    }
    return FromBinder.Bound.of(
        bound.from(),
        alias,
        bound.relations().get(0).table(),
        binding.rules.seen(found.ref(), bound.columns()));
  }

  private FromBinder.Bound asTheViewSees(
      Binding binding,
      ViewSources sources,
      SqlIdentifier name,
      TableNames.Found found,
      FromBinder.Bound bound) {
    Map<String, Expr> present = new HashMap<>();
    bound.columns().forEach(each -> present.put(each.name(), sources.seen(binding, each.value())));
    Map<String, DataType> stored = new HashMap<>();
    ViewSources.stored(found).forEach(column -> stored.put(column.name(), column.type()));
    List<String> visible = bound.columns().stream().map(Scope.Named::name).toList();
    List<String> wanted =
        sources
            .columns(name, found, visible)
            .orElseGet(() -> ViewSources.stored(found).stream().map(TableColumn::name).toList());
    From source = bound.from();
    List<String> lacking = wanted.stream().filter(each -> !present.containsKey(each)).toList();
    if (!lacking.isEmpty()) {
      List<Expr> nulls =
          lacking.stream()
              .<Expr>map(each -> new Expr.Literal(stored.getOrDefault(each, DataType.TEXT), null))
              .toList();
      From.Derived row =
          new From.Derived(
              binding.newId(),
              Query.Select.of(Layers.unnamed(nulls), nulls, null, Expr.Literal.TRUE),
              false);
      source = new From.Join(From.Kind.INNER, source, row, Expr.Literal.TRUE);
      List<Expr> standIns = row.columnRefs();
      for (int i = 0; i < lacking.size(); i++) {
        String column = lacking.get(i);
        present.put(column, standIns.get(i));
        absent.put(
            (Expr.ColumnRef) standIns.get(i),
            stored.containsKey(column)
                ? ""
                : "column \"%s\" of \"%s\" no longer exists"
                    .formatted(column, found.ref().name().name()));
      }
    }
    return FromBinder.Bound.of(
        source,
        bound.relations().get(0).name(),
        found.ref().name(),
        wanted.stream()
            .map(each -> new Scope.Named(each, requireNonNull(present.get(each))))
            .toList());
  }

  /** The view's rows. A column that is computed from one that the reader lacks is left out. */
  FromBinder.Bound expand(Binding binding, TableNames.Found found, String alias) {
    TableName name = found.ref().name();
    ViewDefinition view = requireNonNull(found.view());
    if (!found.ref().version().equals(TableVersion.CURRENT)) {
      throw new GatewayException(
          ErrorCode.WRONG_OBJECT_TYPE, "\"" + name.name() + "\" is a view, and has no snapshots");
    }
    int firstTable = binding.tables().size();
    Query query = answered(binding, name, view);
    ownNames = query.columns().stream().map(Column::name).toList();
    List<From.Table> tables = binding.tables().subList(firstTable, binding.tables().size());
    ViewGuards guards = new ViewGuards(name, view, query, tables);
    guards.requireFiltersBeneath();
    ColumnFlow flow = absent.isEmpty() ? null : new ColumnFlow(query, absent::containsKey);
    if (flow != null) {
      requirePresent(name, flow.deciding(), true);
    }
    From.Derived source = new From.Derived(binding.newId(), query, false);
    List<Expr> values = source.columnRefs();
    List<Scope.Named> columns = new ArrayList<>();
    for (int i = 0; i < view.columns().size(); i++) {
      String column = view.columns().get(i).name();
      Set<Expr.ColumnRef> needed = flow == null ? Set.of() : flow.into(i);
      requirePresent(name, needed, false);
      if (needed.isEmpty()) {
        guards
            .masked(i, values.get(i))
            .ifPresent(each -> columns.add(new Scope.Named(column, each)));
      }
    }
    return guards.masksAny()
        ? computed(binding, source, alias, name, columns)
        : FromBinder.Bound.of(source, alias, name, columns);
  }

  /** An outer join must be able to make a mask's constant null. */
  private static FromBinder.Bound computed(
      Binding binding, From source, String alias, TableName name, List<Scope.Named> columns) {
    List<Expr> items = columns.stream().map(Scope.Named::value).toList();
    List<Column> named =
        columns.stream().map(each -> new Column(each.name(), each.value().type())).toList();
    From.Derived masked =
        new From.Derived(
            binding.newId(), Query.Select.of(named, items, source, Expr.Literal.TRUE), false);
    return FromBinder.Bound.of(masked, alias, name, FromBinder.positional(masked.id(), named));
  }

  private void requirePresent(TableName view, Set<Expr.ColumnRef> used, boolean evenIfExcluded) {
    for (Expr.ColumnRef column : used) {
      String fate = absent.getOrDefault(column, "");
      if (!fate.isEmpty()) {
        throw new GatewayException(
                ErrorCode.UNDEFINED_COLUMN, "view \"" + view.name() + "\" cannot be read: " + fate)
            .withHint("Replace the view, or drop it.");
      } else if (evenIfExcluded) {
        throw new GatewayException(
            ErrorCode.INSUFFICIENT_PRIVILEGE,
            "the rows of view \"" + view.name() + "\" depend on a column that is hidden from you");
      }
    }
  }

  /** The query in the first of its dialects that can be answered, with the declared columns. */
  private Query answered(Binding binding, TableName name, ViewDefinition view) {
    for (ViewDialect dialect : ViewDialect.values()) {
      Optional<String> sql = dialect.in(view.sql());
      if (sql.isPresent()) {
        Set<Expr.ColumnRef> earlier = Set.copyOf(absent.keySet());
        try {
          Query query = bind(binding, ViewQuery.stored(binding, name, view, dialect, sql.get()));
          return fitted(binding, query, view, dialect);
        } catch (GatewayException e) {
          // A column that has gone has no type, so a fault in the types is likely to come from it.
          requirePresent(name, Sets.difference(absent.keySet(), earlier), false);
          throw told(e, name, view, dialect);
        }
      }
    }
    throw Errors.unsupported(
            "view \"%s\" is written in %s, which the gateway cannot read"
                .formatted(name.name(), String.join(" and ", view.sql().keySet())))
        .withHint("Query it in that engine, or make a view of it here.");
  }

  /** Binds a view's query by the rules of its own dialect. */
  Query bind(Binding binding, ViewQuery view) {
    if (open.contains(view.name())) {
      throw new GatewayException(
          ErrorCode.INVALID_OBJECT_DEFINITION,
          "view \"" + view.name().name() + "\" is defined in terms of itself");
    } else if (open.size() == MAX_DEPTH || ++mentions > MAX_MENTIONS) {
      throw new GatewayException(
          ErrorCode.STATEMENT_TOO_COMPLEX,
          "a statement can read views %d deep, and %d times in all"
              .formatted(MAX_DEPTH, MAX_MENTIONS));
    }
    open.add(view.name());
    try {
      Binding inner = new Binding(binding, view);
      return inner.rules.shown(inner.queries.bind(view.syntax(), Scope.EMPTY));
    } finally {
      open.remove(view.name());
    }
  }

  private static Query fitted(
      Binding binding, Query query, ViewDefinition view, ViewDialect dialect) {
    int declared = view.columns().size();
    // Spark takes the first columns, so that its views outlive a table's new ones.
    if (dialect == ViewDialect.SPARK
        ? query.columns().size() < declared
        : query.columns().size() != declared) {
      throw new GatewayException(
          ErrorCode.INVALID_OBJECT_DEFINITION,
          "its query gives %d columns, and it declares %d"
              .formatted(query.columns().size(), view.columns().size()));
    }
    return !dialect.isForeign()
        ? query
        : Layers.converted(
            binding,
            query,
            (index, item) ->
                index < declared
                    ? asDeclared(binding, item, view.columns().get(index), view)
                    : item);
  }

  /** The engine has recorded its own type for each column, which is a check on ours. */
  private static Expr asDeclared(
      Binding binding, Expr value, TableColumn column, ViewDefinition view) {
    DataType type = value.type();
    DataType declared = column.type();
    if (view.guards().any() && (type.kind().isString() || !type.fields().isEmpty())) {
      return value; // as a mask has left it
    } else if (type.carrier().equals(declared)
        || (!declared.fields().isEmpty() && type.is(declared.kind()))) {
      return value;
    } else if (value.isNullConstant()
        || (type.is(declared.kind()) && type.scale() == declared.scale())
        || (type.is(TypeKind.INTEGER) && declared.is(TypeKind.BIGINT))
        || (type.kind().isString() && declared.is(TypeKind.UUID))) {
      return binding.casts.to(value, declared);
    }
    throw Errors.unsupported(
        "column \"%s\" as %s, while it is declared as %s".formatted(column.name(), type, declared));
  }

  /**
   * A fault in a view's text, which the client has not sent, so no position means anything to it.
   * The fault may name what a reader's guards hide.
   */
  private static GatewayException told(
      GatewayException fault, TableName name, ViewDefinition view, ViewDialect dialect) {
    String start = "view \"" + name.name() + "\" cannot be read";
    if (fault.code().category() != ErrorCode.Category.USER
        || fault.code() == ErrorCode.STATEMENT_TOO_COMPLEX) {
      return withoutPosition(fault, fault.getMessage());
    } else if (dialect.isForeign() && fault.code() != ErrorCode.UNDEFINED_TABLE) {
      return Errors.unsupported(
              "%s: it is written for %s, and the gateway cannot be sure of that engine's answer%s"
                  .formatted(
                      start,
                      dialect.label(),
                      view.guards().any() ? "" : " (" + fault.getMessage() + ")"))
          .withHint(
              fault
                  .hint()
                  .filter(hint -> fault.code() == ErrorCode.FEATURE_NOT_SUPPORTED)
                  .orElse("Query it in that engine, or make a view of it here."));
    } else if (view.guards().any() && fault.code() != ErrorCode.FEATURE_NOT_SUPPORTED) {
      return new GatewayException(fault.code(), start)
          .withHint("It needs something that is missing, or that your guards hide or mask.");
    }
    return withoutPosition(fault, start + ": " + fault.getMessage());
  }

  static GatewayException withoutPosition(GatewayException fault, String message) {
    GatewayException bare = new GatewayException(fault.code(), message, fault.getCause());
    return fault.hint().map(bare::withHint).orElse(bare);
  }
}
