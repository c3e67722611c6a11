/** Benchmarks through real drivers. Each figure is a ratio of two measurements from one run. */
@NullMarked
package io.lakegate.loadtest;

import org.jspecify.annotations.NullMarked;
