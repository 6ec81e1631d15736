//! Upstreams, and the routes and ListenerSets that name them.

use crate::engine::graph::nodes::link::{UPSTREAM_ANNOTATION, UPSTREAM_PREFIX, parse_upstream};
use crate::engine::rules::prelude::*;

const KNOWN_FROM: &str =
    "lb.kilic.dev/v1alpha1, as known from its generated SDK and its author's notes.";

pub static CHECKS: &[Check] = &[
    Check::on(&UPSTREAM_FQDN, &[Kind::Upstream], fqdn),
    Check::on(
        &ANNOTATION_MALFORMED,
        &[Kind::ListenerSet],
        malformed_annotation,
    ),
    Check::across(&UPSTREAM_MISSING, routes_and![ListenerSet], missing),
];

/// Lenient about case, underscores and a final dot, all of which resolve.
fn is_dns_name(text: &str) -> bool {
    let name = text.strip_suffix('.').unwrap_or(text);
    let is_address = name.parse::<std::net::Ipv4Addr>().is_ok();
    name.len() <= 253 && name.split('.').all(is_label) && !is_address
}

fn is_label(label: &str) -> bool {
    (1..=63).contains(&label.len())
        && label.trim_matches('-') == label
        && label
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_'))
}

static UPSTREAM_FQDN: Rule = Rule {
    id: "lb/upstream-fqdn",
    severity: Severity::Warning,
    summary: "An Upstream's `fqdn` is not a DNS name.",
    effect: "It is unlikely to resolve.",
    fix: "Write the host's name alone, with no scheme, port or path.",
    upstream: KNOWN_FROM,
};

fn fqdn<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let at = subject.spec.get("fqdn");
    if let Some(text) = at.str().filter(|text| !is_dns_name(text)) {
        let fix = "write the host's name alone, with no scheme, port or path";
        report.add(
            at,
            format!("{text:?} is not a DNS name, so it is unlikely to resolve").help(fix),
        );
    }
}

static ANNOTATION_MALFORMED: Rule = Rule {
    id: "lb/upstream-annotation",
    severity: Severity::Warning,
    summary: "The annotation `lb.kilic.dev/upstream` is malformed.",
    effect: "The controller is unlikely to find the Upstream.",
    fix: "Write `lb.kilic.dev/v1alpha1/Upstream/<namespace>/<name>`.",
    upstream: KNOWN_FROM,
};

fn malformed_annotation<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let at = subject
        .root
        .at(&["metadata", "annotations", UPSTREAM_ANNOTATION]);
    if let Some(text) = at.str().filter(|text| parse_upstream(text).is_none()) {
        let message =
            format!("{text:?} is not a reference to an Upstream, so none is likely to be found")
                .help(format!("Write \"{UPSTREAM_PREFIX}<namespace>/<name>\"."));
        report.add(at, message);
    }
}

static UPSTREAM_MISSING: Rule = Rule {
    id: "lb/upstream-missing",
    severity: Severity::Warning,
    summary: "A route's backend or a ListenerSet's annotation names no Upstream.",
    effect: "The traffic has nowhere to go until the Upstream exists.",
    fix: "Correct the name or the namespace, or create the Upstream.",
    upstream: KNOWN_FROM,
};

fn missing<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    for link in linked.broken_links() {
        let Key {
            namespace, name, ..
        } = &link.key;
        let message = format!(
            "there is no Upstream {name:?} in the namespace {namespace:?}, so this traffic has \
             nowhere to go"
        )
        .help("Correct the name, or create it.");
        report.add(link.place, message.about(&link.key));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dns_names_are_what_resolves() {
        for (valid, invalid) in [
            ("A.example.", "a..example"),
            ("_x.y", "-x.y"),
            ("db", "db:5432"),
            ("1.2.3.a", "1.2.3.4"),
        ] {
            assert!(
                is_dns_name(valid) && !is_dns_name(invalid),
                "{valid} {invalid}"
            );
        }
    }
}
