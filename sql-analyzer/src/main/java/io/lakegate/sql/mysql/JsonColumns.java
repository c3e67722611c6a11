package io.lakegate.sql.mysql;

import static io.lakegate.sql.mysql.MysqlSupport.numeral;
import static io.lakegate.sql.mysql.MysqlSupport.text;
import static io.lakegate.sql.parse.GrammarSupport.call;
import static io.lakegate.sql.parse.GrammarSupport.node;

import io.lakegate.sql.mysql.value.MysqlJson;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.parse.SyntaxNode;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * Turns {@code JSON_TABLE} into a lateral query. One function gives its rows as texts, by a layout
 * that is itself JSON, and the query casts them.
 */
final class JsonColumns {
  private static final String ROW = "json_table row";

  private final SqlParserPos at;
  private final List<SqlNode> items = new ArrayList<>();

  JsonColumns(SqlParserPos at) {
    this.at = at;
  }

  /** One column, or what {@code JSON_VALUE} returns, as the grammar fills it in. */
  static final class Cell {
    private final String type;
    private final List<Long> sizes;
    private final Map<String, String> layout = MysqlJson.fields("{}");
    boolean unsigned;
    boolean exists;
    String path = "$";
    @Nullable String collation;

    Cell(String type, List<Long> sizes) {
      this.type = type;
      this.sizes = sizes;
    }

    /**
     * The event is {@code empty} or {@code error}. A default stands as a string, and failing as
     * true.
     */
    void fallBack(String event, boolean fails, @Nullable SqlNode value) {
      Syntax constant = value == null ? null : SyntaxNode.of(value);
      if (constant instanceof Syntax.Text text) {
        layout.put(event, Json.quoted(text.value()));
      } else if (constant instanceof Syntax.Numeral number) {
        layout.put(event, Json.quoted(number.digits()));
      } else if (value != null) {
        throw Errors.unsupported("a DEFAULT other than a string or a number is not supported here");
      } else if (fails) {
        layout.put(event, "true");
      }
    }

    SqlNode value(SqlParserPos at, SqlNode document, SqlNode written) {
      return cast(at, call(at, "json_value", document, written, text(at, layout())));
    }

    private String layout() {
      layout.put("type", Json.quoted(family()));
      layout.put("sizes", sizes.toString());
      layout.put(
          "bits",
          String.valueOf(
              switch (type) {
                case "bool", "boolean", "tinyint" -> 8;
                case "smallint" -> 16;
                case "mediumint" -> 24;
                case "int", "integer" -> 32;
                default -> 64;
              }));
      layout.put("path", Json.quoted(path));
      layout.put("exists", String.valueOf(exists));
      return MysqlJson.object(layout);
    }

    /** The type of the cast that reads the cell's text. */
    private String family() {
      return switch (type) {
        case "ordinality" -> type;
        case "bool",
            "boolean",
            "tinyint",
            "smallint",
            "mediumint",
            "int",
            "integer",
            "bigint",
            "signed" ->
            unsigned ? "unsigned" : "signed";
        case "decimal", "dec", "numeric", "fixed" -> "decimal";
        case "double", "real" -> "double";
        case "char", "nchar", "varchar", "nvarchar", "tinytext", "text", "mediumtext", "longtext" ->
            "char";
        case "datetime", "timestamp" -> "datetime";
        case "unsigned", "float", "date", "time", "json" -> type;
        default ->
            throw Errors.unsupported("a value of type " + type + " cannot be taken from JSON");
      };
    }

    private SqlNode cast(SqlParserPos at, SqlNode text) {
      boolean integer =
          family().equals("ordinality")
              || family().equals("signed")
              || (unsigned && !type.equals("bigint") && family().equals("unsigned"));
      List<SqlNode> arguments = new ArrayList<>(List.of(text));
      if (Set.of("decimal", "datetime", "time").contains(family())) {
        sizes.forEach(size -> arguments.add(numeral(at, size)));
      }
      SqlNode value =
          call(
              at,
              family().equals("json")
                  ? "json as written"
                  : "cast as " + (integer ? "signed" : family()),
              arguments);
      return collation == null ? value : call(at, "collate", value, text(at, collation));
    }
  }

  /** Gives the column's layout. */
  String add(String name, Cell cell) {
    cell.layout.put("index", String.valueOf(items.size()));
    SqlNode text =
        call(at, "json_table cell", new SqlIdentifier(ROW, at), numeral(at, items.size()));
    items.add(ColumnNames.aliased(at, cell.cast(at, text), name));
    return cell.layout();
  }

  static String rows(String path, List<String> columns) {
    return "{\"path\": " + Json.quoted(path) + ", \"columns\": " + MysqlJson.array(columns) + "}";
  }

  SqlNode table(SqlNode document, String layout) {
    SqlNode rows =
        call(at, "json_table rows", document, text(at, layout), numeral(at, items.size()));
    SqlNode from =
        node(at, new Syntax.Alias(node(at, new Syntax.TableFunction(rows, false)), ROW, List.of()));
    return node(
        at,
        new Syntax.Derived(
            node(at, new Syntax.Select(false, List.of(), items, from, null, null, null, Map.of())),
            true));
  }
}
