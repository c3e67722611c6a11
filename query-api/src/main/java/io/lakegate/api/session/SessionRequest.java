package io.lakegate.api.session;

import io.lakegate.api.access.Identity;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a client asked for when it connected.
 *
 * @param endpoint null for the user's first
 * @param settings initial values such as {@code application_name} and {@code lakegate.engine}
 */
public record SessionRequest(
    Identity identity,
    @Nullable String endpoint,
    String protocol,
    ClientDialect dialect,
    Map<String, String> settings) {}
