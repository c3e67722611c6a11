<#-- MySQL's grammar. Its tokens come from MysqlLexer. -->
<#import "../dialect.ftl" as dialect>
<#-- MySQL's reserved words, as far as they can follow or start an expression or a table. -->
<#assign reserved = [
  "ALL", "AND", "AS", "ASC", "BETWEEN", "BINARY", "BOTH", "BY", "CASE", "CHECK", "COLLATE",
  "COLUMN", "CONSTRAINT", "CREATE", "CROSS", "CURRENT_DATE", "CURRENT_TIME", "CURRENT_TIMESTAMP",
  "CURRENT_USER", "DEFAULT", "DELETE", "DESC", "DISTINCT", "DISTINCTROW", "DIV", "DROP", "DUAL",
  "ELSE", "EXCEPT", "EXISTS", "FALSE", "FETCH", "FOR", "FORCE", "FOREIGN", "FROM", "FULLTEXT",
  "GROUP", "GROUPS", "HAVING", "IGNORE", "IN", "INDEX", "INNER", "INSERT", "INTERSECT", "INTERVAL",
  "INTO", "IS", "JOIN", "KEY", "LATERAL", "LEADING", "LEFT", "LIKE", "LIMIT", "LOCALTIME",
  "LOCALTIMESTAMP", "LOCK", "MOD", "NATURAL", "NOT", "NULL", "ON", "OR", "ORDER", "OUTER", "OVER",
  "PARTITION", "PRIMARY", "RANGE", "REFERENCES", "REGEXP", "RIGHT", "RLIKE", "ROWS", "SELECT",
  "SET", "SPATIAL", "STRAIGHT_JOIN", "TABLE", "THEN", "TO", "TRAILING", "TRUE", "UNION", "UNIQUE",
  "UPDATE", "USE", "USING", "UTC_DATE", "UTC_TIME", "UTC_TIMESTAMP", "VALUES", "WHEN", "WHERE",
  "WINDOW", "WITH", "XOR"
]>
<#-- The edit: a comma in a list always leads to another item, so an error lies in that item. -->
<@dialect.grammar name="Mysql" package="io.lakegate.sql.mysql" reserved=reserved phrase=2
    entries=["StatementEof", "ExpressionEof"]
    symbols=["ASSIGN", "NULL_SAFE_EQ", "JSON_ARROW", "DOUBLE_PIPE", "DOUBLE_AMPERSAND", "TILDE", "BANG",
        "LBRACE", "RBRACE", "LSUBSCRIPT", "RSUBSCRIPT"]
    calciteEdits={r"LOOKAHEAD\(2\)\s+<COMMA>": "LOOKAHEAD(1) <COMMA>"}>
<#list ["statements", "changes", "definitions", "tables", "views", "session", "load", "queries", "expressions", "functions", "json"] as file>
  <#include "/mysql/${file}.ftl">
</#list>
</@dialect.grammar>
