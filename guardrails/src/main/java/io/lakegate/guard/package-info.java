/**
 * Everything that refuses, hides or holds back: rules, masks, quotas and approvals. The module
 * reads the lake and never changes it, runs no statement, and declares an interface for whatever it
 * needs stored.
 */
@NullMarked
package io.lakegate.guard;

import org.jspecify.annotations.NullMarked;
