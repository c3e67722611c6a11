<#-- The columns and constraints of a table's definition. -->

void AddTableElement(List<TableAction> parts) : { TableAction part; SqlIdentifier table; Set<String> including = new HashSet<String>(); boolean on; }
{
  <LIKE> table = QualifiedName()
  ( ( <INCLUDING> { on = true; } | <EXCLUDING> { on = false; } )
    ( <ALL> | <COMMENTS> | <COMPRESSION> | <CONSTRAINTS> | <DEFAULTS> | <GENERATED> | <IDENTITY> | <INDEXES> | <STATISTICS> | <STORAGE> )
    { TableAction.Like.choose(including, text(), on); } )*
  { parts.add(new TableAction.Like(table, including)); }
| LOOKAHEAD(TableConstraintStart()) AddTableConstraint(parts)
| part = ColumnDefinition(false) { parts.add(part); }
}

TableAction ColumnDefinition(boolean ifNotExists) :
{ SqlIdentifier column; TableAction.IndexPart self; TypeName type = null; List<TableAction> parts = new ArrayList<TableAction>(); }
{
  self = KeyColumn() { column = (SqlIdentifier) self.value().node(); } [ LOOKAHEAD(1) type = TypeName() ]
  ( AddColumnPart(column, self, parts) )*
  { return new TableAction.AddColumn(column, type, ifNotExists, parts); }
}

void AddColumnPart(SqlIdentifier column, TableAction.IndexPart self, List<TableAction> parts) :
{ String name = null; boolean distinct; WrittenExpression e; TableAction part; }
{
  Collation()
| <COMPRESSION> Label() { parts.add(new TableAction.StorageOption("COMPRESSION")); }
| [ <CONSTRAINT> name = Name() ]
  ( <NOT> <NULL> { part = new TableAction.SetRequired(column, true); }
  | <NULL> { part = new TableAction.SetRequired(column, false); }
  | e = DefaultValue() { part = new TableAction.SetDefault(column, e); }
  | part = Identity(column)
  | <CHECK> e = ParenthesizedExpression() [ LOOKAHEAD(2) <NO> <INHERIT> ] { part = new TableAction.AddCheck(name, e, true); }
  | <PRIMARY> <KEY> AddKeyOptions(parts) { part = TableAction.AddIndex.of(name, Index.Kind.PRIMARY_KEY, List.of(self)); }
  | <UNIQUE> distinct = NullsDistinct() AddKeyOptions(parts)
    { part = new TableAction.AddIndex(name, Index.Kind.UNIQUE_CONSTRAINT, List.of(self), null, distinct, Index.BTREE, false); }
  | part = References(name, List.of(column)) )
  { parts.add(part); }
}

void Collation() : { SqlIdentifier name; }
{
  <COLLATE> name = QualifiedName() { io.lakegate.sql.value.Ordering.requireBytewise(name.names.get(name.names.size() - 1)); }
}

WrittenExpression DefaultValue() : { Token first; SqlNode e; }
{
  <DEFAULT> { first = getToken(1); } e = Operand(COMPARISON_LEVEL) { return new WrittenExpression(e, first, token); }
}

Counter.Kind Generated() : {}
{
  <GENERATED> ( <ALWAYS> { return Counter.Kind.ALWAYS; } | <BY> <DEFAULT> { return Counter.Kind.BY_DEFAULT; } )
}

TableAction Identity(SqlIdentifier column) : { Counter.Kind kind; CounterOptions options = new CounterOptions(); }
{
  kind = Generated() <AS>
  [ <LPAREN> { refuse("a generated column", "Other writers of the table would not compute it. Use a view."); } ]
  <IDENTITY> [ <LPAREN> ( CounterOption(options) )+ <RPAREN> ]
  { return new TableAction.SetCounter(column, kind, options, false); }
}

void CounterOption(CounterOptions options) : { long n; SqlIdentifier name; }
{
  <START> [ <WITH> ] n = SignedNumber() { options.start = n; }
| <INCREMENT> [ <BY> ] n = SignedNumber() { options.increment = n; }
| <MINVALUE> n = SignedNumber() { options.min = n; }
| <MAXVALUE> n = SignedNumber() { options.max = n; }
| <RESTART> { options.restart = true; } [ [ <WITH> ] n = SignedNumber() { options.restartWith = n; } ]
| <NO> ( <MINVALUE> | <MAXVALUE> | <CYCLE> )
| <CACHE> SignedNumber()
| <CYCLE> { refuse("CYCLE", "A counter never gives the same value twice."); }
| <SEQUENCE> <NAME> name = QualifiedName() { options.name = name.names.get(name.names.size() - 1); }
}

long SignedNumber() : { String sign = ""; }
{
  [ <PLUS> | <MINUS> { sign = "-"; } ] <NUMBER_CONSTANT> { return signedNumber(sign); }
}

boolean NullsDistinct() : { boolean distinct = true; }
{
  [ <NULLS> [ <NOT> { distinct = false; } ] <DISTINCT> ] { return distinct; }
}

void AddIndexOptions(List<TableAction> parts) : {}
{
  <WITH> AddProperties(new ArrayList<TableAction>()) { parts.add(new TableAction.StorageOption("WITH of an index")); }
}

<#-- A key is tested when its statement ends, which is what DEFERRABLE alone asks for. -->
void AddKeyOptions(List<TableAction> parts) : { String deferral; }
{
  [ <INCLUDE> ColumnNames() ] [ AddIndexOptions(parts) ] [ <USING> <INDEX> AddTablespace(parts) ] deferral = Deferral()
  { if (deferral.endsWith("DEFERRED")) refuse("a key that is INITIALLY DEFERRED", "Keys are tested at the end of each statement."); }
}

String Deferral() : { String deferral = ""; }
{
  ( LOOKAHEAD(2)
    ( <DEFERRABLE> { deferral = deferral.isEmpty() ? "DEFERRABLE" : deferral; }
    | <NOT> <DEFERRABLE>
    | <INITIALLY> ( <IMMEDIATE> | <DEFERRED> { deferral = "DEFERRABLE INITIALLY DEFERRED"; } ) ) )*
  { return deferral; }
}

void TableConstraintStart() : {}
{
  <CONSTRAINT> | <PRIMARY> | <UNIQUE> | <CHECK> | <FOREIGN> | <EXCLUDE> ( <USING> | <LPAREN> )
}

List<TableAction.IndexPart> KeyColumns() : { TableAction.IndexPart part; List<TableAction.IndexPart> parts = new ArrayList<TableAction.IndexPart>(); }
{
  [ <USING> { refuse("a constraint USING INDEX", "Name the key's columns."); } ]
  <LPAREN> part = KeyColumn() { parts.add(part); } ( <COMMA> part = KeyColumn() { parts.add(part); } )* <RPAREN>
  { return parts; }
}

void AddTableConstraint(List<TableAction> parts) :
{
  String name = null; boolean distinct; boolean valid = true; List<TableAction.IndexPart> key; List<SqlIdentifier> columns;
  WrittenExpression e; TableAction part = null;
}
{
  [ <CONSTRAINT> name = Name() ]
  ( <PRIMARY> <KEY> key = KeyColumns() AddKeyOptions(parts) { part = TableAction.AddIndex.of(name, Index.Kind.PRIMARY_KEY, key); }
  | <UNIQUE> distinct = NullsDistinct() key = KeyColumns() AddKeyOptions(parts)
    { part = new TableAction.AddIndex(name, Index.Kind.UNIQUE_CONSTRAINT, key, null, distinct, Index.BTREE, false); }
  | <CHECK> e = ParenthesizedExpression() ( <NO> <INHERIT> | <NOT> <VALID> { valid = false; } )*
    { part = new TableAction.AddCheck(name, e, valid); }
  | <FOREIGN> <KEY> columns = ColumnNames() part = References(name, columns) [ <NOT> <VALID> ]
  | <EXCLUDE> { refuse("an exclusion constraint"); } )
  { parts.add(part); }
}
