<#-- Function calls, with the forms that use keywords between their arguments. -->

<#-- These need no parentheses. -->
void KeywordFunction() : {}
{
  <CURRENT_DATE> | <CURRENT_TIME> | <CURRENT_TIMESTAMP> | <CURRENT_USER> | <LOCALTIME> | <LOCALTIMESTAMP>
| <UTC_DATE> | <UTC_TIME> | <UTC_TIMESTAMP>
}

void FunctionName() : {}
{
  Name() | <LEFT> | <RIGHT> | <INSERT> | <MOD>
}

<#-- The name decides the form, with quotes or without. -->
SqlNode FunctionCall() :
{ SqlParserPos pos = nextPos(); String name; SqlNode e; SqlNode first; SqlNode second; List<SqlNode> list; }
{
  ( KeywordFunction() | FunctionName() ) { name = fold(text()); }
  ( LOOKAHEAD(1) <LPAREN> | { return call(pos, name); } )
  ( LOOKAHEAD({ name.equals("cast") }) e = Value() RefuseTimeZone() <AS> e = CastType(e)
  | LOOKAHEAD({ name.equals("convert") }) e = Value() ( e = Recoding(e) | LOOKAHEAD(0) RefuseTimeZone() <COMMA> e = CastType(e) )
  | LOOKAHEAD({ name.equals("extract") }) first = Unit() <FROM> e = Value() { e = call(pos, name, first, e); }
  | LOOKAHEAD({ isAny(name, "timestampdiff", "timestampadd") }) first = Unit() <COMMA> second = Value() <COMMA> e = Value()
    { e = name.endsWith("add") ? call(pos, "date_add", e, second, first) : call(pos, name, first, second, e); }
  | LOOKAHEAD({ isAny(name, "date_add", "date_sub", "adddate", "subdate") }) e = DateShift(pos, name)
  | LOOKAHEAD({ name.equals("position") }) first = Arithmetic() <IN> e = Value() { e = call(pos, "locate", first, e); }
  | LOOKAHEAD({ isAny(name, "substring", "substr", "mid") }) e = Value() { second = null; }
    ( <FROM> first = Value() [ <FOR> second = Value() ] | <COMMA> first = Value() [ <COMMA> second = Value() ] )
    { e = call(pos, name, e, first, second); }
  | LOOKAHEAD({ name.equals("trim") }) e = Trim(pos)
  | LOOKAHEAD({ name.equals("char") }) list = Values() { e = call(pos, name, list); } [ e = Recoding(e) ]
  | LOOKAHEAD({ name.equals("json_value") }) e = JsonValue(pos)
  | LOOKAHEAD({ name.equals("get_format") }) Word() { first = text(pos, text()); } <COMMA> e = Value()
    { e = call(pos, name, first, e); }
  | LOOKAHEAD(0) e = PlainCall(pos, name) { return e; } )
  <RPAREN> { return e; }
}

<#-- From after the opening parenthesis. -->
SqlNode PlainCall(SqlParserPos pos, String name) :
{
  boolean star = false; boolean distinct = false; List<SqlNode> args = List.of(); List<SqlNode> order = List.of();
  String separator = ","; Syntax.Window over = null;
}
{
  { if (name.equals("match")) refuse("full-text search"); }
  [ LOOKAHEAD(<STAR>, { name.equals("count") }) <STAR> { star = true; } ]
  [ LOOKAHEAD(1) ( <ALL> | <DISTINCT> { distinct = true; } ) ]
  [ LOOKAHEAD({ !star && getToken(1).kind != RPAREN }) args = Values() ]
  ( LOOKAHEAD({ name.equals("group_concat") }) [ LOOKAHEAD(2) order = OrderBy(true) ] [ <SEPARATOR> separator = StringConstant() ] <RPAREN>
    { return groupConcat(pos, distinct, args, order, separator); }
  | <RPAREN> )
  [ LOOKAHEAD(2) <FROM> <FIRST> ] [ LOOKAHEAD(2) <RESPECT> <NULLS> ]
  [ LOOKAHEAD(2) <IGNORE> <NULLS> { refuse("IGNORE NULLS"); } ]
  [ LOOKAHEAD(1) over = Over() ]
  { return node(pos, new Syntax.Call(List.of(name), args, star, distinct, order, false, null, over)); }
}

SqlNode DateShift(SqlParserPos pos, String name) :
{ String function = name.contains("add") ? "date_add" : "date_sub"; SqlNode point; SqlNode e; }
{
  point = Value() <COMMA>
  ( LOOKAHEAD({ name.startsWith("date_") || startsInterval() }) e = Interval() { return shifted(function, point, e); }
  | e = Value() { return call(pos, function, point, e, text(pos, "day")); } )
}

SqlNode Trim(SqlParserPos pos) : { String function = "trim"; SqlNode unwanted; SqlNode e; }
{
  LOOKAHEAD(1) ( <BOTH> | ( <LEADING> | <TRAILING> ) { function += " " + text(); } ) { unwanted = text(pos, " "); }
  [ LOOKAHEAD({ getToken(1).kind != FROM }) unwanted = Value() ] <FROM> e = Value()
  { return call(pos, function, e, unwanted); }
| e = Value() { unwanted = null; } [ <FROM> { unwanted = e; } e = Value() ] { return call(pos, function, e, unwanted); }
}

void RefuseTimeZone() : {}
{
  [ LOOKAHEAD(2) <AT> <TIME> { refuse("AT TIME ZONE", "Use CONVERT_TZ."); } ]
}

SqlNode Recoding(SqlNode e) : {}
{
  <USING>
  ( LOOKAHEAD(1) <BINARY> { return call(e.getParserPosition(), "cast as binary", e); }
  | CharacterSet() { return call(e.getParserPosition(), "cast as char", e); } )
}

<#-- A cast is a call of "cast as TYPE", with the type's sizes as further arguments. -->
SqlNode CastType(SqlNode e) : { SqlParserPos pos = nextPos(); String type; List<Long> sizes; List<SqlNode> args = listOf(e); }
{
  ( ( <CHAR> | <CHARACTER> | <NCHAR> ) { type = "char"; }
  | ( <DECIMAL> | <DEC> ) { type = "decimal"; }
  | ( ( <DOUBLE> | <REAL> ) { type = "double"; } | ( <SIGNED> | <UNSIGNED> ) { type = text(); } )
    [ <INTEGER> | <INT> | <PRECISION> ]
  | ( <BINARY> | <DATE> | <DATETIME> | <TIME> | <YEAR> | <FLOAT> | <JSON> ) { type = text(); } )
  sizes = Sizes() { for (long size : sizes) args.add(numeral(pos, size)); }
  [ LOOKAHEAD(<CHARACTER> <SET> | <CHARSET>, { type.equals("char") }) ( <CHARACTER> <SET> | <CHARSET> ) CharacterSet() ]
  { return call(pos, "cast as " + type, args); }
}
