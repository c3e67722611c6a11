<#-- Expressions, loosest first. A value can be tested only once: a = b = c is an error. -->

SqlNode Value() : { SqlParserPos pos = nextPos(); SqlNode e; List<SqlNode> terms; }
{
  { descend(); } e = Conjunction() { terms = listOf(e); } ( LOOKAHEAD(1) <OR> e = Conjunction() { terms.add(e); } )*
  { ascend(); return terms.size() == 1 ? e : apply(pos, SqlStdOperatorTable.OR, terms); }
}

SqlNode Conjunction() : { SqlParserPos pos = nextPos(); SqlNode e; List<SqlNode> terms; }
{
  e = Negation() { terms = listOf(e); } ( LOOKAHEAD(1) <AND> e = Negation() { terms.add(e); } )*
  { return terms.size() == 1 ? e : apply(pos, SqlStdOperatorTable.AND, terms); }
}

SqlNode Negation() : { SqlParserPos pos = nextPos(); SqlNode e; }
{
  LOOKAHEAD(1) <NOT> { descend(); } e = Negation() { ascend(); return apply(pos, SqlStdOperatorTable.NOT, e); }
| e = Arithmetic() [ LOOKAHEAD(Test(), { !isNotNull() }) e = Predicate(e) ] { return e; }
}

void Test() : {}
{
  <EQ> | <COMPARISON> | <IS> | <NOT> | <BETWEEN> | <IN> | <LIKE>
}

SqlNode Predicate(SqlNode left) :
{ SqlParserPos pos = nextPos(); String op; boolean all = false; boolean not = false; SqlNode e; SqlNode other = null; List<SqlNode> list; }
{
  ( ( <EQ> | <COMPARISON> ) { op = text(); }
    ( LOOKAHEAD(( <ANY> | <SOME> | <ALL> ) <LPAREN>) ( <ANY> | <SOME> | <ALL> { all = true; } ) e = Subquery()
      { e = node(pos, new Syntax.Quantified(left, op, all, e)); }
    | e = Arithmetic() { e = operator(pos, op, left, e); } )
  | <IS> [ <NOT> { not = true; } ]
    ( <NULL> { e = node(pos, new Syntax.Is(left, "null")); }
    | <DISTINCT> <FROM> e = Arithmetic() { e = apply(pos, SqlStdOperatorTable.IS_DISTINCT_FROM, left, e); } )
  | [ <NOT> { not = true; } ]
    ( <BETWEEN> e = Arithmetic() <AND> other = Arithmetic() { e = apply(pos, SqlStdOperatorTable.BETWEEN, left, e, other); }
    | <IN> list = Parenthesized() { e = in(pos, left, list); }
    | <LIKE> e = Arithmetic()
      ( LOOKAHEAD(1) <ESCAPE> other = Arithmetic() { e = operator(pos, "like", left, e, other); }
      | { e = operator(pos, "like", left, e); } ) ) )
  { return not ? apply(left.getParserPosition(), SqlStdOperatorTable.NOT, e) : e; }
}

<#-- An expression with no comparison or logic at its top. -->
SqlNode Arithmetic() : { SqlNode e; }
{
  e = Operand(CONCATENATION_LEVEL) { return e; }
}

<#-- These levels are few, so they do not count as nesting. -->
SqlNode Operand(int level) : { SqlNode e; }
{
  e = Prefixed() e = Infixes(e, level) { return e; }
}

SqlNode Prefixed() : { SqlParserPos pos = nextPos(); String op; SqlNode e; }
{
  LOOKAHEAD(2) <MINUS> <NUMBER_CONSTANT> { return node(pos, new Syntax.Numeral("-" + text())); }
| LOOKAHEAD(1) ( <MINUS> | <PLUS> ) { op = text(); descend(); } e = Operand(ZONE_LEVEL) { ascend(); return operator(pos, op, e); }
| e = Primary() { return e; }
}

SqlNode Infix(SqlNode left, int level) : { SqlParserPos pos = nextPos(); String op; SqlNode e; }
{
  ( <PLUS> | <MINUS> | <STAR> | <SLASH_OR_PERCENT> ) { op = text(); } e = Operand(level + 1) { return operator(pos, op, left, e); }
| <CONCATENATION> e = Operand(level + 1) { return call(pos, "concat", left, e); }
| <AT> <TIME> <ZONE> e = Operand(level + 1) { return operator(pos, "at time zone", left, e); }
| <LBRACKET> e = Value() <RBRACKET> { return call(pos, "subscript", left, e); }
| <DOT> ( <STAR> { return node(pos, new Syntax.Star(left)); } | op = Name() { return node(pos, new Syntax.Field(left, op)); } )
}

<#-- No choice here starts with a Java condition: JavaCC would scan ahead for every value. -->
SqlNode Primary() : { SqlParserPos pos = nextPos(); SqlNode e; List<SqlNode> list = List.of(); SqlIdentifier name; }
{
  <NUMBER_CONSTANT> { return node(pos, new Syntax.Numeral(text())); }
| e = Text() { return e; }
| <BYTES_CONSTANT> { return node(pos, new Syntax.Bytes(text())); }
| e = Parameter() { return e; }
| ( <TRUE> | <FALSE> ) { return SqlLiteral.createBoolean(token.kind == TRUE, pos); }
| <NULL> { return SqlLiteral.createNull(pos); }
| list = Parenthesized() { return list.size() == 1 ? list.get(0) : apply(pos, SqlStdOperatorTable.ROW, list); }
| e = Case() { return e; }
| <EXISTS> e = Subquery() { return apply(pos, SqlStdOperatorTable.EXISTS, e); }
| e = JsonCall() { return e; }
| LOOKAHEAD(2) <ROW> list = ParenthesizedValues() { return apply(pos, SqlStdOperatorTable.ROW, list); }
| LOOKAHEAD(2) <ARRAY> <LBRACKET> [ list = Values() ] <RBRACKET> { return apply(pos, SqlStdOperatorTable.ARRAY_VALUE_CONSTRUCTOR, list); }
| LOOKAHEAD(<INTERVAL> [ <PLUS> | <MINUS> ] <STRING_CONSTANT>) e = Interval() { return e; }
| LOOKAHEAD(( <DOUBLE> <PRECISION> | Name() ) <STRING_CONSTANT>) e = TypedConstant() { return e; }
| LOOKAHEAD(SpecialCallStart()) e = SpecialCall() { return e; }
| name = QualifiedName() ( LOOKAHEAD(1) e = FunctionCall(name) { return e; } | { return name; } )
}

List<SqlNode> Parenthesized() : { SqlNode e; List<SqlNode> list; }
{
  LOOKAHEAD(<LPAREN>, { isParenthesizedQuery() }) e = Subquery() { return List.of(e); }
| list = ParenthesizedValues() { return list; }
}

List<SqlNode> ParenthesizedValues() : { List<SqlNode> list; }
{
  <LPAREN> { descend(); } list = Values() { ascend(); } <RPAREN> { return list; }
}

<#-- Stops short of a final ".*". -->
SqlIdentifier QualifiedName() : { SqlParserPos pos = nextPos(); String part; List<String> parts = new ArrayList<String>(); }
{
  part = Name() { parts.add(part); } ( LOOKAHEAD(2) <DOT> part = Name() { parts.add(part); } )*
  { return new SqlIdentifier(parts, pos); }
}
