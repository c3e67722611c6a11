<#-- Statements about views, as most dialects have them. -->

<#-- The text of a query, which is what a view stores. -->
String QueryText() : { Token first = getToken(1); }
{
  Query() { return ViewSyntax.text(first, token); }
}

List<String> ViewColumns() : { SqlNodeList columns = SqlNodeList.EMPTY; }
{
  [ columns = ParenthesizedSimpleIdentifierList() ] { return SqlIdentifier.simpleNames(columns); }
}

void CheckOption() : {}
{
  [ <WITH> [ <CASCADED> | <LOCAL> ] <CHECK> <OPTION>
    { refuse("WITH CHECK OPTION", "Leave it out: rows cannot be changed through a view."); } ]
}

<#-- Views are bound by name, so nothing depends on one, and CASCADE has nothing to take. -->
ViewCommand DropViews() :
{ boolean ifExists; SqlIdentifier name; List<SqlIdentifier> names = new ArrayList<SqlIdentifier>(); }
{
  <DROP> <VIEW> ifExists = IfExists() name = QualifiedName() { names.add(name); }
  ( <COMMA> name = QualifiedName() { names.add(name); } )* Cascade()
  { return new ViewCommand.Drop(names, ifExists); }
}
