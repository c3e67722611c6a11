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

Command.Target Target() : { SqlIdentifier table; SqlIdentifier alias = null; }
{
  [ <ONLY> ] table = QualifiedName()
  [ LOOKAHEAD(SimpleIdentifier() | <AS>, { getToken(1).kind != SET }) [ <AS> ] alias = SimpleIdentifier() ]
  { return new Command.Target(table, alias); }
}

List<Command.Assignment> Assignments() :
{ List<Command.Assignment> list = new ArrayList<Command.Assignment>(); }
{
  <SET> AddAssignment(list) ( <COMMA> AddAssignment(list) )* { return list; }
}

void AddAssignment(List<Command.Assignment> list) : { SqlIdentifier column; SqlNode e; }
{
  column = SimpleIdentifier() <EQ> e = Value() { list.add(new Command.Assignment(column, e)); }
}

Command Update() :
{ Command.Target target; List<Command.Assignment> set; SqlNode from = null; SqlNode where = null; }
{
  <UPDATE> target = Target() set = Assignments() [ from = From() ] [ where = Where() ]
  { return new Command.Update(target, set, from, where); }
}

Command Delete() : { Command.Target target; SqlNode using = null; SqlNode where = null; }
{
  <DELETE> <FROM> target = Target() [ <USING> using = FromClause() ] [ where = Where() ]
  { return new Command.Delete("DELETE", target, using, where); }
}

Command Truncate() : { SqlIdentifier table; }
{
  <TRUNCATE> [ <TABLE> ] [ <ONLY> ] table = QualifiedName()
  { return new Command.Delete("TRUNCATE TABLE", new Command.Target(table, null), null, null); }
}

Command Merge() :
{
  Command.Target target; SqlNode source; SqlNode on; Command.MergeCase when;
  List<Command.MergeCase> cases = new ArrayList<Command.MergeCase>();
}
{
  <MERGE> <INTO> target = Target() <USING> source = JoinedTable() <ON> on = Value()
  ( when = MergeCase() { cases.add(when); } )+
  { return new Command.Merge(target, source, on, cases); }
}

Command.MergeCase MergeCase() :
{
  SqlNode condition = null; List<Command.Assignment> set; SqlNodeList columns = null;
  List<SqlNode> values;
}
{
  <WHEN>
  (
    <MATCHED> [ <AND> condition = Value() ] <THEN>
    ( <UPDATE> set = Assignments() { return new Command.MergeUpdate(condition, set); }
    | <DELETE> { return new Command.MergeDelete(condition); }
    | <DO> <NOTHING> { return new Command.MergeNothing(condition, true); } )
  | <NOT> <MATCHED> [ <AND> condition = Value() ] <THEN>
    ( <INSERT> [ columns = ParenthesizedSimpleIdentifierList() ]
      <VALUES> <LPAREN> values = Values() <RPAREN>
      { return new Command.MergeInsert(condition, columns, values); }
    | <DO> <NOTHING> { return new Command.MergeNothing(condition, false); } )
  )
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

void AddProperties(Map<String, SqlNode> properties) : {}
{
  <LPAREN> AddProperty(properties) ( <COMMA> AddProperty(properties) )* <RPAREN>
}

void AddProperty(Map<String, SqlNode> properties) : { String key; SqlIdentifier name; SqlNode value; }
{
  ( key = StringConstant() | name = QualifiedName() { key = String.join(".", name.names); } )
  <EQ> value = Value() { properties.put(key, value); }
}

String IsolationLevel() : {}
{
  <ISOLATION> <LEVEL>
  ( <SERIALIZABLE> { return "serializable"; }
  | LOOKAHEAD(${phrase}) <REPEATABLE> <READ> { return "repeatable read"; }
  | LOOKAHEAD(${phrase}) <READ> ( <COMMITTED> | <UNCOMMITTED> ) { return "read " + text(); } )
}
