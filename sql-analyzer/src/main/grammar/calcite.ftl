<#-- Cuts productions out of the template in Calcite's jar. -->

<#-- Each with the checksum of the text that was reviewed, so that no upgrade changes one unseen. -->
<#assign checksums = {
  "AddExpression": 458312, "AddExpressions": 735938, "ExpressionCommaList": 490441,
  "OrderedQueryOrExpr": 56648, "QueryOrExpr": 896896, "addWith": 449512, "WithList": 676294,
  "AddWithItem": 488811, "BinaryQueryOperator": 102495, "ExplicitTable": 985074, "Where": 348461,
  "GroupBy": 511621, "GroupingElementList": 30142, "AddGroupingElement": 761085, "Having": 182355,
  "Natural": 406321, "OrderBy": 717675, "OrderItemList": 893684, "WindowRange": 964569,
  "WindowExclusion": 491720, "SimpleIdentifier": 527819, "AddSimpleIdentifiers": 681666,
  "ParenthesizedSimpleIdentifierList": 928096
}>

<#-- Patterns, and what replaces them. -->
<#assign adaptations = {
  <#-- Calcite's Span wants Calcite's parser class. -->
  r"\.end\(this\)": ".add(getPos()).pos()",
  <#-- These words may also be names. -->
  "<(RECURSIVE|ROLLUP|CUBE)>": "LOOKAHEAD(2) <$1>",
  <#-- MINUS is Oracle's. -->
  r"(?s)\|\s*<SET_MINUS>.*?\}\s*\}": "",
  <#-- Dialects differ in what may stand here. -->
  r"ParenthesizedExpression\(ExprContext\.ACCEPT_QUERY\)": "WithQuery()",
  r"Expression\(ExprContext\.ACCEPT_NON_QUERY\)": "FrameOffset()"
}>

<#function productions edits>
  <#local text = "">
  <#list checksums?keys as name>
    <#local text += cut(name) + "\n">
  </#list>
  <#list adaptations + edits as pattern, replacement>
    <#if text?matches(pattern)?size == 0>
      <#stop "Calcite's productions no longer have the pattern " + pattern>
    </#if>
    <#local text = text?replace(pattern, replacement, "r")>
  </#list>
  <#return text>
</#function>

<#function cut name>
  <#local found = calciteTemplate?matches(r"(?ms)^\w[^\n(]* " + name + r"\(.*?\n\}\n(?=\n)")>
  <#if found?size != 1>
    <#stop "Calcite's grammar has " + found?size + " productions named " + name>
  </#if>
  <#local text = found[0]?string sum = checksum(text)>
  <#if sum != checksums[name]>
    <#stop "Calcite has changed " + name + ". Review it, then give it the checksum " + sum
        + " in calcite.ftl:\n" + text>
  </#if>
  <#return text>
</#function>

<#-- Layout does not count. -->
<#function checksum text>
  <#local sum = 0>
  <#list text?matches(r"\S") as character>
    <#local sum = (sum * 97 + alphabet?index_of(character) + 2) % 999983>
  </#list>
  <#return sum>
</#function>

<#assign alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
    + "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~">
