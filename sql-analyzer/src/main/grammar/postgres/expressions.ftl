<#-- Operators, at the levels of precedence in PostgresSupport, and their operands. -->

SqlNode Prefixed() : { SqlParserPos pos; String op; SqlNode e; }
{
  <NOT> { pos = getPos(); } e = Operand(NOT_LEVEL) { return apply(pos, SqlStdOperatorTable.NOT, e); }
| ( <PLUS> | <MINUS> ) { pos = getPos(); op = text(); } e = Operand(SIGN_LEVEL) { return signed(pos, op, e); }
| <OTHER_OPERATOR> { pos = getPos(); op = text(); } e = Operand(OTHER_LEVEL + 1) { return operator(pos, op, e); }
| e = Primary() { return e; }
}

SqlNode Infix(SqlNode left, int level) :
{ SqlParserPos pos = nextPos(); SqlNode e; List<SqlNode> terms; boolean not = false; TypeName type; SqlIdentifier name; }
{
  ( <OR> { terms = listOf(left); } e = Operand(level + 1) { terms.add(e); }
    ( LOOKAHEAD(1) <OR> e = Operand(level + 1) { terms.add(e); } )*
    { e = apply(pos, SqlStdOperatorTable.OR, terms); }
  | <AND> { terms = listOf(left); } e = Operand(level + 1) { terms.add(e); }
    ( LOOKAHEAD(1) <AND> e = Operand(level + 1) { terms.add(e); } )*
    { e = apply(pos, SqlStdOperatorTable.AND, terms); }
  | <ISNULL> { e = node(pos, new Syntax.Is(left, "null")); }
  | <NOTNULL> { not = true; e = node(pos, new Syntax.Is(left, "null")); }
  | <IS> [ <NOT> { not = true; } ]
    ( e = TruthTest(pos, left)
    | <DISTINCT> <FROM> e = Operand(level + 1) { e = apply(pos, SqlStdOperatorTable.IS_DISTINCT_FROM, left, e); } )
  | <NOT> e = Predicate(left, true)
  | e = Predicate(left, false)
  | <OVERLAPS> e = Operand(level + 1) { e = apply(pos, SqlStdOperatorTable.OVERLAPS, left, e); }
  | <AT> <TIME> <ZONE> e = Operand(level + 1) { e = call(pos, "timezone", e, left); }
  | <COLLATE> name = QualifiedName() { e = node(pos, new Syntax.Collate(left, name)); }
  | <DOUBLE_COLON> type = TypeName() { e = node(pos, new Syntax.Cast(left, type)); }
  | e = Subscript(left)
  | e = Binary(left, level)
  )
  { return not ? apply(pos, SqlStdOperatorTable.NOT, e) : e; }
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

SqlNode Predicate(SqlNode left, boolean not) :
{
  SqlParserPos pos = nextPos(); SqlNode e; SqlNode high; String op;
  SqlOperator between = SqlStdOperatorTable.BETWEEN; List<SqlNode> list; SqlNode escape = null;
}
{
  ( <BETWEEN> [ <SYMMETRIC> { between = SqlStdOperatorTable.SYMMETRIC_BETWEEN; } | <ASYMMETRIC> ]
    e = Operand(OTHER_LEVEL) <AND> high = Operand(OTHER_LEVEL)
    { e = apply(pos, between, left, e, high); }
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
  { return not ? apply(pos, SqlStdOperatorTable.NOT, e) : e; }
}

void AddBracket(List<Syntax.Bracket> list) : { SqlNode from = null; SqlNode to = null; }
{
  <LBRACKET> [ from = Value() ]
  ( <COLON> [ to = Value() ] <RBRACKET> { list.add(new Syntax.Bracket(from, to, true)); }
  | <RBRACKET> { list.add(new Syntax.Bracket(null, required(from), false)); } )
}

SqlNode Subscript(SqlNode e) :
{ SqlParserPos pos = nextPos(); List<Syntax.Bracket> list = new ArrayList<Syntax.Bracket>(); String field; }
{
  ( LOOKAHEAD(1) AddBracket(list) )+
  { return list.size() == 1 && !list.get(0).slice()
      ? apply(pos, SqlStdOperatorTable.ITEM, e, list.get(0).to()) : node(pos, new Syntax.Subscripts(e, list)); }
| <DOT>
  ( <STAR> { return node(pos, new Syntax.Star(e)); }
  | field = Label() { return node(pos, new Syntax.Field(e, field)); } )
}

SqlNode Primary() :
{ SqlParserPos pos = nextPos(); SqlNode e; List<SqlNode> list = List.of(); TypeName type; SqlIdentifier name; }
{
  e = Constant() { return e; }
| e = Text() { return e; }
| list = Parenthesized() { return list.size() == 1 ? list.get(0) : apply(pos, SqlStdOperatorTable.ROW, list); }
| e = Case() { return e; }
| <CAST> <LPAREN> e = Value() <AS> type = TypeName() <RPAREN> { return node(pos, new Syntax.Cast(e, type)); }
| <ARRAY> ( e = ArrayElements() | <LPAREN> e = Nested() <RPAREN> { e = apply(pos, SqlStdOperatorTable.ARRAY_QUERY, e); } )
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
  <RBRACKET> { ascend(); return apply(pos, SqlStdOperatorTable.ARRAY_VALUE_CONSTRUCTOR, list); }
}
