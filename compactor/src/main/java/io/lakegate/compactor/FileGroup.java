package io.lakegate.compactor;

/** Files of one partition that are rewritten together. */
public record FileGroup(PartitionFiles input, FileLayout layout) {}
