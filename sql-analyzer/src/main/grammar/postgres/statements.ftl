<#-- Statements that read or change rows. -->

Command AnyStatement() : { Command c; Statement.SessionCommand s; SqlNodeList with; SqlNode q; }
{
  (
    LOOKAHEAD({ isUnsupportedStatement() }) c = Unsupported()
  | LOOKAHEAD({ isWithBeforeChange() }) with = WithList() c = Change() { c = new Command.With(with, c); }
  | LOOKAHEAD({ startsQuery() }) q = Query() { c = new Command.Query(q); }
  | c = Change()
  | c = Definition()
  | c = ProcedureCall()
  | <EXPLAIN> <ROUTE> c = AnyStatement() { c = new Command.ExplainRoute(c); }
  | s = SessionCommand() { c = new Command.Session(s); }
  )
  { return c; }
}

Command Change() : { Command c; }
{
  ( c = Insert() | c = Update() | c = Delete() | c = Merge() | c = Truncate() )
  [ <RETURNING> { refuse("RETURNING"); } ]
  { return c; }
}

Command Insert() : { SqlIdentifier table; SqlNodeList columns = null; SqlNode source; }
{
  <INSERT> <INTO> table = QualifiedName() [ <AS> SimpleIdentifier() ]
  [ LOOKAHEAD({ getToken(1).kind == LPAREN && !isParenthesizedQuery() })
    columns = ParenthesizedSimpleIdentifierList() ]
  ( LOOKAHEAD(1) <DEFAULT> <VALUES> { source = null; } | source = Query() )
  [ <ON> { refuse("ON CONFLICT"); } ]
  { return new Command.Insert(table, columns, source); }
}
