//! What a policy's rules select, and whether they say anything.

use super::{EFFECT_DROPPED, EFFECT_UNREADABLE, POLICIES, validate};
use crate::engine::graph::nodes::network_policy::validation::structure;
use crate::engine::graph::nodes::network_policy::validation::walk::rules;
use crate::engine::model::finding::Severity;
use crate::engine::model::kind::Kind;
use crate::engine::model::message::About;
use crate::engine::model::rule::Rule;
use crate::engine::rules::cilium::RUN_ON_1_20;
use crate::engine::rules::{Check, Report, Subject};

pub static CHECKS: &[Check] = &[
    Check::on(&POLICY_NO_RULES, POLICIES, |subject, report| {
        validate(structure::no_rules, subject, report)
    }),
    Check::on(
        &POLICY_NODE_SELECTOR_NAMESPACED,
        &[Kind::CiliumNetworkPolicy],
        |subject, report| validate(structure::node_selector_namespaced, subject, report),
    ),
    Check::on(&POLICY_LABEL_KEY_EMPTY, POLICIES, |subject, report| {
        validate(structure::label_key_empty, subject, report)
    }),
    Check::on(
        &POLICY_FOREIGN_NAMESPACE,
        &[Kind::CiliumNetworkPolicy],
        foreign_namespace,
    ),
];

static POLICY_NO_RULES: Rule = Rule {
    id: "cilium/policy-no-rules",
    severity: Severity::Error,
    summary: "A rule's `ingress`, `ingressDeny`, `egress` and `egressDeny` are all empty or \
              missing.",
    effect: EFFECT_DROPPED,
    fix: "To deny by default, write `ingress: [{}]` or `egress: [{}]`. `enableDefaultDeny` alone \
          does not help.",
    upstream: "Cilium 1.17 and later. Run on 1.20 (pre-release).",
};

static POLICY_NODE_SELECTOR_NAMESPACED: Rule = Rule {
    id: "cilium/policy-node-selector-namespaced",
    severity: Severity::Error,
    summary: "A namespaced policy has a `nodeSelector`.",
    effect: EFFECT_DROPPED,
    fix: "Use a CiliumClusterwideNetworkPolicy for nodes, or an `endpointSelector` for pods.",
    upstream: RUN_ON_1_20,
};

static POLICY_LABEL_KEY_EMPTY: Rule = Rule {
    id: "cilium/policy-label-key-empty",
    severity: Severity::Error,
    summary: "An entry of a rule's `labels` has an empty key.",
    effect: EFFECT_UNREADABLE,
    fix: "Give the label a key, or remove it.",
    upstream: RUN_ON_1_20,
};

static POLICY_FOREIGN_NAMESPACE: Rule = Rule {
    id: "cilium/policy-foreign-namespace",
    severity: Severity::Warning,
    summary: "The `endpointSelector` of a namespaced policy names another namespace.",
    effect: "The policy applies only in its own namespace. Cilium overwrites the `k8s:` form of \
             the label with that namespace, and the other forms select nothing.",
    fix: "Put the policy in that namespace, or make it a CiliumClusterwideNetworkPolicy.",
    upstream: RUN_ON_1_20,
};

fn foreign_namespace<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    const KEYS: [&str; 3] = [
        "k8s:io.kubernetes.pod.namespace",
        "any:io.kubernetes.pod.namespace",
        "io.kubernetes.pod.namespace",
    ];
    let Some(own) = subject.stated_namespace() else {
        return;
    };
    for selector in rules(subject.root).map(|rule| rule.get("endpointSelector")) {
        let expressions = selector
            .get("matchExpressions")
            .items()
            .filter(|expression| {
                expression.get("operator").str() == Some("In")
                    && expression
                        .get("key")
                        .str()
                        .is_some_and(|key| KEYS.contains(&key))
            });
        let listed = expressions.flat_map(|expression| expression.get("values").items());
        for at in KEYS
            .into_iter()
            .map(|key| selector.at(&["matchLabels", key]))
            .chain(listed)
        {
            if let Some(other) = at.str().filter(|namespace| *namespace != own) {
                let message = format!(
                    "this policy applies only in its own namespace, so it would protect no pod in \
                     {other:?}"
                )
                .help("Move it there, or make it a CiliumClusterwideNetworkPolicy.");
                report.add(at, message);
            }
        }
    }
}
