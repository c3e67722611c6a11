<#-- The kinds of statement. -->

Command AnyStatement() : { Command c; Statement.SessionCommand s; SqlNodeList with; }
{
  (
    LOOKAHEAD(ViewStart()) c = ViewStatement()
  | LOOKAHEAD({ isUnsupportedStatement() }) c = Unsupported()
  | LOOKAHEAD({ isWithBeforeChange() }) with = WithList() c = Change() { c = new Command.With(with, c); }
  | LOOKAHEAD({ startsQuery() }) c = QueryStatement()
  | c = Change()
  | c = Definition()
  | c = ProcedureCall()
  | c = Lock()
  | <EXPLAIN> <ROUTE> c = AnyStatement() { c = new Command.ExplainRoute(c); }
  | s = SessionCommand() { c = new Command.Session(s); }
  )
  { return c; }
}

<#-- Nothing can keep other engines from writing, so only the mode that keeps out no writer is taken. -->
Command Lock() : { SqlIdentifier name; List<SqlIdentifier> names = new ArrayList<SqlIdentifier>(); }
{
  <LOCK> [ <TABLE> ] [ <ONLY> ] name = QualifiedName() { names.add(name); }
  ( <COMMA> [ <ONLY> ] name = QualifiedName() { names.add(name); } )*
  ( LOOKAHEAD(3) <IN> <ACCESS> <SHARE> <MODE> [ <NOWAIT> ]
  | { refuse("LOCK in any mode but ACCESS SHARE"); } )
  { return new Command.Lock(names); }
}
