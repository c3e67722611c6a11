package io.lakegate.api.session;

import io.lakegate.api.error.GatewayException;
import java.util.function.Consumer;

/**
 * The connection behind a PostgreSQL session. Neither action blocks, and any thread may call them.
 *
 * @param processId as the client was told it at login
 * @param cancel stops the running command, if there is one
 * @param terminate ends the connection, and tells its client the reason
 */
public record Backend(
    int processId, String address, Runnable cancel, Consumer<GatewayException> terminate) {}
