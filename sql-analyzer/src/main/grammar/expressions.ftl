<#-- Expressions, by precedence climbing over the levels in GrammarSupport. -->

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

SqlNode Prefixed() : { SqlParserPos pos; String op; SqlNode e; }
{
  <NOT> { pos = getPos(); } e = Operand(NOT_LEVEL) { return node(pos, new Syntax.Not(e)); }
| ( <PLUS> | <MINUS> ) { pos = getPos(); op = text(); } e = Operand(SIGN_LEVEL) { return signed(pos, op, e); }
| <OTHER_OPERATOR> { pos = getPos(); op = text(); } e = Operand(OTHER_LEVEL + 1) { return operator(pos, op, e); }
| e = Primary() { return e; }
}

SqlNode Infix(SqlNode left, int level) :
{ SqlParserPos pos = nextPos(); SqlNode e; List<SqlNode> terms; boolean not = false; TypeName type; SqlIdentifier name; }
{
  ( <OR> { terms = listOf(left); } e = Operand(level + 1) { terms.add(e); }
    ( LOOKAHEAD(1) <OR> e = Operand(level + 1) { terms.add(e); } )*
    { e = node(pos, new Syntax.Or(terms)); }
  | <AND> { terms = listOf(left); } e = Operand(level + 1) { terms.add(e); }
    ( LOOKAHEAD(1) <AND> e = Operand(level + 1) { terms.add(e); } )*
    { e = node(pos, new Syntax.And(terms)); }
  | <ISNULL> { e = node(pos, new Syntax.Is(left, "null")); }
  | <NOTNULL> { not = true; e = node(pos, new Syntax.Is(left, "null")); }
  | <IS> [ <NOT> { not = true; } ]
    ( ( <NULL> | <TRUE> | <FALSE> | <UNKNOWN> ) { e = node(pos, new Syntax.Is(left, text())); }
    | <DISTINCT> <FROM> e = Operand(level + 1) { e = node(pos, new Syntax.DistinctFrom(left, e)); } )
  | <NOT> e = Predicate(left, true)
  | e = Predicate(left, false)
  | <OVERLAPS> e = Operand(level + 1) { e = node(pos, new Syntax.Overlaps(left, e)); }
  | <AT> <TIME> <ZONE> e = Operand(level + 1) { e = call(pos, "timezone", e, left); }
  | <COLLATE> name = QualifiedName() { e = node(pos, new Syntax.Collate(left, name)); }
  | <DOUBLE_COLON> type = TypeName() { e = node(pos, new Syntax.Cast(left, type)); }
  | e = Subscript(left)
  | e = Binary(left, level)
  )
  { return not ? node(pos, new Syntax.Not(e)) : e; }
}

SqlNode Binary(SqlNode left, int level) : { SqlParserPos pos = nextPos(); String op; SqlNode e; }
{
  ( op = Symbol() | <OPERATOR> <LPAREN> [ Name() <DOT> ] op = Symbol() <RPAREN> )
  ( e = Quantified(pos, op, left) | e = Operand(level + 1) { e = operator(pos, op, left, e); } )
  { refuseChainedComparison(level); return e; }
}

String Symbol() : {}
{
  ( <EQ> | <COMPARISON> | <PLUS> | <MINUS> | <STAR> | <SLASH_OR_PERCENT> | <CARET> | <OTHER_OPERATOR> )
  { return text(); }
}

SqlNode Quantified(SqlParserPos pos, String op, SqlNode left) : { boolean all = false; SqlNode e; }
{
  ( <ANY> | <SOME> | <ALL> { all = true; } ) <LPAREN> e = Nested() <RPAREN>
  { return node(pos, new Syntax.Quantified(left, op, all, e)); }
}

SqlNode Predicate(SqlNode left, boolean not) :
{
  SqlParserPos pos = nextPos(); SqlNode e; SqlNode high; boolean symmetric = false; String op;
  List<SqlNode> list; SqlNode escape = null;
}
{
  ( <BETWEEN> [ <SYMMETRIC> { symmetric = true; } | <ASYMMETRIC> ]
    e = Operand(OTHER_LEVEL) <AND> high = Operand(OTHER_LEVEL)
    { e = node(pos, new Syntax.Between(left, e, high, symmetric)); }
  | <IN> list = Parenthesized() { e = in(pos, left, list); }
  | ( <LIKE> { op = "~~"; } | <ILIKE> { op = "~~*"; } ) { op = not ? "!" + op : op; }
    ( e = Quantified(pos, op, left)
    | e = Operand(OTHER_LEVEL)
      [ LOOKAHEAD(1) <ESCAPE> escape = Operand(OTHER_LEVEL) { e = call(pos, "like_escape", e, escape); } ]
      { e = operator(pos, op, left, e); } )
    { return e; }
  | <SIMILAR> <TO> e = Operand(OTHER_LEVEL) [ LOOKAHEAD(1) <ESCAPE> escape = Operand(OTHER_LEVEL) ]
    { e = operator(pos, "~", left, call(pos, "similar_to_escape", e, escape)); }
  )
  { return not ? node(pos, new Syntax.Not(e)) : e; }
}

SqlNode Subscript(SqlNode e) : { SqlParserPos pos = nextPos(); SqlNode from = null; SqlNode to = null; String field; }
{
  <LBRACKET> [ from = Value() ]
  ( <COLON> [ to = Value() ] <RBRACKET> { return node(pos, new Syntax.Slice(e, from, to)); }
  | <RBRACKET> { return node(pos, new Syntax.Subscript(e, required(from))); } )
| <DOT>
  ( <STAR> { return node(pos, new Syntax.Star(e)); }
  | field = Label() { return node(pos, new Syntax.Field(e, field)); } )
}

List<SqlNode> Parenthesized() : { SqlNode e; List<SqlNode> list; }
{
  <LPAREN> e = Nested() { list = listOf(e); } ( <COMMA> e = Value() { list.add(e); } )* <RPAREN>
  { return list; }
}

SqlNode Primary() :
{ SqlParserPos pos = nextPos(); SqlNode e; String text; List<SqlNode> list = List.of(); TypeName type; SqlIdentifier name; }
{
  <NUMBER_CONSTANT> { return node(pos, new Syntax.Numeral(text())); }
| text = StringConstant() { return node(pos, new Syntax.Text(text)); }
| <PARAMETER_MARKER> { return node(pos, new Syntax.Parameter(Integer.parseInt(text()))); }
| ( <TRUE> | <FALSE> ) { return node(pos, new Syntax.Bool(token.kind == TRUE)); }
| <NULL> { return node(pos, new Syntax.Null()); }
| <DEFAULT> { return node(pos, new Syntax.Default()); }
| list = Parenthesized() { return list.size() == 1 ? list.get(0) : node(pos, new Syntax.Row(list)); }
| e = Case() { return e; }
| <CAST> <LPAREN> e = Value() <AS> type = TypeName() <RPAREN> { return node(pos, new Syntax.Cast(e, type)); }
| <ARRAY> ( e = ArrayElements() | <LPAREN> e = Nested() <RPAREN> { e = node(pos, new Syntax.ArrayQuery(e)); } )
  { return e; }
| e = KeywordFunction() { return e; }
| LOOKAHEAD({ isSpecialCall() }) e = SpecialCall() { return e; }
| LOOKAHEAD({ isTypedConstant() }) e = TypedConstant() { return e; }
| name = QualifiedName() ( e = FunctionCall(name) { return e; } | { return name; } )
}

SqlNode ArrayElements() : { SqlParserPos pos = nextPos(); SqlNode e; List<SqlNode> list = new ArrayList<SqlNode>(); }
{
  <LBRACKET> { descend(); }
  [ e = ArrayElements() { list.add(e); } ( <COMMA> e = ArrayElements() { list.add(e); } )* | list = Values() ]
  <RBRACKET> { ascend(); return node(pos, new Syntax.Array(list)); }
}

SqlNode Case() :
{
  SqlParserPos pos = nextPos(); SqlNode subject = null; SqlNode e; SqlNode otherwise = null;
  List<SqlNode> whens = new ArrayList<SqlNode>(); List<SqlNode> thens = new ArrayList<SqlNode>();
}
{
  <CASE> [ subject = Value() ]
  ( <WHEN> e = Value() { whens.add(e); } <THEN> e = Value() { thens.add(e); } )+
  [ <ELSE> otherwise = Value() ] <END>
  { return node(pos, new Syntax.Case(subject, whens, thens, otherwise)); }
}

String StringConstant() : {}
{
  <STRING_CONSTANT> { return text(); }
}

String Name() : {}
{
  ( <IDENTIFIER> | <QUOTED_IDENTIFIER> | NonReservedKeyWord() ) { return text(); }
}

<#-- After AS or a dot, any word will do. -->
String Label() : {}
{
  ( Name() | ReservedKeyWord() ) { return text(); }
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
