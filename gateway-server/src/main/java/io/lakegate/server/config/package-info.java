/** The configuration file, read once into each module's validated records. */
@NullMarked
package io.lakegate.server.config;

import org.jspecify.annotations.NullMarked;
