<#-- Settings and transaction control. -->

Statement.SessionCommand SessionCommand() :
{ Statement.SessionCommand c; Statement.TransactionModes modes; String name; }
{
  <SET> c = SetCommand() { return c; }
| <RESET> name = SettingOrAll() { return new Statement.Reset(name); }
| <SHOW> name = SettingOrAll() { return new Statement.Show(name); }
| <BEGIN> [ <WORK> | <TRANSACTION> ] modes = TransactionModes()
  { return new Statement.Begin("BEGIN", modes); }
| <START> <TRANSACTION> modes = TransactionModes()
  { return new Statement.Begin("START TRANSACTION", modes); }
| ( <COMMIT> | <END> ) [ <WORK> | <TRANSACTION> ] { return new Statement.Commit(); }
| ( <ROLLBACK> | <ABORT> ) [ <WORK> | <TRANSACTION> ]
  [ <TO> name = SavepointName() { return new Statement.RollbackToSavepoint(name); } ]
  { return new Statement.Rollback(); }
| <SAVEPOINT> name = Name() { return new Statement.Savepoint(name); }
| <RELEASE> name = SavepointName() { return new Statement.ReleaseSavepoint(name); }
| <DEALLOCATE> [ LOOKAHEAD(<PREPARE> Label()) <PREPARE> ] ( <ALL> { name = null; } | name = Name() )
  { return new Statement.Deallocate(name); }
| <DISCARD> <ALL> { return new Statement.DiscardAll(); }
}

String SavepointName() : { String name; }
{
  [ LOOKAHEAD(2) <SAVEPOINT> name = Name() { return name; } ] name = Name() { return name; }
}

Statement.SessionCommand SetCommand() :
{
  boolean local = false; Statement.TransactionModes modes; String name = null;
  List<String> values = new ArrayList<String>();
}
{
  [ LOOKAHEAD(2) <SESSION> <CHARACTERISTICS> <AS> <TRANSACTION> modes = TransactionModes()
    { return new Statement.SetTransaction(modes, true); } ]
  [ LOOKAHEAD(1) ( <SESSION> | <LOCAL> { local = true; } ) ]
  ( LOOKAHEAD(1) <TRANSACTION> modes = TransactionModes()
    { return new Statement.SetTransaction(modes, false); }
  | LOOKAHEAD(2) <TIME> <ZONE> { name = "timezone"; }
    ( LOOKAHEAD(1) <LOCAL> | <DEFAULT> | AddSettingValue(values) )
  | LOOKAHEAD(1) <NAMES> { name = "client_encoding"; } ( <DEFAULT> | AddSettingValue(values) )
  | LOOKAHEAD(1) <SCHEMA> { name = "search_path"; } AddSettingValue(values)
  | LOOKAHEAD(1) ( <ROLE> { name = "role"; } | <AUTHORIZATION> { name = "session_authorization"; } )
    [ <TO> | <EQ> ] ( <DEFAULT> | AddSettingValue(values) )
  | name = SettingName() ( <TO> | <EQ> )
    ( <DEFAULT> | AddSettingValue(values) ( <COMMA> AddSettingValue(values) )* )
  )
  { return new Statement.SetSetting(name, values, local); }
}

void AddSettingValue(List<String> values) : { String value; }
{
  ( value = StringConstant()
  | value = Name()
  | ( <ON> | <TRUE> | <FALSE> | <NUMBER_CONSTANT> ) { value = text(); }
  | <PLUS> <NUMBER_CONSTANT> { value = text(); }
  | <MINUS> <NUMBER_CONSTANT> { value = "-" + text(); } )
  { values.add(value); }
}

String SettingName() : { SqlIdentifier name; }
{
  name = QualifiedName() { return String.join(".", name.names).toLowerCase(Locale.ROOT); }
}

String SettingOrAll() : { String name; }
{
  <ALL> { return null; }
| LOOKAHEAD(2) <TIME> <ZONE> { return "timezone"; }
| LOOKAHEAD(2) <TRANSACTION> <ISOLATION> <LEVEL> { return "transaction_isolation"; }
| LOOKAHEAD(2) <SESSION> <AUTHORIZATION> { return "session_authorization"; }
| name = SettingName() { return name; }
}

Statement.TransactionModes TransactionModes() : { String isolation = null; Boolean readOnly = null; }
{
  ( LOOKAHEAD(1)
    ( isolation = IsolationLevel()
    | <READ> ( <ONLY> { readOnly = true; } | <WRITE> { readOnly = false; } )
    | [ <NOT> ] <DEFERRABLE> )
    [ <COMMA> ] )*
  { return new Statement.TransactionModes(isolation, readOnly); }
}
