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
  | <EXPLAIN> <ROUTE> c = AnyStatement() { c = new Command.ExplainRoute(c); }
  | s = SessionCommand() { c = new Command.Session(s); }
  )
  { return c; }
}
