//! The `schema/` rules.

use crate::engine::finding::Severity::{Error, Warning};
use crate::engine::rules::{Rule, Run};

const KUBERNETES: &str = "Kubernetes 1.34";

macro_rules! pool {
    ($rest:literal) => {
        concat!("apiVersion: cilium.io/v2\nkind: CiliumLoadBalancerIPPool\n", $rest)
    };
}

macro_rules! route {
    ($rule:literal) => {
        concat!(
            "apiVersion: gateway.networking.k8s.io/v1\nkind: HTTPRoute\nmetadata: {name: shop}\nspec:\n  rules:\n    - ",
            $rule
        )
    };
}

/// A Widget, then a CRD for it that has one version with this schema for `spec`.
macro_rules! widget {
    ($object:literal, $version:literal, $spec:literal) => {
        concat!(
            "apiVersion: example.com/v1\nkind: Widget\n",
            $object,
            "\n---\napiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\n",
            "metadata: {name: widgets.example.com}\nspec:\n  group: example.com\n  scope: Namespaced\n",
            "  names: {kind: Widget, plural: widgets}\n  versions:\n    - name: ",
            $version,
            "\n      served: true\n      storage: true\n      schema:\n        openAPIV3Schema:\n",
            "          type: object\n          properties:\n            spec: ",
            $spec
        )
    };
}
pub(crate) use widget;

const GOOD_POOL: &str = pool!("metadata: {name: edge}\nspec:\n  blocks: [{cidr: 192.0.2.0/24}]");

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
    run: Run::ByEngine,
    summary: "The file is not YAML or JSON that kubectl can read.",
    effect: "kubectl stops at this document. No setting turns this rule off, since nothing in the document was checked.",
    fix: "Correct the syntax at the line shown. Render a Helm template before you check it.",
    upstream: "kubectl 1.34",
    failing: pool!("metadata: {name: edge"),
    passing: GOOD_POOL,
};

pub static IDENTITY: Rule = Rule {
    id: "schema/not-an-object",
    severity: Error,
    run: Run::ByEngine,
    summary: "The document has no `apiVersion` or no `kind`.",
    effect: "kubectl refuses the document.",
    fix: "Add both fields, or leave files that are not manifests out of the checked paths.",
    upstream: "kubectl 1.34",
    failing: "kind: CiliumLoadBalancerIPPool\nmetadata: {name: edge}",
    passing: GOOD_POOL,
};

pub static VERSION: Rule = Rule {
    id: "schema/version-not-served",
    severity: Error,
    run: Run::ByEngine,
    summary: "The CRD does not serve this `apiVersion`.",
    effect: "The API server answers that it has no such resource. Against a built-in schema, which may not know every version, this only warns.",
    fix: "Use a served version. `crdgate migrate` moves manifests off old ones.",
    upstream: KUBERNETES,
    failing: widget!("metadata: {name: a}", "v2", "{type: object}"),
    passing: widget!("metadata: {name: a}", "v1", "{type: object}"),
};

pub static UNKNOWN_FIELD: Rule = Rule {
    id: "schema/unknown-field",
    severity: Error,
    run: Run::ByEngine,
    summary: "The schema does not declare this field.",
    effect: "The API server refuses the object under strict validation, which is kubectl's default, and otherwise drops the field without a word.",
    fix: "Correct the spelling or the indentation, or remove the field.",
    upstream: KUBERNETES,
    failing: pool!("metadata: {name: edge, lables: {tier: edge}}\nspec:\n  blocks: [{cidr: 192.0.2.0/24}]"),
    passing: GOOD_POOL,
};

pub static REQUIRED: Rule = Rule {
    id: "schema/required",
    severity: Error,
    run: Run::ByEngine,
    summary: "A required field is missing.",
    effect: "The API server refuses the object. A null counts as missing.",
    fix: "Add the field. If the object is a server-side-apply fragment, check it with `--patch`.",
    upstream: KUBERNETES,
    failing: route!("backendRefs: [{port: 80}]"),
    passing: route!("backendRefs: [{name: shop, port: 80}]"),
};

pub static TYPE: Rule = Rule {
    id: "schema/type",
    severity: Error,
    run: Run::ByEngine,
    summary: "A value has the wrong type.",
    effect: "The API server refuses the object.",
    fix: "Mind the quotes: YAML reads `No` as a boolean, `8080` as a number and `\"8080\"` as text.",
    upstream: KUBERNETES,
    failing: pool!("metadata: {name: edge}\nspec:\n  allowFirstLastIPs: No\n  blocks: [{cidr: 192.0.2.0/24}]"),
    passing: pool!("metadata: {name: edge}\nspec:\n  allowFirstLastIPs: \"No\"\n  blocks: [{cidr: 192.0.2.0/24}]"),
};

pub static VALUE: Rule = Rule {
    id: "schema/value",
    severity: Error,
    run: Run::ByEngine,
    summary: "A value is outside its enum, pattern, format, range, length or allowed forms.",
    effect: "The API server refuses the object, unless an update leaves the value as it was.",
    fix: "Use a value that meets the limit in the message.",
    upstream: KUBERNETES,
    failing: route!("backendRefs: [{name: shop, port: 80800}]"),
    passing: route!("backendRefs: [{name: shop, port: 8080}]"),
};

pub static DUPLICATE: Rule = Rule {
    id: "schema/duplicate",
    severity: Error,
    run: Run::ByEngine,
    summary: "A set repeats an item, or a map list repeats a key.",
    effect: "The API server refuses the object.",
    fix: "Remove one of the two items, or change its key.",
    upstream: KUBERNETES,
    failing: route!(
        "matches: [{headers: [{name: tier, value: a}, {name: tier, value: b}]}]\n      backendRefs: [{name: shop, port: 80}]"
    ),
    passing: route!(
        "matches: [{headers: [{name: tier, value: a}]}, {headers: [{name: tier, value: b}]}]\n      backendRefs: [{name: shop, port: 80}]"
    ),
};

pub static METADATA: Rule = Rule {
    id: "schema/metadata",
    severity: Error,
    run: Run::ByEngine,
    summary: "A name, namespace, label, annotation, finalizer or owner reference is not valid.",
    effect: "The API server refuses the object.",
    fix: "Use the form that the message gives.",
    upstream: KUBERNETES,
    failing: pool!("metadata: {name: Edge_Pool}\nspec:\n  blocks: [{cidr: 192.0.2.0/24}]"),
    passing: GOOD_POOL,
};

pub static CEL: Rule = Rule {
    id: "schema/cel",
    severity: Error,
    run: Run::ByEngine,
    summary: "One of the CRD's `x-kubernetes-validations` rules fails.",
    effect: "The API server refuses the object. Like it, crdgate runs these rules only once the object has no type, required, enum, format or size error.",
    fix: "The message is the CRD author's, and says what the rule wants.",
    upstream: KUBERNETES,
    failing: route!("backendRefs: [{name: shop}]"),
    passing: route!("backendRefs: [{name: shop, port: 80}]"),
};

pub static NOT_CHECKED: Rule = Rule {
    id: "schema/not-checked",
    severity: Warning,
    run: Run::ByEngine,
    summary: "The CRD has a rule that crdgate cannot run.",
    effect: "The API server still runs it, and may refuse the object. crdgate never does.",
    fix: "Confirm the object with `kubectl apply --dry-run=server`.",
    upstream: KUBERNETES,
    failing: widget!(
        "metadata: {name: a}\nspec: 1.2.3",
        "v1",
        "{type: string, x-kubernetes-validations: [{rule: 'semver(self).major() > 0'}]}"
    ),
    passing: widget!(
        "metadata: {name: a}\nspec: 1.2.3",
        "v1",
        "{type: string, x-kubernetes-validations: [{rule: \"self != ''\"}]}"
    ),
};

pub static MISSING: Rule = Rule {
    id: "schema/missing",
    severity: Warning,
    run: Run::ByEngine,
    summary: "No schema is loaded for this Gateway API, Envoy Gateway, Cilium or `lb.kilic.dev` kind.",
    effect: "Only the controller rules ran, so the API server may still refuse the object.",
    fix: "Pass `--crds` with a folder that `crdgate crds pull` filled, or `--cluster`.",
    upstream: "any",
    failing: "apiVersion: cilium.io/v2\nkind: CiliumNodeConfig\nmetadata: {name: a}",
    passing: GOOD_POOL,
};

pub static PRUNED_FIELD: Rule = Rule {
    id: "schema/pruned-field",
    severity: Warning,
    run: Run::ByEngine,
    summary: "The last-applied annotation holds a field that the schema does not declare.",
    effect: "The client did not ask for strict validation, so the API server dropped the field and stored the rest.",
    fix: "Correct or remove the field in the manifest, and apply with `--validate=strict`.",
    upstream: KUBERNETES,
    failing: widget!(
        "metadata:\n  name: a\n  annotations:\n    kubectl.kubernetes.io/last-applied-configuration: '{\"spec\": {\"szie\": 1}}'\nspec: {}",
        "v1",
        "{type: object, properties: {size: {type: integer}}}"
    ),
    passing: widget!(
        "metadata: {name: a}\nspec: {size: 1}",
        "v1",
        "{type: object, properties: {size: {type: integer}}}"
    ),
};
