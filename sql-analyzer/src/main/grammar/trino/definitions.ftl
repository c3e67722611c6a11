<#-- Statements that create, alter and drop schemas, tables and views. -->

void DefinitionStart() : {}
{
  <CREATE> [ <OR> <REPLACE> ] ( <SCHEMA> | <TABLE> | <VIEW> ) | <DROP> ( <SCHEMA> | <TABLE> | <VIEW> ) | <ALTER> ( <TABLE> | <VIEW> )
| <COMMENT> <ON>
}

Command Definition() : { Command c; TableCommand t; ViewCommand v; boolean replace = false; boolean lenient; SqlIdentifier name; }
{
  <CREATE> [ <OR> <REPLACE> { replace = true; } ]
  ( v = CreateView(replace) { return new Command.View(v); }
  | <TABLE> { if (replace) refuse("CREATE OR REPLACE TABLE", "Drop the table and create it again, in one transaction."); }
    t = CreateTable() { return new Command.Table(t); }
  | <SCHEMA> { if (replace) throw syntaxErrorAt(token); } lenient = IfNotExists() name = QualifiedName()
    [ ( <AUTHORIZATION> | <WITH> ) { refuse("CREATE SCHEMA … " + upperText()); } ]
    { return new Command.CreateSchema(name, lenient); } )
| <DROP>
  ( c = DropSchema() { return c; }
  | <TABLE> lenient = IfExists() name = QualifiedName() { return new Command.DropTables(List.of(name), lenient); }
  | <VIEW> lenient = IfExists() name = QualifiedName() { return new Command.View(new ViewCommand.Drop(List.of(name), lenient)); } )
| ( <ALTER> ( t = AlterTable() | t = AlterView() ) | t = Comment() ) { return new Command.Table(t); }
}

TableCommand CreateTable() :
{ boolean lenient; SqlIdentifier name; List<TableAction> parts = new ArrayList<TableAction>(); SqlNode query = null; boolean withData = true; }
{
  lenient = IfNotExists() name = QualifiedName()
  [ <LPAREN> AddTableElement(parts) ( <COMMA> AddTableElement(parts) )* <RPAREN> ]
  [ AddComment(parts, null) ] [ <WITH> AddProperties(parts) ]
  [ <AS> query = Query() [ <WITH> [ <NO> { withData = false; } ] <DATA> ] ]
  { if (query == null) TrinoTables.requireTypes(parts); return new TableCommand.Create(name, false, lenient, parts, null, query, withData); }
}

void AddTableElement(List<TableAction> parts) : { SqlIdentifier table; TableAction column; }
{
  <LIKE> table = QualifiedName() [ <INCLUDING> { refuse("LIKE … INCLUDING PROPERTIES"); } | <EXCLUDING> <PROPERTIES> ]
  { parts.add(new TableAction.Like(table, Set.of("comments"))); }
| column = ColumnDefinition(false) { parts.add(column); }
}

<#-- In CREATE TABLE AS, it is only a name. -->
TableAction.AddColumn ColumnDefinition(boolean lenient) : { SqlIdentifier column; TypeName type = null; List<TableAction> parts = new ArrayList<TableAction>(); }
{
  column = TopColumn()
  [ LOOKAHEAD(1) type = StoredType() [ <NOT> <NULL> { parts.add(new TableAction.SetRequired(column, true)); } ]
    [ LOOKAHEAD(1) AddComment(parts, column) ] [ <WITH> { refuse("a column's properties"); } ] ]
  { return new TableAction.AddColumn(column, type, lenient, parts); }
}

SqlIdentifier TopColumn() : { SqlIdentifier column; }
{
  column = SimpleIdentifier() [ <DOT> { refuse("altering a field of a row"); } ] { return column; }
}

TypeName StoredType() : { SqlParserPos pos = nextPos(); DataType type; }
{
  type = Type() { return TypeName.of(TrinoTables.ofNewColumn(type), pos.getColumnNum()); }
}

void AddComment(List<TableAction> parts, SqlIdentifier column) : { String text; }
{
  <COMMENT> text = StringConstant() { parts.add(new TableAction.Comment(column, text)); }
}

void AddProperty(List<TableAction> actions) : { String key; SqlNode value; }
{
  key = Name() <EQ> ( LOOKAHEAD(1) <DEFAULT> { value = null; } | value = Value() )
  { actions.addAll(TableProperties.actions(key, value)); }
}

TableCommand AlterTable() : { boolean ifExists; boolean lenient; SqlIdentifier table; SqlIdentifier name; SqlIdentifier after = null; String to; TypeName type; TableAction.AddColumn column; List<TableAction> actions = new ArrayList<TableAction>(); }
{
  <TABLE> ifExists = IfExists() table = QualifiedName()
  ( <RENAME>
    ( <TO> name = QualifiedName() { actions.add(new TableAction.RenameTable(name)); }
    | <COLUMN> [ LOOKAHEAD(2) <IF> <EXISTS> { refuse("RENAME COLUMN IF EXISTS"); } ] name = TopColumn() <TO> to = Name()
      { actions.add(new TableAction.RenameColumn(name, to)); } )
  | <ADD> <COLUMN> lenient = IfNotExists() column = ColumnDefinition(lenient) { actions.add(column); TrinoTables.requireTypes(actions); }
    [ ( <FIRST> | <AFTER> after = SimpleIdentifier() ) { column.parts().add(new TableAction.MoveColumn(column.column(), after)); } | <LAST> ]
  | <DROP> <COLUMN> lenient = IfExists() name = TopColumn() { actions.add(new TableAction.DropColumn(name, lenient)); }
  | <ALTER> <COLUMN> name = TopColumn()
    ( <SET> <DATA> <TYPE> type = StoredType() { actions.add(new TableAction.SetType(name, type, null)); }
    | <DROP> <NOT> <NULL> { actions.add(new TableAction.SetRequired(name, false)); } )
  | <SET> ( <PROPERTIES> AddProperty(actions) ( <COMMA> AddProperty(actions) )* | <AUTHORIZATION> { refuse("SET AUTHORIZATION"); } )
  | <EXECUTE> { refuse("ALTER TABLE … EXECUTE", "Call a procedure such as system.rewrite_data_files, or leave it to the agent."); } )
  { return new TableCommand.Alter("ALTER TABLE", table, ifExists, actions); }
}

TableCommand Comment() : { SqlIdentifier name; SqlIdentifier column = null; String text = null; }
{
  <COMMENT> <ON>
  ( ( <TABLE> | <VIEW> ) name = QualifiedName()
  | <COLUMN> name = QualifiedName()
    { if (name.isSimple()) throw syntaxError(); column = new SqlIdentifier(name.names.get(name.names.size() - 1), getPos()); name = name.skipLast(1); } )
  <IS> ( <NULL> | text = StringConstant() )
  { return new TableCommand.Alter("COMMENT", name, false, List.of(new TableAction.Comment(column, text))); }
}

ViewCommand CreateView(boolean replace) : { SqlIdentifier name; boolean asDefiner = true; int position; String sql; }
{
  <VIEW> name = QualifiedName()
  [ <COMMENT> { refuse("COMMENT in CREATE VIEW", "Use COMMENT ON VIEW afterwards."); } ]
  [ <SECURITY> ( <DEFINER> | <INVOKER> { asDefiner = false; } ) ]
  [ <WITH> { refuse("a view's properties"); } ]
  <AS> { position = nextPos().getColumnNum(); } sql = QueryText()
  { return new ViewCommand.Create(name, replace ? ViewCommand.Existing.REPLACED : ViewCommand.Existing.REFUSED, List.of(), sql, position, Set.of(), asDefiner); }
}

TableCommand AlterView() : { SqlIdentifier name; SqlIdentifier to; }
{
  <VIEW> name = QualifiedName()
  ( <RENAME> <TO> to = QualifiedName() | <SET> { throw unsupported("ALTER VIEW … SET"); } )
  { return new TableCommand.Alter("ALTER VIEW", name, false, List.of(new TableAction.RenameTable(to))); }
}
