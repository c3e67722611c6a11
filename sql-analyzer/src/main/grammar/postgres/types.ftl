<#-- Type names, and constants that are written after one. -->

TypeName TypeName() : { TypeName type; }
{
  type = SimpleTypeName()
  ( LOOKAHEAD(1)
    ( <LBRACKET> [ <NUMBER_CONSTANT> ] <RBRACKET> | <ARRAY> [ LOOKAHEAD(1) <LBRACKET> <NUMBER_CONSTANT> <RBRACKET> ] )
    { type = type.array(); } )*
  { return type; }
}

TypeName SimpleTypeName() :
{ SqlParserPos pos = nextPos(); String name; SqlIdentifier qualified; List<Integer> modifiers = new ArrayList<Integer>(); }
{
  ( LOOKAHEAD(2) <DOUBLE> <PRECISION> { name = "float8"; }
  | LOOKAHEAD(2) ( <CHARACTER> | <CHAR> ) <VARYING> { name = "varchar"; }
  | qualified = QualifiedName() { name = withoutSystemSchema(qualified); } )
  [ LOOKAHEAD(1) <LPAREN> <NUMBER_CONSTANT> { modifiers.add((int) wholeNumber(9)); }
    [ <COMMA> <NUMBER_CONSTANT> { modifiers.add((int) wholeNumber(9)); } ] <RPAREN> ]
  [ LOOKAHEAD(2) ( <WITH> <TIME> { name += "tz"; } | <WITHOUT> <TIME> ) <ZONE> ]
  { return new TypeName(name, modifiers, 0, pos.getColumnNum()); }
}

SqlNode TypedConstant() : { SqlParserPos pos = nextPos(); TypeName type; String text; String from; String to; List<Integer> digits = new ArrayList<Integer>(); SqlNode e; }
{
  type = SimpleTypeName() text = StringConstant()
  [ LOOKAHEAD(IntervalField(), { type.name().equals("interval") })
    from = IntervalField() ( LOOKAHEAD(1) <TO> to = IntervalField() | { to = from; } )
    [ LOOKAHEAD(<LPAREN>, { to.equals("second") }) <LPAREN> <NUMBER_CONSTANT> { digits.add((int) wholeNumber(9)); } <RPAREN> ]
    {
      e = node(pos, new Syntax.QualifiedInterval(text, from, to));
      return digits.isEmpty() ? e : node(pos, new Syntax.Cast(e, new TypeName("interval", digits, 0, pos.getColumnNum())));
    } ]
  { return node(pos, new Syntax.Cast(node(pos, new Syntax.Text(text)), type)); }
}

String IntervalField() : {}
{
  ( <YEAR> | <MONTH> | <DAY> | <HOUR> | <MINUTE> | <SECOND> ) { return text(); }
}
