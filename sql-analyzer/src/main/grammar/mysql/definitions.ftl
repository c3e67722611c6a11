<#-- Statements that create, alter and drop databases and tables. -->

Command Definition() : { Command c; boolean lenient; SqlIdentifier name; Command.Alteration change; }
{
  <CREATE>
  ( ( <DATABASE> | <SCHEMA> ) lenient = IfNotExists() name = QualifiedName() ( LOOKAHEAD(EncodingWord()) Encoding() )*
    { return new Command.CreateSchema(name, lenient); }
  | c = CreateTable() { return c; } )
| <DROP>
  ( ( <DATABASE> | <SCHEMA> ) lenient = IfExists() name = QualifiedName()
    { return new Command.DropSchema(name, lenient, true); }
  | ( <TABLE> | <TABLES> ) c = DropTables() { return c; } )
| <ALTER> <TABLE> name = QualifiedName() change = Alteration(name)
  [ <COMMA> { refuse("ALTER TABLE with more than one action"); }
  | ( <FIRST> | <AFTER> ) { refuse("placing a column"); } ]
  { return new Command.AlterTable(name, false, change); }
| <RENAME> <TABLE> name = QualifiedName() <TO> change = NewName(name)
  { return new Command.AlterTable(name, false, change); }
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

Command CreateTable() :
{
  boolean ifNotExists; SqlIdentifier name; SqlNode query = null; Command.ColumnDefinition column;
  List<Command.ColumnDefinition> columns = new ArrayList<Command.ColumnDefinition>();
  List<SqlNode> partitioning = new ArrayList<SqlNode>();
  Map<String, SqlNode> properties = new LinkedHashMap<String, SqlNode>();
}
{
  <TABLE> ifNotExists = IfNotExists() name = QualifiedName()
  [ <LIKE> { refuse("CREATE TABLE LIKE", "Use CREATE TABLE name AS SELECT * FROM other LIMIT 0."); } ]
  [ LOOKAHEAD(<LPAREN>, { !startsQuery(2) }) <LPAREN> column = ColumnDefinition() { columns.add(column); }
    ( <COMMA> column = ColumnDefinition() { columns.add(column); } )* <RPAREN> ]
  ( LOOKAHEAD(EncodingWord() | <ENGINE> | <COMMENT> | ( <PARTITIONED> | <PARTITION> ) <BY> | <TBLPROPERTIES> | <USING> <ICEBERG>)
    TableOption(partitioning, properties) [ <COMMA> ] )*
  [ [ <AS> ] query = Query() ]
  { return new Command.CreateTable(name, ifNotExists, columns, partitioning, properties, query, true); }
}

void TableOption(List<SqlNode> partitioning, Map<String, SqlNode> properties) :
{ String engine; SqlNode comment; List<SqlNode> fields; }
{
  Encoding()
| <ENGINE> [ <EQ> ] engine = LabelOrString()
  { if (!engine.matches("(?i)iceberg|innodb")) refuse("this storage engine", "Leave out ENGINE: every table is an Iceberg table."); }
| <COMMENT> [ <EQ> ] comment = Text() { properties.put("comment", comment); }
| ( <PARTITIONED> | <PARTITION> ) <BY> { if (getToken(1).kind != LPAREN) refusePartitionMethod(word(1)); }
  fields = ParenthesizedValues() { partitioning.addAll(fields); }
| <TBLPROPERTIES> AddProperties(properties)
| <USING> <ICEBERG>
}

void KeyOrConstraint() : {}
{
  <PRIMARY> | <UNIQUE> | <KEY> | <INDEX> | <CONSTRAINT> | <FOREIGN> | <CHECK>
}

Command.ColumnDefinition ColumnDefinition() : { SqlIdentifier name; TypeName type; boolean notNull = false; }
{
  [ ( KeyOrConstraint() | <FULLTEXT> | <SPATIAL> ) { refuseConstraint(); } ]
  name = SimpleIdentifier() type = ColumnType()
  ( LOOKAHEAD(1)
    ( LOOKAHEAD(2) <NOT> <NULL> { notNull = true; }
    | LOOKAHEAD(2) [ <DEFAULT> ] <NULL>
    | LOOKAHEAD(EncodingWord()) Encoding()
    | ( <DEFAULT> | <AUTO_INCREMENT> | <PRIMARY> | <UNIQUE> | <KEY> | <CHECK> | <REFERENCES> | <GENERATED>
      | <AS> | <ON> | <COMMENT> | <ZEROFILL> | <CONSTRAINT> )
      { refuseConstraint(); } ) )*
  { return new Command.ColumnDefinition(name, type, notNull); }
}

TypeName ColumnType() : { SqlParserPos pos = nextPos(); String name; List<Long> sizes; boolean unsigned = false; }
{
  name = Word() { if (isAny(name, "enum", "set")) refuse("the type " + name, "Use varchar."); }
  [ <PRECISION> | <VARYING> ] sizes = Sizes() [ <SIGNED> | <UNSIGNED> { unsigned = true; } ]
  { return ColumnTypes.stored(name, sizes, unsigned, pos.getColumnNum()); }
}

List<Long> Sizes() : { long size; List<Long> sizes = new ArrayList<Long>(); }
{
  [ <LPAREN> size = WholeNumber() { sizes.add(size); } ( <COMMA> size = WholeNumber() { sizes.add(size); } )* <RPAREN> ]
  { return sizes; }
}

Command.Alteration Alteration(SqlIdentifier table) :
{ SqlIdentifier name; SqlIdentifier to; Command.ColumnDefinition column; Command.Alteration change; }
{
  LOOKAHEAD(2) ( <ADD> | <DROP> | <RENAME> | <MODIFY> | <CHANGE> ) ( KeyOrConstraint() | <PARTITION> )
  { throw unsupported("this form of ALTER TABLE"); }
| <ADD> [ <COLUMN> ] column = ColumnDefinition() { return new Command.AddColumn(column, false); }
| <DROP> [ <COLUMN> ] name = SimpleIdentifier() { return new Command.DropColumn(name, false); }
| <RENAME>
  ( LOOKAHEAD(1) <COLUMN> name = SimpleIdentifier() <TO> to = SimpleIdentifier()
    { return new Command.RenameColumn(name, to); }
  | [ LOOKAHEAD(1) ( <TO> | <AS> ) ] change = NewName(table) { return change; } )
| <MODIFY> [ <COLUMN> ] column = ColumnDefinition() { return new Command.RedefineColumn(column); }
| <CHANGE> { throw unsupported("CHANGE COLUMN").withHint("Use RENAME COLUMN, then MODIFY COLUMN."); }
| { throw unsupported("this form of ALTER TABLE"); }
}

Command.Alteration NewName(SqlIdentifier table) : { SqlIdentifier to; }
{
  to = QualifiedName()
  {
    if (!to.skipLast(1).names.equals(table.skipLast(1).names)) {
      refuse("moving a table to another database", "Give both names the same qualifier.");
    }
    return new Command.RenameTable(to.getComponent(to.names.size() - 1));
  }
}
