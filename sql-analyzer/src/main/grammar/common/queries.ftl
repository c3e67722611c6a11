<#-- The parts of a query where most dialects go beyond Calcite. -->

SqlNode Query() : { SqlNode e; }
{
  e = OrderedQueryOrExpr(ExprContext.ACCEPT_QUERY) { return e; }
}

SqlNode Nested() : { SqlNode e; }
{
  { descend(); } e = Query() { ascend(); return e; }
}

SqlNode LeafQueryOrExpr(ExprContext context) : { SqlNode e; }
{
  ( e = Select() | LOOKAHEAD(2) e = ValuesQuery() | e = ExplicitTable(nextPos()) | e = Value() )
  { return e; }
}

<#-- Combines the list's one query with the next. Calcite's way takes quadratic time on a long chain. -->
void AddSetOpQuery(List<Object> list, ExprContext context) :
{ SqlParserPos pos = nextPos(); SqlOperator op; SqlNode e; List<Object> right = new ArrayList<Object>(); }
{
  op = BinaryQueryOperator() e = LeafQueryOrExpr(context) { right.add(e); }
  ( LOOKAHEAD(<INTERSECT>, { op.kind != SqlKind.INTERSECT }) AddSetOpQuery(right, context) )*
  { list.set(0, op.createCall(pos, (SqlNode) list.get(0), (SqlNode) right.get(0))); }
}

SqlNode Select() :
{
  SqlParserPos pos; boolean distinct; List<SqlNode> distinctOn = new ArrayList<SqlNode>();
  List<SqlNode> items = new ArrayList<SqlNode>(); SqlNode from = null; SqlNode where = null;
  SqlNodeList groupBy = null; SqlNode having = null;
  Map<String, Syntax.Window> windows = new LinkedHashMap<String, Syntax.Window>();
}
{
  <SELECT> { pos = getPos(); } distinct = SelectList(items, distinctOn)
  [ LOOKAHEAD(1) SelectInto() ]
  [ from = From() ]
  [ where = Where() ]
  [ LOOKAHEAD(${phrase}) groupBy = GroupBy() ]
  [ having = Having() ]
  [ <WINDOW> AddWindow(windows) ( LOOKAHEAD(1) <COMMA> AddWindow(windows) )* ]
  { return node(pos, new Syntax.Select(distinct, distinctOn, items, from, where, groupBy, having, windows)); }
}

void SelectInto() : {}
{
  <INTO> { refuseSelectInto(); }
}

void AddSelectItems(List<SqlNode> list) : {}
{
  AddSelectItem(list) ( LOOKAHEAD(1) <COMMA> AddSelectItem(list) )*
}

void AddSelectItem(List<SqlNode> list) : { SqlNode e; String alias; }
{
  ( <STAR> { e = node(getPos(), new Syntax.Star(null)); }
  | e = Value()
    [ ( <AS> alias = Label() | alias = Name() )
      { e = node(e.getParserPosition(), new Syntax.Alias(e, alias, List.of())); } ] )
  { list.add(e); }
}

SqlNode ValuesQuery() :
{ SqlParserPos pos; List<SqlNode> row; List<List<SqlNode>> rows = new ArrayList<List<SqlNode>>(); }
{
  <VALUES> { pos = getPos(); } <LPAREN> row = Values() <RPAREN> { rows.add(row); }
  ( LOOKAHEAD(1) <COMMA> <LPAREN> row = Values() <RPAREN> { rows.add(row); } )*
  { return node(pos, new Syntax.Values(rows)); }
}

SqlNode OrderByLimitOpt(SqlNode e) :
{ SqlNodeList order = SqlNodeList.EMPTY; SqlNode limit = null; SqlNode offset = null; boolean ties = false; }
{
  [ order = OrderBy(true) ]
  ( <LIMIT> { refuseSecond(limit); }
    ( <ALL> { limit = SqlLiteral.createNull(getPos()); } | limit = Value() )
  | <OFFSET> { refuseSecond(offset); } offset = Value() [ <ROW> | <ROWS> ]
  | <FETCH> { refuseSecond(limit); } ( <FIRST> | <NEXT> )
    ( LOOKAHEAD(1) ( <ROW> | <ROWS> ) { limit = node(getPos(), new Syntax.Numeral("1")); }
    | limit = Value() ( <ROW> | <ROWS> ) )
    ( <ONLY> | <WITH> <TIES> { ties = true; } )
  )*
  [ LOOKAHEAD(2) <FOR> ( <UPDATE> | <SHARE> | <NO> | <KEY> ) { refuse("row locking"); } ]
  { return ordered(e, order, limit, offset, ties); }
}

void AddOrderItem(List<SqlNode> list) : { SqlNode e; boolean descending = false; Boolean nullsFirst = null; }
{
  e = Value() [ <ASC> | <DESC> { descending = true; } ]
  [ <NULLS> ( <FIRST> { nullsFirst = true; } | <LAST> { nullsFirst = false; } ) ]
  { list.add(node(e.getParserPosition(), new Syntax.SortKey(e, descending, nullsFirst == null ? nullsComeFirst.apply(descending) : nullsFirst))); }
}

SqlNode From() : { SqlNode e; }
{
  <FROM> e = FromClause() { return e; }
}

<#-- A comma binds more loosely than JOIN. -->
SqlNode FromClause() : { SqlNode e; SqlNode right; }
{
  e = JoinedTable()
  ( LOOKAHEAD(1) <COMMA> right = JoinedTable() { e = join(e, JoinType.COMMA, false, right, null); } )*
  { return e; }
}

SqlNode JoinedTable() : { SqlNode e; SqlLiteral natural; JoinType type; SqlNode right; SqlNode condition; }
{
  e = TablePrimary()
  (
    LOOKAHEAD(1)
    ( <CROSS> <JOIN> right = TablePrimary() { e = join(e, JoinType.CROSS, false, right, null); }
    | natural = Natural() type = JoinKind()
      ( LOOKAHEAD({ natural.booleanValue() }) right = TablePrimary() { condition = null; }
      | { descend(); } right = JoinedTable() { ascend(); } condition = JoinCondition() )
      { e = join(e, type, natural.booleanValue(), right, condition); } )
  )*
  { return e; }
}

JoinType JoinKind() : { JoinType type = JoinType.INNER; }
{
  [ <INNER>
  | ( <LEFT> { type = JoinType.LEFT; } | <RIGHT> { type = JoinType.RIGHT; } | <FULL> { type = JoinType.FULL; } )
    [ <OUTER> ] ]
  <JOIN> { return type; }
}

SqlNode JoinCondition() : { SqlNode e; }
{
  ( <ON> e = Value() | <USING> e = ParenthesizedSimpleIdentifierList() ) { return e; }
}

SqlNode VersionedTable(SqlParserPos pos, SqlIdentifier name) : { SqlNode version = null; boolean byTime = false; }
{
  [ LOOKAHEAD(2) <FOR> ( <VERSION> | <SYSTEM_VERSION> | ( <TIMESTAMP> | <SYSTEM_TIME> ) { byTime = true; } )
    <AS> <OF> version = TableVersion() ]
  { return node(pos, new Syntax.Table(name, version, byTime)); }
}

SqlNode TableVersion() : { SqlNode e; }
{
  e = Value() { return e; }
}

SqlNode TableAlias(SqlParserPos pos, SqlNode table) : { String alias; SqlNodeList columns = SqlNodeList.EMPTY; }
{
  [ <AS> ] alias = Name() [ columns = ParenthesizedSimpleIdentifierList() ]
  { return node(pos, new Syntax.Alias(table, alias, SqlIdentifier.simpleNames(columns))); }
}

void AddWindow(Map<String, Syntax.Window> windows) : { String name; Syntax.Window window; }
{
  name = Name() <AS> window = WindowSpecification() { defineWindow(windows, fold(name), window); }
}

Syntax.Window Over() : { String name; Syntax.Window window; }
{
  <OVER>
  ( window = WindowSpecification() { return window; }
  | name = Name() { return new Syntax.Window(fold(name), List.of(), List.of(), null); } )
}

Syntax.Window WindowSpecification() :
{
  String base = null; List<SqlNode> partition = List.of(); List<SqlNode> order = List.of();
  Syntax.Frame frame = null; String unit; SqlNode start; SqlNode end; String exclusion;
}
{
  <LPAREN>
  [ LOOKAHEAD(Name(), { !startsWindowClause() }) base = Name() { base = fold(base); } ]
  [ LOOKAHEAD(${phrase}) <PARTITION> <BY> partition = Values() ]
  [ LOOKAHEAD(${phrase}) order = OrderBy(true) ]
  [ unit = FrameUnit()
    ( LOOKAHEAD(1) <BETWEEN> start = WindowRange() <AND> end = WindowRange()
    | start = WindowRange() { end = SqlWindow.createCurrentRow(getPos()); } )
    exclusion = FrameExclusion() { frame = new Syntax.Frame(unit, start, end, exclusion); } ]
  <RPAREN>
  { return new Syntax.Window(base, partition, order, frame); }
}

String FrameUnit() : {}
{
  ( <ROWS> | <RANGE> | <GROUPS> ) { return text(); }
}

SqlNode FrameOffset() : { SqlNode e; }
{
  e = Value() { return e; }
}

String FrameExclusion() : {}
{
  { return ""; }
}
