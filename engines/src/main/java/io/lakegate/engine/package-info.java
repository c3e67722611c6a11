/**
 * The engines behind one interface, a package for each. The module runs SQL that has been rendered
 * for it, and knows nothing of guards or routes.
 */
@NullMarked
package io.lakegate.engine;

import org.jspecify.annotations.NullMarked;
