<#-- The parts of a table's definition that the dialects share. -->

WrittenExpression ParenthesizedExpression() : { Token first; SqlNode e; WrittenExpression written; }
{
  <LPAREN> { first = getToken(1); } e = Value() { written = new WrittenExpression(e, first, token); } <RPAREN>
  { return written; }
}

TableAction.IndexPart KeyColumn() : { SqlIdentifier name; }
{
  name = SimpleIdentifier() { return new TableAction.IndexPart(new WrittenExpression(name, token, token), false); }
}

List<SqlIdentifier> ColumnNames() : { SqlIdentifier name; List<SqlIdentifier> names = new ArrayList<SqlIdentifier>(); }
{
  <LPAREN> name = SimpleIdentifier() { names.add(name); } ( <COMMA> name = SimpleIdentifier() { names.add(name); } )* <RPAREN>
  { return names; }
}

TableAction References(String name, List<SqlIdentifier> columns) :
{ SqlIdentifier table; List<SqlIdentifier> referenced = List.of(); String onUpdate = "NO ACTION"; String onDelete = "NO ACTION"; String deferral; }
{
  <REFERENCES> table = QualifiedName() [ LOOKAHEAD(1) referenced = ColumnNames() ]
  [ LOOKAHEAD(1) <MATCH> ( <SIMPLE> | ( <FULL> | <PARTIAL> ) { refuse("MATCH " + upperText()); } ) ]
  ( LOOKAHEAD(2) <ON> ( <UPDATE> onUpdate = ReferentialAction() | <DELETE> onDelete = ReferentialAction() ) )*
  deferral = Deferral()
  { return new TableAction.AddForeignKey(name, columns, table, referenced, onUpdate, onDelete, deferral); }
}

String ReferentialAction() : {}
{
  ( <CASCADE> | <RESTRICT> ) { return upperText(); }
| <NO> <ACTION> { return "NO ACTION"; }
| <SET> ( <NULL> | <DEFAULT> ) { return "SET " + upperText(); }
}

String Deferral() : {}
{
  { return ""; }
}

void AddProperties(List<TableAction> actions) : {}
{
  <LPAREN> AddProperty(actions) ( <COMMA> AddProperty(actions) )* <RPAREN>
}

void AddProperty(List<TableAction> actions) : { String key; SqlNode value; }
{
  key = PropertyKey() <EQ> value = PropertyValue() { actions.add(new TableAction.SetProperty(key, value)); }
}

SqlNode PropertyValue() : { SqlNode e; }
{
  LOOKAHEAD(1) <ON> { return SqlLiteral.createBoolean(true, getPos()); }
| e = Value() { return e; }
}

String PropertyKey() : { String key; SqlIdentifier name; }
{
  ( key = StringConstant() | name = QualifiedName() { key = String.join(".", name.names); } ) { return key; }
}

void AddResets(List<TableAction> actions) : { String key; }
{
  <LPAREN> key = PropertyKey() { actions.add(new TableAction.SetProperty(key, null)); }
  ( <COMMA> key = PropertyKey() { actions.add(new TableAction.SetProperty(key, null)); } )* <RPAREN>
}

<#-- The actions that are Iceberg's own, as Spark and Trino spell them. -->
void IcebergActionStart() : {}
{
  ( <ADD> | <DROP> | <REPLACE> ) <PARTITION> <FIELD>
| <SET> ( <LPAREN> | <TBLPROPERTIES> | <PROPERTIES> )
| <RESET> | <UNSET>
}

void AddIcebergAction(List<TableAction> actions) : { SqlNode e; }
{
  <ADD> <PARTITION> <FIELD> e = Value() { actions.add(new TableAction.AddPartitionField(e)); }
| <DROP> <PARTITION> <FIELD> e = Value() { actions.add(new TableAction.DropPartitionField(e)); }
| <REPLACE> <PARTITION> <FIELD> e = Value() { actions.add(new TableAction.DropPartitionField(e)); }
  <WITH> e = Value() { actions.add(new TableAction.AddPartitionField(e)); }
| <SET>
  ( [ <TBLPROPERTIES> ] AddProperties(actions)
  | <PROPERTIES> AddProperty(actions) ( LOOKAHEAD(<COMMA> PropertyKey() <EQ>) <COMMA> AddProperty(actions) )* )
| ( <RESET> | <UNSET> <TBLPROPERTIES> IfExists() ) AddResets(actions)
}
