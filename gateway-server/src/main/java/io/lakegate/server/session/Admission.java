package io.lakegate.server.session;

import io.lakegate.api.access.Authenticator;
import io.lakegate.api.access.Identity;
import io.lakegate.server.pipeline.Endpoint;

/** What a session starts from, once its user has been let into an endpoint. */
record Admission(
    Identity identity,
    Authenticator authenticator,
    Backends backends,
    Endpoint endpoint,
    String protocol,
    Settings settings,
    SessionService.Shared shared) {}
