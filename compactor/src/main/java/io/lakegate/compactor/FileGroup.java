package io.lakegate.compactor;

import io.lakegate.lake.layout.FileLayout;

/** Files of one partition that are rewritten together. */
public record FileGroup(PartitionFiles input, FileLayout layout) {}
