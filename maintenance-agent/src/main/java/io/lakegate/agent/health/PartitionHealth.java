package io.lakegate.agent.health;

/**
 * The grade of one partition, named like {@code day=2026-01-31}; the name is empty if there are
 * none.
 */
public record PartitionHealth(String partition, int specId, Tier tier, FileCounts files) {}
