//! Any sequence of writes that succeeds without the mutating hook succeeds with it.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::objects::{named, object, ownership, plural};
use crate::support::{ControlPlane, Gate, Reply, crds, eventually};

const SEQUENCES: u64 = 25;
const WRITES: usize = 10;

const OLD: &str = "v1beta1";
const NEW: &str = "v1";

/// A kind for each way in which two versions differ. `extra` is a field of the spec and of its
/// lists' items.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Same,
    /// Only the new version has `extra`.
    Grown,
    /// Only the new version has `extra`, with a default.
    Filled,
    /// Only the old version has `extra`.
    Shrunk,
    /// Only the old version has `extra`, with a default, as Cilium's `peerConfigRef.kind` has.
    Defaulted,
    /// The new version replaces whole a list that the old one merges by key.
    Relisted,
}

const KINDS: [Kind; 6] = [
    Kind::Same,
    Kind::Grown,
    Kind::Filled,
    Kind::Shrunk,
    Kind::Defaulted,
    Kind::Relisted,
];

impl Kind {
    fn name(self) -> String {
        format!("{self:?}")
    }

    fn extra(self, version: &str) -> Option<Value> {
        match (self, version) {
            (Self::Grown, NEW) | (Self::Shrunk, OLD) => Some(json!({"type": "integer"})),
            (Self::Filled, NEW) | (Self::Defaulted, OLD) => {
                Some(json!({"type": "integer", "default": 1}))
            }
            _ => None,
        }
    }

    fn version(self, version: &str) -> Value {
        let mut fields = json!({"id": {"type": "integer"}, "size": {"type": "integer"}});
        if let Some(extra) = self.extra(version) {
            fields["extra"] = extra;
        }
        let item = json!({"type": "object", "required": ["id"], "properties": fields});
        fields["atomic"] = json!({"type": "array", "items": item});
        fields["keyed"] = fields["atomic"].clone();
        if (self, version) != (Self::Relisted, NEW) {
            fields["keyed"]["x-kubernetes-list-type"] = json!("map");
            fields["keyed"]["x-kubernetes-list-map-keys"] = json!(["id"]);
        }
        crds::version(version, json!({"type": "object", "properties": fields}))
    }

    fn crd(self) -> Value {
        let versions = vec![self.version(OLD), self.version(NEW)];
        crds::crd("example.com", &self.name(), "Namespaced", versions)
    }
}

#[derive(Debug)]
struct Write {
    version: &'static str,
    manager: &'static str,
    method: Method,
    spec: Value,
}

#[derive(Clone, Copy, Debug)]
enum Method {
    Apply,
    ForcedApply,
    Merge,
    Annotate,
    /// Reads the object and puts it back with another `size`.
    Replace,
}

fn random_fields(random: &mut Rng, has_extra: bool) -> Value {
    let mut fields = json!({});
    if random.bool() {
        fields["size"] = random.u8(1..3).into();
    }
    if has_extra && random.u8(..3) == 0 {
        fields["extra"] = random.u8(1..3).into();
    }
    fields
}

fn random_write(random: &mut Rng, kind: Kind) -> Write {
    let version = random.choice([OLD, OLD, NEW]).unwrap();
    let has_extra = kind.extra(version).is_some();
    let mut spec = random_fields(random, has_extra);
    for list in ["atomic", "keyed"] {
        if random.bool() {
            let mut item = random_fields(random, has_extra);
            item["id"] = random.u8(1..3).into();
            spec[list] = json!([item]);
        }
    }
    let methods = [
        Method::Apply,
        Method::Apply,
        Method::Apply,
        Method::ForcedApply,
        Method::Merge,
        Method::Annotate,
        Method::Replace,
    ];
    Write {
        version,
        manager: random.choice(["gitops", "gitops", "editor"]).unwrap(),
        method: random.choice(methods).unwrap(),
        spec,
    }
}

fn send(gate: &Gate, kind: Kind, namespace: &str, name: &str, write: &Write) -> Reply {
    let api = &gate.plane.api;
    let api_version = format!("example.com/{}", write.version);
    let manifest = object(
        &api_version,
        &kind.name(),
        &format!("{namespace}/{name}"),
        write.spec.clone(),
    );
    let query = format!("fieldManager={}", write.manager);
    let path = format!(
        "/apis/{api_version}/namespaces/{namespace}/{}/{name}?{query}",
        plural(&kind.name())
    );
    let merge = |patch: Value| api.send("PATCH", &path, "merge-patch+json", Some(&patch));
    match write.method {
        Method::Apply => api.apply_with(&query, &manifest),
        Method::ForcedApply => api.apply_with(&format!("{query}&force=true"), &manifest),
        Method::Merge => merge(json!({"spec": write.spec})),
        Method::Annotate => {
            merge(json!({"metadata": {"annotations": {"note": write.spec.to_string()}}}))
        }
        Method::Replace => {
            let mut stored = api.get(&manifest).body;
            stored["spec"]["size"] = json!(3);
            api.send("PUT", &path, "json", Some(&stored))
        }
    }
}

/// Returns how many writes succeeded, and how many of those left other owners with the hook.
fn compare(gate: &Gate, kind: Kind, seed: u64) -> [usize; 2] {
    let mut random = Rng::with_seed(seed);
    let name = format!("seed-{seed}");
    let mut done = Vec::new();
    let mut rewritten = 0;

    for _ in 0..WRITES {
        let write = random_write(&mut random, kind);
        let without = send(gate, kind, "default", &name, &write);
        if !without.is_ok() {
            continue;
        }
        let with = send(gate, kind, "hooked", &name, &write);
        done.push(write);
        assert!(
            with.is_ok(),
            "{kind:?}, seed {seed}: {} after {done:?}",
            with.said
        );
        assert_eq!(
            with.body["spec"], without.body["spec"],
            "{kind:?}, seed {seed}: {done:?}"
        );
        rewritten += usize::from(ownership(&with.body) != ownership(&without.body));
    }
    [done.len(), rewritten]
}

#[test]
#[ignore = "needs kube-apiserver: it alone keeps managedFields"]
fn the_hook_fails_no_write_and_changes_no_spec() {
    let plane = ControlPlane::start();
    plane.api.install(&KINDS.map(Kind::crd));
    plane.api.apply(&named("v1", "Namespace", "hooked")).ok();
    let webhook = json!({
        "extraResources": {"example.com": KINDS.map(|kind| plural(&kind.name()))},
        "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "hooked"}},
    });
    let gate = Gate::start_on(plane, json!({"webhook": webhook}), 1);
    let probe = object(
        "example.com/v1beta1",
        "Same",
        "hooked/probe",
        json!({"size": 1}),
    );
    eventually(
        || ownership(&gate.plane.api.dry_run(&probe).body),
        |owners| *owners == ["gitops v1: size"],
    );

    let sequences = std::env::var("SEQUENCES").map_or(SEQUENCES, |count| count.parse().unwrap());
    for kind in KINDS {
        let counts: Vec<_> = (0..sequences)
            .map(|seed| compare(&gate, kind, seed))
            .collect();
        let succeeded: usize = counts.iter().map(|[succeeded, _]| succeeded).sum();
        let rewritten: usize = counts.iter().map(|[_, rewritten]| rewritten).sum();
        println!("{kind:?}: {succeeded} writes succeeded, {rewritten} with a rewrite");
        assert!(succeeded > counts.len() * WRITES / 3);
        assert_eq!(rewritten > 0, kind == Kind::Same, "{kind:?}");
    }
}
