//! For a move from Ingress to Gateway API: what to write to keep a behaviour, and what is not compared.

use std::collections::BTreeSet;

use super::changes::WayChange;
use crate::engine::graph::nodes::guard::GuardKind;
use crate::engine::graph::{Node, World};
use crate::engine::model::kind::Kind;
use crate::engine::traffic::routing::conditions::ValueTest;
use crate::engine::traffic::routing::ingress::is_compared;
use crate::engine::traffic::routing::select::Hit;
use crate::engine::traffic::trace::difference::ChangeKind;
use crate::engine::traffic::trace::outcome::{Outcome, Target};

/// `old` is the rule that got the request before.
pub fn for_route(
    kind: ChangeKind,
    old: Hit<'_, '_>,
    [before, after]: &[Outcome; 2],
) -> Option<String> {
    let is_still_an_ingress = after.front.kind == Kind::IngressClass && after.is_served();
    match kind {
        _ if before.front.kind != Kind::IngressClass || is_still_an_ingress => None,
        ChangeKind::Unguarded => {
            let is_lost = |it: &GuardKind| {
                !after.guards.contains_key(it)
                    || *it == GuardKind::SourceRanges && before.clients != after.clients
            };
            let lost: Vec<_> = before
                .sure_guards()
                .filter(is_lost)
                .map(counterpart)
                .collect();
            (!lost.is_empty()).then(|| format!("Under Envoy Gateway, add {}.", lost.join(", and ")))
        }
        // A route has the request, and something else stops it.
        ChangeKind::Closed if after.is_served() => None,
        ChangeKind::Closed | ChangeKind::Rerouted if before.unread.is_empty() => {
            keeping(&old.entry.conditions.path, before, after)
        }
        _ => None,
    }
}

/// For a request that no Ingress served, and that a route now does.
pub fn for_opening(new: Hit<'_, '_>, host: &str) -> Option<String> {
    let pattern = new.hostname.as_str();
    let is_deeper =
        pattern.starts_with('*') && host.matches('.').count() > pattern.matches('.').count();
    is_deeper.then(|| {
        "An Ingress's wildcard covers one label, and a route's covers several. \
        List the hostnames."
            .to_owned()
    })
}

fn counterpart(kind: GuardKind) -> &'static str {
    match kind {
        GuardKind::ApiKey => "a SecurityPolicy with apiKeyAuth",
        GuardKind::BasicAuth => "a SecurityPolicy with basicAuth",
        GuardKind::ClientCertificate => "a ClientTrafficPolicy with tls.clientValidation",
        GuardKind::ExtAuth | GuardKind::Oidc => "a SecurityPolicy with extAuth or oidc",
        GuardKind::Jwt => "a SecurityPolicy with jwt",
        GuardKind::SourceRanges => "a SecurityPolicy whose authorization has the same clientCIDRs",
    }
}

fn keeping(path: &ValueTest, before: &Outcome, after: &Outcome) -> Option<String> {
    let matching = written_match(path)?;
    let names = |outcome: &Outcome| {
        outcome
            .portions()
            .iter()
            .map(ToString::to_string)
            .collect::<Vec<_>>()
    };
    Some(match &before.target {
        Target::Redirect(status, _) => format!(
            "Add a rule for {matching} with a \
            RequestRedirect whose statusCode is {status}."
        ),
        Target::Backends { .. } if names(before) != names(after) => {
            let conditions = if before.portions().len() > 1 {
                " with these weights"
            } else {
                ""
            };
            format!(
                "Add a rule for {matching} to {}{conditions}.",
                names(before).join(", ")
            )
        }
        Target::Backends { path: Some(_), .. } => {
            "Add a URLRewrite filter with ReplacePrefixMatch, or an HTTPRouteFilter with \
                replaceRegexMatch."
                .to_owned()
        }
        Target::Backends {
            host: Some(host), ..
        } => format!("Add a URLRewrite filter with the hostname {host}."),
        Target::Backends { .. } => "Remove the rule's rewrite.".to_owned(),
        Target::Nothing | Target::Status(_) => return None,
    })
}

/// As a route writes it, where a regular expression must match the whole path.
fn written_match(path: &ValueTest) -> Option<String> {
    Some(match path {
        ValueTest::Exact(_) | ValueTest::Segments(_) => path.to_string(),
        ValueTest::Starts(prefix) => format!("RegularExpression {}.*", regex::escape(prefix)),
        ValueTest::Regex { sure, .. } => {
            let end = if sure.source.ends_with('$')
                || sure.source.ends_with("(.*)")
                || sure.source.ends_with(".*")
            {
                ""
            } else {
                ".*"
            };
            format!(
                "RegularExpression {}{end}",
                sure.source.replacen("(?i)^", "(?i)", 1)
            )
        }
        ValueTest::Unknown => return None,
    })
}

/// Of the Ingresses whose URLs have changed or moved.
pub fn not_compared(changes: &[WayChange], before: World<'_>) -> Vec<String> {
    let leaving = changes
        .iter()
        .filter(|it| it.after.front.kind == Kind::Gateway && it.after.is_served());
    let rules = leaving.filter_map(|it| it.before.sources.rule.as_ref());
    let nodes = rules.filter_map(|(key, _)| before.graph.get(key).found());
    let ingresses: Vec<_> = nodes.filter_map(Node::ingress).collect();
    if ingresses.is_empty() {
        return Vec::new();
    }
    let mut notes = vec![
        "Body sizes, timeouts, retries, headers, certificates and whom a login admits are not \
            compared, and the defaults differ."
            .to_owned(),
    ];
    let keys = ingresses.iter().flat_map(|it| it.annotations.keys());
    let names: BTreeSet<_> = keys
        .map(|(_, name)| name)
        .filter(|it| !is_compared(it))
        .collect();
    if !names.is_empty() {
        let names: Vec<_> = names.into_iter().collect();
        notes.push(format!(
            "These annotations are not compared: {}.",
            names.join(", ")
        ));
    }
    notes
}
