//! What a policy asks of Envoy: HTTP matches, TLS and custom listeners.

use super::{DROPPED, EFFECT_DROPPED, L7, POLICIES, allow_port_rules, with_l7};
use crate::engine::languages::go_regexp;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::finding::Severity;
use crate::engine::model::rule::Rule;
use crate::engine::rules::cilium::RUN_ON_1_20;
use crate::engine::rules::{Check, Report, Subject};

pub static CHECKS: &[Check] = &[
    Check::on(&POLICY_HTTP_REGEX, POLICIES, http_regex),
    Check::on(&POLICY_HEADER_SECRET_NAME, POLICIES, header_secret_name),
    Check::on(&POLICY_SNI_NEEDS_TLS, POLICIES, sni_needs_tls),
    Check::on(&POLICY_LISTENER_ON_INGRESS, POLICIES, listener_on_ingress),
    Check::on(&POLICY_LISTENER_WITH_L7, POLICIES, listener_with_l7),
];

fn http_rules<'a>(subject: &Subject<'a>) -> impl Iterator<Item = Cursor<'a>> + use<'a> {
    with_l7(subject, L7::Http).flat_map(|entry| entry.at.at(&["rules", "http"]).items())
}

static POLICY_HTTP_REGEX: Rule = Rule {
    id: "cilium/policy-http-regex",
    severity: Severity::Error,
    summary: "An HTTP rule's `path` or `method` is not a Go regular expression.",
    effect: EFFECT_DROPPED,
    fix: "Write a regular expression, not a glob: `.*` matches anything. Go has no look-around or \
          back-references.",
    upstream: RUN_ON_1_20,
};

fn http_regex<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for at in http_rules(subject).flat_map(|rule| [rule.get("path"), rule.get("method")]) {
        if let Some(pattern) = at.str()
            && let Err(error) = go_regexp::check(pattern)
        {
            let fix =
                "write \".*\" to match anything, and escape literal punctuation with a backslash";
            report.add(
                at,
                format!(
                    "{pattern:?} is not a Go regular expression ({error}), so {DROPPED}; {fix}"
                ),
            );
        }
    }
}

static POLICY_HEADER_SECRET_NAME: Rule = Rule {
    id: "cilium/policy-header-secret-name",
    severity: Severity::Error,
    summary: "A header match refers to a Secret with an empty name.",
    effect: EFFECT_DROPPED,
    fix: "Name the Secret, or use `value` instead.",
    upstream: RUN_ON_1_20,
};

fn header_secret_name<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let secrets = http_rules(subject)
        .flat_map(|rule| rule.get("headerMatches").items())
        .map(|m| m.get("secret"));
    for secret in
        secrets.filter(|secret| secret.exists() && secret.get("name").str_or("") == Some(""))
    {
        report.add(
            secret.get("name"),
            format!("this Secret has no name, so {DROPPED}; name it, or use value instead"),
        );
    }
}

static POLICY_SNI_NEEDS_TLS: Rule = Rule {
    id: "cilium/policy-sni-needs-tls",
    severity: Severity::Error,
    summary: "`serverNames` stands beside L7 rules, with no `terminatingTLS`.",
    effect: EFFECT_DROPPED,
    fix: "Add `terminatingTLS` so that the proxy can read the requests, or remove `rules`.",
    upstream: RUN_ON_1_20,
};

fn sni_needs_tls<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for entry in allow_port_rules(subject) {
        let names = entry.at.get("serverNames");
        if names.has_items() && entry.l7().is_some() && entry.at.get("terminatingTLS").is_absent() {
            let fix = "add terminatingTLS, or remove rules to filter by name alone";
            report.add(
                names,
                format!(
                    "L7 rules cannot read the TLS traffic that this selects, so {DROPPED}; {fix}"
                ),
            );
        }
    }
}

static POLICY_LISTENER_ON_INGRESS: Rule = Rule {
    id: "cilium/policy-listener-on-ingress",
    severity: Severity::Error,
    summary: "A custom `listener` stands under `ingress`.",
    effect: EFFECT_DROPPED,
    fix: "Remove it, or redirect on the clients' `egress`.",
    upstream: RUN_ON_1_20,
};

fn listener_on_ingress<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for entry in allow_port_rules(subject)
        .filter(|entry| entry.is_ingress() && entry.at.get("listener").exists())
    {
        let fix = "remove it, or move it to the egress of the clients";
        report.add(
            entry.at.get("listener"),
            format!("a listener works only on egress, so {DROPPED}; {fix}"),
        );
    }
}

static POLICY_LISTENER_WITH_L7: Rule = Rule {
    id: "cilium/policy-listener-with-l7",
    severity: Severity::Error,
    summary: "A custom `listener` stands beside L7 rules.",
    effect: EFFECT_DROPPED,
    fix: "Keep one of them.",
    upstream: RUN_ON_1_20,
};

fn listener_with_l7<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for entry in allow_port_rules(subject)
        .filter(|entry| entry.at.get("listener").exists() && entry.l7().is_some())
    {
        let message = format!(
            "a listener cannot be combined with L7 rules, so {DROPPED}; remove listener or rules"
        );
        report.add(entry.at.get("listener"), message);
    }
}
