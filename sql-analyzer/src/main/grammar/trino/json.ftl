<#-- The standard's JSON functions. Their clauses become arguments, as StandardJson describes. -->

SqlNode JsonCall() : { SqlNode e; }
{
  ( e = JsonExists() | e = JsonValue() | e = JsonQuery() | e = JsonBuilder() ) { return e; }
}

List<SqlNode> JsonInput() : { SqlNode e; List<SqlNode> args; }
{
  <LPAREN> e = Value() [ JsonFormat() ] { args = listOf(e); } <COMMA> e = Text() { args.add(e); }
  [ <PASSING> { refuse("PASSING in a JSON path"); } ] { return args; }
}

void JsonFormat() : {}
{
  <FORMAT> <JSON> [ <ENCODING> { refuse("ENCODING of JSON"); } ]
}

void JsonReturning() : {}
{
  <RETURNING> { if (!CastType().resolved().equals(DataType.TEXT)) refuse("RETURNING of any type but varchar here"); }
  [ JsonFormat() ]
}

void JsonFailure() : {}
{
  <ERROR> { refuse("ERROR ON EMPTY or ERROR ON ERROR"); }
}

SqlNode JsonExists() : { SqlParserPos pos = nextPos(); List<SqlNode> args; SqlNode onError = SqlLiteral.createBoolean(false, pos); }
{
  <JSON_EXISTS> args = JsonInput()
  [ ( <TRUE> { onError = SqlLiteral.createBoolean(true, pos); } | <FALSE> | <UNKNOWN> { onError = SqlLiteral.createNull(pos); } | JsonFailure() )
    <ON> <ERROR> ]
  <RPAREN> { args.add(onError); return call(pos, "json_exists", args); }
}

SqlNode JsonValue() :
{ SqlParserPos pos = nextPos(); List<SqlNode> args; SqlNode none = SqlLiteral.createNull(pos); SqlNode type = null; SqlNode onEmpty = none; SqlNode onError = none; SqlNode e; TypeName name; }
{
  <JSON_VALUE> args = JsonInput() [ <RETURNING> name = CastType() { type = node(pos, new Syntax.Cast(none, name)); } ]
  [ e = JsonDefault() <ON> ( <ERROR> { onError = e; } | <EMPTY> { onEmpty = e; } [ onError = JsonDefault() <ON> <ERROR> ] ) ]
  <RPAREN> { args.addAll(List.of(type == null ? none : type, onEmpty, onError)); return call(pos, "json_value", args); }
}

SqlNode JsonDefault() : { SqlNode e = SqlLiteral.createNull(nextPos()); }
{
  ( <NULL> | <DEFAULT> e = Value() | JsonFailure() ) { return e; }
}

SqlNode JsonQuery() :
{ SqlParserPos pos = nextPos(); List<SqlNode> args; String wrapper = "WITHOUT"; String quotes = ""; String onEmpty = "NULL"; String onError = "NULL"; String given; }
{
  <JSON_QUERY> args = JsonInput() [ JsonReturning() ]
  [ ( <WITHOUT> | <WITH> { wrapper = "WITH UNCONDITIONAL"; } [ <UNCONDITIONAL> | <CONDITIONAL> { wrapper = "WITH CONDITIONAL"; } ] )
    [ <ARRAY> ] <WRAPPER> ]
  [ ( <KEEP> | <OMIT> { quotes = " OMIT QUOTES"; } ) { if (!wrapper.equals("WITHOUT")) refuse("QUOTES beside an array wrapper"); }
    <QUOTES> [ <ON> <SCALAR> <STRING> ] ]
  [ given = JsonEmpty() <ON> ( <ERROR> { onError = given; } | <EMPTY> { onEmpty = given; } [ onError = JsonEmpty() <ON> <ERROR> ] ) ]
  <RPAREN>
  { args.add(node(pos, new Syntax.Text(wrapper + " ARRAY WRAPPER" + quotes + " " + onEmpty + " ON EMPTY " + onError + " ON ERROR")));
    return call(pos, "json_query", args); }
}

String JsonEmpty() : {}
{
  ( <NULL> | JsonFailure() ) { return "NULL"; }
| <EMPTY> ( <ARRAY> | <OBJECT> ) { return "EMPTY " + upperText(); }
}

SqlNode JsonBuilder() :
{ SqlParserPos pos = nextPos(); String name = getToken(1).image; List<SqlNode> args = new ArrayList<SqlNode>(); StringBuilder kinds = new StringBuilder(); String nulls; }
{
  ( <JSON_ARRAY> <LPAREN> { nulls = "ABSENT"; }
    [ LOOKAHEAD(1) AddJsonValue(args, kinds) ( <COMMA> AddJsonValue(args, kinds) )* [ nulls = JsonNulls() ] ]
  | <JSON_OBJECT> <LPAREN> { nulls = "NULL"; }
    [ LOOKAHEAD(1) AddJsonMember(args, kinds) ( <COMMA> AddJsonMember(args, kinds) )* [ nulls = JsonNulls() ]
      [ ( <WITHOUT> | <WITH> { refuse("WITH UNIQUE KEYS"); } ) <UNIQUE> [ <KEYS> ] ] ] )
  [ JsonReturning() ] <RPAREN>
  { args.add(0, node(pos, new Syntax.Text(nulls + " " + kinds))); return call(pos, name, args); }
}

String JsonNulls() : { String nulls; }
{
  ( <NULL> | <ABSENT> ) { nulls = upperText(); } <ON> <NULL> { return nulls; }
}

void AddJsonMember(List<SqlNode> args, StringBuilder kinds) : { SqlNode e; }
{
  [ LOOKAHEAD(<KEY>, { getToken(2).kind != COLON && !word(2).equals("value") }) <KEY> ]
  e = Value() ( <COLON> | <VALUE> ) { args.add(e); kinds.append('v'); } AddJsonValue(args, kinds)
}

<#-- The result of a function that builds JSON is JSON, whether or not that is said. -->
void AddJsonValue(List<SqlNode> args, StringBuilder kinds) : { SqlNode e; boolean json; }
{
  e = Value()
  { json = SyntaxNode.of(e) instanceof Syntax.Call && isAny(((Syntax.Call) SyntaxNode.of(e)).simpleName(), "json_array", "json_object", "json_query"); }
  [ JsonFormat() { json = true; } ] { args.add(e); kinds.append(json ? 'j' : 'v'); }
}
