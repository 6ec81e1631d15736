//! Rules about the targets of policies.

use crate::engine::graph::links::targets::policies_on;
use crate::engine::graph::node::Content;
use crate::engine::model::key::Name;
use crate::engine::model::kind::ATTACHED_POLICIES;
use crate::engine::rules::prelude::*;
use crate::engine::rules::repairs;

/// The policy kinds that can target a section, and of which one applies per target.
const EXCLUSIVE_POLICIES: &[Kind] = &[
    Kind::BackendTLSPolicy,
    Kind::BackendTrafficPolicy,
    Kind::ClientTrafficPolicy,
    Kind::EnvoyExtensionPolicy,
    Kind::SecurityPolicy,
];

pub static CHECKS: &[Check] = &[
    Check::across(&POLICY_TARGET_MISSING, ATTACHED_POLICIES, target_missing),
    Check::across(&POLICY_SECTION_MISSING, EXCLUSIVE_POLICIES, section_missing),
    Check::across(&POLICY_TARGET_TAKEN, EXCLUSIVE_POLICIES, target_taken),
];

static POLICY_TARGET_MISSING: Rule = Rule {
    id: "gateway/policy-target-missing",
    severity: Severity::Warning,
    summary: "A policy's target does not exist in the policy's namespace.",
    effect: "The policy does nothing, and mostly gets no status. A SecurityPolicy then protects \
             nothing.",
    fix: "Correct the target, or move the policy to the target's namespace.",
    upstream: GATEWAY_API,
};

fn target_missing<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let kind = linked.node.kind();
    for target in linked
        .targets()
        .iter()
        .filter(|target| target.node.is_absent())
    {
        let key = target.key;
        let message = format!("{key} does not exist, so this {kind} would do nothing for it")
            .help("Correct the name, or put the policy in the target's namespace.");
        report.add(
            target.place.field("name"),
            repairs::with_near_name(message.about(key), linked.world, key),
        );
    }
}

/// What the sections of a target are called, and their names. `None` when any is not known.
fn sections(target: &Node) -> Option<(&'static str, Vec<Name>)> {
    match &target.content {
        Content::Gateway(_) | Content::ListenerSet(_) => {
            let names = target
                .listeners()
                .iter()
                .map(|listener| listener.name.known().cloned());
            Some(("listener", names.collect::<Option<_>>()?))
        }
        Content::Service(service) => Some((
            "port",
            given_names(service.ports.iter().map(|port| &port.name))?,
        )),
        Content::Route(route) => Some((
            "rule",
            given_names(route.rules.iter().map(|rule| &rule.name))?,
        )),
        Content::Backend(backend) if backend.has_endpoints => {
            let numbers = backend.ports.as_ref()?.iter();
            Some((
                "port",
                numbers.map(|port| port.to_string().into()).collect(),
            ))
        }
        _ => None,
    }
}

fn given_names<'a>(names: impl Iterator<Item = &'a Lookup<Name>>) -> Option<Vec<Name>> {
    let given = names.filter(|name| !name.is_absent());
    given.map(|name| name.as_ref().found().cloned()).collect()
}

static POLICY_SECTION_MISSING: Rule = Rule {
    id: "gateway/policy-section-missing",
    severity: Severity::Warning,
    summary: "A policy's `sectionName` is not a listener, rule or port of its target.",
    effect: "The policy is not applied there. For a BackendTLSPolicy that means plain text to the \
             backend.",
    fix: "Write the name of a listener, a route rule or a Service port. Only a Backend takes a \
          port number.",
    upstream: GATEWAY_API,
};

fn section_missing<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    for target in linked.targets() {
        if let Some(section) = target.section
            && let Some(object) = target.node.found()
            && let Some((noun, names)) = sections(object)
            && !names.iter().any(|name| name == section)
        {
            let advice = if names.is_empty() {
                format!("Name the {noun}")
            } else {
                format!("Write one of {names:?}")
            };
            let message = format!(
                "{object} has no {noun} named {section:?}, so the policy would not be applied"
            )
            .help(format!("{advice}, or remove sectionName."));
            report.add(target.place.field("sectionName"), message.about(target.key));
        }
    }
}

static POLICY_TARGET_TAKEN: Rule = Rule {
    id: "gateway/policy-target-taken",
    severity: Severity::Warning,
    summary: "Another policy of the same kind has the same target and section, and comes first.",
    effect: "The oldest policy applies, and the others are Conflicted and do nothing there.",
    fix: "Move the settings into one policy, or target a listener, a route or a rule instead.",
    upstream: GATEWAY_API,
};

fn target_taken<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let comes_first = |rival: &&Node| !linked.is(rival) && rival.precedes(linked.node);
    for target in linked.targets() {
        let Some(object) = target.node.found() else {
            continue;
        };
        let rivals = policies_on(linked.world, linked.node.kind(), object, target.section);
        if let Some(rival) = rivals.into_iter().find(comes_first) {
            let section = target.section.map(|name| format!("section {name:?} of "));
            let section = section.unwrap_or_default();
            let message = format!(
                "{rival} also targets {section}{object}, and only the policy created first would \
                 apply"
            )
            .help("Merge the two, or narrow one target.");
            report.add(target.place, message.about(&rival.key).about(target.key));
        }
    }
}
