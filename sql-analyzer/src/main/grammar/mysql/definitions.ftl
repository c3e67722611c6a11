<#-- Statements that create, alter and drop databases, tables and indexes. -->

Command Definition() : { Command c; TableCommand t; boolean lenient; SqlIdentifier name; }
{
  <CREATE>
  ( ( <DATABASE> | <SCHEMA> ) lenient = IfNotExists() name = QualifiedName() ( LOOKAHEAD(EncodingWord()) Encoding() )*
    { return new Command.CreateSchema(name, lenient); }
  | ( t = CreateTable() | t = CreateIndex() ) { return new Command.Table(t); } )
| <DROP>
  ( ( <DATABASE> | <SCHEMA> ) lenient = IfExists() name = QualifiedName()
    { return new Command.DropSchema(name, lenient, true); }
  | ( <TABLE> | <TABLES> ) c = DropTables() { return c; }
  | <TEMPORARY> ( <TABLE> | <TABLES> ) c = DropTables() { return temporaryOnly((Command.DropTables) c); }
  | t = DropIndex() { return new Command.Table(t); } )
| ( <ALTER> <TABLE> t = AlterTable() | <RENAME> ( <TABLE> | <TABLES> ) t = RenameTables() ) { return new Command.Table(t); }
}

void EncodingWord() : {}
{
  [ <DEFAULT> ] ( <CHARACTER> | <CHARSET> | <COLLATE> )
}

void Encoding() : { boolean collation; String name; }
{
  EncodingWord() { collation = token.kind == COLLATE; } [ LOOKAHEAD(1) <SET> ] [ <EQ> ]
  ( LOOKAHEAD({ collation }) name = LabelOrString() { io.lakegate.sql.mysql.value.MysqlValues.requireBinaryCollation(name); } | CharacterSet() )
}

<#-- It has to be the one that Iceberg stores. -->
void CharacterSet() : { String name; }
{
  name = LabelOrString()
  { if (!name.matches("(?i)utf8(mb[34])?")) refuse("the character set " + name, "Text is always in utf8mb4."); }
}

TableCommand CreateTable() :
{ boolean temporary = false; boolean ifNotExists; SqlIdentifier name; SqlNode query = null; List<TableAction> parts = new ArrayList<TableAction>(); }
{
  [ <TEMPORARY> { temporary = true; } ] <TABLE> ifNotExists = IfNotExists() name = QualifiedName()
  ( LOOKAHEAD(1) AddLike(parts)
  | [ LOOKAHEAD(<LPAREN>, { !startsQuery(2) }) <LPAREN> ( LOOKAHEAD(1) AddLike(parts) | AddTableElements(parts) ) <RPAREN> ]
    ( LOOKAHEAD(TableOptionStart()) AddTableOption(parts) [ <COMMA> ] )*
    [ [ <AS> ] query = Query() ] )
  { return new TableCommand.Create(name, temporary, ifNotExists, parts, null, query, true); }
}

void AddLike(List<TableAction> parts) : { SqlIdentifier table; }
{
  <LIKE> table = QualifiedName() { parts.add(new TableAction.Like(table, TableAction.Like.ALL)); }
}

void StorageWord() : {}
{
  <ROW_FORMAT> | <KEY_BLOCK_SIZE> | <STATS_PERSISTENT> | <STATS_AUTO_RECALC> | <STATS_SAMPLE_PAGES> | <PACK_KEYS>
| <AVG_ROW_LENGTH> | <MAX_ROWS> | <MIN_ROWS> | <CHECKSUM> | <DELAY_KEY_WRITE> | <TABLESPACE> | <COMPRESSION> | <ALGORITHM> | <LOCK>
}

void TableOptionStart() : {}
{
  EncodingWord() | <ENGINE> | <COMMENT> | <AUTO_INCREMENT> | StorageWord() | ( <PARTITIONED> | <PARTITION> ) <BY>
| <TBLPROPERTIES> | <USING> <ICEBERG>
}

void AddTableOption(List<TableAction> parts) : { String text; long next; List<SqlNode> fields; }
{
  Encoding()
| <ENGINE> [ <EQ> ] text = LabelOrString()
  { if (!text.matches("(?i)iceberg|innodb")) refuse("this storage engine", "Leave out ENGINE: every table is an Iceberg table."); }
| <COMMENT> [ <EQ> ] text = StringConstant() { parts.add(new TableAction.Comment(null, text)); }
| <AUTO_INCREMENT> [ <EQ> ] next = WholeNumber()
  { parts.add(new TableAction.AlterCounter(null, null, CounterOptions.restartingAt(Math.max(1, next)))); }
| StorageWord() { parts.add(new TableAction.StorageOption(upperText())); } [ <EQ> ] ( LabelOrString() | <NUMBER_CONSTANT> )
| ( <PARTITIONED> | <PARTITION> ) <BY> { if (getToken(1).kind != LPAREN) refusePartitionMethod(word(1)); }
  fields = ParenthesizedValues() { parts.add(new TableAction.SetPartitioning(fields)); }
| <TBLPROPERTIES> AddProperties(parts)
| <USING> <ICEBERG>
}

TableCommand CreateIndex() :
{ Index.Kind kind = Index.Kind.HINT; String method = Index.BTREE; String name; SqlIdentifier table; List<TableAction> actions = new ArrayList<TableAction>(); }
{
  [ <UNIQUE> { kind = Index.Kind.UNIQUE_CONSTRAINT; } | ( <FULLTEXT> | <SPATIAL> ) { method = text(); } ]
  <INDEX> name = Name() [ IndexMethod() ] <ON> table = QualifiedName() AddKey(name, kind, method, actions)
  ( LOOKAHEAD(StorageWord()) AddTableOption(actions) )*
  { return new TableCommand.Alter("CREATE INDEX", table, false, actions); }
}

TableCommand DropIndex() : { String name; SqlIdentifier table; List<TableAction> actions = new ArrayList<TableAction>(); }
{
  <INDEX> name = Name() <ON> table = QualifiedName() { actions.add(new TableAction.DropIndex(name)); }
  ( LOOKAHEAD(StorageWord()) AddTableOption(actions) )*
  { return new TableCommand.Alter("DROP INDEX", table, false, actions); }
}

TableCommand RenameTables() :
{ SqlIdentifier name; List<SqlIdentifier> tables = new ArrayList<SqlIdentifier>(); List<SqlIdentifier> names = new ArrayList<SqlIdentifier>(); }
{
  name = QualifiedName() { tables.add(name); } <TO> name = QualifiedName() { names.add(name); }
  ( <COMMA> name = QualifiedName() { tables.add(name); } <TO> name = QualifiedName() { names.add(name); } )*
  { return new TableCommand.Rename(tables, names); }
}

TableCommand AlterTable() : { SqlIdentifier table; List<TableAction> actions = new ArrayList<TableAction>(); }
{
  table = QualifiedName() AddAction(actions) ( LOOKAHEAD(1) <COMMA> AddAction(actions) | LOOKAHEAD(TableOptionStart()) AddTableOption(actions) )*
  { return new TableCommand.Alter("ALTER TABLE", table, false, actions); }
}

void AddAction(List<TableAction> actions) :
{ SqlIdentifier name; String key; String to; TableAction.AddColumn column; WrittenExpression e = null; }
{
  LOOKAHEAD(IcebergActionStart()) AddIcebergAction(actions)
| LOOKAHEAD(TableOptionStart()) AddTableOption(actions)
| LOOKAHEAD(2) ( <ADD> | <DROP> ) <PARTITION>
  { refuse("this form of ALTER TABLE", "Iceberg makes a table's partitions itself. Use ADD PARTITION FIELD month(placed)."); }
| LOOKAHEAD(1) <ADD> [ <COLUMN> ] ( LOOKAHEAD(1) <LPAREN> AddTableElements(actions) <RPAREN> | AddTableElement(actions) )
| LOOKAHEAD(1) <DROP>
  ( LOOKAHEAD(1) <PRIMARY> <KEY> { actions.add(new TableAction.DropConstraint(null, false)); }
  | LOOKAHEAD(1) ( <INDEX> | <KEY> ) key = Name() { actions.add(new TableAction.DropIndex(key)); }
  | LOOKAHEAD(1) ( <CONSTRAINT> | <CHECK> | <FOREIGN> <KEY> ) key = Name() { actions.add(new TableAction.DropConstraint(key, false)); }
  | [ <COLUMN> ] name = SimpleIdentifier() { actions.add(new TableAction.DropColumn(name, false)); } )
| LOOKAHEAD(1) <RENAME>
  ( LOOKAHEAD(1) <COLUMN> name = SimpleIdentifier() <TO> to = Name() { actions.add(new TableAction.RenameColumn(name, to)); }
  | LOOKAHEAD(1) ( <INDEX> | <KEY> ) key = Name() <TO> to = Name() { actions.add(new TableAction.RenameConstraint(key, to)); }
  | [ LOOKAHEAD(1) ( <TO> | <AS> ) ] name = QualifiedName() { actions.add(new TableAction.RenameTable(name)); } )
| LOOKAHEAD(1) <MODIFY> [ <COLUMN> ] column = ColumnDefinition() { actions.add(new TableAction.RedefineColumn(column.column(), column)); }
| LOOKAHEAD(1) <CHANGE> [ <COLUMN> ] name = SimpleIdentifier() column = ColumnDefinition()
  { actions.add(new TableAction.RedefineColumn(name, column)); }
| LOOKAHEAD(1) <ALTER> [ <COLUMN> ] name = SimpleIdentifier() ( <SET> <DEFAULT> e = DefaultValue() | <DROP> <DEFAULT> )
  { actions.add(new TableAction.SetDefault(name, e)); }
| LOOKAHEAD(2) ( <ENABLE> | <DISABLE> ) { actions.add(new TableAction.StorageOption(upperText() + " KEYS")); } <KEYS>
| { throw unsupported("this form of ALTER TABLE"); }
}
