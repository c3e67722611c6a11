package io.lakegate.api.access;

import org.jspecify.annotations.Nullable;

/**
 * The terms on which a listener takes clients.
 *
 * @param tls null when there is no certificate
 */
public record Access(Authenticator authenticator, @Nullable Tls tls, Limits limits) {}
