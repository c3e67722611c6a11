package io.lakegate.guard;

import io.lakegate.api.query.Caller;
import io.lakegate.api.query.QueryFacts;

/** One rule. It judges what analysis found, never the statement's text. */
interface Guard {
  Verdict judge(Caller caller, QueryFacts facts);
}
