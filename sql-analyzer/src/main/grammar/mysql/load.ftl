<#-- LOAD DATA. -->

Command LoadData() :
{
  String file; SqlIdentifier table; FileOptions options = new FileOptions(); Command.OnConflict conflict = null;
  List<SqlIdentifier> fields = null; List<Command.Assignment> set = List.of();
}
{
  <LOAD> <DATA> [ <LOW_PRIORITY> | <CONCURRENT> ]
  ( <LOCAL> | { refuse("LOAD DATA without LOCAL", "The gateway reads no file of its own machine. Send it with LOAD DATA LOCAL."); } )
  <INFILE> <STRING_CONSTANT> { file = text(); }
  [ <REPLACE> { conflict = FileOptions.onConflict(Command.OnConflict.Resolution.REPLACE); } | <IGNORE> { conflict = FileOptions.onConflict(Command.OnConflict.Resolution.SKIP); } ]
  <INTO> <TABLE> table = QualifiedName()
  [ <PARTITION> { refuse("LOAD DATA into a named partition", "Each row goes to its own partition."); } ]
  [ ( <CHARACTER> <SET> | <CHARSET> ) options.encoding = LabelOrString() ]
  [ ( <FIELDS> | <COLUMNS> )
    ( <TERMINATED> options.fieldEnd = Separator()
    | [ <OPTIONALLY> ] <ENCLOSED> options.quote = Separator()
    | <ESCAPED> options.escape = Separator() )+ ]
  [ <LINES> ( <STARTING> options.lineStart = Separator() | <TERMINATED> options.lineEnd = Separator() )+ ]
  [ <IGNORE> <NUMBER_CONSTANT> { options.ignoredLines = wholeNumber(18); } ( <LINES> | <ROWS> ) ]
  [ <LPAREN> [ { fields = new ArrayList<SqlIdentifier>(); } AddLoadedField(fields) ( <COMMA> AddLoadedField(fields) )* ] <RPAREN> ]
  [ set = Assignments() ]
  { return new Command.Load(table, fields, set, null, conflict, options.format(file)); }
}

String Separator() : { SqlNode string; }
{
  <BY> string = Characters(nextPos()) { return FileOptions.text(string); }
}

void AddLoadedField(List<SqlIdentifier> fields) : { SqlIdentifier column; }
{
  <VARIABLE> { loadedVariables.add(text()); fields.add(new SqlIdentifier(text(), getPos())); }
| column = SimpleIdentifier() { fields.add(column); }
}
