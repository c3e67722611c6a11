<#-- Statements that change rows. -->

Command Change() : { Command c; }
{
  ( c = Insert() | c = Update() | c = Delete() | c = Truncate() ) { return c; }
}

Command ChangeWith() : { SqlNodeList with; Command c; }
{
  with = WithList() ( c = Update() | c = Delete() ) { return new Command.With(with, c); }
}

<#-- What may follow the verb. -->
void ChangeOptions() : { String verb = upperText(); }
{
  [ LOOKAHEAD(1) ( <LOW_PRIORITY> | <HIGH_PRIORITY> | <DELAYED> ) ]
  [ LOOKAHEAD(1) <IGNORE> { refuse(verb + " IGNORE"); } ]
}

Command Insert() :
{
  SqlIdentifier table; SqlParserPos pos; SqlNodeList columns = null; SqlNode source; List<Command.Assignment> set;
  List<List<SqlNode>> rows = new ArrayList<List<SqlNode>>();
}
{
  <INSERT> ChangeOptions() [ LOOKAHEAD(1) <INTO> ] table = QualifiedName() { pos = nextPos(); }
  ( LOOKAHEAD(2) <LPAREN> <RPAREN>
  | LOOKAHEAD(<LPAREN>, { !startsQuery(2) }) columns = ParenthesizedSimpleIdentifierList()
  | {} )
  ( LOOKAHEAD(<SET>, { columns == null }) set = Assignments()
    { columns = columnsOf(pos, set); source = rowOf(pos, set); }
  | LOOKAHEAD(1) ( <VALUES> | <VALUE> ) AddInsertedRow(rows) ( <COMMA> AddInsertedRow(rows) )*
    { source = node(pos, new Syntax.Values(rows)); }
  | source = Query() )
  [ LOOKAHEAD(2) ( <ON> <DUPLICATE> | <AS> ) { refuse("ON DUPLICATE KEY UPDATE", "Iceberg tables have no keys."); } ]
  { return new Command.Insert(table, columns, source); }
}

void AddInsertedRow(List<List<SqlNode>> rows) : { List<SqlNode> row = List.of(); }
{
  [ <ROW> ] ( LOOKAHEAD(2) <LPAREN> <RPAREN> | row = ParenthesizedValues() ) { rows.add(row); }
}

void AddAssignment(List<Command.Assignment> list) : { SqlIdentifier column; SqlNode e; }
{
  column = QualifiedName() ( <EQ> | <ASSIGN> ) e = Value() { list.add(new Command.Assignment(column, e)); }
}

Command Update() : { SqlNode sources; List<Command.Assignment> set; JoinedChange change; SqlNode where; }
{
  <UPDATE> ChangeOptions() sources = FromClause() set = Assignments()
  { change = new JoinedChange(sources, JoinedChange.targetOf(set)); }
  where = ChangedRows() { return change.update(set, where); }
}

Command Delete() : { SqlNode sources; String target = null; JoinedChange change; SqlNode where; }
{
  <DELETE> ChangeOptions() [ LOOKAHEAD(1) <QUICK> ]
  ( LOOKAHEAD(1) <FROM> sources = FromClause()
    ( <USING> { target = JoinedChange.targetOf(sources); } sources = FromClause()
    | { if (sources instanceof SqlJoin) throw syntaxError(); } )
  | sources = FromClause() { target = JoinedChange.targetOf(sources); } [ <DOT> <STAR> ]
    <FROM> sources = FromClause() )
  { change = new JoinedChange(sources, target); }
  where = ChangedRows() { return change.delete(where); }
}

SqlNode ChangedRows() : { SqlNode where = null; }
{
  [ where = Where() ]
  [ ( <ORDER> | <LIMIT> ) { refuse("ORDER BY or LIMIT in a statement that changes rows"); } ]
  { return where; }
}

Command Truncate() : { SqlIdentifier table; }
{
  <TRUNCATE> ChangeOptions() [ LOOKAHEAD(1) <TABLE> ] table = QualifiedName()
  { return new Command.Delete("TRUNCATE TABLE", new Command.Target(table, null), null, null); }
}

List<Command.Assignment> Assignments() :
{ List<Command.Assignment> list = new ArrayList<Command.Assignment>(); }
{
  <SET> AddAssignment(list) ( <COMMA> AddAssignment(list) )* { return list; }
}

<#-- In ON DUPLICATE KEY UPDATE, what the row would have been inserted with. -->
SqlNode ProposedValue() : { SqlParserPos pos = nextPos(); SqlIdentifier name; }
{
  <VALUES> <LPAREN> name = QualifiedName() <RPAREN>
  { return new SqlIdentifier(List.of(Command.OnConflict.PROPOSED, name.names.get(name.names.size() - 1)), pos); }
}
