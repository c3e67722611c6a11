package io.lakegate.sql.trino;

import io.lakegate.api.error.GatewayException;
import io.lakegate.api.error.TrinoError;
import io.lakegate.sql.parse.GrammarSupport;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.parse.SyntaxNode;
import io.lakegate.sql.parse.TableAction;
import io.lakegate.sql.value.Errors;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Turns the properties of Trino's Iceberg connector into the actions that they stand for. */
final class TableProperties {
  /** Those that are one of Iceberg's under another name. */
  private static final Map<String, String> RENAMED =
      Map.of(
          "format_version", "format-version",
          "max_commit_retry", "commit.retry.num-retries");

  private static final Set<String> SHARED = Set.of("partitioning", "sorted_by");

  private static final Set<String> UNSUPPORTED =
      Set.of(
          "location",
          "data_location",
          "object_store_layout_enabled",
          "orc_bloom_filter_columns",
          "orc_bloom_filter_fpp",
          "parquet_bloom_filter_columns",
          "compression_codec");

  private TableProperties() {}

  /** A null value resets the property. */
  static List<TableAction> actions(String key, @Nullable SqlNode value) {
    if (SHARED.contains(key) || RENAMED.containsKey(key)) {
      return List.of(new TableAction.SetProperty(RENAMED.getOrDefault(key, key), value));
    } else if (key.equals("format") && value != null && text(value).equalsIgnoreCase("parquet")) {
      return List.of(
          new TableAction.SetProperty(
              "write.format.default",
              GrammarSupport.node(value.getParserPosition(), new Syntax.Text("parquet"))));
    } else if (key.equals("extra_properties") && SyntaxNode.of(value) instanceof Syntax.Call map) {
      return extra(map);
    } else if (key.equals("format")
        || key.equals("extra_properties")
        || UNSUPPORTED.contains(key)) {
      throw unsupported(key);
    }
    throw TrinoError.INVALID_TABLE_PROPERTY.error("Table property '" + key + "' does not exist");
  }

  private static List<TableAction> extra(Syntax.Call map) {
    List<List<SqlNode>> sides =
        map.arguments().stream()
            .filter(side -> side.getKind() == SqlKind.ARRAY_VALUE_CONSTRUCTOR)
            .map(SyntaxNode::operands)
            .toList();
    if (!map.simpleName().equals("map")
        || map.arguments().size() != 2
        || sides.size() != 2
        || sides.get(0).size() != sides.get(1).size()) {
      throw unsupported("extra_properties");
    }
    return IntStream.range(0, sides.get(0).size())
        .<TableAction>mapToObj(
            i -> new TableAction.SetProperty(text(sides.get(0).get(i)), sides.get(1).get(i)))
        .toList();
  }

  private static String text(SqlNode value) {
    return SyntaxNode.of(value) instanceof Syntax.Text text ? text.value() : "";
  }

  private static GatewayException unsupported(String key) {
    return Errors.unsupported("this value of the table property " + key + " is not supported")
        .withHint(
            "Tables are written as Parquet, in their catalog's place for them. Give Iceberg's own properties as extra_properties = MAP(ARRAY[…], ARRAY[…]).");
  }
}
