//! The response of an AdmissionReview.

use std::collections::BTreeMap;

use base64::Engine;
use json_patch::PatchOperation;
use serde::Serialize;
use serde_json::{Value, json};

use super::decision::{Decision, rule_ids};
use super::wire::{API_VERSION, AdmissionRequest, KIND};
use crate::engine::model::finding::{Finding, printable, shortened};
use crate::engine::rules::advice_for;

/// Past 4,096 characters in all, the API server cuts every warning to 256 and drops the rest. Its
/// own warnings and other webhooks' share that room.
const WARNING_CHARS: usize = 3_500;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Response<'a> {
    uid: &'a str,
    allowed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    patch_type: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    patch: Option<String>,
    /// The API server puts the hook's name before each key.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    audit_annotations: BTreeMap<&'static str, String>,
}

impl<'a> Response<'a> {
    pub fn allow(request: &'a AdmissionRequest<'_>) -> Self {
        Self {
            uid: &request.uid,
            allowed: true,
            ..Self::default()
        }
    }

    pub fn warn(request: &'a AdmissionRequest<'_>, rule: &str, warning: &str) -> Self {
        Self {
            warnings: vec![printable(&shortened(warning, WARNING_CHARS))],
            ..Self::allow(request).annotated("warned", rule)
        }
    }

    pub fn patch(request: &'a AdmissionRequest<'_>, operations: &[PatchOperation]) -> Self {
        let patch = base64::engine::general_purpose::STANDARD.encode(json!(operations).to_string());
        Self {
            patch_type: Some("JSONPatch"),
            patch: Some(patch),
            ..Self::allow(request)
        }
    }

    pub fn of_decision(request: &'a AdmissionRequest<'_>, decision: &Decision<'_>) -> Self {
        let refusing = &decision.refusing;
        let status = (!refusing.is_empty()).then(|| refusal(request, refusing));
        let annotations = [
            ("refused", refusing),
            ("would-refuse", &decision.held_back),
            ("warned", &decision.warnings),
        ];
        let annotations = annotations
            .into_iter()
            .filter(|(_, findings)| !findings.is_empty())
            .map(|(key, findings)| (key, rule_ids(findings.iter().copied())));
        Self {
            allowed: status.is_none(),
            status,
            warnings: warning_lines(decision),
            audit_annotations: annotations.collect(),
            ..Self::allow(request)
        }
    }

    pub fn annotated(mut self, key: &'static str, rule: &str) -> Self {
        self.audit_annotations.insert(key, rule.to_owned());
        self
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        struct Envelope<'r, 'a> {
            api_version: &'static str,
            kind: &'static str,
            response: &'r Response<'a>,
        }
        serde_json::to_vec(&Envelope {
            api_version: API_VERSION,
            kind: KIND,
            response: self,
        })
        .unwrap_or_default()
    }
}

fn field(finding: &Finding) -> String {
    printable(&shortened(&finding.path.to_string(), 300))
}

/// The message, and then what to do.
fn said(finding: &Finding) -> String {
    format!("{}. {}", finding.message, advice_for(finding))
}

fn line(finding: &Finding) -> String {
    match field(finding).as_str() {
        "" => format!("{}: {}", finding.rule, said(finding)),
        path => format!("{}: {path}: {}", finding.rule, said(finding)),
    }
}

/// kubectl prints only the causes of such a status, and other clients only its message, so each
/// says it all.
fn refusal(request: &AdmissionRequest<'_>, errors: &[&Finding]) -> Value {
    let mut lines = Vec::new();
    let mut causes = Vec::new();
    for (index, finding) in errors.iter().enumerate() {
        let rule = finding.rule;
        let is_repeat = errors.iter().take(index).any(|other| other.rule == rule);
        let source = if is_repeat {
            String::new()
        } else {
            format!(" (refused by crdgate; see: crdgate explain {rule})")
        };
        lines.push(line(finding) + &source);
        let field = Some(field(finding)).filter(|field| !field.is_empty());
        causes.push(json!({
            "reason": "FieldValueInvalid",
            "field": field.as_deref().unwrap_or("<root>"),
            "message": format!("[{rule}] {}{source}", said(finding)),
        }));
    }
    let shown = |text| printable(&shortened(text, 253));
    json!({
        "status": "Failure",
        "code": 422,
        "reason": "Invalid",
        "message": lines.join("; "),
        "details": {
            "group": request.gvk().map(|gvk| shown(gvk.group)),
            "kind": request.gvk().map(|gvk| shown(gvk.kind)),
            "name": shown(request.metadata("name")),
            "causes": causes,
        },
    })
}

fn warning_lines(decision: &Decision<'_>) -> Vec<String> {
    let held_back = decision
        .held_back
        .iter()
        .map(|finding| line(finding) + " (crdgate would refuse this without warnOnly)");
    let warnings = decision.warnings.iter().map(|finding| line(finding));
    let mut lines = Vec::new();
    let mut used = 0;
    for line in held_back.chain(warnings) {
        used += line.chars().count();
        if used > WARNING_CHARS {
            break;
        }
        lines.push(line);
    }
    let all = decision.held_back.len() + decision.warnings.len() + decision.omitted;
    let more = all - lines.len();
    if more > 0 {
        lines.push(format!(
            "crdgate: {more} more findings do not fit the limit of one answer; run crdgate check \
             for them"
        ));
    }
    lines
}
