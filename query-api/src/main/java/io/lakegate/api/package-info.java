/**
 * The values, interfaces and coded errors that modules share. Only what two modules need lives
 * here, and nothing that does I/O.
 */
@NullMarked
package io.lakegate.api;

import org.jspecify.annotations.NullMarked;
