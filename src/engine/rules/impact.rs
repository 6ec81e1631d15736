//! The `impact/` rules. They have no logic of their own: the cross-object rules find the faults.

use crate::engine::model::finding::Severity;
use crate::engine::model::rule::Rule;

pub static RULES: &[&Rule] = &[&CHANGE, &DELETE, &GUARD_REMOVED];

const UPSTREAM: &str = "That of the rule which the message names";

pub static CHANGE: Rule = Rule {
    id: "impact/change-breaks-others",
    severity: Severity::Warning,
    summary: "An update, or a create that takes something over, gives other objects a fault that \
        they do not have now.",
    effect: "Those objects stop working until they are changed too. It is a warning because \
        GitOps tools apply in any order.",
    fix: "Add the new listener, port or grant beside the old one, move the other objects over, \
        and then remove the old one.",
    upstream: UPSTREAM,
};

pub static DELETE: Rule = Rule {
    id: "impact/delete-breaks-others",
    severity: Severity::Warning,
    summary: "Other objects depend on the one that is being deleted.",
    effect: "Those objects stop working. At the level `error`, a delete by the garbage collector \
        or in a terminating Namespace is still only warned about.",
    fix: "Delete the other objects first, or point them elsewhere.",
    upstream: UPSTREAM,
};

pub static GUARD_REMOVED: Rule = Rule {
    id: "impact/guard-removed",
    severity: Severity::Warning,
    summary: "A change leaves a route without a login, a client certificate or source ranges that \
        it has now.",
    effect: "The route is still served, to clients that were kept out. Exchanging one login for \
        another is not reported.",
    fix: "Put the new guard in place before the old one goes. A policy on a route replaces the \
        Gateway's, unless it sets `mergeType`.",
    upstream: "Gateway API 1.6, Envoy Gateway 1.9",
};
