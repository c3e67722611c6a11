<#-- Queries, in the common syntax, with MySQL's defaults written out. -->

<#-- ORDER BY and LIMIT are within reach of the WITH list. -->
SqlNode Query() : { SqlNodeList with = null; SqlNode e; List<Object> list = new ArrayList<Object>(); }
{
  [ with = WithList() ] e = LeafQueryOrExpr(ExprContext.ACCEPT_QUERY) { list.add(e); }
  ( AddSetOpQuery(list, ExprContext.ACCEPT_QUERY) )*
  e = OrderByLimitOpt((SqlNode) list.get(0)) { return addWith(RecursionLimit.spelt(with), e); }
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

SqlNode ValuesQuery() :
{ SqlParserPos pos = nextPos(); List<SqlNode> row; List<List<SqlNode>> rows = new ArrayList<List<SqlNode>>(); }
{
  <VALUES> <ROW> row = ParenthesizedValues() { rows.add(row); }
  ( <COMMA> <ROW> row = ParenthesizedValues() { rows.add(row); } )*
  { return ColumnNames.ofValues(pos, rows); }
}

boolean SelectList(List<SqlNode> items, List<SqlNode> distinctOn) : { boolean distinct = false; }
{
  ( LOOKAHEAD(1)
    ( ( <DISTINCT> | <DISTINCTROW> ) { distinct = true; }
    | <ALL> | <STRAIGHT_JOIN> | <HIGH_PRIORITY> | <SQL_NO_CACHE> | <SQL_SMALL_RESULT> | <SQL_BIG_RESULT>
    | <SQL_BUFFER_RESULT>
    | <SQL_CALC_FOUND_ROWS> { refuse("SQL_CALC_FOUND_ROWS", "Use COUNT(*) OVER ()."); } ) )*
  AddSelectItems(items) { return distinct; }
}

void AddSelectItem(List<SqlNode> list) : { SqlParserPos pos = nextPos(); Token first = getToken(1); SqlNode e; String alias; }
{
  <STAR> { list.add(node(pos, new Syntax.Star(null))); }
| e = Value()
  ( LOOKAHEAD(<AS> | Name() | <STRING_CONSTANT>, { !(SyntaxNode.of(e) instanceof Syntax.Star) })
    [ LOOKAHEAD(1) <AS> ] alias = LabelOrString() { list.add(ColumnNames.aliased(pos, e, alias)); }
  | { list.add(ColumnNames.implied(pos, e, first, token)); } )
}

void SelectInto() :
{}
{
  <INTO> { if (!takesInto || !isOutermost() || !into.isEmpty()) throw syntaxErrorAt(token); }
  ( IntoVariable() ( LOOKAHEAD(1) <COMMA> IntoVariable() )*
  | { refuse("SELECT INTO a file or a table", "Use CREATE TABLE name AS SELECT, or redirect the client's output."); } )
}

void IntoVariable() :
{}
{
  <VARIABLE> { if (text().startsWith("@@")) throw syntaxErrorAt(token); into.add(text()); }
}

SqlNodeList GroupBy() : { SqlParserPos pos; List<SqlNode> keys; boolean rollup = false; }
{
  <GROUP> <BY> { pos = nextPos(); }
  ( LOOKAHEAD(2) <ROLLUP> keys = ParenthesizedValues() { rollup = true; }
  | keys = Values() [ LOOKAHEAD(2) <WITH> <ROLLUP> { rollup = true; } ] )
  { return grouping(pos, keys, rollup); }
}

<#-- Nulls are the least values. -->
void AddOrderItem(List<SqlNode> list) : { SqlNode e; boolean descending = false; }
{
  e = Value() [ <ASC> | <DESC> { descending = true; } ]
  { if (!isIdle(e)) list.add(node(e.getParserPosition(), new Syntax.SortKey(e, descending, !descending))); }
}

SqlNode OrderByLimitOpt(SqlNode e) : { List<SqlNode> order = List.of(); SqlNode limit = null; SqlNode offset = null; }
{
  [ LOOKAHEAD(2) order = OrderBy(true) ]
  [ <LIMIT> limit = RowCount() [ <COMMA> { offset = limit; } limit = RowCount() | <OFFSET> offset = RowCount() ] ]
  [ LOOKAHEAD(1) SelectInto() ]
  [ LOOKAHEAD(2) ( <FOR> ( <UPDATE> | <SHARE> ) | <LOCK> <IN> ) { refuse("row locking"); } ]
  { return ordered(e, order, limit, offset, false); }
}

<#-- The largest unsigned number is how MySQL's users write "no limit". -->
SqlNode RowCount() : { SqlNode e; long count; }
{
  e = Parameter() { return e; }
| LOOKAHEAD(<NUMBER_CONSTANT>, { getToken(1).image.matches("[1-9]\\d{18,19}") }) <NUMBER_CONSTANT>
  { return SqlLiteral.createNull(getPos()); }
| count = WholeNumber() { return numeral(getPos(), count); }
}

SqlNode From() : { SqlNode e = null; }
{
  <FROM> ( LOOKAHEAD(1) <DUAL> | e = FromClause() ) { return e; }
}

SqlNode JoinedTable() : { SqlNode e; }
{
  e = TablePrimary() ( LOOKAHEAD(1) e = Join(e) )*
  [ LOOKAHEAD(1) <FULL>
    { throw syntaxErrorAt(token).withHint("MySQL has no FULL JOIN. Use a UNION of a LEFT and a RIGHT join."); } ]
  { return e; }
}

<#-- An inner join needs no condition, and a cross join may have one. -->
SqlNode Join(SqlNode left) : { SqlLiteral natural; JoinType type = JoinType.INNER; SqlNode right; SqlNode condition = null; }
{
  natural = Natural()
  [ <INNER> | <CROSS> | ( <LEFT> { type = JoinType.LEFT; } | <RIGHT> { type = JoinType.RIGHT; } ) [ <OUTER> ] ]
  ( <JOIN> | <STRAIGHT_JOIN> )
  ( LOOKAHEAD({ natural.booleanValue() }) right = TablePrimary()
  | LOOKAHEAD({ type == JoinType.INNER }) right = TablePrimary() [ LOOKAHEAD(1) condition = JoinCondition() ]
  | { descend(); } right = JoinedTable() { ascend(); } condition = JoinCondition() )
  { return join(left, type, natural.booleanValue(), right, condition); }
}

SqlNode TablePrimary() : { SqlParserPos pos = nextPos(); boolean lateral = false; SqlNode e; SqlIdentifier name; }
{
  [ LOOKAHEAD(1) <LATERAL> { lateral = true; } ]
  ( LOOKAHEAD(<LPAREN>, { startsQuery(2) }) e = Subquery() e = TableAliasOpt(node(pos, new Syntax.Derived(e, lateral)))
  | <LPAREN> { descend(); } e = FromClause() { ascend(); } <RPAREN>
  | LOOKAHEAD(2) <LBRACE> <OJ> { descend(); } e = JoinedTable() { ascend(); } <RBRACE>
  | LOOKAHEAD(2) e = JsonTable() e = TableAlias(pos, e)
  | name = QualifiedName() e = VersionedTable(pos, name)
    [ LOOKAHEAD(2) <PARTITION> <LPAREN> { refuse("selecting partitions by name", "A WHERE clause skips the other partitions."); } ]
    e = TableAliasOpt(e)
    [ ( <USE> | <FORCE> | <IGNORE> ) { refuse("an index hint", "Remove it: Iceberg tables have no indexes."); } ] )
  { return e; }
}

SqlNode TableAliasOpt(SqlNode e) : {}
{
  [ LOOKAHEAD(<AS> | Name(), { !startsFullJoin() }) e = TableAlias(e.getParserPosition(), e) ] { return e; }
}

SqlNode TableVersion() : { SqlNode e; }
{
  e = Arithmetic() { return e; }
}

String FrameUnit() : {}
{
  ( <ROWS> | <RANGE> ) { return text(); }
}

SqlNode FrameOffset() : { SqlNode e; }
{
  ( LOOKAHEAD(1) e = Interval() | e = Arithmetic() ) { return e; }
}
