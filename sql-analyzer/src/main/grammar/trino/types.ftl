<#-- Types, and constants that are written after one. -->

TypeName TypeName() : { SqlParserPos pos = nextPos(); DataType type; }
{
  type = Type() { return TypeName.of(type, pos.getColumnNum()); }
}

TypeName CastType() : { TypeName type; }
{
  { inCast = true; } type = TypeName() { inCast = false; return type; }
}

DataType Type() :
{
  DataType type; DataType value; String name; String from;
  List<Integer> sizes = new ArrayList<Integer>(); List<Column> fields = new ArrayList<Column>();
}
{
  { descend(); }
  ( LOOKAHEAD(2) <ROW> <LPAREN> AddField(fields) ( <COMMA> AddField(fields) )* <RPAREN> { type = rowType(fields); }
  | LOOKAHEAD(2) <ARRAY> OpenType() type = Type() CloseType() { type = DataType.array(type); }
  | LOOKAHEAD(2) <MAP> OpenType() type = Type() <COMMA> value = Type() CloseType() { type = DataType.map(type, value); }
  | LOOKAHEAD(2) <INTERVAL> from = IntervalField() <TO> name = IntervalField() { type = simpleType("interval " + from + " to " + name, sizes); }
  | LOOKAHEAD(2) <DOUBLE> <PRECISION> { type = simpleType("double", sizes); }
  | name = Name()
    [ LOOKAHEAD(1) <LPAREN> <NUMBER_CONSTANT> { sizes.add(size()); } [ <COMMA> <NUMBER_CONSTANT> { sizes.add(size()); } ] <RPAREN> ]
    [ LOOKAHEAD(2) ( <WITH> <TIME> { name += " with time zone"; } | <WITHOUT> <TIME> ) <ZONE> ]
    { type = simpleType(name, sizes); } )
  ( LOOKAHEAD(1) <ARRAY> { type = DataType.array(type); } )*
  { ascend(); return type; }
}

void OpenType() : {}
{
  <LPAREN> | <COMPARISON> { requireSymbol("<"); }
}

void CloseType() : {}
{
  <RPAREN> | <COMPARISON> { requireSymbol(">"); }
}

void AddField(List<Column> fields) : { String name = null; DataType type; }
{
  [ LOOKAHEAD(Name() Name(), { startsNamedField() }) Name() { name = text(); } ] type = Type()
  { fields.add(field(fields.size(), name, type)); }
}

SqlNode TypedConstant() : { SqlParserPos pos = nextPos(); String type; SqlNode text; }
{
  ( LOOKAHEAD(2) <DOUBLE> <PRECISION> { type = "double"; } | type = Name() ) text = Text()
  { return operator(pos, "constant", node(pos, new Syntax.Text(type)), text); }
}

SqlNode Interval() : { SqlParserPos pos = nextPos(); boolean negative = false; String text; String from; String to; SqlNode e; }
{
  <INTERVAL> [ <PLUS> | <MINUS> { negative = true; } ] text = StringConstant()
  from = IntervalField() ( LOOKAHEAD(2) <TO> to = IntervalField() | { to = from; } )
  { e = node(pos, new Syntax.QualifiedInterval(text, from, to)); return negative ? operator(pos, "-", e) : e; }
}

String IntervalField() : {}
{
  ( <YEAR> | <MONTH> | <DAY> | <HOUR> | <MINUTE> | <SECOND> ) { return text(); }
}
