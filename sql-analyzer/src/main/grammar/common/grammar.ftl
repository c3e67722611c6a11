<#-- Gives the dialects one Token class, and Java the numbers of their common tokens. -->
<#import "../dialect.ftl" as dialect>
<@dialect.write "Common">
options { STATIC = false; USER_TOKEN_MANAGER = true; ERROR_REPORTING = false; }

PARSER_BEGIN(Common)
package io.lakegate.sql.parse.generated;

@SuppressWarnings("all")
class Common {}
PARSER_END(Common)

<@dialect.anyOf "CommonToken" dialect.commonTokens/>

<#-- After a grammar that looks ahead, JavaCC writes code that compiles only if the next does too. -->
void LooksAhead() : {} { LOOKAHEAD(2) <DOT> <STAR> | <DOT> }
</@dialect.write>
