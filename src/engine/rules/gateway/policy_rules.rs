//! Rules about the targets of policies.

use super::listener::{Listener, listeners};
use super::prelude::*;
use super::select::select_all;
use super::targets::{policies_on, targets};

/// The policy kinds that can target a section, and of which one applies per target.
const EXCLUSIVE_POLICIES: &[Kind] = &[
    Kind::BackendTLSPolicy,
    Kind::BackendTrafficPolicy,
    Kind::ClientTrafficPolicy,
    Kind::EnvoyExtensionPolicy,
    Kind::SecurityPolicy,
];

pub static CHECKS: &[Check] = &[
    Check::on(
        &POLICY_TARGET_MISSING,
        &[
            Kind::BackendTLSPolicy,
            Kind::BackendTrafficPolicy,
            Kind::ClientTrafficPolicy,
            Kind::EnvoyExtensionPolicy,
            Kind::SecurityPolicy,
            Kind::EnvoyPatchPolicy,
            Kind::BackendLBPolicy,
            Kind::XBackendTrafficPolicy,
        ],
        target_missing,
    ),
    Check::on(&POLICY_SECTION_MISSING, EXCLUSIVE_POLICIES, section_missing),
    Check::on(&POLICY_TARGET_TAKEN, EXCLUSIVE_POLICIES, target_taken),
];

static POLICY_TARGET_MISSING: Rule = Rule {
    id: "gateway/policy-target-missing",
    severity: Severity::Warning,
    summary: "A policy's target does not exist in the policy's namespace.",
    effect: "The policy does nothing, and mostly gets no status. A SecurityPolicy then protects nothing.",
    fix: "Correct the target, or move the policy to the target's namespace.",
    upstream: GATEWAY_API,
};

fn target_missing<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for target in targets(subject)
        .iter()
        .filter(|target| target.object.is_absent())
    {
        let message = format!(
            "{} does not exist, so this {} would do nothing for it. Correct the name, or put the policy in the target's namespace",
            target.key, subject.kind
        );
        report.add(target.at.get("name"), message);
    }
}

/// What the sections of a target are called, and their names.
fn sections(target: &Object<'_>) -> Option<(&'static str, Vec<String>)> {
    let names = |path| {
        select(target.spec, path)
            .into_iter()
            .filter_map(Cursor::str)
            .map(str::to_owned)
            .collect()
    };
    Some(match target.key.kind {
        Kind::Gateway | Kind::ListenerSet => (
            "listener",
            listeners(target.spec)
                .map(Listener::name)
                .map(str::to_owned)
                .collect(),
        ),
        Kind::Service | Kind::ServiceImport => ("port", names("ports.*.name")),
        Kind::Backend if target.spec.get("endpoints").has_items() => {
            let ports = select_all(
                target.spec,
                &["endpoints.*.fqdn.port", "endpoints.*.ip.port"],
            );
            (
                "port",
                ports
                    .into_iter()
                    .filter_map(Cursor::int)
                    .map(|port| port.to_string())
                    .collect(),
            )
        }
        kind if ROUTES.contains(&kind) => ("rule", names("rules.*.name")),
        _ => return None,
    })
}

static POLICY_SECTION_MISSING: Rule = Rule {
    id: "gateway/policy-section-missing",
    severity: Severity::Warning,
    summary: "A policy's `sectionName` is not a listener, rule or port of its target.",
    effect: "The policy is not applied there. For a BackendTLSPolicy that means plain text to the backend.",
    fix: "Write the name of a listener, a route rule or a Service port. Only a Backend takes a port number.",
    upstream: GATEWAY_API,
};

fn section_missing<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for target in targets(subject) {
        if let (Some(section), Some(object)) = (target.section, target.found())
            && let Some((noun, names)) = sections(object).filter(|_| !object.metadata_only)
            && !names.iter().any(|name| name == section)
        {
            let advice = if names.is_empty() {
                format!("Name the {noun}")
            } else {
                format!("Write one of {names:?}")
            };
            let message = format!(
                "{object} has no {noun} named {section:?}, so the policy would not be applied. {advice}, or remove sectionName"
            );
            report.add(target.at.get("sectionName"), message);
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

fn target_taken<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let policy = Object::under_review(subject);
    for target in targets(subject) {
        let Some(object) = target.found() else {
            continue;
        };
        let rivals = policies_on(subject, subject.kind, object, target.section);
        if let Some(rival) = rivals.iter().find(|rival| rival.precedes(&policy)) {
            let section = target
                .section
                .map(|name| format!("section {name:?} of "))
                .unwrap_or_default();
            report.add(target.at, format!("{rival} also targets {section}{object}, and only the policy created first would apply. Merge the two, or narrow one target"));
        }
    }
}
