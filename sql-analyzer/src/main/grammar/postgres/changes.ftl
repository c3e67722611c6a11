<#-- Statements that change rows. -->

Command Change() : { Command c; }
{
  ( c = Insert() | c = Update() | c = Delete() | c = Merge() | c = Truncate() )
  [ <RETURNING> { refuse("RETURNING"); } ]
  { return c; }
}

Command Insert() : { SqlIdentifier table; SqlNodeList columns = null; SqlNode source; }
{
  <INSERT> <INTO> table = QualifiedName() [ <AS> SimpleIdentifier() ]
  [ LOOKAHEAD({ getToken(1).kind == LPAREN && !isParenthesizedQuery() })
    columns = ParenthesizedSimpleIdentifierList() ]
  ( LOOKAHEAD(1) <DEFAULT> <VALUES> { source = null; } | source = Query() )
  [ <ON> { refuse("ON CONFLICT"); } ]
  { return new Command.Insert(table, columns, source); }
}

Command.Target Target() : { SqlIdentifier table; SqlIdentifier alias = null; }
{
  [ <ONLY> ] table = QualifiedName()
  [ LOOKAHEAD(SimpleIdentifier() | <AS>, { getToken(1).kind != SET }) [ <AS> ] alias = SimpleIdentifier() ]
  { return new Command.Target(table, alias); }
}

List<Command.Assignment> Assignments() :
{ List<Command.Assignment> list = new ArrayList<Command.Assignment>(); }
{
  <SET> AddAssignment(list) ( <COMMA> AddAssignment(list) )* { return list; }
}

void AddAssignment(List<Command.Assignment> list) : { SqlIdentifier column; SqlNode e; }
{
  column = SimpleIdentifier() <EQ> e = Value() { list.add(new Command.Assignment(column, e)); }
}

Command Update() :
{ Command.Target target; List<Command.Assignment> set; SqlNode from = null; SqlNode where = null; }
{
  <UPDATE> target = Target() set = Assignments() [ from = From() ] [ where = Where() ]
  { return new Command.Update(target, set, from, where); }
}

Command Delete() : { Command.Target target; SqlNode using = null; SqlNode where = null; }
{
  <DELETE> <FROM> target = Target() [ <USING> using = FromClause() ] [ where = Where() ]
  { return new Command.Delete("DELETE", target, using, where); }
}

Command Truncate() : { SqlIdentifier table; }
{
  <TRUNCATE> [ <TABLE> ] [ <ONLY> ] table = QualifiedName()
  { return new Command.Delete("TRUNCATE TABLE", new Command.Target(table, null), null, null); }
}

Command Merge() :
{
  Command.Target target; SqlNode source; SqlNode on; Command.MergeCase when;
  List<Command.MergeCase> cases = new ArrayList<Command.MergeCase>();
}
{
  <MERGE> <INTO> target = Target() <USING> source = JoinedTable() <ON> on = Value()
  ( when = MergeCase() { cases.add(when); } )+
  { return new Command.Merge(target, source, on, cases); }
}

Command.MergeCase MergeCase() :
{
  SqlNode condition = null; List<Command.Assignment> set; SqlNodeList columns = null;
  List<SqlNode> values;
}
{
  <WHEN>
  (
    <MATCHED> [ <AND> condition = Value() ] <THEN>
    ( <UPDATE> set = Assignments() { return new Command.MergeUpdate(condition, set); }
    | <DELETE> { return new Command.MergeDelete(condition); }
    | <DO> <NOTHING> { return new Command.MergeNothing(condition, true); } )
  | <NOT> <MATCHED> [ <AND> condition = Value() ] <THEN>
    ( <INSERT> [ columns = ParenthesizedSimpleIdentifierList() ]
      <VALUES> <LPAREN> values = Values() <RPAREN>
      { return new Command.MergeInsert(condition, columns, values); }
    | <DO> <NOTHING> { return new Command.MergeNothing(condition, false); } )
  )
}
