/** The admin API's routes, and the jobs and surveys behind them. */
@NullMarked
package io.lakegate.server.admin;

import org.jspecify.annotations.NullMarked;
