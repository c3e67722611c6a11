<#-- Function calls, with the forms that use keywords between their arguments. -->

SqlNode FunctionCall(SqlIdentifier name) :
{
  List<SqlNode> args = new ArrayList<SqlNode>(); boolean star = false; boolean distinct = false;
  List<SqlNode> order = List.of(); boolean withinGroup = false; SqlNode filter = null;
  Syntax.Window over = null;
}
{
  <LPAREN>
  [ <STAR> { star = true; }
  | [ LOOKAHEAD(1) ( <ALL> | <DISTINCT> { distinct = true; } ) ] AddArguments(args) [ order = OrderBy(true) ] ]
  <RPAREN>
  [ LOOKAHEAD(2) <WITHIN> <GROUP> <LPAREN> order = OrderBy(true) <RPAREN> { withinGroup = true; } ]
  [ LOOKAHEAD(2) <FILTER> <LPAREN> filter = Where() <RPAREN> ]
  [ LOOKAHEAD(2) over = Over() ]
  { return node(name.getParserPosition(), new Syntax.Call(name.names, args, star, distinct, order, withinGroup, filter, over)); }
}

void AddArguments(List<SqlNode> args) : { SqlNode e; }
{
  ( LOOKAHEAD(1) <VARIADIC> e = Value() { args.add(node(e.getParserPosition(), new Syntax.Variadic(e))); return; } | AddArgument(args) )
  ( <COMMA>
    ( LOOKAHEAD(1) <VARIADIC> e = Value() { args.add(node(e.getParserPosition(), new Syntax.Variadic(e))); return; } | AddArgument(args) ) )*
}

SqlNode KeywordFunction() : { SqlParserPos pos = nextPos(); String name; SqlNode e = null; }
{
  ( <CURRENT_DATE> | <CURRENT_USER> | <SESSION_USER> | <USER> | <CURRENT_ROLE> | <CURRENT_CATALOG> )
  { return call(pos, text()); }
| ( <CURRENT_TIMESTAMP> | <LOCALTIMESTAMP> | <LOCALTIME> | <CURRENT_SCHEMA> ) { name = text(); }
  [ <LPAREN> [ e = Value() ] <RPAREN> ] { return call(pos, name, e); }
| ( <LEFT> | <RIGHT> ) e = FunctionCall(new SqlIdentifier(text(), pos)) { return e; }
}

SqlNode SpecialCall() :
{ SqlParserPos pos = nextPos(); SqlNode e; SqlNode other; String field; List<SqlNode> args = new ArrayList<SqlNode>(); }
{
  ( <EXISTS> <LPAREN> e = Nested() { e = apply(pos, SqlStdOperatorTable.EXISTS, e); }
  | <ROW> <LPAREN> [ args = Values() ] { e = apply(pos, SqlStdOperatorTable.ROW, args); }
  | <EXTRACT> <LPAREN> ( field = Label() | field = StringConstant() ) <FROM> e = Value()
    { e = call(pos, "extract", node(pos, new Syntax.Text(field)), e); }
  | <POSITION> <LPAREN> other = Operand(OTHER_LEVEL) <IN> e = Value() { e = call(pos, "position", e, other); }
  | <OVERLAY> <LPAREN> args = Values()
    [ <PLACING> e = Value() { args.add(e); } <FROM> e = Value() { args.add(e); }
      [ <FOR> e = Value() { args.add(e); } ] ]
    { e = call(pos, "overlay", args); }
  | <SUBSTRING> <LPAREN> args = Values()
    [ <FROM> e = Value() { args.add(e); } [ <FOR> e = Value() { args.add(e); } ]
    | <SIMILAR> e = Operand(OTHER_LEVEL) { args.add(e); } <ESCAPE> e = Value() { args.add(e); }
    | <FOR> other = Value() { e = node(pos, new Syntax.Numeral("1")); } [ <FROM> e = Value() ]
      { args.add(e); args.add(other); } ]
    { e = call(pos, "substring", args); }
  | <TRIM> <LPAREN> { field = "btrim"; }
    [ <BOTH> | <LEADING> { field = "ltrim"; } | <TRAILING> { field = "rtrim"; } ]
    [ args = Values() ] [ <FROM> e = Value() { args.add(0, e); } ]
    { e = call(pos, field, args); }
  )
  <RPAREN> { return e; }
}
