<#-- Statements that change rows. -->

Command Change() : { Command c; SqlIdentifier table; SqlNode where = null; List<Command.Assignment> set; SqlNodeList columns = null; SqlNode source; }
{
  <INSERT> <INTO> table = QualifiedName()
  [ LOOKAHEAD(<LPAREN>, { !isParenthesizedQuery() }) columns = ParenthesizedSimpleIdentifierList() ]
  source = Query() { return new Command.Insert(table, columns, source); }
| <UPDATE> table = QualifiedName() set = Assignments() [ where = Where() ]
  { return new Command.Update(new Command.Target(table, null), set, null, where); }
| <DELETE> <FROM> table = QualifiedName() [ where = Where() ]
  { return new Command.Delete(new Command.Target(table, null), null, where); }
| <TRUNCATE> <TABLE> table = QualifiedName() { return new Command.Truncate(List.of(table), false, false); }
| c = Merge() { return c; }
}

List<Command.Assignment> Assignments() : { List<Command.Assignment> list = new ArrayList<Command.Assignment>(); }
{
  <SET> AddAssignment(list) ( <COMMA> AddAssignment(list) )* { return list; }
}

void AddAssignment(List<Command.Assignment> list) : { SqlIdentifier column; SqlNode e; }
{
  column = SimpleIdentifier() <EQ> e = Value() { list.add(new Command.Assignment(column, e)); }
}

Command Merge() :
{ SqlIdentifier table; SqlIdentifier alias = null; SqlNode source; SqlNode on; Command.MergeCase when; List<Command.MergeCase> cases = new ArrayList<Command.MergeCase>(); }
{
  <MERGE> <INTO> table = QualifiedName() [ [ <AS> ] alias = SimpleIdentifier() ]
  <USING> source = JoinedTable() <ON> on = Value() ( when = MergeCase() { cases.add(when); } )+
  { return new Command.Merge(new Command.Target(table, alias), source, on, cases); }
}

Command.MergeCase MergeCase() : { SqlNode condition = null; List<Command.Assignment> set; SqlNodeList columns = null; List<SqlNode> values; }
{
  <WHEN>
  ( <MATCHED> [ <AND> condition = Value() ] <THEN>
    ( <UPDATE> set = Assignments() { return new Command.MergeUpdate(condition, set); }
    | <DELETE> { return new Command.MergeDelete(condition); } )
  | <NOT> <MATCHED> [ <AND> condition = Value() ] <THEN>
    <INSERT> [ columns = ParenthesizedSimpleIdentifierList() ] <VALUES> values = ParenthesizedValues()
    { return new Command.MergeInsert(condition, columns, null, values); } )
}
