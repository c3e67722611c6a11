package io.lakegate.server.config;

import io.lakegate.api.access.Limits;
import io.lakegate.server.login.TlsConfig;
import io.lakegate.server.login.Users;
import io.lakegate.sql.parse.SqlLimits;
import org.jspecify.annotations.Nullable;

/**
 * Who may connect, and on what terms.
 *
 * @param failedLogins how many one address may make as one user in a minute
 */
public record SecurityConfig(
    Users users, @Nullable TlsConfig tls, Limits limits, SqlLimits sqlLimits, int failedLogins) {}
