<#-- The kinds of statement. -->

Command AnyStatement() : { Command c; Statement.SessionCommand s; SqlNodeList with; SqlNode q; }
{
  (
    LOOKAHEAD(ViewStart()) c = ViewStatement()
  | LOOKAHEAD({ isUnsupportedStatement() }) c = Unsupported()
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
