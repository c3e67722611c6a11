<#-- JSON_TABLE and JSON_VALUE. -->

SqlNode JsonTable() :
{ SqlParserPos pos = nextPos(); SqlNode document; JsonColumns columns = new JsonColumns(pos); String rows; }
{
  <JSON_TABLE> <LPAREN> { descend(); } document = Value() <COMMA> rows = JsonRows(columns) { ascend(); } <RPAREN>
  { return columns.table(document, rows); }
}

String JsonRows(JsonColumns columns) :
{ String path; String part; List<String> parts = new ArrayList<String>(); }
{
  path = StringConstant() <COLUMNS> <LPAREN> { descend(); }
  part = JsonColumn(columns) { parts.add(part); } ( <COMMA> part = JsonColumn(columns) { parts.add(part); } )*
  { ascend(); } <RPAREN>
  { return JsonColumns.rows(path, parts); }
}

String JsonColumn(JsonColumns columns) :
{ String name; String part; String type; List<Long> sizes; boolean exists = false; String path; JsonColumns.Cell cell; }
{
  LOOKAHEAD(<NESTED> ( <PATH> | <STRING_CONSTANT> )) <NESTED> [ <PATH> ] part = JsonRows(columns) { return part; }
| name = Name()
  ( LOOKAHEAD(1) <FOR> <ORDINALITY> { return columns.add(name, new JsonColumns.Cell("ordinality", List.of())); }
  | cell = JsonType() [ <EXISTS> { cell.exists = true; } ] <PATH> cell.path = StringConstant() JsonFallbacks(cell)
    { return columns.add(name, cell); } )
}

JsonColumns.Cell JsonType() :
{ String type; List<Long> sizes; JsonColumns.Cell cell; String collation; }
{
  Word() { type = text(); } [ <PRECISION> | <VARYING> | <INTEGER> | <INT> ] sizes = Sizes() { cell = new JsonColumns.Cell(type, sizes); }
  [ <SIGNED> | <UNSIGNED> { cell.unsigned = true; } ] [ ( <CHARACTER> <SET> | <CHARSET> ) CharacterSet() ]
  [ <COLLATE> cell.collation = LabelOrString() ]
  { return cell; }
}

void JsonFallbacks(JsonColumns.Cell cell) :
{ SqlNode value; boolean fails; }
{
  ( { value = null; fails = false; }
    ( <NULL> | <ERROR> { fails = true; } | <DEFAULT> value = Prefixed() ) <ON>
    ( <EMPTY> | <ERROR> ) { cell.fallBack(text(), fails, value); } )*
}

SqlNode JsonValue(SqlParserPos pos) :
{ SqlNode document; SqlNode path; JsonColumns.Cell cell = new JsonColumns.Cell("char", List.of(512L)); }
{
  document = Value() <COMMA> path = Value() [ <RETURNING> cell = JsonType() ] JsonFallbacks(cell)
  { return cell.value(pos, document, path); }
}
