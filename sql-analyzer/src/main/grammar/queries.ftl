<#-- The parts of a query where PostgreSQL goes beyond Calcite. -->

SqlNode Query() : { SqlNode e; }
{
  e = OrderedQueryOrExpr(ExprContext.ACCEPT_QUERY) { return e; }
}

SqlNode LeafQueryOrExpr(ExprContext context) : { SqlNode e; }
{
  ( e = Select() | LOOKAHEAD(2) e = ValuesQuery() | e = ExplicitTable(nextPos()) | e = Value() )
  { return e; }
}

void AddSetOpQuery(List<Object> list, ExprContext context) :
{ SqlOperator op; SqlParserPos pos; int kind; boolean all = false; SqlNode e; }
{
  ( <UNION> | <INTERSECT> | <EXCEPT> ) { kind = token.kind; pos = getPos(); }
  [ <ALL> { all = true; } | <DISTINCT> ]
  e = LeafQueryOrExpr(context)
  { list.add(new SqlParserUtil.ToTreeListItem(setOperator(kind, all), pos)); list.add(e); }
}

void AddWithItem(List<SqlWithItem> list, SqlLiteral recursive) :
{ SqlIdentifier name; SqlNodeList columns = null; SqlNode query; }
{
  name = SimpleIdentifier() [ columns = ParenthesizedSimpleIdentifierList() ]
  <AS> [ [ <NOT> ] <MATERIALIZED> ] <LPAREN> { refuseChangeInWith(); } query = Nested() <RPAREN>
  { list.add(new SqlWithItem(name.getParserPosition(), name, columns, query, recursive)); }
}

SqlNode Nested() : { SqlNode e; }
{
  { descend(); } e = Query() { ascend(); return e; }
}

SqlNode Select() :
{
  SqlParserPos pos; boolean distinct = false; List<SqlNode> distinctOn = List.of();
  List<SqlNode> items = new ArrayList<SqlNode>(); SqlNode from = null; SqlNode where = null;
  SqlNodeList groupBy = null; SqlNode having = null;
  Map<String, Syntax.Window> windows = new LinkedHashMap<String, Syntax.Window>();
}
{
  <SELECT> { pos = getPos(); }
  [ <ALL> | <DISTINCT> ( <ON> <LPAREN> distinctOn = Values() <RPAREN> | { distinct = true; } ) ]
  [ AddSelectItem(items) ( LOOKAHEAD(1) <COMMA> AddSelectItem(items) )* ]
  [ <INTO> { refuseSelectInto(); } ]
  [ <FROM> from = FromClause() ]
  [ where = Where() ]
  [ groupBy = GroupBy() ]
  [ having = Having() ]
  [ <WINDOW> AddWindow(windows) ( LOOKAHEAD(1) <COMMA> AddWindow(windows) )* ]
  { return node(pos, new Syntax.Select(distinct, distinctOn, items, from, where, groupBy, having, windows)); }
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
    ( <ALL> { limit = node(getPos(), new Syntax.Null()); } | limit = Value() )
  | <OFFSET> { refuseSecond(offset); } offset = Value() [ <ROW> | <ROWS> ]
  | <FETCH> { refuseSecond(limit); } ( <FIRST> | <NEXT> )
    ( LOOKAHEAD(1) ( <ROW> | <ROWS> ) { limit = node(getPos(), new Syntax.Numeral("1")); }
    | limit = Value() ( <ROW> | <ROWS> ) )
    ( <ONLY> | <WITH> <TIES> { ties = true; } )
  )*
  [ LOOKAHEAD(2) <FOR> ( <UPDATE> | <SHARE> | <NO> | <KEY> ) { refuse("row locking"); } ]
  {
    return order.isEmpty() && limit == null && offset == null
        ? e
        : node(e.getParserPosition(), new Syntax.Ordered(e, order, limit, offset, ties));
  }
}

void AddOrderItem(List<SqlNode> list) : { SqlNode e; boolean descending = false; Boolean nullsFirst = null; }
{
  e = Value() [ <ASC> | <DESC> { descending = true; } ]
  [ <NULLS> ( <FIRST> { nullsFirst = true; } | <LAST> { nullsFirst = false; } ) ]
  { list.add(node(e.getParserPosition(), new Syntax.SortKey(e, descending, nullsFirst == null ? descending : nullsFirst))); }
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
      | { descend(); } right = JoinedTable() { ascend(); }
        ( <ON> condition = Value() | <USING> condition = ParenthesizedSimpleIdentifierList() ) )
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

SqlNode TablePrimary() :
{
  SqlParserPos pos = nextPos(); boolean lateral = false; SqlNode e; SqlIdentifier name; String alias;
  boolean ordinality = false; SqlNode version = null; boolean byTime = false;
  SqlNodeList columns = SqlNodeList.EMPTY; String method; SqlNode percent;
}
{
  [ <LATERAL> { lateral = true; } | <ONLY> ]
  ( LOOKAHEAD({ isParenthesizedQuery() }) <LPAREN> e = Nested() <RPAREN>
    { e = node(pos, new Syntax.Derived(e, lateral)); }
  | <LPAREN> { descend(); } e = JoinedTable() { ascend(); } <RPAREN>
  | name = QualifiedName()
    ( e = FunctionCall(name) [ LOOKAHEAD(2) <WITH> <ORDINALITY> { ordinality = true; } ]
      { e = node(pos, new Syntax.TableFunction(e, ordinality)); }
    | [ LOOKAHEAD(2) <FOR> ( <VERSION> | <SYSTEM_VERSION> | ( <TIMESTAMP> | <SYSTEM_TIME> ) { byTime = true; } )
        <AS> <OF> version = Value() ]
      { e = node(pos, new Syntax.Table(name, version, byTime)); } )
  )
  [ LOOKAHEAD(1) [ <AS> ] alias = Name() [ columns = ParenthesizedSimpleIdentifierList() ]
    { e = node(pos, new Syntax.Alias(e, alias, SqlIdentifier.simpleNames(columns))); } ]
  [ <TABLESAMPLE> method = Name() <LPAREN> percent = Value() <RPAREN>
    [ LOOKAHEAD(1) <REPEATABLE> { refuse("TABLESAMPLE with REPEATABLE"); } ]
    { e = node(pos, new Syntax.Sample(e, method, percent)); } ]
  { return e; }
}

void AddWindow(Map<String, Syntax.Window> windows) : { String name; Syntax.Window window; }
{
  name = Name() <AS> window = WindowSpecification() { defineWindow(windows, name, window); }
}

Syntax.Window WindowSpecification() :
{
  String base = null; List<SqlNode> partition = List.of(); List<SqlNode> order = List.of();
  Syntax.Frame frame = null; String unit; SqlNode start; SqlNode end; SqlLiteral exclude;
}
{
  <LPAREN>
  [ LOOKAHEAD(Name(), { !startsWindowClause() }) base = Name() ]
  [ <PARTITION> <BY> partition = Values() ]
  [ order = OrderBy(true) ]
  [ ( <ROWS> | <RANGE> | <GROUPS> ) { unit = text(); }
    ( LOOKAHEAD(1) <BETWEEN> start = WindowRange() <AND> end = WindowRange()
    | start = WindowRange() { end = SqlWindow.createCurrentRow(getPos()); } )
    exclude = WindowExclusion()
    { frame = new Syntax.Frame(unit, start, end, exclude.toValue().replace('_', ' ')); } ]
  <RPAREN>
  { return new Syntax.Window(base, partition, order, frame); }
}
