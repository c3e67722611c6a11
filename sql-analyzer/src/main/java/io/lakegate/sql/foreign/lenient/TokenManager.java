package io.lakegate.sql.foreign.lenient;

import io.lakegate.sql.parse.generated.Token;

/** Takes the place of the one that JavaCC writes beside a grammar, which cannot see the token. */
interface TokenManager {
  /** Asked once, since a statement's tokens are linked. */
  Token getNextToken();
}
