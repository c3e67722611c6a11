<#-- Expressions. A term of AND that is not understood costs its neighbours nothing. -->

JAVACODE SqlNode Unread(Until until) {
  return Skipped(until, true);
}

<#-- After a failure subqueries are not parsed again, which would double the work at each level. -->
JAVACODE SqlNode Skipped(Until until, boolean subqueries) {
  List<SqlNode> parts = new ArrayList<SqlNode>();
  for (int depth = 0; getToken(1).kind != EOF && (depth > 0 || !stops(until)); ) {
    if (subqueries && getToken(1).kind == LPAREN && startsQuery(getToken(1))) {
      parts.add(Subquery());
    } else if (isName(getToken(1)) && getToken(2).kind != LPAREN && token.kind != COLON && token.kind != DOT) {
      parts.add(QualifiedName());
    } else {
      depth = Math.max(0, depth + depthChange(getNextToken()));
    }
  }
  return unknown(parts);
}

JAVACODE SqlNode Term() {
  Token start = token;
  try {
    SqlNode e = Negation();
    return endsValue() ? e : unknown(List.of(e, Unread(Until.VALUE_END)));
  } catch (ParseException notUnderstood) {
    token = start;
    jj_ntk = -1;
    return Skipped(Until.VALUE_END, false);
  }
}

SqlNode UnreadParentheses() : { SqlNode e; }
{
  LOOKAHEAD(<LPAREN>, { startsQuery(getToken(1)) }) e = Subquery() { return e; }
| <LPAREN> e = Unread(Until.CLOSE) <RPAREN> { return e; }
}

SqlNode Value() : { SqlParserPos pos = nextPos(); SqlNode e; List<SqlNode> terms; }
{
  e = Conjunction() { terms = listOf(e); } ( LOOKAHEAD(1) <OR> e = Conjunction() { terms.add(e); } )*
  { return terms.size() == 1 ? e : apply(pos, SqlStdOperatorTable.OR, terms); }
}

SqlNode Conjunction() : { SqlParserPos pos = nextPos(); SqlNode e; List<SqlNode> terms; }
{
  e = Term() { terms = listOf(e); } ( LOOKAHEAD(1) <AND> e = Term() { terms.add(e); } )*
  { return terms.size() == 1 ? e : apply(pos, SqlStdOperatorTable.AND, terms); }
}

List<SqlNode> Values() : { SqlNode e; List<SqlNode> list; }
{
  e = Value() { list = listOf(e); } ( LOOKAHEAD(1) <COMMA> e = Value() { list.add(e); } )* { return list; }
}

SqlNode Negation() : { SqlParserPos pos = nextPos(); SqlNode e; }
{
  <NOT> e = Negation() { return apply(pos, SqlStdOperatorTable.NOT, e); }
| e = Operand(CONCATENATION_LEVEL)
  [ LOOKAHEAD(<EQ> | <COMPARISON> | <IS> | [ <NOT> ] ( <BETWEEN> | <IN> | <LIKE> )) e = Predicate(e) ] { return e; }
}

SqlNode Predicate(SqlNode left) : { SqlParserPos pos = nextPos(); String op; boolean not = false; SqlNode e; SqlNode high; List<SqlNode> list; }
{
  ( ( <EQ> | <COMPARISON> ) { op = text(); } e = Operand(CONCATENATION_LEVEL) { e = operator(pos, op, left, e); }
  | <IS> [ <NOT> { not = true; } ]
    ( e = TruthTest(pos, left)
    | <DISTINCT> <FROM> e = Operand(CONCATENATION_LEVEL) { e = apply(pos, SqlStdOperatorTable.IS_DISTINCT_FROM, left, e); } )
  | [ <NOT> { not = true; } ]
    ( <BETWEEN> e = Operand(CONCATENATION_LEVEL) <AND> high = Operand(CONCATENATION_LEVEL)
      { e = apply(pos, SqlStdOperatorTable.BETWEEN, left, e, high); }
    | <IN> list = Parenthesized() { e = in(pos, left, list); }
    | <LIKE> e = Operand(CONCATENATION_LEVEL) { e = operator(pos, "like", left, e); } ) )
  { return not ? apply(pos, SqlStdOperatorTable.NOT, e) : e; }
}

SqlNode Operand(int level) : { SqlParserPos pos = nextPos(); String sign; SqlNode e; }
{
  ( ( <MINUS> | <PLUS> ) { sign = text(); } e = Operand(ZONE_LEVEL) { e = operator(pos, sign, e); } | e = Primary() )
  e = Infixes(e, level) { return e; }
}

SqlNode Infix(SqlNode left, int level) : { SqlParserPos pos = nextPos(); String op; SqlNode e; TypeName type; }
{
  ( <PLUS> | <MINUS> | <STAR> | <SLASH_OR_PERCENT> | <CONCATENATION> ) { op = text(); } e = Operand(level + 1)
  { return operator(pos, op, left, e); }
| <AT> <TIME> <ZONE> e = Operand(level + 1) { return operator(pos, "at time zone", left, e); }
| <DOUBLE_COLON> type = TypeName() { return node(pos, new Syntax.Cast(left, type)); }
| <LBRACKET> e = Unread(Until.CLOSE) <RBRACKET> { return unknown(List.of(left, e)); }
| ( <COLON> | <DOT> ) op = Label() { return node(pos, new Syntax.Field(left, op)); }
}

SqlNode Primary() : { SqlParserPos pos = nextPos(); SqlNode e; List<SqlNode> list; SqlIdentifier name; TypeName type; String word; }
{
  e = Numeral() { return e; }
| e = Text() { return e; }
| e = Parameter() { return e; }
| ( <TRUE> | <FALSE> ) { return SqlLiteral.createBoolean(token.kind == TRUE, pos); }
| <NULL> { return SqlLiteral.createNull(pos); }
| list = Parenthesized() { return list.size() == 1 ? list.get(0) : unknown(list); }
| e = Case() { return e; }
| LOOKAHEAD(2) ( <CAST> | <TRY_CAST> ) <LPAREN> e = Value() <AS> type = TypeName() Unread(Until.CLOSE) <RPAREN>
  { return node(pos, new Syntax.Cast(e, type)); }
| LOOKAHEAD(2) <EXTRACT> <LPAREN> ( word = Label() | word = StringConstant() ) ( <FROM> | <COMMA> ) e = Value() <RPAREN>
  { return operator(pos, "extract", node(pos, new Syntax.Text(word)), e); }
| LOOKAHEAD(<INTERVAL> IntervalCount()) e = Interval() { return e; }
| LOOKAHEAD(2) word = Name() e = Text() { return operator(pos, "constant", node(pos, new Syntax.Text(word)), e); }
| name = QualifiedName() ( LOOKAHEAD(1) e = FunctionCall(name) { return e; } | { return name; } )
}

SqlNode Numeral() : {}
{
  <NUMBER_CONSTANT> { return node(getPos(), new Syntax.Numeral(text())); }
}

List<SqlNode> Parenthesized() : { SqlNode e; List<SqlNode> list = List.of(); }
{
  LOOKAHEAD(<LPAREN>, { startsQuery(getToken(1)) }) e = Subquery() { return List.of(e); }
| <LPAREN> [ LOOKAHEAD({ getToken(1).kind != RPAREN }) [ LOOKAHEAD(1) <DISTINCT> ] list = Values() ]
  [ LOOKAHEAD({ getToken(1).kind != RPAREN }) e = Unread(Until.CLOSE) { list.add(e); } ] <RPAREN> { return list; }
}

SqlNode FunctionCall(SqlIdentifier name) :
{ List<SqlNode> args; SqlNode filter = null; SqlNode e; List<SqlNode> partition = List.of(); Syntax.Window over = null; }
{
  args = Parenthesized()
  [ LOOKAHEAD(<WITHIN> <GROUP> | <FILTER> <LPAREN>) ( <WITHIN> <GROUP> | <FILTER> ) filter = UnreadParentheses() ]
  [ LOOKAHEAD(2) ( <IGNORE> | <RESPECT> ) <NULLS> ]
  [ LOOKAHEAD(2) <OVER>
    ( e = QualifiedName() | <LPAREN> [ LOOKAHEAD(2) <PARTITION> <BY> partition = Values() ] e = Unread(Until.CLOSE) <RPAREN> )
    { over = new Syntax.Window(null, partition, List.of(e), null); } ]
  { return node(name.getParserPosition(), new Syntax.Call(name.names, args, false, false, List.of(), false, filter, over)); }
}

<#-- Its counts and units, as one text. -->
SqlNode Interval() : { SqlParserPos pos = nextPos(); List<String> words = new ArrayList<String>(); String word; }
{
  <INTERVAL> word = IntervalCount() { words.add(word); }
  ( LOOKAHEAD({ isUnit(1) }) word = Name() { words.add(word); }
    [ LOOKAHEAD(<NUMBER_CONSTANT> | <STRING_CONSTANT>) word = IntervalCount() { words.add(word); } ] )*
  { return node(pos, new Syntax.QualifiedInterval(String.join(" ", words), "", "")); }
}

String IntervalCount() : { String sign = ""; }
{
  [ <PLUS> | <MINUS> { sign = "-"; } ] ( <NUMBER_CONSTANT> | <STRING_CONSTANT> ) { return sign + text(); }
}

TypeName TypeName() : { String name; }
{
  name = Name() [ LOOKAHEAD(1) UnreadParentheses() ]
  [ LOOKAHEAD(<WITH> ( <LOCAL> | <TIME> )) <WITH> [ <LOCAL> ] <TIME> <ZONE> { name += " with time zone"; } ]
  { return new TypeName(name, List.of(), 0, 0); }
}

<#-- Snowflake's db..t has an empty part. -->
SqlIdentifier QualifiedName() : { SqlParserPos pos = nextPos(); String part; List<String> parts = new ArrayList<String>(); }
{
  part = Name() { parts.add(part); }
  ( LOOKAHEAD(<DOT> [ <DOT> ] Label()) <DOT> [ <DOT> { parts.add(""); } ] part = Label() { parts.add(part); } )*
  { return new SqlIdentifier(parts, pos); }
}
