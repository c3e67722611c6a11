/** Statements that wait for a person, and the decisions on them. */
@NullMarked
package io.lakegate.server.approval;

import org.jspecify.annotations.NullMarked;
