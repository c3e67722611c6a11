/**
 * The module that meets the outside: wiring, configuration, the state database, logins, the admin
 * API and console, MCP, telemetry and the command line. It decides nothing about a statement. This
 * package has what all of those share, and depends on none of them but the logins.
 */
@NullMarked
package io.lakegate.server;

import org.jspecify.annotations.NullMarked;
