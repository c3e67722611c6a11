<#-- Statements that create, alter and drop views. -->

void ViewStart() : {}
{
  ( <CREATE> [ <OR> <REPLACE> ] | <ALTER> | <DROP> ) ViewOptions() <VIEW>
}

Command ViewStatement() : { ViewCommand c; }
{
  ( c = CreateView() | c = DropViews() ) { return new Command.View(c); }
}

ViewCommand CreateView() :
{
  ViewCommand.Existing existing = ViewCommand.Existing.REFUSED; SqlIdentifier name; List<String> columns;
  String sql; int position; boolean asDefiner;
}
{
  ( <CREATE> [ <OR> <REPLACE> { existing = ViewCommand.Existing.REPLACED; } ]
  | <ALTER> { existing = ViewCommand.Existing.REQUIRED; } )
  asDefiner = ViewOptions() <VIEW>
  name = QualifiedName() columns = ViewColumns() <AS> { position = nextPos().getColumnNum(); } sql = QueryText() CheckOption()
  { return new ViewCommand.Create(name, existing, columns, sql, position, modes, asDefiner); }
}

<#-- Returns whether the view is to be read with its creator's rights. The algorithm is only a hint in MySQL too. -->
boolean ViewOptions() : { boolean asDefiner = false; }
{
  [ <ALGORITHM> <EQ> ( <UNDEFINED> | <MERGE> | <TEMPTABLE> ) ]
  [ <DEFINER> <EQ> Account() { asDefiner = true; } ]
  [ <SQL> <SECURITY> ( <DEFINER> | <INVOKER> ) { asDefiner = token.kind == DEFINER; } ]
  { return asDefiner; }
}

void Account() : {}
{
  LabelOrString() [ <VARIABLE> | <LPAREN> <RPAREN> ]
}
