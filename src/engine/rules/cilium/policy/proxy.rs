//! What a policy asks of Envoy: HTTP matches, TLS and custom listeners.

use super::{EFFECT_DROPPED, POLICIES, validate};
use crate::engine::graph::nodes::network_policy::validation::proxy;
use crate::engine::model::finding::Severity;
use crate::engine::model::rule::Rule;
use crate::engine::rules::Check;
use crate::engine::rules::cilium::RUN_ON_1_20;

pub static CHECKS: &[Check] = &[
    Check::on(&POLICY_HTTP_REGEX, POLICIES, |subject, report| {
        validate(proxy::http_regex, subject, report)
    }),
    Check::on(&POLICY_HEADER_SECRET_NAME, POLICIES, |subject, report| {
        validate(proxy::header_secret_name, subject, report)
    }),
    Check::on(&POLICY_SNI_NEEDS_TLS, POLICIES, |subject, report| {
        validate(proxy::sni_needs_tls, subject, report)
    }),
    Check::on(&POLICY_LISTENER_ON_INGRESS, POLICIES, |subject, report| {
        validate(proxy::listener_on_ingress, subject, report)
    }),
    Check::on(&POLICY_LISTENER_WITH_L7, POLICIES, |subject, report| {
        validate(proxy::listener_with_l7, subject, report)
    }),
];

static POLICY_HTTP_REGEX: Rule = Rule {
    id: "cilium/policy-http-regex",
    severity: Severity::Error,
    summary: "An HTTP rule's `path` or `method` is not a Go regular expression.",
    effect: EFFECT_DROPPED,
    fix: "Write a regular expression, not a glob: `.*` matches anything. Go has no look-around or \
          back-references.",
    upstream: RUN_ON_1_20,
};

static POLICY_HEADER_SECRET_NAME: Rule = Rule {
    id: "cilium/policy-header-secret-name",
    severity: Severity::Error,
    summary: "A header match refers to a Secret with an empty name.",
    effect: EFFECT_DROPPED,
    fix: "Name the Secret, or use `value` instead.",
    upstream: RUN_ON_1_20,
};

static POLICY_SNI_NEEDS_TLS: Rule = Rule {
    id: "cilium/policy-sni-needs-tls",
    severity: Severity::Error,
    summary: "`serverNames` stands beside L7 rules, with no `terminatingTLS`.",
    effect: EFFECT_DROPPED,
    fix: "Add `terminatingTLS` so that the proxy can read the requests, or remove `rules`.",
    upstream: RUN_ON_1_20,
};

static POLICY_LISTENER_ON_INGRESS: Rule = Rule {
    id: "cilium/policy-listener-on-ingress",
    severity: Severity::Error,
    summary: "A custom `listener` stands under `ingress`.",
    effect: EFFECT_DROPPED,
    fix: "Remove it, or redirect on the clients' `egress`.",
    upstream: RUN_ON_1_20,
};

static POLICY_LISTENER_WITH_L7: Rule = Rule {
    id: "cilium/policy-listener-with-l7",
    severity: Severity::Error,
    summary: "A custom `listener` stands beside L7 rules.",
    effect: EFFECT_DROPPED,
    fix: "Keep one of them.",
    upstream: RUN_ON_1_20,
};
