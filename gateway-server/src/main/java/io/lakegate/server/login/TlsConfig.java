package io.lakegate.server.login;

import java.nio.file.Path;

/**
 * The server's certificate.
 *
 * @param certificate a PEM file: the server's certificate, then any intermediates
 * @param key a PEM file, which may be the same one
 */
public record TlsConfig(Path certificate, Path key, boolean required) {}
