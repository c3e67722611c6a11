/** The demo, and the TPC-H lake and workload that it shares with the benchmarks. */
@NullMarked
package io.lakegate.server.demo;

import org.jspecify.annotations.NullMarked;
