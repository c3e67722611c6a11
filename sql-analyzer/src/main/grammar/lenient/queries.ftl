<#-- Statements, each as the query that it reads rows with. -->

SqlNode AnyStatement() : { SqlParserPos pos = nextPos(); SqlNode e; SqlNode other; SqlNode condition = null; List<SqlNode> list = List.of(); }
{
  LOOKAHEAD(1) ( <INSERT> | <UNLOAD> | <CREATE> ) e = EmbeddedQuery() { return e; }
| LOOKAHEAD(1) <DELETE> e = From() [ <USING> other = FromClause() { e = join(e, JoinType.COMMA, false, other, null); } ]
  [ condition = Where() ] { return rowsOf(pos, e, condition); }
| LOOKAHEAD(1) <UPDATE> e = TablePrimary() <SET> Unread(Until.CLAUSE)
  [ other = From() { e = join(e, JoinType.COMMA, false, other, null); } ] [ condition = Where() ] { return rowsOf(pos, e, condition); }
| LOOKAHEAD(1) <MERGE> <INTO> e = TablePrimary() <USING> other = TablePrimary() <ON> condition = Value()
  { return rowsOf(pos, join(e, JoinType.INNER, false, other, condition), null); }
| LOOKAHEAD(1) <EXECUTE> ( LOOKAHEAD(2) <IMMEDIATE> e = Text() | e = QualifiedName() ) [ <USING> list = Values() ]
  { return call(pos, LenientNodes.EXECUTE, e, new SqlNodeList(list, pos)); }
| e = Query() { return e; }
}

JAVACODE SqlNode EmbeddedQuery() {
  while (getToken(1).kind != EOF && !startsQuery(getToken(1))) {
    getNextToken();
  }
  return getToken(1).kind == EOF ? unknown(List.<SqlNode>of()) : Query();
}

SqlNode Query() : { SqlNodeList with = null; SqlNode e; SqlNode order; SqlNode limit = null; List<Object> list = new ArrayList<Object>(); }
{
  [ with = WithList() ] e = LeafQueryOrExpr(ExprContext.ACCEPT_QUERY) { list.add(e); }
  ( AddSetOpQuery(list, ExprContext.ACCEPT_QUERY) )*
  order = Unread(Until.LIMIT) [ LOOKAHEAD({ startsLimit() }) limit = Unread(Until.CLOSE) ]
  { return addWith(with, ordered((SqlNode) list.get(0), List.of(order), limit, null, false)); }
}

SqlNode LeafQueryOrExpr(ExprContext context) : { SqlNode e; }
{
  ( e = Select() | e = Subquery() | <INSERT> e = EmbeddedQuery() | ( <VALUES> | <TABLE> ) e = Unread(Until.SET_OPERATOR) )
  { return e; }
}

SqlNode Subquery() : { SqlNode e; }
{
  <LPAREN> e = Query() <RPAREN> { return e; }
}

SqlNode WithQuery() : { SqlNode e; }
{
  e = Subquery() { return e; }
}

<#-- QUALIFY, and the clauses that say nothing of which rows are read, stand in the place of HAVING. -->
SqlNode Select() :
{
  SqlParserPos pos = nextPos(); boolean distinct = false; SqlNode top = null; SqlNode e; SqlNode from = null; SqlNode where = null;
  List<SqlNode> items = new ArrayList<SqlNode>(); List<SqlNode> keys = List.of(); List<SqlNode> others = new ArrayList<SqlNode>();
}
{
  <SELECT> [ LOOKAHEAD(1) ( <DISTINCT> { distinct = true; } | <ALL> ) ] [ LOOKAHEAD(2) <TOP> top = Numeral() ] AddSelectItems(items)
  ( LOOKAHEAD({ !stops(Until.SELECT_END) })
    ( from = From() | where = Where() | LOOKAHEAD(2) <GROUP> <BY> keys = Values()
    | ( <HAVING> | <QUALIFY> ) e = Value() { others.add(e); }
    | { getNextToken(); } e = Unread(Until.CLAUSE) { others.add(e); } ) )*
  { e = node(pos, new Syntax.Select(distinct, List.of(), items, from, where, new SqlNodeList(keys, pos), unknown(others), Map.of()));
    return ordered(e, List.of(), top, null, false); }
}

void AddSelectItem(List<SqlNode> list) : { SqlParserPos pos = nextPos(); SqlNode e = null; SqlNode left; String alias; }
{
  LOOKAHEAD([ QualifiedName() <DOT> ] <STAR>) [ e = QualifiedName() <DOT> ] <STAR> { e = node(pos, new Syntax.Star(e)); }
  [ LOOKAHEAD(( <EXCLUDE> | <EXCEPT> ) ( <LPAREN> | Name() ), { !startsQuery(getToken(2)) && !word(2).equals("all") })
    ( <EXCLUDE> | <EXCEPT> ) left = Primary() { e = call(pos, LenientNodes.EXCEPT, e, left); } ]
  Unread(Until.VALUE_END) { list.add(e); }
| e = Value()
  [ LOOKAHEAD(<AS> | Name(), { getToken(1).kind == AS || isAlias() })
    [ LOOKAHEAD(1) <AS> ] ( LOOKAHEAD(1) alias = Label() { e = node(pos, new Syntax.Alias(e, alias, List.of())); } | Unread(Until.VALUE_END) ) ]
  { list.add(e); }
}

SqlNode JoinedTable() : { SqlNode e; JoinType type; SqlNode right; SqlNode condition; }
{
  e = TablePrimary()
  ( LOOKAHEAD({ startsJoin() })
    ( <LATERAL> right = Unread(Until.LATERAL_END) { e = join(e, JoinType.CROSS, false, right, null); }
    | type = JoinKind() right = TablePrimary() ( LOOKAHEAD(1) condition = JoinCondition() | { condition = null; } )
      { e = join(e, type, false, right, condition); } ) )*
  { return e; }
}

<#-- To the rows that are read, an anti join is a left join, and a semi join an inner one. -->
JoinType JoinKind() : { JoinType type = JoinType.INNER; }
{
  ( <NATURAL> | <INNER> | <CROSS> | <OUTER> | <ASOF> | <SEMI> { type = JoinType.INNER; }
  | ( <LEFT> | <ANTI> ) { type = JoinType.LEFT; } | <RIGHT> { type = JoinType.RIGHT; } | <FULL> { type = JoinType.FULL; } )*
  <JOIN> { return type; }
}

SqlNode TablePrimary() : { SqlParserPos pos = nextPos(); SqlNode e; SqlIdentifier name; SqlNode rest; }
{
  [ <LATERAL> ]
  ( LOOKAHEAD(<LPAREN>, { startsQuery(getToken(1)) }) e = Subquery() { e = node(pos, new Syntax.Derived(e, false)); }
  | <LPAREN> e = FromClause() Unread(Until.CLOSE) <RPAREN>
  | name = QualifiedName()
    ( LOOKAHEAD(1) e = UnreadParentheses()
    | LOOKAHEAD({ startsTimeTravel() }) rest = Unread(Until.TABLE_END) { e = node(pos, new Syntax.Table(name, rest, false)); }
    | { e = name; } ) )
  [ LOOKAHEAD(<AS> | Name(), { getToken(1).kind == AS || isAlias() }) e = TableAlias(pos, e) ]
  rest = Unread(Until.TABLE_END)
  { return node(pos, new Syntax.Sample(e, "", rest)); }
}

SqlNode TableAlias(SqlParserPos pos, SqlNode table) : { String alias; SqlNodeList columns = SqlNodeList.EMPTY; }
{
  [ <AS> ] alias = Name() [ LOOKAHEAD(<LPAREN> Name() ( <COMMA> | <RPAREN> )) columns = ParenthesizedSimpleIdentifierList() ]
  { return node(pos, new Syntax.Alias(table, alias, SqlIdentifier.simpleNames(columns))); }
}
