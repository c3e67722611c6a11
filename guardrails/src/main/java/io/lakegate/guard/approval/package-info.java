/** Statements that wait for a person, and the decisions on them. */
@NullMarked
package io.lakegate.guard.approval;

import org.jspecify.annotations.NullMarked;
