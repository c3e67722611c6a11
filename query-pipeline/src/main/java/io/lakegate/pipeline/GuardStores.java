package io.lakegate.pipeline;

import io.lakegate.guard.AuditLog;
import io.lakegate.guard.QuotaStore;
import io.lakegate.guard.approval.Approvals;

/** The durable state that guards keep. */
public record GuardStores(QuotaStore quotas, Approvals approvals, AuditLog audit) {}
