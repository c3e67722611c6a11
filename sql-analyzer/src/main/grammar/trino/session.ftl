<#-- Statements about the session. -->

Command SessionStatement() : {}
{
  <USE> { throw unsupported("USE"); }
}
