<#-- The kinds of statement. -->

Command AnyStatement() : { Command c; Statement.SessionCommand s; SqlNode q; }
{
  ( LOOKAHEAD({ isWithBeforeChange() }) c = ChangeWith()
  | LOOKAHEAD({ getToken(1).kind == LPAREN || startsQuery(1) }) { takesInto = isOutermost(); } q = Query()
    { c = query(q); }
  | LOOKAHEAD(2) <EXPLAIN> <ROUTE> { descend(); } c = AnyStatement() { ascend(); c = new Command.ExplainRoute(c); }
  | c = ProcedureCall()
  | LOOKAHEAD(2) c = LoadData()
  | c = Change()
  | LOOKAHEAD(ViewStart()) c = ViewStatement()
  | LOOKAHEAD(2) c = Definition()
  | <SET> c = SetCommand()
  | LOOKAHEAD(<DESCRIBE> | <DESC> | <EXPLAIN>, { describesTable() }) s = Describe() { c = new Command.Session(s); }
  | s = SessionCommand() { c = new Command.Session(s); }
  | c = Unsupported() )
  { return c; }
}

Command ProcedureCall() : { SqlIdentifier name; List<SqlNode> args = new ArrayList<SqlNode>(); }
{
  <CALL> name = QualifiedName()
  [ <LPAREN> [ LOOKAHEAD({ getToken(1).kind != RPAREN }) AddArguments(args) ] <RPAREN> ]
  { return new Command.Call(name, args); }
}
