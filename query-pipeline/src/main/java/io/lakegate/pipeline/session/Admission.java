package io.lakegate.pipeline.session;

import io.lakegate.api.access.Authenticator;
import io.lakegate.api.access.Identity;
import io.lakegate.api.session.ClientDialect;
import io.lakegate.pipeline.endpoint.Endpoint;

/** What a session starts from, once its user has been let into an endpoint. */
record Admission(
    Identity identity,
    Authenticator authenticator,
    Backends backends,
    MemoryShares memory,
    Endpoint endpoint,
    String protocol,
    ClientDialect dialect,
    Settings settings,
    SessionService.Shared shared) {}
