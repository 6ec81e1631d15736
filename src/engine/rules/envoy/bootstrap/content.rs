//! Rules that hold what a bootstrap says to Envoy's schemas.

use serde_json::Value;

use super::document::{self, Method};
use super::{EFFECT, REFUSED, outline};
use crate::engine::languages::protobuf::{
    self, Checker, EnvoyVerdict, FaultClass, JsonReader, Patch, ProtoFault,
};
use crate::engine::rules::envoy::json_patch::WrittenOperation;
use crate::engine::rules::prelude::*;

const BOOTSTRAP: &str = "envoy.config.bootstrap.v3.Bootstrap";

pub static CHECKS: &[Check] = &[
    Check::on(&BOOTSTRAP_UNPARSABLE, &[Kind::EnvoyProxy], unparsable),
    Check::on(&BOOTSTRAP_UNKNOWN_FIELD, &[Kind::EnvoyProxy], unknown_field),
    Check::on(&BOOTSTRAP_CONSTRAINT, &[Kind::EnvoyProxy], constraint),
];

fn report_class<'a>(subject: &Subject<'a>, report: &mut Report<'a>, class: FaultClass) {
    let Some((method, at)) = document::source(subject) else {
        return;
    };
    let is_enforced = class != FaultClass::Name || !may_allow_unknown_fields(subject.spec);
    if method == Method::JsonPatch {
        let faults = protobuf::check_patches(
            at.items().filter_map(patch),
            JsonReader::Envoy,
            subject.budget,
        );
        for fault in faults.iter().filter(|fault| fault.class == class) {
            add_or_warn(
                report,
                fault.is_refused() && is_enforced,
                fault.at,
                described(fault),
            );
        }
        return;
    }
    match at
        .str()
        .and_then(|text| document::parsed(text, subject.budget))
    {
        Some(Ok(written)) => {
            let faults = faults_in(&written, method, subject);
            for fault in faults.iter().filter(|fault| fault.class == class) {
                let place = Some(&*fault.location).filter(|location| !location.is_empty());
                let message = format!("at {}: {}", place.unwrap_or("the top"), described(fault));
                add_or_warn(report, fault.is_refused() && is_enforced, at, message);
            }
        }
        Some(Err(fault)) if class == FaultClass::Shape => {
            report.add(at, format!("{fault}. {REFUSED}"))
        }
        Some(Err(_)) | None => {}
    }
}

fn may_allow_unknown_fields(spec: Cursor<'_>) -> bool {
    let allows = |flag: Cursor<'_>| {
        flag.str()
            .is_none_or(|it| it == "--allow-unknown-static-fields")
    };
    spec.get("extraArgs").items().any(allows)
}

fn patch(at: Cursor<'_>) -> Option<Patch<'_>> {
    let operation = WrittenOperation::new(at).filter(|operation| operation.is_well_formed())?;
    Some(Patch {
        type_url: BOOTSTRAP,
        resource: "",
        operation: at,
        written: operation.written(),
        may_be_completed: false,
    })
}

/// A Merge is encoded anew. The other methods reach Envoy as they are written.
fn faults_in<'d>(written: &'d Value, method: Method, subject: &Subject<'_>) -> Vec<ProtoFault<'d>> {
    let base = (method == Method::Merge).then(outline::default_bootstrap);
    let reader = if base.is_some() {
        JsonReader::Merge
    } else {
        JsonReader::Envoy
    };
    let mut checker = Checker::new(reader, subject.budget);
    checker.message(BOOTSTRAP, Cursor::new(written), base.as_ref());
    checker.faults
}

fn described(fault: &ProtoFault<'_>) -> String {
    let outcome = match fault.verdict {
        EnvoyVerdict::Dropped => "the field would be dropped",
        EnvoyVerdict::Refused | EnvoyVerdict::PerhapsRefused => {
            "the EnvoyProxy would be refused, or Envoy would not start"
        }
    };
    format!("{}, so {outcome}", fault.problem)
}

static BOOTSTRAP_UNPARSABLE: Rule = Rule {
    id: "envoy/bootstrap-unparsable",
    severity: Severity::Error,
    summary: "The bootstrap is not YAML, is not a map, or has a field of the wrong type.",
    effect: EFFECT,
    fix: "Correct the YAML inside `bootstrap.value`. Only Merge takes durations such as `250ms`.",
    upstream: ENVOY,
};

fn unparsable<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    report_class(subject, report, FaultClass::Shape);
}

static BOOTSTRAP_UNKNOWN_FIELD: Rule = Rule {
    id: "envoy/bootstrap-unknown-field",
    severity: Severity::Error,
    summary: "The bootstrap has a field, enum value or `@type` that Envoy lacks. It is a warning \
              unless the name was removed or is one letter from a real one, and for a field under \
              Merge or `--allow-unknown-static-fields`.",
    effect: "Merge drops an unknown field. Otherwise the EnvoyProxy is refused, or Envoy does not \
             start.",
    fix: "Correct the name, or the indentation.",
    upstream: protobuf::UPSTREAM,
};

fn unknown_field<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    report_class(subject, report, FaultClass::Name);
}

static BOOTSTRAP_CONSTRAINT: Rule = Rule {
    id: "envoy/bootstrap-constraint",
    severity: Severity::Error,
    summary: "The bootstrap breaks one of Envoy's validation rules.",
    effect: "The EnvoyProxy is refused or, inside a `typed_config`, Envoy does not start.",
    fix: protobuf::CONSTRAINT_FIX,
    upstream: protobuf::UPSTREAM,
};

fn constraint<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    report_class(subject, report, FaultClass::Constraint);
}
