<#-- Statements that change rows. -->

Command Change() : { Command c; }
{
  ( c = Insert() | c = Update() | c = Delete() | c = Truncate() ) { return c; }
}

Command ChangeWith() : { SqlNodeList with; Command c; }
{
  with = WithList() ( c = Update() | c = Delete() ) { return new Command.With(with, c); }
}

void Priority() : {}
{
  [ LOOKAHEAD(1) ( <LOW_PRIORITY> | <HIGH_PRIORITY> | <DELAYED> ) ]
}

void RefuseIgnore(String verb) : {}
{
  [ LOOKAHEAD(1) <IGNORE> { refuse(verb + " IGNORE"); } ]
}

Command Insert() :
{
  SqlIdentifier table; SqlParserPos pos; SqlNodeList columns = null; SqlNode source; List<Command.Assignment> set;
  List<List<SqlNode>> rows = new ArrayList<List<SqlNode>>(); Command.OnConflict.Resolution resolution = null;
  List<Command.Assignment> update = new ArrayList<Command.Assignment>();
  String alias; SqlNodeList names = SqlNodeList.EMPTY; Syntax.Alias proposed = null;
}
{
  ( <INSERT> Priority() [ LOOKAHEAD(1) <IGNORE> { resolution = Command.OnConflict.Resolution.SKIP; } ]
  | <REPLACE> Priority() { resolution = Command.OnConflict.Resolution.REPLACE; } )
  [ LOOKAHEAD(1) <INTO> ] table = QualifiedName() { pos = nextPos(); }
  ( LOOKAHEAD(2) <LPAREN> <RPAREN>
  | LOOKAHEAD(<LPAREN>, { !startsQuery(2) }) columns = ParenthesizedSimpleIdentifierList()
  | {} )
  ( LOOKAHEAD(<SET>, { columns == null }) set = Assignments()
    { columns = columnsOf(pos, set); source = rowOf(pos, set); }
  | LOOKAHEAD(1) ( <VALUES> | <VALUE> ) AddInsertedRow(rows) ( <COMMA> AddInsertedRow(rows) )*
    { source = node(pos, new Syntax.Values(rows)); }
  | source = Query() )
  [ <AS> alias = Name() [ names = ParenthesizedSimpleIdentifierList() ]
    { proposed = new Syntax.Alias(source, alias, SqlIdentifier.simpleNames(names)); } ]
  [ LOOKAHEAD(<ON>, { resolution != Command.OnConflict.Resolution.REPLACE })
    <ON> <DUPLICATE> <KEY> <UPDATE> AddAssignment(update) ( <COMMA> AddAssignment(update) )*
    { resolution = Command.OnConflict.Resolution.UPDATE; } ]
  {
    return new Command.Insert(table, columns, source, null, null,
        resolution == null ? null : new Command.OnConflict(resolution, null, proposed, update, null));
  }
}

void AddInsertedRow(List<List<SqlNode>> rows) : { List<SqlNode> row = List.of(); }
{
  [ <ROW> ] ( LOOKAHEAD(2) <LPAREN> <RPAREN> | row = ParenthesizedValues() ) { rows.add(row); }
}

<#-- In ON DUPLICATE KEY UPDATE, what the row would have been inserted with. -->
SqlNode ProposedValue() : { SqlParserPos pos = nextPos(); SqlIdentifier name; }
{
  <VALUES> <LPAREN> name = QualifiedName() <RPAREN>
  { return new SqlIdentifier(List.of(Command.OnConflict.PROPOSED, name.names.get(name.names.size() - 1)), pos); }
}

List<Command.Assignment> Assignments() :
{ List<Command.Assignment> list = new ArrayList<Command.Assignment>(); }
{
  <SET> AddAssignment(list) ( <COMMA> AddAssignment(list) )* { return list; }
}

void AddAssignment(List<Command.Assignment> list) : { SqlIdentifier column; SqlNode e; }
{
  column = QualifiedName() ( <EQ> | <ASSIGN> ) e = Value() { list.add(new Command.Assignment(column, e)); }
}

Command Update() : { SqlNode tables; List<Command.Assignment> set; Command c; }
{
  <UPDATE> Priority() RefuseIgnore("UPDATE") tables = FromClause() set = Assignments()
  c = ChangedRows(tables, set, List.of()) { return c; }
}

Command Delete() : { SqlNode tables; List<SqlIdentifier> deleted = new ArrayList<SqlIdentifier>(); Command c; }
{
  <DELETE> Priority() [ LOOKAHEAD(1) <QUICK> ] RefuseIgnore("DELETE")
  ( LOOKAHEAD(<FROM> AddDeleted(deleted) <USING>) <FROM> AddDeleted(deleted) <USING> tables = FromClause()
  | LOOKAHEAD(1) <FROM> tables = TablePrimary()
  | AddDeleted(deleted) <FROM> tables = FromClause() )
  c = ChangedRows(tables, List.of(), deleted) { return c; }
}

void AddDeleted(List<SqlIdentifier> list) : { SqlIdentifier name; }
{
  name = QualifiedName() { list.add(name); } [ <DOT> <STAR> ]
  ( <COMMA> name = QualifiedName() { list.add(name); } [ <DOT> <STAR> ] )*
}

Command ChangedRows(SqlNode tables, List<Command.Assignment> set, List<SqlIdentifier> deleted) :
{ SqlNode where = null; List<SqlNode> order = List.of(); SqlNode limit = null; }
{
  [ where = Where() ] [ order = OrderBy(true) ] [ <LIMIT> limit = RowCount() ]
  { return new Command.JoinedChange(tables, set, deleted, where, order, limit); }
}

<#-- It also starts the table's AUTO_INCREMENT anew. -->
Command Truncate() : { SqlIdentifier table; }
{
  <TRUNCATE> [ LOOKAHEAD(1) <TABLE> ] table = QualifiedName()
  { return new Command.Truncate(List.of(table), true, false); }
}
