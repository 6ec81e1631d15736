//! Upstreams, and the routes and ListenerSets that name them.

use crate::engine::model::cursor::Cursor;
use crate::engine::model::finding::Severity;
use crate::engine::model::kind::{Kind, LB_GROUP};
use crate::engine::model::rule::Rule;
use crate::engine::rules::{Check, Report, Subject};

const ANNOTATION: &str = "lb.kilic.dev/upstream";
const REFERENCE_PREFIX: &str = "lb.kilic.dev/v1alpha1/Upstream/";
const KNOWN_FROM: &str =
    "lb.kilic.dev/v1alpha1, as known from its generated SDK and its author's notes.";

pub static CHECKS: &[Check] = &[
    Check::on(&UPSTREAM_FQDN, &[Kind::Upstream], fqdn),
    Check::on(
        &UPSTREAM_ANNOTATION,
        &[Kind::ListenerSet],
        malformed_annotation,
    ),
    Check::on(
        &UPSTREAM_MISSING,
        &[
            Kind::ListenerSet,
            Kind::HTTPRoute,
            Kind::GRPCRoute,
            Kind::TLSRoute,
            Kind::TCPRoute,
            Kind::UDPRoute,
        ],
        missing,
    ),
];

/// Lenient about case, underscores and a final dot, all of which resolve.
fn is_dns_name(text: &str) -> bool {
    let name = text.strip_suffix('.').unwrap_or(text);
    let is_label = |label: &str| {
        (1..=63).contains(&label.len())
            && label.trim_matches('-') == label
            && label
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_'))
    };
    name.len() <= 253
        && name.split('.').all(is_label)
        && name.parse::<std::net::Ipv4Addr>().is_err()
}

fn annotation<'a>(subject: &Subject<'a>) -> Cursor<'a> {
    subject.root.at(&["metadata", "annotations", ANNOTATION])
}

/// The namespace and name in an annotation.
fn parse_reference(text: &str) -> Option<(&str, &str)> {
    let is_name = |name: &str| {
        !name.is_empty()
            && name
                .chars()
                .all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-' | '.'))
    };
    let (namespace, name) = text.strip_prefix(REFERENCE_PREFIX)?.split_once('/')?;
    (is_name(namespace) && is_name(name)).then_some((namespace, name))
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
            format!("{text:?} is not a DNS name, so it is unlikely to resolve; {fix}"),
        );
    }
}

static UPSTREAM_ANNOTATION: Rule = Rule {
    id: "lb/upstream-annotation",
    severity: Severity::Warning,
    summary: "The annotation `lb.kilic.dev/upstream` is malformed.",
    effect: "The controller is unlikely to find the Upstream.",
    fix: "Write `lb.kilic.dev/v1alpha1/Upstream/<namespace>/<name>`.",
    upstream: KNOWN_FROM,
};

fn malformed_annotation<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let at = annotation(subject);
    if let Some(text) = at.str().filter(|text| parse_reference(text).is_none()) {
        let fix = format!("write \"{REFERENCE_PREFIX}<namespace>/<name>\"");
        report.add(
            at,
            format!(
                "{text:?} is not a reference to an Upstream, so none is likely to be found; {fix}"
            ),
        );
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

fn missing<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let mut require = |at, namespace: &str, name: &str| {
        if subject
            .graph
            .get(Kind::Upstream, namespace, name)
            .is_absent()
        {
            let problem = format!("there is no Upstream {name:?} in the namespace {namespace:?}");
            report.add(
                at,
                format!(
                    "{problem}, so this traffic has nowhere to go; correct the name, or create it"
                ),
            );
        }
    };
    if subject.kind == Kind::ListenerSet
        && let Some((namespace, name)) = annotation(subject).str().and_then(parse_reference)
    {
        require(annotation(subject), namespace, name);
    }
    for backend in subject
        .spec
        .get("rules")
        .items()
        .flat_map(|rule| rule.get("backendRefs").items())
    {
        if backend.get("group").str() == Some(LB_GROUP)
            && backend.get("kind").str() == Some(Kind::Upstream.name())
            && let (Some(namespace), Some(name)) = (
                backend.get("namespace").str_or(subject.namespace),
                backend.get("name").str(),
            )
        {
            require(backend.get("name"), namespace, name);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::model::lookup::Coverage;
    use crate::engine::rules::testing::Scene;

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

    #[test]
    fn a_reference_has_exactly_a_namespace_and_a_name() {
        assert_eq!(
            parse_reference(&format!("{REFERENCE_PREFIX}a/b.c")),
            Some(("a", "b.c"))
        );
        for rest in ["a", "a/", "/b", "a/b/c", "a/b "] {
            assert_eq!(
                parse_reference(&format!("{REFERENCE_PREFIX}{rest}")),
                None,
                "{rest}"
            );
        }
    }

    #[test]
    fn a_route_looks_in_its_own_namespace_unless_told_otherwise() {
        let mut scene = Scene::new(concat!(
            "{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: r, namespace: app},
              spec: {rules: [{backendRefs: [
                {group: lb.kilic.dev, kind: Upstream, name: origin, namespace: edge, port: 80},
                {group: lb.kilic.dev, kind: Upstream, name: origin, port: 80},
                {group: example.org, kind: Upstream, name: origin, port: 80}]}]}}\n---\n",
            "{apiVersion: lb.kilic.dev/v1alpha1, kind: Upstream, metadata: {name: origin, namespace: edge}}"
        ));
        let ours = |scene: &Scene| {
            scene
                .lines()
                .into_iter()
                .filter(|line| line.contains(" lb/"))
                .collect::<Vec<_>>()
        };
        assert_eq!(
            ours(&scene),
            ["warning lb/upstream-missing spec.rules[0].backendRefs[1].name"]
        );
        scene.coverage = Coverage::Partial;
        assert_eq!(ours(&scene), [""; 0]);
    }
}
