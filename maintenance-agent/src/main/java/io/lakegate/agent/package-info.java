/**
 * What to do to which table, and when, may live in this module, with the clean-up, trash and
 * procedures that follow from it. It stores nothing itself, and serves no socket.
 *
 * <p>This package wires the parts, and is what the server calls.
 */
@NullMarked
package io.lakegate.agent;

import org.jspecify.annotations.NullMarked;
