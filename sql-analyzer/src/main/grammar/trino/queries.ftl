<#-- Queries. Few of Trino's keywords are reserved, so an alias is told from a clause by what follows. -->

SqlNode Query() : { SqlNodeList with = null; SqlNode e; List<Object> list = new ArrayList<Object>(); }
{
  [ LOOKAHEAD(<WITH>, { refuseInlineRoutine() }) with = WithList() ]
  e = LeafQueryOrExpr(ExprContext.ACCEPT_QUERY) { list.add(e); }
  ( AddSetOpQuery(list, ExprContext.ACCEPT_QUERY) )*
  e = OrderByLimitOpt((SqlNode) list.get(0))
  { return addWith(with, e); }
}

SqlNode Subquery() : { SqlNode e; }
{
  <LPAREN> e = Nested() <RPAREN> { return e; }
}

SqlNode WithQuery() : { SqlNode e; }
{
  e = Subquery() { return e; }
}

SqlNode LeafQueryOrExpr(ExprContext context) : { SqlNode e; }
{
  ( e = Select() | e = ValuesQuery() | e = ExplicitTable(nextPos()) | e = Subquery() ) { return e; }
}

SqlNode Select() :
{
  SqlParserPos pos; boolean distinct = false; List<SqlNode> items = new ArrayList<SqlNode>();
  SqlNode from = null; SqlNode where = null; SqlNodeList groupBy = null; SqlNode having = null;
  Map<String, Syntax.Window> windows = new LinkedHashMap<String, Syntax.Window>();
}
{
  <SELECT> { pos = getPos(); }
  [ LOOKAHEAD(<DISTINCT> | <ALL>, { isQuantifier() }) ( <DISTINCT> { distinct = true; } | <ALL> ) ]
  AddSelectItems(items)
  [ from = From() ] [ where = Where() ] [ groupBy = GroupBy() ] [ having = Having() ]
  [ LOOKAHEAD(1) <WINDOW> AddWindow(windows) ( LOOKAHEAD(1) <COMMA> AddWindow(windows) )* ]
  { return node(pos, new Syntax.Select(distinct, List.of(), items, from, where, groupBy, having, windows)); }
}

<#-- A column's name is shown as it was written, and matched in any case. -->
void AddSelectItem(List<SqlNode> list) : { Token first = getToken(1); SqlNode e; }
{
  <STAR> { list.add(node(getPos(), new Syntax.Star(null))); }
| e = Value()
  ( LOOKAHEAD({ SyntaxNode.of(e) instanceof Syntax.Star })
    [ LOOKAHEAD(1) <AS> { refuse("naming the columns of a *"); } ] { list.add(e); }
  | LOOKAHEAD(<AS> | Name(), { !startsClause() }) [ <AS> ] Name() { list.add(named(e)); }
  | { list.add(implied(e, first)); } )
}

SqlNode ValuesQuery() : { SqlParserPos pos = nextPos(); SqlNode e; List<List<SqlNode>> rows = new ArrayList<List<SqlNode>>(); }
{
  <VALUES> e = Value() { rows.add(cells(e)); } ( LOOKAHEAD(1) <COMMA> e = Value() { rows.add(cells(e)); } )*
  { return node(pos, new Syntax.Values(rows)); }
}

SqlNodeList GroupBy() : { SqlParserPos pos; boolean distinct = false; List<SqlNode> keys = new ArrayList<SqlNode>(); }
{
  <GROUP> { pos = getPos(); } <BY>
  [ LOOKAHEAD(<DISTINCT> | <ALL>, { isQuantifier() }) ( <DISTINCT> { distinct = true; } | <ALL> ) ]
  AddGroupingElement(keys) ( LOOKAHEAD(1) <COMMA> AddGroupingElement(keys) )*
  { return new SqlNodeList(distinct ? List.of(apply(pos, SqlInternalOperators.GROUP_BY_DISTINCT, keys)) : keys, pos); }
}

void AddGroupingElement(List<SqlNode> list) : { SqlParserPos pos = nextPos(); SqlOperator kind; SqlNode e; List<SqlNode> sets = new ArrayList<SqlNode>(); }
{
  LOOKAHEAD(2)
  ( <ROLLUP> { kind = SqlStdOperatorTable.ROLLUP; } | <CUBE> { kind = SqlStdOperatorTable.CUBE; }
  | <GROUPING> <SETS> { kind = SqlStdOperatorTable.GROUPING_SETS; } )
  <LPAREN> e = GroupingSet() { sets.add(onlyColumns(e)); } ( <COMMA> e = GroupingSet() { sets.add(onlyColumns(e)); } )* <RPAREN>
  { list.add(apply(pos, kind, sets)); }
| { refuseGroupByAuto(); } e = GroupingSet() { list.add(e); }
}

SqlNode GroupingSet() : { SqlNode e; }
{
  LOOKAHEAD(2) <LPAREN> <RPAREN> { return new SqlNodeList(getPos()); }
| e = Value() { return e; }
}

void AddOrderItem(List<SqlNode> list) : { SqlNode e; boolean descending = false; boolean nullsFirst = false; }
{
  e = Value() [ LOOKAHEAD(1) ( <ASC> | <DESC> { descending = true; } ) ]
  [ LOOKAHEAD(1) <NULLS> ( <FIRST> { nullsFirst = true; } | <LAST> ) ]
  { list.add(node(e.getParserPosition(), new Syntax.SortKey(e, descending, nullsFirst))); }
}

SqlNode OrderByLimitOpt(SqlNode e) :
{ List<SqlNode> order = List.of(); SqlNode limit = null; SqlNode offset = null; boolean ties = false; }
{
  [ order = OrderBy(true) ]
  [ <OFFSET> offset = RowCount() [ <ROW> | <ROWS> ] ]
  [ <LIMIT> ( <ALL> { limit = SqlLiteral.createNull(getPos()); } | limit = RowCount() )
  | <FETCH> ( <FIRST> | <NEXT> ) { limit = node(getPos(), new Syntax.Numeral("1")); }
    [ limit = RowCount() { requirePositive(limit); } ] ( <ROW> | <ROWS> )
    ( <ONLY> | <WITH> <TIES> { requireOrder(order); ties = true; } ) ]
  { return ordered(e, order, limit, offset, ties); }
}

SqlNode RowCount() : { SqlNode e; }
{
  e = Parameter() { return e; }
| <NUMBER_CONSTANT> { wholeNumber(18); return node(getPos(), new Syntax.Numeral(text())); }
}

SqlNode JoinedTable() : { SqlNode e; JoinType type; SqlNode right; SqlNode condition; }
{
  e = TablePrimary()
  ( LOOKAHEAD(1)
    ( <CROSS> <JOIN> right = TablePrimary() { e = join(e, JoinType.CROSS, false, right, null); }
    | <NATURAL> { refuse("NATURAL JOIN"); }
    | type = JoinKind() { descend(); } right = JoinedTable() { ascend(); } condition = JoinCondition()
      { e = join(e, type, false, right, condition); } ) )*
  { return e; }
}

SqlNode TablePrimary() :
{ SqlParserPos pos = nextPos(); SqlNode e; SqlIdentifier name; List<SqlNode> arrays; boolean ordinality = false; String method; SqlNode percent; }
{
  ( LOOKAHEAD(2) <LATERAL> e = Subquery() { e = node(pos, new Syntax.Derived(e, true)); }
  | LOOKAHEAD(<LPAREN>, { isParenthesizedQuery() }) e = Subquery() { e = node(pos, new Syntax.Derived(e, false)); }
  | <LPAREN> { descend(); } e = JoinedTable() { ascend(); } <RPAREN>
  | <UNNEST> arrays = ParenthesizedValues() [ LOOKAHEAD(2) <WITH> <ORDINALITY> { ordinality = true; } ]
    { e = node(pos, new Syntax.TableFunction(call(pos, "unnest", arrays), ordinality)); }
  | <TABLE> { throw unsupported("a table function"); }
  | <JSON_TABLE> { throw unsupported("JSON_TABLE"); }
  | name = QualifiedName() e = VersionedTable(pos, name) )
  { refuseRowPattern(); }
  [ LOOKAHEAD(<AS> | Name(), { !startsClause() }) e = TableAlias(pos, e) { refuseRowPattern(); } ]
  [ LOOKAHEAD(1) <TABLESAMPLE> ( <BERNOULLI> | <SYSTEM> ) { method = text(); } <LPAREN> percent = Value() <RPAREN>
    { e = node(pos, new Syntax.Sample(e, method, percent)); } ]
  { return e; }
}

SqlNode TableAlias(SqlParserPos pos, SqlNode table) : { String alias; List<String> columns = List.of(); }
{
  [ <AS> ] alias = Name() [ LOOKAHEAD(1) columns = ColumnAliases() ]
  { return node(pos, new Syntax.Alias(table, alias, columns)); }
}

List<String> ColumnAliases() : { List<String> names = new ArrayList<String>(); }
{
  <LPAREN> Name() { names.add(spelling()); } ( <COMMA> Name() { names.add(spelling()); } )* <RPAREN> { return names; }
}

SqlNode VersionedTable(SqlParserPos pos, SqlIdentifier name) : { SqlNode version = null; boolean byTime = false; }
{
  [ LOOKAHEAD(1) <FOR> ( <VERSION> | <TIMESTAMP> { byTime = true; } ) <AS> <OF> version = Arithmetic() ]
  { return node(pos, new Syntax.Table(name, version, byTime)); }
}

SqlNode FrameOffset() : { SqlNode e; }
{
  e = Arithmetic() { return e; }
}

SqlNode WindowRange() : { SqlParserPos pos = nextPos(); SqlNode e; }
{
  LOOKAHEAD(2) <CURRENT> <ROW> { return SqlWindow.createCurrentRow(pos); }
| LOOKAHEAD(2) <UNBOUNDED> ( <PRECEDING> { return SqlWindow.createUnboundedPreceding(pos); } | <FOLLOWING> { return SqlWindow.createUnboundedFollowing(pos); } )
| e = FrameOffset() ( <PRECEDING> { return SqlWindow.createPreceding(e, pos); } | <FOLLOWING> { return SqlWindow.createFollowing(e, pos); } )
}
