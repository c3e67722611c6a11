package io.lakegate.server.pipeline;

import io.lakegate.server.approval.Approvals;
import io.lakegate.server.state.AuditTrail;
import io.lakegate.server.state.QuotaUse;

/** The durable state that guards keep. */
public record Oversight(QuotaUse quotas, Approvals approvals, AuditTrail audit) {}
