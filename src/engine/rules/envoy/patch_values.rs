//! Rules about the values that an EnvoyPatchPolicy writes.

use super::patch_policy::{patches, resource_type};
use crate::engine::graph::links::targets::policies_naming;
use crate::engine::graph::nodes::policy::PatchEntry;
use crate::engine::graph::nodes::reference::MOST_REFERENCES;
use crate::engine::languages::protobuf::{self, FaultClass, JsonReader, Patch};
use crate::engine::model::release::{Release, Version};
use crate::engine::rules::prelude::*;

const SYSTEM_TRUST_STORE: &str = "system_ca_certificates";

pub static CHECKS: &[Check] = &[
    Check::on(&PATCH_VALUE_SHAPE, &[Kind::EnvoyPatchPolicy], value_shape),
    Check::on(
        &PATCH_UNKNOWN_FIELD,
        &[Kind::EnvoyPatchPolicy],
        unknown_field,
    ),
    Check::on(&PATCH_CONSTRAINT, &[Kind::EnvoyPatchPolicy], constraint),
    Check::on(
        &PATCH_RESERVED_SECRET,
        &[Kind::EnvoyPatchPolicy],
        reserved_secret,
    ),
];

const SKIPPED: &str = "The patch is skipped, and the policy is not programmed.";

fn report_class<'a>(
    subject: &Subject<'a>,
    report: &mut Report<'a>,
    class: FaultClass,
    outcome: &str,
) {
    let later = edits_of_others(&subject.linked);
    let well_formed = patches(subject).filter(|(_, operation)| operation.is_well_formed());
    let patches = well_formed.map(|(entry, operation)| Patch {
        type_url: entry.get("type").str().unwrap_or_default(),
        resource: entry.get("name").str().unwrap_or_default(),
        operation: operation.at,
        written: operation.written(),
        may_be_completed: PatchEntry::read(subject.spec, entry)
            .is_some_and(|own| later.iter().any(|it| it.may_complete(&own))),
    });
    let faults = protobuf::check_patches(patches, JsonReader::Strict, subject.budget);
    for fault in faults.iter().filter(|fault| fault.class == class) {
        let message = format!("{}, so {outcome}", fault.problem);
        add_or_warn(report, fault.is_refused(), fault.at, message);
    }
}

/// Those of the other policies on the same target.
fn edits_of_others<'a>(linked: &Linked<'a>) -> Vec<&'a PatchEntry> {
    let targets = linked.node.policy().into_iter().flat_map(|it| &it.targets);
    let policies =
        targets.flat_map(|it| policies_naming(linked.world, Kind::EnvoyPatchPolicy, &it.key, None));
    let others = policies
        .filter(|it| !linked.is(it))
        .filter_map(Node::policy);
    others
        .flat_map(|it| &it.edits)
        .take(MOST_REFERENCES)
        .collect()
}

static PATCH_VALUE_SHAPE: Rule = Rule {
    id: "envoy/patch-value-shape",
    severity: Severity::Error,
    summary: "A value that a patch writes does not have its field's type.",
    effect: SKIPPED,
    fix: protobuf::SHAPE_FIX,
    upstream: protobuf::UPSTREAM,
};

fn value_shape<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    report_class(
        subject,
        report,
        FaultClass::Shape,
        "the patch would be skipped",
    );
}

static PATCH_UNKNOWN_FIELD: Rule = Rule {
    id: "envoy/patch-unknown-field",
    severity: Severity::Error,
    summary: "A patch names a field, enum value or `@type` that Envoy lacks. It is a warning \
              unless the name was removed or is one letter from a real one.",
    effect: SKIPPED,
    fix: "Correct the name, or the indentation.",
    upstream: protobuf::UPSTREAM,
};

fn unknown_field<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    report_class(
        subject,
        report,
        FaultClass::Name,
        "the patch would be skipped",
    );
}

static PATCH_CONSTRAINT: Rule = Rule {
    id: "envoy/patch-constraint",
    severity: Severity::Error,
    summary: "A value that a patch writes breaks one of Envoy's validation rules, sets `host`, or \
              holds a regular expression or Lua that does not compile.",
    effect: "The patch is skipped. What Envoy Gateway does not check, such as the inside of a \
             `typed_config`, reaches Envoy, which rejects the whole resource. It is a warning in \
             a value that Envoy may never unpack, or that another policy may complete.",
    fix: protobuf::CONSTRAINT_FIX,
    upstream: protobuf::UPSTREAM,
};

fn constraint<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let outcome = "the patch or the whole resource would be refused";
    report_class(subject, report, FaultClass::Constraint, outcome);
}

static PATCH_RESERVED_SECRET: Rule = Rule {
    id: "envoy/patch-reserved-secret",
    severity: Severity::Error,
    summary: "A patch adds, edits or takes the name of the Secret `system_ca_certificates`.",
    effect: SKIPPED,
    fix: "Add a Secret under another name, and point the cluster at it.",
    upstream: ENVOY_GATEWAY,
};

fn reserved_secret<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for (entry, operation) in
        patches(subject).filter(|(entry, _)| resource_type(*entry) == "Secret")
    {
        let new_name = match operation.pointer() {
            Some("/name") => operation.written(),
            Some("") => operation.written().map(|resource| resource.get("name")),
            _ => None,
        };
        let edited = (!operation.creates_resource()).then(|| entry.get("name"));
        if let Some(at) = edited
            .into_iter()
            .chain(new_name)
            .find(|at| at.str() == Some(SYSTEM_TRUST_STORE))
        {
            let message = format!(
                "{SYSTEM_TRUST_STORE:?} is Envoy Gateway's own trust store, so the patch would be \
                 skipped"
            )
            .help("Use a Secret of another name.");
            report.add_since(Release::EnvoyGateway(Version(1, 9)), at, message);
        }
    }
}
