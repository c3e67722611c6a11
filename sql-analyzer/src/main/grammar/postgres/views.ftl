<#-- Statements that create, alter and drop views. -->

void ViewStart() : {}
{
  ( <CREATE> [ <OR> <REPLACE> ] [ <TEMP> | <TEMPORARY> ] [ <RECURSIVE> ] | <ALTER> | <DROP> ) <VIEW>
}

Command ViewStatement() : { ViewCommand c; }
{
  ( c = CreateView() | c = AlterView() | c = DropViews() ) { return new Command.View(c); }
}

ViewCommand CreateView() :
{
  ViewCommand.Existing existing = ViewCommand.Existing.REFUSED; boolean recursive = false; boolean temporary = false;
  SqlIdentifier name; List<String> columns; String sql; int position; boolean asDefiner = false;
}
{
  <CREATE> [ <OR> <REPLACE> { existing = ViewCommand.Existing.REPLACED; } ]
  [ ( <TEMP> | <TEMPORARY> ) { temporary = true; } ]
  [ <RECURSIVE> { recursive = true; } ] <VIEW> name = QualifiedName() columns = ViewColumns()
  [ <WITH> <LPAREN> asDefiner = ViewOption() <RPAREN> ]
  <AS> { position = nextPos().getColumnNum(); } sql = QueryText() CheckOption()
  {
    if (recursive) {
      sql = ViewSyntax.recursive(name.names.get(name.names.size() - 1), columns, sql);
    }
    return new ViewCommand.Create(temporary ? ViewSyntax.temporary(name) : name, existing, columns, sql, position, Set.of(), asDefiner);
  }
}

<#-- Returns whether the view is to be read with its creator's rights. -->
boolean ViewOption() : { String option; String value = "true"; }
{
  option = Label() { if (!option.equals("security_invoker")) refuse("the view option " + option); }
  [ <EQ> ( value = Label() | value = StringConstant() | <NUMBER_CONSTANT> { value = text(); } ) ]
  { return !isAny(value, "true", "on", "yes", "1"); }
}

ViewCommand AlterView() : { boolean ifExists; SqlIdentifier name; SqlIdentifier schema; String column; String to; }
{
  <ALTER> <VIEW> ifExists = IfExists() name = QualifiedName()
  ( <RENAME>
    ( <TO> to = Name() { return new ViewCommand.Rename(name, ifExists, to); }
    | [ <COLUMN> ] column = Name() <TO> to = Name() { return new ViewCommand.RenameColumn(name, ifExists, column, to); } )
  | LOOKAHEAD(2) <SET> <SCHEMA> schema = QualifiedName() { return new ViewCommand.Move(name, ifExists, schema); }
  | { throw unsupported("this form of ALTER VIEW"); } )
}
