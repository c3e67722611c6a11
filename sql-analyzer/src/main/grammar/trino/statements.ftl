<#-- The kinds of statement. -->

Command AnyStatement() : { Command c; SqlNode q; }
{
  ( LOOKAHEAD({ getToken(1).kind == LPAREN || startsQuery(1) }) q = Query() { c = new Command.Query(q); }
  | LOOKAHEAD(2) <EXPLAIN> <ROUTE> { descend(); } c = AnyStatement() { ascend(); c = new Command.ExplainRoute(c); }
  | LOOKAHEAD(1) c = ProcedureCall()
  | LOOKAHEAD(1) c = Change()
  | LOOKAHEAD(DefinitionStart()) c = Definition()
  | LOOKAHEAD(1) c = SessionStatement()
  | c = Unsupported() )
  { return c; }
}
