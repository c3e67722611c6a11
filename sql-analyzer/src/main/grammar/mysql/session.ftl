<#-- SET, SHOW, USE, KILL and transaction control. -->

Statement.SessionCommand SessionCommand() :
{ Statement.SessionCommand c; String name; long id; boolean queryOnly = false; }
{
  c = Show() { return c; }
| <USE> name = DottedName() { return new Statement.Use(name); }
| <KILL> [ <QUERY> { queryOnly = true; } | <CONNECTION> ] id = WholeNumber() { return new Statement.Kill(id, queryOnly); }
| <UNLOCK> ( <TABLES> | <TABLE> ) { return new Statement.UnlockTables(); }
| <LOCK> ( <TABLES> | <TABLE> ) { List<List<String>> tables = new ArrayList<List<String>>(); } AddLock(tables) ( <COMMA> AddLock(tables) )*
  { return new Statement.LockTables(tables); }
| <BEGIN> [ <WORK> ] { return new Statement.Begin("BEGIN", new Statement.TransactionModes(null, null)); }
| <START> <TRANSACTION> c = StartOptions() { return c; }
| <COMMIT> [ <WORK> ] { return new Statement.Commit(); }
| <ROLLBACK> [ <WORK> ]
  [ <TO> [ LOOKAHEAD(1) <SAVEPOINT> ] name = Name() { return new Statement.RollbackToSavepoint(fold(name)); } ]
  { return new Statement.Rollback(); }
| <SAVEPOINT> name = Name() { return new Statement.Savepoint(fold(name)); }
| <RELEASE> <SAVEPOINT> name = Name() { return new Statement.ReleaseSavepoint(fold(name)); }
}

void AddLock(List<List<String>> tables) :
{ SqlIdentifier table; }
{
  table = QualifiedName() { tables.add(table.names); }
  [ LOOKAHEAD({ !isAny(word(1), "read", "write", "low_priority") }) [ <AS> ] Name() ]
  ( <READ> [ <LOCAL> ]
  | [ <LOW_PRIORITY> ] <WRITE> { refuse("LOCK TABLES … WRITE", "No writer can be kept out. Use a transaction, or dump with --skip-add-locks."); } )
}

Statement.TransactionModes TransactionModes() : { Statement.TransactionModes modes; }
{
  modes = TransactionMode(new Statement.TransactionModes(null, null)) ( <COMMA> modes = TransactionMode(modes) )*
  { return modes; }
}

Statement.TransactionModes TransactionMode(Statement.TransactionModes modes) : { String isolation; }
{
  LOOKAHEAD(2) isolation = IsolationLevel() { return new Statement.TransactionModes(isolation, modes.readOnly()); }
| LOOKAHEAD(2) <READ> ( <ONLY> | <WRITE> ) { return new Statement.TransactionModes(modes.isolation(), token.kind == ONLY); }
| { return modes; }
}

Statement.Begin StartOptions() :
{ Statement.Begin begin = new Statement.Begin("START TRANSACTION", new Statement.TransactionModes(null, null)); }
{
  begin = StartOption(begin) ( <COMMA> begin = StartOption(begin) )* { return begin; }
}

Statement.Begin StartOption(Statement.Begin begin) : { Statement.TransactionModes modes; }
{
  LOOKAHEAD(2) <WITH> <CONSISTENT> <SNAPSHOT> { return new Statement.Begin(begin.command(), begin.modes(), true); }
| modes = TransactionMode(begin.modes()) { return new Statement.Begin(begin.command(), modes, begin.snapshotNow()); }
}

Command SetCommand() :
{ boolean session = false; Statement.TransactionModes modes; VariableAssignments variables = new VariableAssignments(); }
{
  LOOKAHEAD([ <SESSION> | <LOCAL> ] <TRANSACTION>)
  [ ( <SESSION> | <LOCAL> ) { session = true; } ] <TRANSACTION> modes = TransactionModes()
  { return new Command.Session(new Statement.SetTransaction(modes, session)); }
| AddVariable(variables) ( <COMMA> AddVariable(variables) )* { return variables.command(); }
}

void AddVariable(VariableAssignments variables) : { String name; boolean signed = false; SqlNode value; }
{
  LOOKAHEAD(<NAMES> | <CHARACTER> <SET> | <CHARSET>) ( <NAMES> | <CHARACTER> <SET> | <CHARSET> )
  ( LOOKAHEAD(1) <DEFAULT> { name = "utf8mb4"; } | name = LabelOrString() )
  { variables.addCharacterSet(text(getPos(), name)); }
  [ <COLLATE> name = LabelOrString() { variables.addCollation(text(getPos(), name)); } ]
| [ LOOKAHEAD(1) ( <GLOBAL> | <PERSIST> | <PERSIST_ONLY> | <SESSION> | <LOCAL> ) { variables.enterScope(text()); } ]
  ( <VARIABLE> { name = text(); signed = true; } | name = DottedName() { name = fold(name); } )
  ( <EQ> | <ASSIGN> ) value = VariableValue(VariableAssignments.isUsers(name))
  { variables.add(name, signed, value); }
}

<#-- A system variable takes a lone word as text. -->
SqlNode VariableValue(boolean users) : { SqlNode e; String word; }
{
  LOOKAHEAD(( Name() | <ON> | <ALL> | <BINARY> ) ( <COMMA> | <EOF> ), { !users }) word = Label()
  { return text(getPos(), isAny(word(0), "on", "off") ? upperText() : word); }
| e = Value() { return e; }
}

Statement.SessionCommand Describe() : { SqlIdentifier table; String like = null; }
{
  ( <DESCRIBE> | <DESC> | <EXPLAIN> ) table = QualifiedName() [ like = LabelOrString() ]
  { return Listings.of("columns", Set.of(), table, null, like, null); }
}

Statement.SessionCommand Show() :
{
  Set<String> options = new HashSet<String>(); String what; SqlIdentifier name = null; String schema = null;
  String like = null; Token first; String where = null;
}
{
  <SHOW> ( LOOKAHEAD(1) ( <FULL> | <EXTENDED> | <GLOBAL> | <SESSION> | <LOCAL> ) { options.add(text()); } )*
  [ LOOKAHEAD(4) <COUNT> <LPAREN> <STAR> <RPAREN> { options.add("count"); } ]
  ( LOOKAHEAD(1) <CREATE> Word() { what = Listings.named("create " + text()); } IfNotExists() name = QualifiedName()
  | what = ListingWords()
    [ LOOKAHEAD(<FROM> | <IN>, { isAny(what, "columns", "index") }) ( <FROM> | <IN> ) name = QualifiedName() ] )
  [ ( <FROM> | <IN> ) schema = DottedName() ]
  [ LOOKAHEAD(2) <FOR> <CURRENT_USER> [ LOOKAHEAD(2) <LPAREN> <RPAREN> ] ]
  [ <LIKE> like = StringConstant() ]
  [ <WHERE> { first = getToken(1); } Value() { where = textSince(first); } ]
  { return Listings.of(what, options, name, schema, like, where); }
}

String ListingWords() : { StringJoiner words = new StringJoiner(" "); }
{
  Word() { words.add(text()); }
  ( LOOKAHEAD(Word(), { !isAny(word(1), "from", "in", "like", "where", "limit", "for") }) Word() { words.add(text()); } )*
  { return Listings.named(words.toString()); }
}

String DottedName() : { SqlIdentifier name; }
{
  name = QualifiedName() { return String.join(".", name.names); }
}
