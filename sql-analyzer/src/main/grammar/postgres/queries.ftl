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
    ( e = FunctionCall(name) [ LOOKAHEAD(2) <WITH> <ORDINALITY> { ordinality = true; } ]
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

SqlNode WithQuery() : { SqlNode query; }
{
  [ [ <NOT> ] <MATERIALIZED> ] <LPAREN> { refuseChangeInWith(); } query = Nested() <RPAREN> { return query; }
}

String FrameExclusion() : { SqlLiteral exclusion; }
{
  exclusion = WindowExclusion() { return exclusion.toValue().replace('_', ' '); }
}
