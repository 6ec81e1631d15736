//! Rules about how an EnvoyProxy has Envoy started and its filters ordered.

use std::collections::HashMap;

use super::infra::kubernetes;
use super::known_names::{is_logger, nearest_logger};
use crate::engine::model::release::{Release, Version};
use crate::engine::model::select::select_all;
use crate::engine::rules::prelude::*;

/// The flags of Envoy 1.39 that take the next argument as their value, whatever it looks like.
const FLAGS_WITH_VALUE: &str = "
    --admin-address-path --base-id --base-id-path --component-log-level --concurrency
    --config-path --config-yaml --disable-extensions --drain-strategy --drain-time-s
    --file-flush-interval-msec --file-flush-min-size-kb --local-address-ip-version --log-format
    --log-level --log-path --mode --parent-shutdown-time-s --restart-epoch --service-cluster
    --service-node --service-zone --socket-mode --socket-path --stats-tag -c -l";

pub static CHECKS: &[Check] = &[
    Check::on(&EXTRA_ARGS, &[Kind::EnvoyProxy], extra_args),
    Check::on(&LOG_COMPONENT_UNKNOWN, &[Kind::EnvoyProxy], log_components),
    Check::on(&PROVIDER_HOST_MISSING, &[Kind::EnvoyProxy], host_missing),
    Check::on(&FILTER_ORDER_CYCLE, &[Kind::EnvoyProxy], order_cycle),
];

static EXTRA_ARGS: Rule = Rule {
    id: "envoy/extra-args",
    severity: Severity::Error,
    summary: "`extraArgs` repeats a flag that Envoy Gateway passes, or joins a flag and its value \
              with `=`.",
    effect: "Envoy exits as it starts.",
    fix: "Use the EnvoyProxy field for that flag, and write a flag and its value as two items.",
    upstream: ENVOY,
};

/// A flag that Envoy Gateway passes itself.
struct Passed {
    /// `None` when every release does.
    since: Option<Version>,
    /// What to do instead of repeating it.
    advice: &'static str,
}

fn passed_flag(spec: Cursor<'_>, name: &str) -> Option<Passed> {
    let mut levels = spec.at(&["logging", "level"]).entries();
    let (since, advice) = match name {
        "--component-log-level" if levels.any(|(logger, _)| logger != "default") => {
            (None, "Use logging.level")
        }
        // With no logger configured, newer releases still pass "misc:error".
        "--component-log-level" => (Some(Version(1, 5)), "Use logging.level"),
        "--concurrency" if spec.get("concurrency").exists() => (None, "Keep only spec.concurrency"),
        "--config-yaml" => (None, "Use bootstrap"),
        "--cpuset-threads" | "--service-cluster" | "--service-node" => (None, "Remove it"),
        "--drain-strategy" => (Some(Version(1, 2)), "Remove it"),
        "--drain-time-s" => (None, "Use shutdown.drainTimeout"),
        "--log-level" | "-l" => (None, "Use logging.level.default"),
        _ => return None,
    };
    Some(Passed { since, advice })
}

/// The arguments that Envoy reads as flags, each without a value that follows it after a space.
fn flags(arguments: Cursor<'_>) -> Vec<(Cursor<'_>, &str)> {
    let mut flags = Vec::new();
    let mut arguments = arguments.items();
    while let Some(at) = arguments.next() {
        let argument = at.str().unwrap_or_default();
        // Envoy ignores whatever follows.
        if matches!(argument, "--" | "--ignore_rest") {
            break;
        }
        if FLAGS_WITH_VALUE
            .split_whitespace()
            .any(|flag| flag == argument)
        {
            arguments.next();
        }
        flags.push((
            at,
            argument.split_once(' ').map_or(argument, |(flag, _)| flag),
        ));
    }
    flags
}

fn extra_args<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    const PATCHED_ARGS: &[&str] = &[
        "envoyDeployment.patch.value.spec.template.spec.containers.*.args",
        "envoyDaemonSet.patch.value.spec.template.spec.containers.*.args",
    ];
    let spec = subject.spec;
    // A patch replaces the whole list of arguments.
    let is_patched =
        kubernetes(spec).is_some_and(|provider| !select_all(provider, PATCHED_ARGS).is_empty());
    for (at, flag) in flags(spec.get("extraArgs")) {
        let joined = flag.split_once('=').filter(|_| flag.starts_with("--"));
        let name = joined.map_or(flag, |(name, _)| name);
        let passed = passed_flag(spec, name);
        let message = match &passed {
            Some(Passed { advice, .. }) => format!(
                "Envoy Gateway already passes {name:?}, and Envoy would exit on seeing it twice"
            )
            .help(*advice),
            None if joined.is_some() => {
                format!("Envoy takes no \"=\" after {name:?}, and would exit")
                    .help("Write the flag and its value as two items.")
            }
            None => continue,
        };
        if is_patched {
            report.warn(at, message);
        } else if let Some(since) = passed.and_then(|passed| passed.since)
            && joined.is_none()
        {
            report.add_since(Release::EnvoyGateway(since), at, message);
        } else {
            report.add(at, message);
        }
    }
}

static LOG_COMPONENT_UNKNOWN: Rule = Rule {
    id: "envoy/log-component-unknown",
    severity: Severity::Warning,
    summary: "A key of `logging.level` is neither `default` nor one of Envoy's loggers.",
    effect: "Envoy exits as it starts, unless it is a release that has the logger.",
    fix: "Correct the name. Envoy lists its loggers at `/logging` on the admin interface.",
    upstream: ENVOY,
};

fn log_components<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for (name, at) in subject
        .spec
        .at(&["logging", "level"])
        .entries()
        .filter(|(name, _)| *name != "default" && !is_logger(name))
    {
        let advice =
            nearest_logger(name).unwrap_or("default, or a logger such as http, router or upstream");
        report.add(
            at,
            format!("Envoy has no logger {name:?}, and would exit as it starts")
                .help(format!("Write {advice}.")),
        );
    }
}

static PROVIDER_HOST_MISSING: Rule = Rule {
    id: "envoy/provider-host-missing",
    severity: Severity::Error,
    summary: "The provider is of type Host, and has no `host` block.",
    effect: "Gateways with the EnvoyProxy are refused (InvalidParameters).",
    fix: "Add `host: {}`.",
    upstream: ENVOY_GATEWAY,
};

fn host_missing<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let provider = subject.spec.get("provider");
    if provider.get("type").str() == Some("Host") && provider.get("host").is_absent() {
        report.add(
            provider.get("host"),
            "the provider is Host but has no host block, so Gateways with this EnvoyProxy would \
             be refused"
                .help("Add host: {}."),
        );
    }
}

/// One entry of `filterOrder`.
#[derive(Clone, Copy)]
struct Edge<'a> {
    at: Cursor<'a>,
    earlier: &'a str,
    later: &'a str,
}

/// An edge that closes a cycle, from a depth-first walk that keeps its own stack.
fn closing_edge<'a>(edges: &[Edge<'a>]) -> Option<Edge<'a>> {
    let mut unwalked: HashMap<&str, Vec<Edge<'a>>> = HashMap::new();
    edges
        .iter()
        .rev()
        .for_each(|edge| unwalked.entry(edge.earlier).or_default().push(*edge));
    let mut is_on_path = HashMap::new();
    for start in edges {
        let mut path = vec![start.earlier];
        while let Some(&filter) = path.last() {
            match unwalked.get_mut(filter).and_then(Vec::pop) {
                Some(edge) => {
                    is_on_path.insert(filter, true);
                    if is_on_path.get(edge.later) == Some(&true) {
                        return Some(edge);
                    }
                    path.push(edge.later);
                }
                None => {
                    is_on_path.insert(filter, false);
                    path.pop();
                }
            }
        }
    }
    None
}

static FILTER_ORDER_CYCLE: Rule = Rule {
    id: "envoy/filter-order-cycle",
    severity: Severity::Error,
    summary: "The `before` and `after` entries of `filterOrder` go round in a circle.",
    effect: "Gateways with the EnvoyProxy are refused (InvalidParameters).",
    fix: "Remove one entry of the circle.",
    upstream: ENVOY_GATEWAY,
};

fn order_cycle<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let edge = |at: Cursor<'a>| {
        let name = at.get("name").str()?;
        let (earlier, later) = at
            .get("before")
            .str()
            .map(|other| (name, other))
            .or_else(|| Some((at.get("after").str()?, name)))?;
        Some(Edge { at, earlier, later })
    };
    let edges: Vec<_> = subject
        .spec
        .get("filterOrder")
        .items()
        .filter_map(edge)
        .collect();
    if let Some(Edge { at, earlier, later }) = closing_edge(&edges) {
        report.add(
            at,
            format!(
                "putting {earlier:?} before {later:?} closes a circle, so Gateways with this \
                 EnvoyProxy would be refused"
            )
            .help("Remove one entry of the circle."),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cycle_is_found_exactly_when_some_filter_reaches_itself() {
        const NAMES: [&str; 5] = ["a", "b", "c", "d", "e"];
        let mut random = fastrand::Rng::with_seed(5);
        let at = Cursor::new(&serde_json::Value::Null);
        for _ in 0..2000 {
            let pairs: Vec<_> = (0..random.usize(..7))
                .map(|_| (random.usize(..5), random.usize(..5)))
                .collect();
            let mut reaches = [0_u8; 5];
            for (from, to) in pairs.iter().cycle().take(pairs.len() * 5) {
                reaches[*from] |= 1 << to | reaches[*to];
            }
            let edges: Vec<_> = pairs
                .iter()
                .map(|(from, to)| Edge {
                    at,
                    earlier: NAMES[*from],
                    later: NAMES[*to],
                })
                .collect();
            assert_eq!(
                closing_edge(&edges).is_some(),
                (0..5).any(|node| reaches[node] & 1 << node != 0),
                "{pairs:?}"
            );
        }
    }
}
