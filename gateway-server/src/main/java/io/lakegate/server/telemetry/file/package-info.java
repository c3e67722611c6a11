/** Reads exported query histories, as people save them. */
@NullMarked
package io.lakegate.server.telemetry.file;

import org.jspecify.annotations.NullMarked;
