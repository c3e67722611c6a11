package io.lakegate.server.telemetry.file;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One record of a file.
 *
 * @param cells by the {@link Field#plain} names of their columns
 * @param fault why the record could not be read, if it could not
 */
record Row(long line, Map<String, String> cells, @Nullable String fault) {}
