/**
 * What it takes to rewrite a table's data or delete files may live in this module: plan, run,
 * verify, commit. Whether and when to rewrite is the agent's decision.
 */
@NullMarked
package io.lakegate.compactor;

import org.jspecify.annotations.NullMarked;
