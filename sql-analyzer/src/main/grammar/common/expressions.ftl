<#-- Expressions and names, as most dialects have them. -->

SqlNode Expression(ExprContext context) : { SqlNode e; }
{
  e = Value() { return e; }
}

SqlNode Value() : { SqlNode e; }
{
  e = Operand(OR_LEVEL) { return e; }
}

List<SqlNode> Values() : { List<SqlNode> list = new ArrayList<SqlNode>(); }
{
  AddExpressions(list, ExprContext.ACCEPT_SUB_QUERY) { return list; }
}

<#-- An expression whose operators all bind at least as tightly as the given level. -->
SqlNode Operand(int level) : { SqlNode e; }
{
  { descend(); } e = Prefixed() e = Infixes(e, level) { ascend(); return e; }
}

JAVACODE SqlNode Infixes(SqlNode e, int level) {
  for (int next = infixLevel(); next >= level; next = infixLevel()) {
    e = Infix(e, next);
  }
  return e;
}

<#-- What follows IS. -->
SqlNode TruthTest(SqlParserPos pos, SqlNode left) : {}
{
  ( <NULL> | <TRUE> | <FALSE> | <UNKNOWN> ) { return node(pos, new Syntax.Is(left, text())); }
}

SqlNode Quantified(SqlParserPos pos, String op, SqlNode left) : { boolean all = false; SqlNode e; }
{
  ( <ANY> | <SOME> | <ALL> { all = true; } ) <LPAREN> e = Nested() <RPAREN>
  { return node(pos, new Syntax.Quantified(left, op, all, e)); }
}

List<SqlNode> Parenthesized() : { SqlNode e; List<SqlNode> list; }
{
  <LPAREN> e = Nested() { list = listOf(e); } ( <COMMA> e = Value() { list.add(e); } )* <RPAREN>
  { return list; }
}

SqlNode Case() :
{
  SqlParserPos pos = nextPos(); SqlNode subject = null; SqlNode e; SqlNode otherwise = null;
  SqlNodeList whens = new SqlNodeList(pos); SqlNodeList thens = new SqlNodeList(pos);
}
{
  <CASE> [ LOOKAHEAD({ getToken(1).kind != WHEN }) subject = Value() ]
  ( <WHEN> e = Value() { whens.add(e); } <THEN> e = Value() { thens.add(e); } )+
  [ <ELSE> otherwise = Value() ] <END>
  { return new SqlCase(pos, subject, whens, thens, otherwise); }
}

void AddArguments(List<SqlNode> args) : {}
{
  AddArgument(args) ( <COMMA> AddArgument(args) )*
}

void AddArgument(List<SqlNode> args) : { String name; SqlNode e; }
{
  LOOKAHEAD({ getToken(2).kind == ARROW }) name = Label() <ARROW> e = Value()
  { args.add(node(e.getParserPosition(), new Syntax.Alias(e, fold(name), List.of()))); }
| e = Value() { args.add(e); }
}

SqlNode Constant() : { SqlNode e; }
{
  <NUMBER_CONSTANT> { return node(getPos(), new Syntax.Numeral(text())); }
| e = Parameter() { return e; }
| ( <TRUE> | <FALSE> ) { return SqlLiteral.createBoolean(token.kind == TRUE, getPos()); }
| <NULL> { return SqlLiteral.createNull(getPos()); }
| <DEFAULT> { return apply(getPos(), SqlStdOperatorTable.DEFAULT); }
}

SqlNode Parameter() : {}
{
  <PARAMETER_MARKER> { return new SqlDynamicParam(Integer.parseInt(text()) - 1, getPos()); }
}

SqlNode Text() : {}
{
  <STRING_CONSTANT> { return node(getPos(), new Syntax.Text(text())); }
}

String StringConstant() : {}
{
  <STRING_CONSTANT> { return text(); }
}

String Name() : {}
{
  ( <IDENTIFIER> | <QUOTED_IDENTIFIER> | NonReservedKeyWord() ) { return name(); }
}

<#-- After AS or a dot, any word will do. -->
String Label() : {}
{
  ( Name() | ReservedKeyWord() ) { return name(); }
}

void AddIdentifierSegment(List<String> names, List<SqlParserPos> positions) : { String name; }
{
  name = Name() { names.add(name); positions.add(getPos()); }
}

SqlIdentifier QualifiedName() : { SqlParserPos pos; String part; List<String> parts = new ArrayList<String>(); }
{
  part = Name() { pos = getPos(); parts.add(part); }
  ( LOOKAHEAD(2) <DOT> part = Label() { parts.add(part); } )*
  { return new SqlIdentifier(parts, pos); }
}

SqlIdentifier CompoundIdentifier() : { SqlIdentifier name; }
{
  name = QualifiedName() { return name; }
}
