<#-- PostgreSQL's grammar. Its tokens come from PostgresLexer. -->
<#import "../dialect.ftl" as dialect>
<#assign reserved = [
  "ALL", "AND", "ANY", "ARRAY", "AS", "ASC", "ASYMMETRIC", "AUTHORIZATION", "BOTH", "CASE", "CAST",
  "CHECK", "COLLATE", "COLUMN", "CONSTRAINT", "CREATE", "CROSS", "CURRENT_CATALOG", "CURRENT_DATE",
  "CURRENT_ROLE", "CURRENT_SCHEMA", "CURRENT_TIMESTAMP", "CURRENT_USER", "DEFAULT", "DEFERRABLE",
  "DESC", "DISTINCT", "ELSE", "END", "EXCEPT", "FALSE", "FETCH", "FOR", "FOREIGN", "FROM", "FULL",
  "GROUP", "HAVING", "ILIKE", "IN", "INNER", "INTERSECT", "INTO", "IS", "ISNULL", "JOIN", "LATERAL",
  "LEADING", "LEFT", "LIKE", "LIMIT", "LOCALTIME", "LOCALTIMESTAMP", "NATURAL", "NOT", "NOTNULL",
  "NULL", "OFFSET", "ON", "ONLY", "OR", "ORDER", "OUTER", "OVERLAPS", "PLACING", "PRIMARY",
  "REFERENCES", "RETURNING", "RIGHT", "SELECT", "SESSION_USER", "SIMILAR", "SOME", "SYMMETRIC",
  "TABLE", "TABLESAMPLE", "THEN", "TO", "TRAILING", "TRUE", "UNION", "UNIQUE", "USER", "USING",
  "VARIADIC", "WHEN", "WHERE", "WINDOW", "WITH"
]>
<@dialect.grammar name="Postgres" package="io.lakegate.sql.parse" reserved=reserved
    entries=["StatementEof", "ExpressionEof"]
    symbols=["COLON", "DOUBLE_COLON", "SLASH_OR_PERCENT", "CARET"]>
<#list ["statements", "changes", "definitions", "tables", "views", "session", "queries", "expressions", "functions", "types"] as file>
  <#include "/postgres/${file}.ftl">
</#list>
</@dialect.grammar>
