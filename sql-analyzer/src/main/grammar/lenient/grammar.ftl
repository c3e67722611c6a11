<#--
  Reads SQL that has already run on Snowflake, Spark or Trino. Its tokens come from LenientLexer.
  It validates nothing, and what it does not know becomes a node with only the names and subqueries in it.
-->
<#import "../dialect.ftl" as dialect>
<#assign reserved = [
  "AND", "AS", "BETWEEN", "CASE", "CROSS", "DISTINCT", "ELSE", "END", "EXCEPT", "FALSE", "FROM", "FULL",
  "GROUP", "HAVING", "IN", "INNER", "INTERSECT", "IS", "JOIN", "LATERAL", "LEFT", "LIKE", "NATURAL", "NOT",
  "NULL", "ON", "OR", "ORDER", "OUTER", "QUALIFY", "RIGHT", "SELECT", "THEN", "TRUE", "UNION", "USING",
  "WHEN", "WHERE", "WITH"
]>
<@dialect.grammar name="Lenient" package="io.lakegate.sql.foreign.lenient" reserved=reserved
    entries=["AnyStatement"] symbols=["COLON", "DOUBLE_COLON", "SLASH_OR_PERCENT", "CONCATENATION"]>
<#list ["queries", "expressions"] as file>
  <#include "/lenient/${file}.ftl">
</#list>
</@dialect.grammar>
