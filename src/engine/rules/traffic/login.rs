//! OIDC logins that cannot finish.

use crate::engine::graph::nodes::policy_settings::Callback;
use crate::engine::graph::nodes::route::TextMatch;
use crate::engine::model::hostname::covers;
use crate::engine::rules::prelude::*;

pub static CHECKS: &[Check] = &[Check::across(
    &CALLBACK_NOT_ROUTED,
    &[Kind::SecurityPolicy],
    callback_not_routed,
)];

static CALLBACK_NOT_ROUTED: Rule = Rule {
    id: "traffic/callback-not-routed",
    severity: Severity::Warning,
    summary: "No route that a SecurityPolicy targets matches its OIDC `redirectURL`, whose path \
              is `/oauth2/callback` by default.",
    effect: "The provider sends users back to a URL that the policy does not handle, so no login \
             finishes.",
    fix: "Put `redirectURL` under a hostname and path of the route, or add a match for it.",
    upstream: ENVOY_GATEWAY,
};

fn may_have_path(pattern: &TextMatch, path: &str) -> bool {
    match pattern {
        TextMatch::Exact(exact) => exact == path,
        TextMatch::Prefix(prefix) => path
            .strip_prefix(prefix.trim_end_matches('/'))
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('/')),
        TextMatch::Regex(_) | TextMatch::Unknown => true,
    }
}

fn may_serve(target: &Node, callback: &Callback) -> bool {
    let Some(route) = target.route().filter(|route| !route.rules.is_empty()) else {
        return true;
    };
    let has_host = match (route.hostnames.as_deref(), &callback.host) {
        (Some(names), Some(host)) => {
            names.is_empty() || names.iter().any(|name| covers(name, host))
        }
        _ => true,
    };
    let mut matches = route.rules.iter().flat_map(|rule| &rule.matches);
    has_host && matches.any(|conditions| may_have_path(&conditions.path, &callback.path))
}

fn callback_not_routed<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let Some(callback) = linked.node.security().and_then(|own| own.callback.as_ref()) else {
        return;
    };
    let targets = linked.targets();
    let misses = |target: Lookup<&Node>| {
        target
            .found()
            .is_some_and(|node| !may_serve(node, callback))
    };
    if let Some(first) = targets.first()
        && targets.iter().all(|target| misses(target.node))
    {
        let url = format!(
            "{}{}",
            callback.host.as_deref().unwrap_or_default(),
            callback.path
        );
        let message = format!(
            "{} does not match the callback {url:?}, so no login would finish",
            first.key
        )
        .help("Set redirectURL to a hostname and path that it matches.");
        report.add(callback.place, message.about(first.key));
    }
}
