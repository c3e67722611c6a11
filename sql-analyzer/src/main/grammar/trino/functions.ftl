<#-- Function calls. The forms with keywords between their arguments become plain calls. -->

SqlNode FunctionCall(SqlIdentifier name) :
{
  List<SqlNode> args = new ArrayList<SqlNode>(); boolean star = false; boolean distinct = false;
  List<SqlNode> order = List.of(); SqlNode filter = null; Syntax.Window over = null; List<String> names = name.names;
}
{
  <LPAREN>
  [ LOOKAHEAD(1)
    ( <STAR> { star = true; }
    | [ LOOKAHEAD(<DISTINCT> | <ALL>, { isQuantifier() }) ( <ALL> | <DISTINCT> { distinct = true; } ) ]
      AddLambdaOrValue(args) ( <COMMA> AddLambdaOrValue(args) )* [ order = OrderBy(true) ] ) ]
  <RPAREN>
  [ LOOKAHEAD(2) filter = Filter() ]
  [ LOOKAHEAD(2) ( <IGNORE> { names = List.of("ignore nulls " + String.join(".", names)); } | <RESPECT> ) <NULLS> over = Over()
  | LOOKAHEAD(<OVER> ( <LPAREN> | Name() )) over = Over() ]
  { return node(name.getParserPosition(), new Syntax.Call(names, args, star, distinct, order, false, filter, over)); }
}

SqlNode Filter() : { SqlNode e; }
{
  <FILTER> <LPAREN> e = Where() <RPAREN> { return e; }
}

void AddLambdaOrValue(List<SqlNode> args) : { SqlParserPos pos = nextPos(); List<String> names; SqlNode e; }
{
  LOOKAHEAD(LambdaHead()) names = LambdaHead() e = Value() { args.add(node(pos, new Syntax.Lambda(names, e))); }
| e = Value() { args.add(e); }
}

List<String> LambdaHead() : { String name; List<String> names = new ArrayList<String>(); }
{
  ( name = Name() { names.add(name); }
  | <LPAREN> [ name = Name() { names.add(name); } ( <COMMA> name = Name() { names.add(name); } )* ] <RPAREN> )
  <LAMBDA_ARROW> { return names; }
}

void SpecialCallStart() : {}
{
  <CAST> | <EXTRACT> | <TRIM> | <NORMALIZE> | <LISTAGG> | <GROUPING> | ( <TRY_CAST> | <POSITION> | <SUBSTRING> ) <LPAREN>
| <CURRENT_DATE> | <CURRENT_USER> | <CURRENT_CATALOG> | <CURRENT_SCHEMA> | <CURRENT_PATH>
| <CURRENT_TIME> | <CURRENT_TIMESTAMP> | <LOCALTIME> | <LOCALTIMESTAMP>
}

SqlNode SpecialCall() :
{ SqlParserPos pos = nextPos(); String name = getToken(1).image; SqlNode e = null; SqlNode other = null; List<SqlNode> args; TypeName type; }
{
  ( <CURRENT_DATE> | <CURRENT_USER> | <CURRENT_CATALOG> | <CURRENT_SCHEMA> | <CURRENT_PATH> ) { return call(pos, name); }
| ( <CURRENT_TIME> | <CURRENT_TIMESTAMP> | <LOCALTIME> | <LOCALTIMESTAMP> )
  [ LOOKAHEAD(1) <LPAREN> <NUMBER_CONSTANT> { e = node(getPos(), new Syntax.Numeral(text())); } <RPAREN> ]
  { return call(pos, name, e); }
| ( <CAST> | <TRY_CAST> ) <LPAREN> e = Value() <AS> type = CastType() <RPAREN>
  { e = node(pos, new Syntax.Cast(e, type)); return name.equals("cast") ? e : operator(pos, name, e); }
| <EXTRACT> <LPAREN> Name() { name = extractedField(); } <FROM> e = Arithmetic() <RPAREN>
  { return operator(pos, "extract", node(pos, new Syntax.Text(name)), e); }
| <POSITION> <LPAREN> other = Arithmetic() <IN> e = Arithmetic() <RPAREN> { return call(pos, "strpos", e, other); }
| <SUBSTRING> <LPAREN> args = Values()
  [ <FROM> e = Arithmetic() { args.add(e); } [ <FOR> e = Arithmetic() { args.add(e); } ] ] <RPAREN>
  { return call(pos, name, args); }
| <NORMALIZE> <LPAREN> e = Arithmetic()
  [ <COMMA> ( <NFC> | <NFD> | <NFKC> | <NFKD> ) { other = node(getPos(), new Syntax.Text(text())); } ] <RPAREN>
  { return call(pos, name, e, other); }
| <GROUPING> args = ParenthesizedValues() { return call(pos, name, args); }
| e = Trim() { return e; }
| e = Listagg() { return e; }
}

SqlNode Trim() : { SqlParserPos pos = nextPos(); String name = "trim"; SqlNode text; SqlNode characters = null; }
{
  <TRIM> <LPAREN>
  ( LOOKAHEAD(<BOTH> | <LEADING> | <TRAILING>, { isQuantifier() || getToken(2).kind == FROM })
    ( <BOTH> | <LEADING> { name = "ltrim"; } | <TRAILING> { name = "rtrim"; } )
    [ characters = Arithmetic() ] <FROM> text = Arithmetic()
  | text = Arithmetic() [ <FROM> { characters = text; } text = Arithmetic() | <COMMA> characters = Arithmetic() ] )
  <RPAREN> { return call(pos, name, text, characters); }
}

SqlNode Listagg() :
{ SqlParserPos pos = nextPos(); boolean distinct = false; SqlNode e; SqlNode separator = node(pos, new Syntax.Text("")); List<SqlNode> order; SqlNode filter = null; }
{
  <LISTAGG> <LPAREN> [ LOOKAHEAD(<DISTINCT> | <ALL>, { isQuantifier() }) ( <ALL> | <DISTINCT> { distinct = true; } ) ]
  e = Value() [ <COMMA> separator = Text() ]
  [ <ON> <OVERFLOW> ( <ERROR> | <TRUNCATE> { refuse("ON OVERFLOW TRUNCATE"); } ) ] <RPAREN>
  <WITHIN> <GROUP> <LPAREN> order = OrderBy(true) <RPAREN>
  [ LOOKAHEAD(2) filter = Filter() ]
  [ LOOKAHEAD(<OVER> ( <LPAREN> | Name() )) <OVER> { refuse("LISTAGG over a window"); } ]
  { return node(pos, new Syntax.Call(List.of("listagg"), List.of(e, separator), false, distinct, order, true, filter, null)); }
}
