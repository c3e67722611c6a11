<#-- Statements that change rows. -->

Command Change() : { Command c; List<SqlNode> items = new ArrayList<SqlNode>(); }
{
  ( ( c = Insert() | c = Update() | c = Delete() | c = Merge() )
    [ <RETURNING> AddSelectItems(items) { c = new Command.Returning(c, items); } ]
  | c = Truncate() )
  { return c; }
}

Command Insert() :
{
  SqlIdentifier table; SqlIdentifier alias = null; SqlNodeList columns = null; String overriding;
  SqlNode source; Command.OnConflict conflict = null;
}
{
  <INSERT> <INTO> table = QualifiedName() [ <AS> alias = SimpleIdentifier() ]
  [ LOOKAHEAD({ getToken(1).kind == LPAREN && !isParenthesizedQuery() })
    columns = ParenthesizedSimpleIdentifierList() ]
  overriding = Overriding()
  ( LOOKAHEAD(1) <DEFAULT> <VALUES> { source = null; } | source = Query() )
  [ conflict = OnConflict() ]
  { return new Command.Insert(table, columns, source, alias, overriding, conflict); }
}

String Overriding() : { String whose = null; }
{
  [ LOOKAHEAD(1) <OVERRIDING> ( <SYSTEM> | <USER> ) { whose = text(); } <VALUE> ] { return whose; }
}

Command.OnConflict OnConflict() :
{
  Command.Arbiter arbiter = null; SqlIdentifier name; List<SqlNode> parts; SqlNode where = null;
  List<Command.Assignment> set;
}
{
  <ON> <CONFLICT>
  [ <ON> <CONSTRAINT> name = SimpleIdentifier() { arbiter = new Command.Arbiter(name, List.of(), null); }
  | <LPAREN> parts = Values() <RPAREN> [ where = Where() ]
    { arbiter = new Command.Arbiter(null, parts, where); where = null; } ]
  <DO>
  ( <NOTHING> { return new Command.OnConflict(Command.OnConflict.Resolution.SKIP, arbiter, null, List.of(), null); }
  | <UPDATE>
    { if (arbiter == null) throw syntaxErrorAt(token).withHint("ON CONFLICT DO UPDATE needs the key's columns or its name."); }
    set = Assignments() [ where = Where() ]
    { return new Command.OnConflict(Command.OnConflict.Resolution.UPDATE, arbiter, null, set, where); } )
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

void AddAssignment(List<Command.Assignment> list) :
{ SqlIdentifier column; List<SqlIdentifier> columns = new ArrayList<SqlIdentifier>(); SqlNode e; }
{
  ( column = AssignedColumn() { columns.add(column); }
  | <LPAREN> column = AssignedColumn() { columns.add(column); }
    ( <COMMA> column = AssignedColumn() { columns.add(column); } )* <RPAREN> )
  <EQ> e = Value() { list.add(new Command.Assignment(columns, e)); }
}

SqlIdentifier AssignedColumn() : { SqlIdentifier column; }
{
  column = SimpleIdentifier()
  [ ( <DOT> | <LBRACKET> ) { refuse("assigning to a part of a column", "Name the column alone, with no table in front, and give it a whole value."); } ]
  { return column; }
}

SqlNode ChangedRows() : { SqlNode e; }
{
  <WHERE> [ LOOKAHEAD(2) <CURRENT> <OF> { refuse("WHERE CURRENT OF"); } ] e = Value() { return e; }
}

Command Update() :
{ Command.Target target; List<Command.Assignment> set; SqlNode from = null; SqlNode where = null; }
{
  <UPDATE> target = Target() set = Assignments() [ from = From() ] [ where = ChangedRows() ]
  { return new Command.Update(target, set, from, where); }
}

Command Delete() : { Command.Target target; SqlNode using = null; SqlNode where = null; }
{
  <DELETE> <FROM> target = Target() [ <USING> using = FromClause() ] [ where = ChangedRows() ]
  { return new Command.Delete(target, using, where); }
}

Command Truncate() :
{ SqlIdentifier table; List<SqlIdentifier> tables = new ArrayList<SqlIdentifier>(); boolean restart = false; boolean cascade; }
{
  <TRUNCATE> [ <TABLE> ] [ <ONLY> ] table = QualifiedName() { tables.add(table); }
  ( <COMMA> [ <ONLY> ] table = QualifiedName() { tables.add(table); } )*
  [ ( <RESTART> { restart = true; } | <CONTINUE> ) <IDENTITY> ] cascade = Cascade()
  { return new Command.Truncate(tables, restart, cascade); }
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
  String overriding; List<SqlNode> values = List.of();
}
{
  <WHEN>
  (
    <MATCHED> [ <AND> condition = Value() ] <THEN>
    ( <UPDATE> set = Assignments() { return new Command.MergeUpdate(condition, set); }
    | <DELETE> { return new Command.MergeDelete(condition); }
    | <DO> <NOTHING> { return new Command.MergeNothing(condition, true); } )
  | <NOT> <MATCHED> [ <BY> ( <TARGET> | <SOURCE> { refuse("WHEN NOT MATCHED BY SOURCE", "Use a DELETE or an UPDATE with NOT EXISTS."); } ) ]
    [ <AND> condition = Value() ] <THEN>
    ( <INSERT> [ columns = ParenthesizedSimpleIdentifierList() ] overriding = Overriding()
      ( <DEFAULT> <VALUES> | <VALUES> <LPAREN> values = Values() <RPAREN> )
      { return new Command.MergeInsert(condition, columns, overriding, values); }
    | <DO> <NOTHING> { return new Command.MergeNothing(condition, false); } )
  )
}
