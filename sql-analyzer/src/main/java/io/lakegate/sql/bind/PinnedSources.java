package io.lakegate.sql.bind;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.Quoting;
import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.table.TableVersion;
import io.lakegate.api.table.ViewDefinition;
import io.lakegate.sql.parse.SqlParser;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.parse.SyntaxNode;
import io.lakegate.sql.value.Errors;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.sql.SqlIdentifier;

/**
 * The sources of a view that was made here. Its properties say which table each name stood for, and
 * which columns that had, as {@code "shop"."orders"("id", "total")}. So neither a search path nor a
 * new column changes what the view means, as neither does in PostgreSQL and MySQL.
 *
 * @param names resolves what the properties do not
 * @param recording whether the view is being made, and the properties are to be filled
 */
record PinnedSources(
    TableName view, TableNames names, Map<String, String> properties, boolean recording)
    implements ViewSources {
  private static final String SOURCE = ViewDefinition.QUERY_PROPERTIES + "source.";

  @Override
  public TableNames.Found find(SqlIdentifier name, TableVersion version) {
    Optional<List<String>> pinned = pinned(name).map(Syntax.Call::name);
    if (pinned.isEmpty()) {
      return names.existing(name.names, version);
    }
    List<String> parts = pinned.get();
    int last = parts.size() - 1;
    return names
        .in(new SchemaName(last > 1 ? parts.get(0) : view.catalog(), parts.get(last - 1)))
        .existing(parts.subList(last - 1, last + 1), version);
  }

  @Override
  public Optional<List<String>> columns(
      SqlIdentifier name, TableNames.Found source, List<String> visible) {
    boolean current = source.ref().version().equals(TableVersion.CURRENT);
    if (recording && (current || !properties.containsKey(key(name)))) {
      properties.put(
          key(name), quoted(parts(source.ref()), ".") + "(" + quoted(visible, ", ") + ")");
    }
    if (recording) {
      return Optional.of(visible);
    }
    // A past version gains no columns.
    return pinned(name)
        .filter(call -> current)
        .map(
            call ->
                call.arguments().stream().map(each -> ((SqlIdentifier) each).getSimple()).toList());
  }

  /** The view's own catalog is left out, since its name is only the configuration's. */
  private List<String> parts(TableRef ref) {
    TableName table = ref.name();
    if (table.schema().equals(TableName.TEMP_SCHEMA) && !view.schema().equals(table.schema())) {
      throw Errors.unsupported(
          "only a temporary view can read the temporary relation \"" + table.name() + "\"");
    }
    List<String> parts = new ArrayList<>();
    if (!table.catalog().equals(view.catalog())) {
      parts.add(table.catalog());
    }
    parts.add(table.schema());
    parts.add(table.name() + (ref.metadata() == null ? "" : "$" + ref.metadata().sqlName()));
    return parts;
  }

  private Optional<Syntax.Call> pinned(SqlIdentifier name) {
    String text = recording ? null : properties.get(key(name));
    if (text == null) {
      return Optional.empty();
    } else if (SyntaxNode.of(SqlParser.expression(text)) instanceof Syntax.Call call
        && call.name().size() > 1
        && call.arguments().stream()
            .allMatch(each -> each instanceof SqlIdentifier column && column.isSimple())) {
      return Optional.of(call);
    }
    throw new GatewayException(
        ErrorCode.INVALID_OBJECT_DEFINITION, "the property " + key(name) + " is damaged");
  }

  private static String key(SqlIdentifier name) {
    return SOURCE + quoted(name.names, ".");
  }

  private static String quoted(List<String> names, String separator) {
    return names.stream().map(Quoting::identifier).collect(joining(separator));
  }
}
