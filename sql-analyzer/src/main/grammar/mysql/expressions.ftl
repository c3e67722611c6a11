<#-- Expressions, loosest first. MySQL's own operators become calls, named by their symbols. -->

SqlNode Value() : { SqlParserPos pos = nextPos(); SqlNode e; List<SqlNode> terms; }
{
  { descend(); } e = Exclusive() { terms = listOf(e); }
  ( LOOKAHEAD(1) ( <OR> | <DOUBLE_PIPE> ) e = Exclusive() { terms.add(e); } )*
  [ LOOKAHEAD(1) <ASSIGN> { refuse("assigning a variable inside an expression", "Use SET, or a window function."); } ]
  { ascend(); return terms.size() == 1 ? e : apply(pos, SqlStdOperatorTable.OR, terms); }
}

SqlNode Exclusive() : { SqlNode e; SqlNode right; }
{
  e = Conjunction() ( LOOKAHEAD(1) <XOR> right = Conjunction() { e = call(e.getParserPosition(), "xor", e, right); } )*
  { return e; }
}

SqlNode Conjunction() : { SqlParserPos pos = nextPos(); SqlNode e; List<SqlNode> terms; }
{
  e = Negation() { terms = listOf(e); }
  ( LOOKAHEAD(1) ( <AND> | <DOUBLE_AMPERSAND> ) e = Negation() { terms.add(e); } )*
  { return terms.size() == 1 ? e : apply(pos, SqlStdOperatorTable.AND, terms); }
}

SqlNode Negation() : { SqlParserPos pos; SqlNode e; }
{
  LOOKAHEAD(1) <NOT> { pos = getPos(); descend(); } e = Negation() { ascend(); return apply(pos, SqlStdOperatorTable.NOT, e); }
| e = Predicate() ( LOOKAHEAD(1) e = Comparison(e) )* { return e; }
}

SqlNode Comparison(SqlNode left) : { SqlParserPos pos = nextPos(); SqlNode e; String op; boolean all = false; }
{
  <IS> ( <NOT> e = TruthTest(pos, left) { return negated(e); } | e = TruthTest(pos, left) { return e; } )
| <NULL_SAFE_EQ> e = Predicate() { return negated(apply(pos, SqlStdOperatorTable.IS_DISTINCT_FROM, left, e)); }
| ( <EQ> | <COMPARISON> ) { op = text(); }
  ( LOOKAHEAD(2) ( <ANY> | <SOME> | <ALL> { all = true; } ) e = Subquery()
    { return node(pos, new Syntax.Quantified(left, op, all, e)); }
  | e = Predicate() { return operator(pos, op, left, e); } )
}

SqlNode Predicate() : { SqlParserPos pos; SqlNode left; SqlNode e; }
{
  left = Arithmetic()
  ( LOOKAHEAD(2) <MEMBER> { pos = getPos(); } <OF> <LPAREN> { descend(); } e = Value() { ascend(); } <RPAREN>
    { return call(pos, "member of", left, e); }
  | LOOKAHEAD(2) <SOUNDS> { pos = getPos(); } <LIKE> e = Arithmetic() { return operator(pos, "=", call(pos, "soundex", left), call(pos, "soundex", e)); }
  | LOOKAHEAD(2) <NOT> e = Test(getPos(), left) { return negated(e); }
  | LOOKAHEAD(1) e = Test(nextPos(), left) { return e; }
  | { return left; } )
}

SqlNode Test(SqlParserPos pos, SqlNode left) : { SqlNode e; SqlNode other = null; List<SqlNode> list; }
{
  <IN> list = Parenthesized() { return in(pos, left, list); }
| <BETWEEN> e = Arithmetic() <AND> { descend(); } other = Predicate()
  { ascend(); return apply(pos, SqlStdOperatorTable.BETWEEN, left, e, other); }
| <LIKE> e = Arithmetic() [ LOOKAHEAD(1) <ESCAPE> other = Prefixed() ] { return call(pos, "like", left, e, other); }
| ( <REGEXP> | <RLIKE> ) e = Arithmetic() { return call(pos, "regexp_like", left, e); }
}

<#-- An expression with no comparison or logic at its top. -->
SqlNode Arithmetic() : { SqlNode e; }
{
  e = Operand(BIT_OR_LEVEL) { return e; }
}

<#-- These levels are few, so they do not count as nesting. -->
SqlNode Operand(int level) : { SqlNode e; }
{
  e = Prefixed() e = Infixes(e, level) { return e; }
}

SqlNode Infix(SqlNode left, int level) : { SqlParserPos pos = nextPos(); String op; SqlNode e; }
{
  ( <PLUS> | <MINUS> | <STAR> | <DIV> | <MOD> | <OTHER_OPERATOR> | <DOUBLE_PIPE> ) { op = text(); }
  ( LOOKAHEAD({ level == SUM_LEVEL && startsInterval() }) e = Interval()
    { return shifted(op.equals("+") ? "date_add" : "date_sub", left, e); }
  | e = Operand(level + 1) { return call(pos, op.equals("||") ? "concat" : op, left, e); } )
}

SqlNode Interval() : { SqlNode e; }
{
  <INTERVAL> e = Amount() { return e; }
}

<#-- What follows INTERVAL. -->
SqlNode Amount() : { SqlParserPos pos = getPos(); SqlNode amount; SqlNode unit; }
{
  amount = Value() unit = Unit() { return call(pos, "interval of", amount, unit); }
}

SqlNode Unit() : {}
{
  Word() { return unit(); }
}

SqlNode Prefixed() : { SqlParserPos pos = nextPos(); String op; SqlNode e; String collation; }
{
  LOOKAHEAD(1) ( <MINUS> | <PLUS> | <TILDE> | <BANG> | <BINARY> ) { op = text(); descend(); } e = Prefixed()
  { ascend(); return prefixed(pos, op, e); }
| e = Primary()
  ( LOOKAHEAD(1) <COLLATE> collation = LabelOrString() { e = call(pos, "collate", e, text(pos, collation)); } )*
  { return e; }
}

<#-- No choice here starts with a Java condition: JavaCC would scan ahead for every value. -->
SqlNode Primary() : { SqlParserPos pos = nextPos(); SqlNode e; SqlNode interval; List<SqlNode> list; String kind; }
{
  LOOKAHEAD(( <NULL> | <TRUE> | <FALSE> | <DEFAULT> ) <DOT>) e = Column() { return e; }
| LOOKAHEAD(1) e = Constant() { return e; }
| e = Characters(pos) { return e; }
| LOOKAHEAD(2) <_BINARY> e = Characters(pos) { return e; }
| LOOKAHEAD(2) ( <_UTF8MB4> | <_UTF8MB3> | <_UTF8> | <_ASCII> ) e = Characters(pos) { return decoded(e); }
| <VARIABLE> { return variable(pos); }
| LOOKAHEAD([ <ROW> ] <LPAREN>) [ <ROW> ] list = Parenthesized()
  { return list.size() == 1 ? list.get(0) : apply(pos, SqlStdOperatorTable.ROW, list); }
| LOOKAHEAD(1) <EXISTS> e = Subquery() { return apply(pos, SqlStdOperatorTable.EXISTS, e); }
| LOOKAHEAD(1) e = Case() { return e; }
| LOOKAHEAD(2) ( <DATE> | <TIME> | <TIMESTAMP> ) e = TypedConstant(text()) { return e; }
| <LBRACE> Word() { kind = escapedType(); }
  ( LOOKAHEAD(<STRING_CONSTANT>, { kind != null }) e = TypedConstant(kind) | e = Value() ) <RBRACE> { return e; }
| LOOKAHEAD(1) <INTERVAL>
  ( LOOKAHEAD({ startsAmount(1) }) interval = Amount() <PLUS> { descend(); } e = Operand(PRODUCT_LEVEL)
    { ascend(); return shifted("date_add", e, interval); }
  | <LPAREN> e = PlainCall(pos, "interval") { return e; } )
| LOOKAHEAD(2) e = ProposedValue() { return e; }
| LOOKAHEAD(KeywordFunction() | FunctionName() <LPAREN>) e = FunctionCall() { return e; }
| e = Column() { return e; }
}

<#-- A binary string, or adjacent strings as one. -->
SqlNode Characters(SqlParserPos pos) : { StringBuilder joined; }
{
  <BYTES_CONSTANT> { return node(pos, new Syntax.Bytes(text())); }
| <STRING_CONSTANT> { joined = new StringBuilder(text()); } ( LOOKAHEAD(1) <STRING_CONSTANT> { joined.append(text()); } )*
  { return text(pos, joined.toString()); }
}

SqlNode TypedConstant(String type) : { SqlNode e; }
{
  e = Text() { return call(getPos(), type + " constant", e); }
}

List<SqlNode> Parenthesized() : { SqlNode e; List<SqlNode> list; }
{
  <LPAREN> { descend(); }
  ( LOOKAHEAD({ startsQuery(1) }) e = Query() { list = List.of(e); } | list = Values() )
  { ascend(); } <RPAREN> { return list; }
}

List<SqlNode> ParenthesizedValues() : { List<SqlNode> list; }
{
  <LPAREN> { descend(); } list = Values() { ascend(); } <RPAREN> { return list; }
}

<#-- MySQL has no arrays or maps, but a lake has. -->
SqlNode Column() : { SqlParserPos pos = nextPos(); SqlIdentifier name; SqlNode e; SqlNode index; boolean unquote; }
{
  name = QualifiedName() { e = name; }
  ( LOOKAHEAD(1) <DOT> <STAR> { return node(pos, new Syntax.Star(name)); }
  | LOOKAHEAD(1) <LPAREN> { throw undefinedFunction(name); }
  | ( <LSUBSCRIPT> index = Value() <RSUBSCRIPT> { e = apply(pos, SqlStdOperatorTable.ITEM, e, index); } )*
    [ <JSON_ARROW> { unquote = text().equals("->>"); } index = Text()
      { e = call(pos, "json_extract", e, index); e = unquote ? call(pos, "json_unquote", e) : e; } ]
    { return e; } )
}

<#-- Next to a dot, any word will do. Stops short of a final ".*". -->
SqlIdentifier QualifiedName() : { SqlParserPos pos = nextPos(); String part; List<String> parts = new ArrayList<String>(); }
{
  ( Name() | ReservedKeyWord() { if (getToken(1).kind != DOT) throw syntaxErrorAt(token); } ) { parts.add(name()); }
  ( LOOKAHEAD(<DOT>, { getToken(2).kind != STAR }) <DOT> part = Label() { parts.add(part); } )*
  { return identifier(parts, pos); }
}

String LabelOrString() : { String name; }
{
  ( name = Label() | name = StringConstant() ) { return name; }
}

<#-- Any word with no quotes, in lower case. -->
String Word() : {}
{
  ( <IDENTIFIER> | NonReservedKeyWord() | ReservedKeyWord() ) { return text(); }
}

long WholeNumber() : {}
{
  <NUMBER_CONSTANT> { return wholeNumber(18); }
}
