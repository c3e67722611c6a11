<#-- The standard's JSON functions, which have clauses among their arguments. -->

SqlNode JsonCall() : {}
{
  ( <JSON_ARRAY> | <JSON_EXISTS> | <JSON_OBJECT> | <JSON_QUERY> | <JSON_VALUE> ) { throw unsupported(upperText()); }
}
