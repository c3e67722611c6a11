/** Maintenance of what readers plan with: manifests and statistics. */
@NullMarked
package io.lakegate.agent.metadata;

import org.jspecify.annotations.NullMarked;
