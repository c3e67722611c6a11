<#-- The parts of a query where PostgreSQL goes beyond the common grammar. -->

SqlNode TablePrimary() :
{
  SqlParserPos pos = nextPos(); boolean lateral = false; SqlNode e; SqlIdentifier name;
  boolean ordinality = false; String method; SqlNode percent;
}
{
  [ <LATERAL> { lateral = true; } | <ONLY> ]
  ( LOOKAHEAD({ isParenthesizedQuery() }) <LPAREN> e = Nested() <RPAREN>
    { e = node(pos, new Syntax.Derived(e, lateral)); }
  | <LPAREN> { descend(); } e = JoinedTable() { ascend(); } <RPAREN>
  | name = QualifiedName()
    ( e = FunctionCall(name)
      [ LOOKAHEAD([ <AS> ] [ Name() ] <LPAREN> Name() Label()) e = DefinedColumns(pos, e) { return e; } ]
      [ LOOKAHEAD(2) <WITH> <ORDINALITY> { ordinality = true; } ]
      { e = node(pos, new Syntax.TableFunction(e, ordinality)); }
    | e = VersionedTable(pos, name) )
  )
  [ LOOKAHEAD(1) e = TableAlias(pos, e) ]
  [ <TABLESAMPLE> method = Name() <LPAREN> percent = Value() <RPAREN>
    [ LOOKAHEAD(1) <REPEATABLE> { refuse("TABLESAMPLE with REPEATABLE"); } ]
    { e = node(pos, new Syntax.Sample(e, method, percent)); } ]
  { return e; }
}

<#-- Returns whether the rows are to be distinct. -->
boolean SelectList(List<SqlNode> items, List<SqlNode> distinctOn) : { boolean distinct = false; }
{
  [ <ALL>
  | <DISTINCT> ( <ON> <LPAREN> AddExpressions(distinctOn, ExprContext.ACCEPT_SUB_QUERY) <RPAREN> | { distinct = true; } ) ]
  [ AddSelectItems(items) ]
  { return distinct; }
}

SqlNode DefinedColumns(SqlParserPos pos, SqlNode call) :
{ String alias = null; String name; TypeName type; List<Syntax.DefinedColumn> list = new ArrayList<Syntax.DefinedColumn>(); }
{
  [ <AS> ] [ alias = Name() ] <LPAREN> name = Name() type = TypeName() { list.add(new Syntax.DefinedColumn(name, type)); }
  ( <COMMA> name = Name() type = TypeName() { list.add(new Syntax.DefinedColumn(name, type)); } )* <RPAREN>
  { return node(pos, new Syntax.DefinedColumns(call, alias, list)); }
}

void AddOrderItem(List<SqlNode> list) : { SqlNode e; boolean descending = false; Boolean nullsFirst = null; String op; }
{
  e = Value() [ <ASC> | <DESC> { descending = true; } | <USING> op = Symbol() { descending = sortsDescending(op); } ]
  [ <NULLS> ( <FIRST> { nullsFirst = true; } | <LAST> { nullsFirst = false; } ) ]
  { list.add(node(e.getParserPosition(), new Syntax.SortKey(e, descending, nullsFirst == null ? nullsComeFirst.apply(descending) : nullsFirst))); }
}

SqlNode WithQuery() : { SqlNode query; Syntax.Search search = null; Syntax.Cycle cycle = null; }
{
  [ [ <NOT> ] <MATERIALIZED> ] <LPAREN> { refuseChangeInWith(); } query = Nested() <RPAREN>
  [ LOOKAHEAD(1) search = SearchClause() ] [ LOOKAHEAD(1) cycle = CycleClause() ]
  { return search == null && cycle == null ? query : node(query.getParserPosition(), new Syntax.Traversal(query, search, cycle)); }
}

Syntax.Search SearchClause() : { boolean depthFirst = false; List<String> by; String column; }
{
  <SEARCH> ( <BREADTH> | <DEPTH> { depthFirst = true; } ) <FIRST> <BY> by = TraversedColumns() <SET> column = Name()
  { return new Syntax.Search(depthFirst, by, column); }
}

Syntax.Cycle CycleClause() : { List<String> by; String mark; List<SqlNode> marks = new ArrayList<SqlNode>(); SqlNode e; String path; }
{
  <CYCLE> by = TraversedColumns() <SET> mark = Name()
  [ <TO> e = Primary() { marks.add(e); } <DEFAULT> e = Primary() { marks.add(e); } ] <USING> path = Name()
  { return new Syntax.Cycle(by, mark, marks, path); }
}

List<String> TraversedColumns() : { List<String> names = new ArrayList<String>(); String name; }
{
  name = Name() { names.add(name); } ( <COMMA> name = Name() { names.add(name); } )* { return names; }
}

String FrameExclusion() : { SqlLiteral exclusion; }
{
  exclusion = WindowExclusion() { return exclusion.toValue().replace('_', ' '); }
}
