<#-- Trino's grammar. Its tokens come from TrinoLexer. -->
<#import "../dialect.ftl" as dialect>
<#assign reserved = [
  "ALTER", "AND", "AS", "BETWEEN", "BY", "CASE", "CAST", "CONSTRAINT", "CREATE", "CROSS", "CUBE",
  "CURRENT_CATALOG", "CURRENT_DATE", "CURRENT_PATH", "CURRENT_ROLE", "CURRENT_SCHEMA", "CURRENT_TIME",
  "CURRENT_TIMESTAMP", "CURRENT_USER", "DEALLOCATE", "DELETE", "DESCRIBE", "DISTINCT", "DROP", "ELSE",
  "END", "ESCAPE", "EXCEPT", "EXISTS", "EXTRACT", "FALSE", "FOR", "FROM", "FULL", "GROUP", "GROUPING",
  "HAVING", "IN", "INNER", "INSERT", "INTERSECT", "INTO", "IS", "JOIN", "JSON_ARRAY", "JSON_EXISTS",
  "JSON_OBJECT", "JSON_QUERY", "JSON_TABLE", "JSON_VALUE", "LEFT", "LIKE", "LISTAGG", "LOCALTIME",
  "LOCALTIMESTAMP", "NATURAL", "NORMALIZE", "NOT", "NULL", "ON", "OR", "ORDER", "OUTER", "PREPARE",
  "RECURSIVE", "RIGHT", "ROLLUP", "SELECT", "TABLE", "THEN", "TRIM", "TRUE", "UESCAPE", "UNION",
  "UNNEST", "USING", "VALUES", "WHEN", "WHERE", "WITH"
]>
<@dialect.grammar name="Trino" package="io.lakegate.sql.trino" reserved=reserved
    entries=["StatementEof", "ExpressionEof"]
    symbols=["COLON", "SLASH_OR_PERCENT", "CONCATENATION", "LAMBDA_ARROW"]
    calciteEdits={r"LOOKAHEAD\(2\)\s+<COMMA>": "LOOKAHEAD(1) <COMMA>"}>
<#list ["statements", "changes", "definitions", "session", "queries", "expressions", "functions", "json", "types"] as file>
  <#include "/trino/${file}.ftl">
</#list>
</@dialect.grammar>
