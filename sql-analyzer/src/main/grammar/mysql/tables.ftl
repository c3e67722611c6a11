<#-- The columns and constraints of a table's definition. -->

void AddTableElements(List<TableAction> parts) : {}
{
  AddTableElement(parts) ( <COMMA> AddTableElement(parts) )*
}

void AddTableElement(List<TableAction> parts) :
{ String name = null; String method = Index.BTREE; List<SqlIdentifier> columns; TableAction part; }
{
  ( <KEY> | <INDEX> | ( <FULLTEXT> | <SPATIAL> ) { method = text(); } [ <KEY> | <INDEX> ] ) [ name = Name() ]
  AddKey(name, Index.Kind.HINT, method, parts)
| [ <CONSTRAINT> [ name = Name() ] ]
  ( <PRIMARY> <KEY> [ Name() ] AddKey(null, Index.Kind.PRIMARY_KEY, method, parts)
  | <UNIQUE> [ <KEY> | <INDEX> ] [ name = Name() ] AddKey(name, Index.Kind.UNIQUE_CONSTRAINT, method, parts)
  | <FOREIGN> <KEY> [ Name() ] columns = ColumnNames() part = References(name, columns) { parts.add(part); }
  | AddCheck(name, parts) )
| part = ColumnDefinition() { parts.add(part); }
}

void AddCheck(String name, List<TableAction> parts) : { WrittenExpression e; }
{
  <CHECK> e = ParenthesizedExpression() [ LOOKAHEAD([ <NOT> ] <ENFORCED>) [ <NOT> { refuse("a CHECK that is NOT ENFORCED"); } ] <ENFORCED> ]
  { parts.add(new TableAction.AddCheck(name, e, true)); }
}

void IndexMethod() : {}
{
  <USING> ( <BTREE> | <HASH> )
}

void AddKey(String name, Index.Kind kind, String method, List<TableAction> parts) :
{ TableAction.IndexPart part; List<TableAction.IndexPart> key = new ArrayList<TableAction.IndexPart>(); }
{
  [ IndexMethod() ] <LPAREN> part = IndexPart(kind) { key.add(part); } ( <COMMA> part = IndexPart(kind) { key.add(part); } )* <RPAREN>
  { parts.add(new TableAction.AddIndex(name, kind, key, null, true, method, false)); }
  ( LOOKAHEAD(1) ( IndexMethod() | <VISIBLE> | <COMMENT> StringConstant() { parts.add(new TableAction.StorageOption("an index's COMMENT")); } ) )*
}

TableAction.IndexPart IndexPart(Index.Kind kind) : { TableAction.IndexPart column; WrittenExpression value; boolean descending = false; }
{
  ( value = ParenthesizedExpression()
  | column = KeyColumn() { value = column.value(); }
    [ <LPAREN> WholeNumber() <RPAREN>
      { if (kind != Index.Kind.HINT) refuse("a key on a column's prefix", "Name the whole column, or use UNIQUE ((LEFT(name, 10)))."); } ] )
  [ <ASC> | <DESC> { descending = true; } ]
  { return new TableAction.IndexPart(value, descending); }
}

<#-- As in MySQL, REFERENCES after a column's type makes a foreign key too. -->
TableAction.AddColumn ColumnDefinition() :
{
  TableAction.IndexPart self; SqlIdentifier column; SqlIdentifier after; TypeName type; String text; WrittenExpression e;
  TableAction part; List<TableAction> parts = new ArrayList<TableAction>();
}
{
  self = KeyColumn() { column = (SqlIdentifier) self.value().node(); }
  ( LOOKAHEAD(1) <SERIAL>
    {
      type = ColumnTypes.stored("bigint", List.of(), true, getPos().getColumnNum());
      parts.add(new TableAction.SetCounter(column, Counter.Kind.AUTO_INCREMENT, new CounterOptions(), false));
      parts.add(TableAction.AddIndex.of(null, Index.Kind.UNIQUE_CONSTRAINT, List.of(self)));
    }
  | type = ColumnType() )
  ( LOOKAHEAD(1)
    ( <NOT> <NULL> { parts.add(new TableAction.SetRequired(column, true)); }
    | <NULL> { parts.add(new TableAction.SetRequired(column, false)); }
    | LOOKAHEAD(EncodingWord()) Encoding()
    | <DEFAULT> e = DefaultValue() { parts.add(new TableAction.SetDefault(column, e)); }
    | <ON> <UPDATE> e = DefaultValue() { parts.add(new TableAction.SetOnUpdate(column, e)); }
    | <AUTO_INCREMENT> { parts.add(new TableAction.SetCounter(column, Counter.Kind.AUTO_INCREMENT, new CounterOptions(), false)); }
    | [ <PRIMARY> ] <KEY> { parts.add(TableAction.AddIndex.of(null, Index.Kind.PRIMARY_KEY, List.of(self))); }
    | <UNIQUE> [ LOOKAHEAD(1) <KEY> ] { parts.add(TableAction.AddIndex.of(null, Index.Kind.UNIQUE_CONSTRAINT, List.of(self))); }
    | { text = null; } [ <CONSTRAINT> [ text = Name() ] ] AddCheck(text, parts)
    | part = References(null, List.of(column)) { parts.add(part); }
    | <COMMENT> text = StringConstant() { parts.add(new TableAction.Comment(column, text)); }
    | <FIRST> { parts.add(new TableAction.MoveColumn(column, null)); }
    | <AFTER> after = SimpleIdentifier() { parts.add(new TableAction.MoveColumn(column, after)); }
    | ( <GENERATED> | <AS> ) { refuse("a generated column", "Other writers of the table would not compute it. Use a view."); }
    | ( <ZEROFILL> | <INVISIBLE> ) { refuse(upperText()); } ) )*
  { return new TableAction.AddColumn(column, type, false, parts); }
}

WrittenExpression DefaultValue() : { Token first = getToken(1); SqlNode e; }
{
  e = Prefixed() { return new WrittenExpression(e, first, token); }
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
