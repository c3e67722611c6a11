<#--
  Assembles a dialect's JavaCC grammar from three layers: Calcite's productions, those in common/,
  and the dialect's own. A production replaces an earlier one of the same name, and those that the
  dialect never reaches are left out. So a dialect holds only what is peculiar to it.

  A dialect is a folder with a grammar.ftl that calls the macro below, a Lexer, and a subclass of
  GrammarSupport. It has to define AnyStatement, SelectList, WithQuery, TablePrimary, Prefixed and
  Infix.

  A production starts a line, and its closing brace has a line to itself.
  A choice that JavaCC finds ambiguous stops the build: settle it with LOOKAHEAD.
-->
<#import "calcite.ftl" as calcite>

<#-- These have the same numbers in every grammar. -->
<#assign commonTokens = [
  "IDENTIFIER", "QUOTED_IDENTIFIER", "STRING_CONSTANT", "BYTES_CONSTANT", "NUMBER_CONSTANT",
  "PARAMETER_MARKER", "VARIABLE", "LPAREN", "RPAREN", "LBRACKET", "RBRACKET", "COMMA", "DOT",
  "ARROW", "EQ", "COMPARISON", "PLUS", "MINUS", "STAR", "OTHER_OPERATOR"
]>

<#--
  Writes the grammar of the class {name}Grammar, which extends {name}Support. The body holds the
  dialect's productions.

  entries: the productions that Java calls
  symbols: the dialect's own tokens that are not words
  reserved: the words that cannot be names; every other keyword can
  phrase: how many words of a phrase such as GROUP BY commit the parser to it. With 2, an error
    names the first word, which may have been meant as a name
  calciteEdits: patterns in Calcite's productions, and what replaces them
-->
<#macro grammar name package entries symbols reserved phrase=1 calciteEdits={}>
  <#local layers>
${calcite.productions(calciteEdits)}
    <#list ["statements", "queries", "expressions", "tables", "views"] as file><#include "common/${file}.ftl"></#list>
    <#nested>
  </#local>
  <#local productions = reachable(byName(layers), entries)>
  <#local unreserved = []>
  <#list productions?matches(r"<([A-Z_][A-Z0-9_]+)>") as token>
    <#if !(["EOF"] + commonTokens + symbols + reserved + unreserved)?seq_contains(token?groups[1])>
      <#local unreserved = unreserved[0..] + [token?groups[1]]>
    </#if>
  </#list>
  <@write name>
options { STATIC = false; USER_TOKEN_MANAGER = true; ERROR_REPORTING = false; GENERATE_BOILERPLATE = false; }

PARSER_BEGIN(${name}Grammar)
package ${package};

import static org.apache.calcite.util.Static.RESOURCE;

import com.google.common.collect.ImmutableList;
import io.lakegate.api.table.Counter;
import io.lakegate.api.table.Index;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.Statement;
import io.lakegate.sql.TrinoCommand;
import io.lakegate.sql.parse.*;
import io.lakegate.sql.parse.generated.*;
import java.util.*;
import org.apache.calcite.sql.*;
import org.apache.calcite.sql.fun.*;
import org.apache.calcite.sql.parser.*;

@SuppressWarnings("all")
class ${name}Grammar extends ${name}Support {
  /** Calcite's productions pass this along. Whether a query may stand somewhere is checked later. */
  enum ExprContext { ACCEPT_QUERY, ACCEPT_SUB_QUERY, ACCEPT_NON_QUERY }

  static final Keywords KEYWORDS =
      new Keywords(tokenImage, List.of(${reserved?join(", ")}), List.of(${unreserved?join(", ")}));
}
PARSER_END(${name}Grammar)

<@anyOf "CommonToken" commonTokens/>
<@anyOf "OwnSymbol" symbols/>
<@anyOf "ReservedKeyWord" reserved/>
<@anyOf "NonReservedKeyWord" unreserved/>
${productions}
  </@write>
</#macro>

<#-- JavaCC numbers the tokens in the order in which it meets them. -->
<#macro anyOf name tokens>
void ${name}() : {} { <#list tokens as token><${token}><#sep> | </#list> }
</#macro>

<#function byName text>
  <#local productions = {}>
  <#list text?matches(r"(?ms)^\w[^\n(]* (\w+)\(.*?\n\}$(?!\n\{)") as production>
    <#local productions += {production?groups[1]: production?string}>
  </#list>
  <#return productions>
</#function>

<#function reachable productions entries>
  <#local text = entries?map(name -> productions[name])?join("\n\n")>
  <#local found = entries>
  <#list text?matches(r"(?<![.\w]|new )(\w+)\(") as call>
    <#if !found?seq_contains(call?groups[1]) && productions[call?groups[1]]??>
      <#local found = found[0..] + [call?groups[1]]>
    </#if>
  </#list>
  <#return (found?size == entries?size)?then(text, reachable(productions, found))>
</#function>

<#-- A grammar that has not changed keeps its date, so that JavaCC and the compiler skip it. -->
<#macro write name>
  <#local text><#nested></#local>
  <#local file = name + ".jj">
  <@pp.dropOutputFile/>
  <#if !pp.outputFileExists("/" + file) || pp.loadData("text", pp.outputRoot + file, "UTF-8") != text>
    <@pp.nestOutputFile name="/" + file>${text}</@pp.nestOutputFile>
  </#if>
</#macro>
