<#-- Statements that create, alter and drop schemas and tables. -->

Command Definition() : { Command c; }
{
  ( <CREATE> ( c = CreateSchema() | c = CreateTable() )
  | <DROP> ( c = DropSchema() | <TABLE> c = DropTables() )
  | <ALTER> c = AlterTable() )
  { return c; }
}

Command CreateSchema() : { boolean ifNotExists; SqlIdentifier name; }
{
  <SCHEMA> ifNotExists = IfNotExists() name = QualifiedName()
  [ <AUTHORIZATION> { refuse("CREATE SCHEMA with AUTHORIZATION"); } ]
  { return new Command.CreateSchema(name, ifNotExists); }
}

<#-- Partitioning and properties are taken in Spark's spelling and in Trino's. -->
Command CreateTable() :
{
  boolean ifNotExists; SqlIdentifier name; SqlNode query = null; boolean withData = true;
  Command.ColumnDefinition column;
  List<Command.ColumnDefinition> columns = new ArrayList<Command.ColumnDefinition>();
  List<SqlNode> partitioning = new ArrayList<SqlNode>();
  Map<String, SqlNode> properties = new LinkedHashMap<String, SqlNode>();
}
{
  <TABLE> ifNotExists = IfNotExists() name = QualifiedName()
  [ <LPAREN> column = ColumnDefinition() { columns.add(column); }
    ( <COMMA> column = ColumnDefinition() { columns.add(column); } )* <RPAREN> ]
  ( <USING> <ICEBERG>
  | ( <PARTITIONED> | <PARTITION> ) <BY>
    [ <LIST> | ( <RANGE> | <HASH> ) { refusePartitionMethod(text()); } ]
    <LPAREN> AddExpressions(partitioning, ExprContext.ACCEPT_NON_QUERY) <RPAREN>
  | ( <WITH> | <TBLPROPERTIES> ) AddProperties(properties)
  )*
  [ <AS> query = Query() [ <WITH> [ <NO> { withData = false; } ] <DATA> ] ]
  { return new Command.CreateTable(name, ifNotExists, columns, partitioning, properties, query, withData); }
}

Command.ColumnDefinition ColumnDefinition() :
{ SqlIdentifier name = null; TypeName type = null; boolean notNull = false; }
{
  ( LOOKAHEAD(1) name = SimpleIdentifier() [ LOOKAHEAD(1) type = TypeName() ] | Constraint() )
  ( <NOT> <NULL> { notNull = true; } | <NULL> | Constraint() )*
  { return new Command.ColumnDefinition(name, type, notNull); }
}

void Constraint() : {}
{
  ( <CONSTRAINT> | <PRIMARY> | <UNIQUE> | <CHECK> | <FOREIGN> | <REFERENCES> | <DEFAULT> | <GENERATED> )
  { refuseConstraint(); }
}

Command AlterTable() :
{ boolean ifExists; SqlIdentifier table; Command.Alteration change; }
{
  <TABLE> ifExists = IfExists() [ <ONLY> ] table = QualifiedName() change = Alteration()
  [ <COMMA> { refuse("ALTER TABLE with more than one action"); } ]
  { return new Command.AlterTable(table, ifExists, change); }
}

Command.Alteration Alteration() :
{ boolean lenient; SqlIdentifier name; SqlIdentifier to; TypeName type; Command.ColumnDefinition column; }
{
  <ADD> [ <COLUMN> ] lenient = IfNotExists() column = ColumnDefinition()
  { return new Command.AddColumn(column, lenient); }
| <DROP> [ <COLUMN> ] lenient = IfExists() name = SimpleIdentifier() Cascade()
  { return new Command.DropColumn(name, lenient); }
| <RENAME>
  ( <TO> to = SimpleIdentifier() { return new Command.RenameTable(to); }
  | [ <COLUMN> ] name = SimpleIdentifier() <TO> to = SimpleIdentifier()
    { return new Command.RenameColumn(name, to); } )
| <ALTER> [ <COLUMN> ] name = SimpleIdentifier()
  ( [ <SET> <DATA> ] <TYPE> type = TypeName() { return new Command.SetColumnType(name, type); }
  | <DROP> <NOT> <NULL> { return new Command.DropNotNull(name); } )
}
