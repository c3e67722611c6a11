<#-- Statements, and their parts, as most dialects have them. -->

Command StatementEof() : { Command c; }
{
  c = AnyStatement() <EOF> { return c; }
}

SqlNode ExpressionEof() : { SqlNode e; }
{
  e = Value() <EOF> { return e; }
}

JAVACODE Command Unsupported() {
  Command c = unsupportedStatement();
  while (getToken(1).kind != EOF) {
    getNextToken();
  }
  return c;
}

Command ProcedureCall() : { SqlIdentifier name; List<SqlNode> args = new ArrayList<SqlNode>(); }
{
  <CALL> name = QualifiedName() <LPAREN> [ AddArguments(args) ] <RPAREN>
  { return new Command.Call(name, args); }
}

boolean IfNotExists() : {}
{
  [ LOOKAHEAD(${phrase + 1}) <IF> <NOT> <EXISTS> { return true; } ] { return false; }
}

boolean IfExists() : {}
{
  [ LOOKAHEAD(2) <IF> <EXISTS> { return true; } ] { return false; }
}

boolean Cascade() : {}
{
  [ <CASCADE> { return true; } | <RESTRICT> ] { return false; }
}

Command DropSchema() : { boolean ifExists; SqlIdentifier name; boolean cascade; }
{
  <SCHEMA> ifExists = IfExists() name = QualifiedName() cascade = Cascade()
  { return new Command.DropSchema(name, ifExists, cascade); }
}

Command DropTables() :
{ boolean ifExists; SqlIdentifier name; List<SqlIdentifier> names = new ArrayList<SqlIdentifier>(); }
{
  ifExists = IfExists() name = QualifiedName() { names.add(name); }
  ( <COMMA> name = QualifiedName() { names.add(name); } )* Cascade()
  { return new Command.DropTables(names, ifExists); }
}

String IsolationLevel() : {}
{
  <ISOLATION> <LEVEL>
  ( <SERIALIZABLE> { return "serializable"; }
  | LOOKAHEAD(${phrase}) <REPEATABLE> <READ> { return "repeatable read"; }
  | LOOKAHEAD(${phrase}) <READ> ( <COMMITTED> | <UNCOMMITTED> ) { return "read " + text(); } )
}
