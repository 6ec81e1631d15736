//! The `schema/` rules.

use crate::engine::model::finding::Severity::{Error, Warning};
use crate::engine::model::rule::Rule;

const KUBERNETES: &str = "Kubernetes 1.34";

pub static RULES: &[&Rule] = &[
    &SYNTAX,
    &IDENTITY,
    &VERSION,
    &UNKNOWN_FIELD,
    &REQUIRED,
    &TYPE,
    &VALUE,
    &DUPLICATE,
    &METADATA,
    &CEL,
    &NOT_CHECKED,
    &MISSING,
    &PRUNED_FIELD,
];

pub static SYNTAX: Rule = Rule {
    id: "schema/syntax",
    severity: Error,
    summary: "The file is not YAML or JSON that kubectl can read.",
    effect: "kubectl stops at this document. No setting turns this rule off, since nothing in the \
             document was checked. A build that fails, or lists a missing file, is reported \
             under this rule too.",
    fix: "Correct the syntax at the line shown. Check a Helm chart with `--render`.",
    upstream: "kubectl 1.34",
};

pub static IDENTITY: Rule = Rule {
    id: "schema/not-an-object",
    severity: Error,
    summary: "The document has no `apiVersion` or no `kind`.",
    effect: "kubectl refuses the document.",
    fix: "Add both fields, or leave files that are not manifests out of the checked paths.",
    upstream: "kubectl 1.34",
};

pub static VERSION: Rule = Rule {
    id: "schema/version-not-served",
    severity: Error,
    summary: "The CRD does not serve this `apiVersion`.",
    effect: "The API server answers that it has no such resource. Against a built-in schema, \
             which may not know every version, this only warns.",
    fix: "Use a served version. `crdgate migrate` moves manifests off old ones.",
    upstream: KUBERNETES,
};

pub static UNKNOWN_FIELD: Rule = Rule {
    id: "schema/unknown-field",
    severity: Error,
    summary: "The schema does not declare this field.",
    effect: "The API server refuses the object under strict validation, which is kubectl's \
             default, and otherwise drops the field without a word. On Kubernetes' own kinds \
             this only warns, since the cluster may be newer.",
    fix: "Correct the spelling or the indentation, or remove the field.",
    upstream: KUBERNETES,
};

pub static REQUIRED: Rule = Rule {
    id: "schema/required",
    severity: Error,
    summary: "A required field is missing.",
    effect: "The API server refuses the object. A null counts as missing.",
    fix: "Add the field. If the object is a server-side-apply fragment, check it with `--patch`.",
    upstream: KUBERNETES,
};

pub static TYPE: Rule = Rule {
    id: "schema/type",
    severity: Error,
    summary: "A value has the wrong type.",
    effect: "The API server refuses the object.",
    fix: "Mind the quotes: YAML reads `No` as a boolean, `8080` as a number and `\"8080\"` as \
          text.",
    upstream: KUBERNETES,
};

pub static VALUE: Rule = Rule {
    id: "schema/value",
    severity: Error,
    summary: "A value is outside its enum, pattern, format, range, length or allowed forms.",
    effect: "The API server refuses the object, unless an update leaves the value as it was.",
    fix: "Use a value that meets the limit in the message.",
    upstream: KUBERNETES,
};

pub static DUPLICATE: Rule = Rule {
    id: "schema/duplicate",
    severity: Error,
    summary: "A set repeats an item, or a map list repeats a key.",
    effect: "The API server refuses the object.",
    fix: "Remove one of the two items, or change its key.",
    upstream: KUBERNETES,
};

pub static METADATA: Rule = Rule {
    id: "schema/metadata",
    severity: Error,
    summary: "A name, namespace, label, annotation, finalizer or owner reference is not valid.",
    effect: "The API server refuses the object.",
    fix: "Use the form that the message gives.",
    upstream: KUBERNETES,
};

pub static CEL: Rule = Rule {
    id: "schema/cel",
    severity: Error,
    summary: "One of the CRD's `x-kubernetes-validations` rules fails.",
    effect: "The API server refuses the object. Like it, crdgate runs these rules only once the \
             object has no type, required, enum, format or size error.",
    fix: "The message is the CRD author's, and says what the rule wants.",
    upstream: KUBERNETES,
};

pub static NOT_CHECKED: Rule = Rule {
    id: "schema/not-checked",
    severity: Warning,
    summary: "A part of the schema was not checked, such as a CEL rule that crdgate cannot run.",
    effect: "The API server still runs it, and may refuse the object. crdgate never does.",
    fix: "Confirm the object with `kubectl apply --dry-run=server`.",
    upstream: KUBERNETES,
};

pub static MISSING: Rule = Rule {
    id: "schema/missing",
    severity: Warning,
    summary: "No schema is loaded for this Gateway API, Envoy Gateway, Cilium or `lb.kilic.dev` \
              kind, or a known kind has a mistyped group.",
    effect: "Only the controller rules ran, so the API server may still refuse the object.",
    fix: "Pass `--crds` with a folder that `crdgate crds pull` filled, or `--cluster`.",
    upstream: "any",
};

pub static PRUNED_FIELD: Rule = Rule {
    id: "schema/pruned-field",
    severity: Warning,
    summary: "The last-applied annotation holds a field that the schema does not declare.",
    effect: "The client did not ask for strict validation, so the API server dropped the field \
             and stored the rest.",
    fix: "Correct or remove the field in the manifest, and apply with `--validate=strict`.",
    upstream: KUBERNETES,
};
