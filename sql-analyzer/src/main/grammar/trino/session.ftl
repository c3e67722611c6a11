<#-- Statements about the session. -->

Command SessionStatement() : { Statement.SessionCommand c = null; }
{
  ( c = Use() | LOOKAHEAD(2) c = SetSession() | c = Prepared() | c = Transaction()
  | LOOKAHEAD(<DESCRIBE> ( <INPUT> | <OUTPUT> ) Name()) c = DescribePrepared()
  | ( <SET> | <RESET> ) Label() { refuse("SET " + upperText()); }
  | c = Show()
  | ( <DESCRIBE> | <DESC> ) c = NamedListing(TrinoCommand.Subject.COLUMNS) )
  { return new Command.Session(c); }
}

Statement.SessionCommand Use() : { String catalog = null; String schema; }
{
  <USE> schema = Name() [ <DOT> { catalog = schema; } schema = Name() ]
  { return new TrinoCommand.UseSchema(catalog, schema); }
}

Statement.SessionCommand SetSession() : { SqlIdentifier name; String value = null; }
{
  LOOKAHEAD(2) <SET> <TIME> <ZONE> ( <LOCAL> | value = StringConstant() | value = ZoneOffset() )
  { return new TrinoCommand.SetTimeZone(value); }
| ( <SET> <SESSION> name = QualifiedName()
    { if (name.toString().equals("authorization")) { refuse("SET SESSION AUTHORIZATION"); } }
    <EQ> ( <STRING_CONSTANT> | <NUMBER_CONSTANT> | <TRUE> | <FALSE> | Name() ) { value = text(); }
  | <RESET> <SESSION> name = QualifiedName() )
  { return new TrinoCommand.SetProperty(String.join(".", name.names), value); }
}

String ZoneOffset() : { boolean negative = false; String amount; boolean minutes = false; }
{
  [ <PLUS> | <MINUS> { negative = true; } ] <INTERVAL> [ <PLUS> | <MINUS> { negative = !negative; } ]
  amount = StringConstant() ( <HOUR> [ <TO> <MINUTE> ] | <MINUTE> { minutes = true; } )
  { return SessionSyntax.offset(negative, amount, minutes); }
}

Statement.SessionCommand Prepared() :
{ String name; Token first; boolean immediate = false; ExecuteArguments arguments = new ExecuteArguments(); }
{
  <PREPARE> name = Name() <FROM> { first = getToken(1); descend(); } AnyStatement()
  { ascend(); return new TrinoCommand.Prepare(name, Lexeme.text(first, token)); }
| <DEALLOCATE> <PREPARE> name = Name() { return new Statement.Deallocate(name); }
| <EXECUTE> ( LOOKAHEAD(2) <IMMEDIATE> name = StringConstant() { immediate = true; } | name = Name() )
  [ <USING> AddExecuteArgument(arguments) ( <COMMA> AddExecuteArgument(arguments) )* ]
  { return new TrinoCommand.Execute(name, immediate, arguments); }
}

void AddExecuteArgument(ExecuteArguments arguments) : { Token first = getToken(1); }
{
  Value() { arguments.add(first, token); }
}

Statement.SessionCommand DescribePrepared() : { boolean input; String name; }
{
  <DESCRIBE> ( <INPUT> | <OUTPUT> ) { input = token.kind == INPUT; } name = Name()
  { return new TrinoCommand.DescribePrepared(name, input); }
}

Statement.SessionCommand Transaction() :
{ Statement.TransactionModes modes = new Statement.TransactionModes(null, null); }
{
  <START> <TRANSACTION> [ modes = TransactionMode(modes) ( <COMMA> modes = TransactionMode(modes) )* ]
  { return new Statement.Begin("START TRANSACTION", modes); }
| <COMMIT> [ <WORK> ] { return new Statement.Commit(); }
| <ROLLBACK> [ <WORK> ] { return new Statement.Rollback(); }
}

Statement.TransactionModes TransactionMode(Statement.TransactionModes modes) : { String isolation; }
{
  isolation = IsolationLevel() { return new Statement.TransactionModes(isolation, modes.readOnly()); }
| <READ> ( <ONLY> | <WRITE> ) { return new Statement.TransactionModes(modes.isolation(), token.kind == ONLY); }
}

Statement.SessionCommand Show() :
{
  TrinoCommand.Subject subject; SqlIdentifier name = null; String like = null; String escape = null;
  Statement.SessionCommand c;
}
{
  <SHOW>
  ( <CREATE> Label() { subject = SessionSyntax.subject("create " + text()); } c = NamedListing(subject) { return c; }
  | Name() { subject = SessionSyntax.subject(text()); } )
  [ ( <FROM> | <IN> ) name = QualifiedName() ]
  [ <LIKE> like = StringConstant() [ <ESCAPE> escape = StringConstant() ] ]
  { return SessionSyntax.listing(subject, name, like, escape); }
}

Statement.SessionCommand NamedListing(TrinoCommand.Subject subject) : { SqlIdentifier name; }
{
  name = QualifiedName() { return SessionSyntax.listing(subject, name, null, null); }
}
