import { currentSession, hasRole, path, post } from '../api.js';
import { field, tabs } from '../components/controls.js';
import { Dialog } from '../components/dialog.js';
import { pager } from '../components/grid.js';
import { ago, badge, card, codeBlock, facts, pageHeader, roleButton } from '../components/parts.js';
import { empty, loaded } from '../components/states.js';
import { toast } from '../components/toast.js';
import { h, tags, useState } from '../dom.js';
import { bytes, money, words } from '../format.js';
import { refreshAll, usePaged } from '../hooks.js';
import { setParams } from '../router.js';

const { code, div, p } = tags;

const STATUSES = ['pending', 'granted', 'denied', 'used', 'expired', 'all'];

const DECISIONS = {
  grant: {
    label: 'Grant',
    done: 'granted',
    effect: 'It may run once, exactly as written. Every other guard still applies.',
  },
  deny: { label: 'Deny', done: 'denied', effect: 'It will not run, and its sender is told.' },
};

function DecisionDialog({ approval, verb, onClose }) {
  const { label, done, effect } = DECISIONS[verb];
  const onConfirm = async ({ comment }) => {
    await post(path`approvals/${approval.id}/${verb}`, { comment });
    toast(`The request of ${approval.user} was ${done}.`);
    refreshAll();
  };
  return h(
    Dialog,
    {
      title: `${label} this statement?`,
      confirm: label,
      danger: verb === 'deny',
      onConfirm,
      onClose,
    },
    codeBlock(approval.sql),
    p(effect),
    field('Comment (optional)', { name: 'comment', maxLength: 2000, autofocus: true }),
  );
}

function choices(approval, decide) {
  const own = approval.user === currentSession().user;
  const deny = (label) => roleButton('approver', { onClick: () => decide('deny') }, label);
  const grant = {
    class: 'primary',
    disabled: own,
    title: own ? 'Someone else must grant your own request.' : undefined,
    onClick: () => decide('grant'),
  };
  switch (approval.status) {
    case 'pending':
      return [deny('Deny'), roleButton('approver', grant, 'Grant')];
    case 'granted':
      return [badge('granted'), deny('Take back')];
    default:
      return badge(approval.status);
  }
}

function request(approval, decide) {
  const { user, endpoint, reason, sql, parameters, estimatedBytes, estimatedCost } = approval;
  const open = approval.status === 'pending' || approval.status === 'granted';
  return card(
    {
      title: `${user} on ${endpoint}`,
      lead: `Needs approval because ${reason}.`,
      actions: choices(approval, decide),
    },
    codeBlock(sql),
    facts([
      ['Parameters', parameters.length ? parameters.map((each) => div(code(each))) : null],
      ['Tables', approval.tables.join(', ')],
      ['Estimated scan', estimatedBytes == null ? null : bytes(estimatedBytes)],
      ['Estimated cost', estimatedCost == null ? null : money(estimatedCost)],
      ['Client', [approval.protocol, approval.application].filter(Boolean).join(', ')],
      ['Asked', ago(approval.requestedAt)],
      ['Expires', open ? ago(approval.expiresAt) : null],
      ['Decided by', approval.decidedBy],
      ['Comment', approval.comment],
    ]),
  );
}

export function Approvals({ params: { status = 'pending' } }) {
  const filter = { status: status === 'all' ? null : status };
  const approvals = usePaged('approvals', filter, { limit: 20, every: 5000 });
  const [decision, setDecision] = useState(null);
  const nothing = empty(
    status === 'pending' ? 'Nothing is waiting' : 'There are no such requests',
    'A statement is held here when an ',
    code('approval'),
    ' guard of its endpoint, group or user asks for a person to decide.',
  );
  const lead = hasRole('approver')
    ? 'Statements that a guard holds until a person decides.'
    : 'Your own requests. Approvers see those of everyone.';
  return [
    pageHeader({ title: 'Approvals', lead }),
    tabs(
      'Status',
      status,
      STATUSES.map((each) => [each, words(each)]),
      (chosen) => setParams({ status: chosen }),
    ),
    loaded(approvals, ({ items }) => [
      items.map((approval) =>
        div(
          { key: approval.id },
          request(approval, (verb) => setDecision({ approval, verb })),
        ),
      ),
      items.length === 0 && card({}, nothing),
      pager(approvals),
    ]),
    decision && h(DecisionDialog, { ...decision, onClose: () => setDecision(null) }),
  ];
}
