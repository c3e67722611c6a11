<#-- Statements that create, alter and drop schemas, tables and indexes. -->

Command Definition() : { Command c; TableCommand t; }
{
  <CREATE> ( c = CreateSchema() { return c; } | ( t = CreateTable() | t = CreateSequence() | t = CreateIndex() ) { return new Command.Table(t); } )
| <DROP> ( ( c = DropSchema() | <TABLE> c = DropTables() ) { return c; } | t = DropIndexes() { return new Command.Table(t); } )
| ( <ALTER> ( t = AlterTable() | t = AlterIndex() | t = AlterSequence() ) | t = Comment() ) { return new Command.Table(t); }
}

Command CreateSchema() : { boolean ifNotExists; SqlIdentifier name; }
{
  <SCHEMA> ifNotExists = IfNotExists() name = QualifiedName()
  [ <AUTHORIZATION> { refuse("CREATE SCHEMA with AUTHORIZATION"); } ]
  { return new Command.CreateSchema(name, ifNotExists); }
}

<#-- Returns whether the table is temporary. -->
boolean Persistence(List<TableAction> parts) : {}
{
  [ <GLOBAL> | <LOCAL> ] ( <TEMP> | <TEMPORARY> ) { return true; }
| <UNLOGGED> { parts.add(new TableAction.StorageOption("UNLOGGED")); return false; }
}

<#-- Partitioning and properties are taken in Spark's spelling and in Trino's. -->
TableCommand CreateTable() :
{
  boolean temporary = false; boolean ifNotExists; SqlIdentifier name; SqlNode query = null; boolean withData = true;
  List<TableAction> parts = new ArrayList<TableAction>(); Statement.OnCommit onCommit = null; List<SqlNode> fields;
}
{
  [ temporary = Persistence(parts) ] <TABLE> ifNotExists = IfNotExists() name = QualifiedName()
  [ <LPAREN> [ AddTableElement(parts) ( <COMMA> AddTableElement(parts) )* ] <RPAREN> ]
  ( <USING> ( <ICEBERG> | <HEAP> { parts.add(new TableAction.StorageOption("USING heap")); } )
  | ( <PARTITIONED> | <PARTITION> )
    [ <OF> { refuse("PARTITION OF", "Iceberg makes a table's partitions itself. Use PARTITIONED BY (month(placed))."); } ]
    <BY> [ <LIST> | ( <RANGE> | <HASH> ) { refusePartitionMethod(text()); } ]
    <LPAREN> fields = Values() <RPAREN> { parts.add(new TableAction.SetPartitioning(fields)); }
  | ( <WITH> | <TBLPROPERTIES> ) AddProperties(parts)
  | <WITHOUT> <OIDS>
  | <INHERITS> { refuse("INHERITS", "Use LIKE to copy another table's columns."); }
  | AddTablespace(parts)
  | <ON> <COMMIT>
    ( <DROP> { onCommit = Statement.OnCommit.DROP; }
    | <DELETE> <ROWS> { onCommit = Statement.OnCommit.DELETE_ROWS; }
    | <PRESERVE> <ROWS> { onCommit = Statement.OnCommit.PRESERVE_ROWS; } )
  )*
  [ <AS> query = Query() [ <WITH> [ <NO> { withData = false; } ] <DATA> ] ]
  { return new TableCommand.Create(name, temporary, ifNotExists, parts, onCommit, query, withData); }
}

void AddTablespace(List<TableAction> parts) : {}
{
  <TABLESPACE> Label() { parts.add(new TableAction.StorageOption("TABLESPACE")); }
}

<#-- A query, or with INTO the table that it makes. -->
Command QueryStatement() : { SqlNode query; }
{
  { mayHaveInto = true; } query = Query()
  {
    return into == null
        ? new Command.Query(query)
        : new Command.Table(new TableCommand.Create(into.name(), into.temporary(), false, into.parts(), null, query, true));
  }
}

void SelectInto() : { boolean temporary = false; SqlIdentifier name; List<TableAction> parts = new ArrayList<TableAction>(); }
{
  <INTO> { requireOutermostInto(); }
  [ LOOKAHEAD(Persistence() ( <TABLE> | Name() )) temporary = Persistence(parts) ] [ <TABLE> ] name = QualifiedName()
  { into = new TableCommand.Create(name, temporary, false, parts, null, null, true); }
}

TableCommand CreateIndex() :
{
  boolean unique = false; boolean ifNotExists; String name = null; SqlIdentifier table; String method = Index.BTREE;
  TableAction.IndexPart part; List<TableAction.IndexPart> key = new ArrayList<TableAction.IndexPart>(); boolean distinct;
  Token first; SqlNode e; WrittenExpression where = null; List<TableAction> actions = new ArrayList<TableAction>();
}
{
  [ <UNIQUE> { unique = true; } ] <INDEX> [ LOOKAHEAD(1) <CONCURRENTLY> ] ifNotExists = IfNotExists() [ name = Name() ]
  <ON> [ <ONLY> ] table = QualifiedName() [ <USING> method = Name() ]
  <LPAREN> part = IndexPart() { key.add(part); } ( <COMMA> part = IndexPart() { key.add(part); } )* <RPAREN>
  [ <INCLUDE> ColumnNames() ] distinct = NullsDistinct() [ AddIndexOptions(actions) ] [ AddTablespace(actions) ]
  [ <WHERE> { first = getToken(1); } e = Value() { where = new WrittenExpression(e, first, token); } ]
  {
    actions.add(0, new TableAction.AddIndex(name, unique ? Index.Kind.UNIQUE_INDEX : Index.Kind.HINT, key, where, distinct, method, ifNotExists));
    return new TableCommand.Alter("CREATE INDEX", table, false, actions);
  }
}

<#-- An operator class and the place of nulls matter only to an index that exists on disk. -->
TableAction.IndexPart IndexPart() : { Token first = getToken(1); SqlNode e; WrittenExpression value; boolean descending = false; }
{
  ( LOOKAHEAD(1) value = ParenthesizedExpression() | e = Primary() { value = new WrittenExpression(e, first, token); } )
  [ Collation() ] [ LOOKAHEAD(Name(), { getToken(1).kind != NULLS }) QualifiedName() ]
  [ <ASC> | <DESC> { descending = true; } ] [ <NULLS> ( <FIRST> | <LAST> ) ]
  { return new TableAction.IndexPart(value, descending); }
}

TableCommand DropIndexes() : { boolean ifExists; SqlIdentifier name; List<SqlIdentifier> names = new ArrayList<SqlIdentifier>(); }
{
  <INDEX> [ LOOKAHEAD(1) <CONCURRENTLY> ] ifExists = IfExists() name = QualifiedName() { names.add(name); }
  ( <COMMA> name = QualifiedName() { names.add(name); } )* Cascade()
  { return new TableCommand.DropIndexes(names, ifExists); }
}

TableCommand AlterIndex() : { boolean ifExists; SqlIdentifier name; String to; }
{
  <INDEX> ifExists = IfExists() name = QualifiedName()
  ( LOOKAHEAD(1) <RENAME> <TO> to = Name() { return new TableCommand.RenameIndex(name, ifExists, to); }
  | Label() { throw unsupported("this form of ALTER INDEX"); } )
}

<#-- A dump declares a column's sequence apart, before the default that makes it here. -->
TableCommand CreateSequence() : { SqlIdentifier name; CounterOptions options = new CounterOptions(); }
{
  <SEQUENCE> IfNotExists() name = QualifiedName() ( <AS> TypeName() | CounterOption(options) )*
  {
    if (!options.countFromOne()) {
      refuse("CREATE SEQUENCE with these options", "Give the column GENERATED BY DEFAULT AS IDENTITY with them.");
    }
    return new TableCommand.SequenceNote("CREATE SEQUENCE", name);
  }
}

TableCommand AlterSequence() : { boolean ifExists; SqlIdentifier name; CounterOptions options = new CounterOptions(); String to; }
{
  <SEQUENCE> ifExists = IfExists() name = QualifiedName()
  ( <RENAME> <TO> to = Name() { options.name = to; }
  | ( CounterOption(options) )+
  | <OWNED> <BY> QualifiedName() { return new TableCommand.SequenceNote("ALTER SEQUENCE", name); }
  | <OWNER> <TO> Label() { return new TableCommand.SequenceNote("ALTER SEQUENCE", name); }
  | ( <AS> | <SET> ) { refuse("this form of ALTER SEQUENCE"); } )
  { return new TableCommand.AlterSequence(name, ifExists, options); }
}

TableCommand Comment() : { SqlIdentifier name; SqlIdentifier column = null; String text = null; }
{
  <COMMENT> <ON>
  ( LOOKAHEAD(1) ( <TABLE> | <VIEW> ) name = QualifiedName()
  | LOOKAHEAD(1) <COLUMN> name = QualifiedName()
    {
      if (name.isSimple()) throw syntaxError();
      column = new SqlIdentifier(name.names.get(name.names.size() - 1), getPos());
      name = new SqlIdentifier(name.names.subList(0, name.names.size() - 1), name.getParserPosition());
    }
  | Label() { throw unsupported("COMMENT ON " + upperText()); } )
  <IS> ( <NULL> | text = StringConstant() )
  { return new TableCommand.Alter("COMMENT", name, false, List.of(new TableAction.Comment(column, text))); }
}

TableCommand AlterTable() : { boolean ifExists; SqlIdentifier table; List<TableAction> actions = new ArrayList<TableAction>(); }
{
  <TABLE> ifExists = IfExists() [ <ONLY> ] table = QualifiedName() AddAction(actions) ( <COMMA> AddAction(actions) )*
  { return new TableCommand.Alter("ALTER TABLE", table, ifExists, actions); }
}

void AddAction(List<TableAction> actions) : { boolean lenient; SqlIdentifier name; String constraint; String to; String option; TableAction action; }
{
  LOOKAHEAD(IcebergActionStart()) AddIcebergAction(actions)
| LOOKAHEAD(<ADD> TableConstraintStart()) <ADD> AddTableConstraint(actions)
| LOOKAHEAD(1) <ALTER> [ <CONSTRAINT> { refuse("ALTER CONSTRAINT"); } ] [ <COLUMN> ] name = SimpleIdentifier() AddColumnAction(name, actions)
| ( LOOKAHEAD(1) <ADD> [ <COLUMN> ] lenient = IfNotExists() action = ColumnDefinition(lenient)
  | LOOKAHEAD(1) <DROP>
    ( <CONSTRAINT> lenient = IfExists() constraint = Name() { action = new TableAction.DropConstraint(constraint, lenient); }
    | [ <COLUMN> ] lenient = IfExists() name = SimpleIdentifier() { action = new TableAction.DropColumn(name, lenient); } )
    Cascade()
  | LOOKAHEAD(1) <RENAME>
    ( <TO> name = SimpleIdentifier() { action = new TableAction.RenameTable(name); }
    | <CONSTRAINT> constraint = Name() <TO> to = Name() { action = new TableAction.RenameConstraint(constraint, to); }
    | [ <COLUMN> ] name = SimpleIdentifier() <TO> to = Name() { action = new TableAction.RenameColumn(name, to); } )
  | LOOKAHEAD(1) <VALIDATE> <CONSTRAINT> constraint = Name() { action = new TableAction.ValidateConstraint(constraint); }
  | LOOKAHEAD(2) <SET> <SCHEMA> name = QualifiedName() { action = new TableAction.SetSchema(name); }
  | LOOKAHEAD(2)
    ( <SET> ( ( <LOGGED> | <UNLOGGED> ) { option = upperText(); } | <TABLESPACE> Label() { option = "TABLESPACE"; } )
    | <OWNER> <TO> Label() { option = TableAction.StorageOption.OWNER.name(); } )
    { action = new TableAction.StorageOption(option); }
  | Label() { throw unsupported("ALTER TABLE with " + upperText() + " " + word(1).toUpperCase(Locale.ROOT)); } )
  { actions.add(action); }
}

void AddColumnAction(SqlIdentifier column, List<TableAction> actions) :
{
  TypeName type; SqlNode using = null; WrittenExpression e; boolean lenient; TableAction action;
  Counter.Kind kind = null; CounterOptions options = new CounterOptions();
}
{
  ( LOOKAHEAD(2) [ <SET> <DATA> ] <TYPE> type = TypeName() [ Collation() ] [ <USING> using = Value() ]
    { action = new TableAction.SetType(column, type, using); }
  | LOOKAHEAD(2) <SET> e = DefaultValue() { action = new TableAction.SetDefault(column, e); }
  | LOOKAHEAD(2) <SET> <NOT> <NULL> { action = new TableAction.SetRequired(column, true); }
  | LOOKAHEAD(2) <SET> ( <STATISTICS> SignedNumber() | ( <STORAGE> | <COMPRESSION> ) Label() )
    { action = new TableAction.StorageOption("a column's statistics target or storage"); }
  | ( <SET> ( kind = Generated() | CounterOption(options) ) | LOOKAHEAD(<RESTART>) CounterOption(options) )+
    { action = new TableAction.AlterCounter(column, kind, options); }
  | <ADD> action = Identity(column)
  | <DROP>
    ( <NOT> <NULL> { action = new TableAction.SetRequired(column, false); }
    | <DEFAULT> { action = new TableAction.SetDefault(column, null); }
    | <IDENTITY> lenient = IfExists() { action = new TableAction.SetCounter(column, null, options, lenient); } ) )
  { actions.add(action); }
}
