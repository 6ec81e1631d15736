//! The rules that only `audit` reports. `engine::old_versions` finds their faults.

use crate::engine::model::finding::Severity;
use crate::engine::model::rule::Rule;

pub static RULES: &[&Rule] = &[&WRITER, &LOCKED, &OWNER, &STORED_VERSION];

const UPSTREAM: &str = "Kubernetes 1.34; only `crdgate audit` reports it";

pub static WRITER: Rule = Rule {
    id: "deprecated/writer",
    severity: Severity::Warning,
    summary: "A manager last wrote this object with an old version.",
    effect: "Once the CRD drops that version, every server-side apply to the object fails. If \
             `--next-crds` drops it, this is `upgrade/not-served`.",
    fix: "Migrate that manager's manifests, then run `crdgate audit --fix`.",
    upstream: UPSTREAM,
};

pub static LOCKED: Rule = Rule {
    id: "deprecated/locked",
    severity: Severity::Error,
    summary: "A manager last wrote this object with a version that the CRD has dropped.",
    effect: "Every server-side apply to the object fails, and any other write wipes its field \
             ownership.",
    fix: "Run `crdgate audit --fix` before anything else writes to it.",
    upstream: UPSTREAM,
};

pub static OWNER: Rule = Rule {
    id: "deprecated/owner-reference",
    severity: Severity::Warning,
    summary: "An owner reference names an old version.",
    effect: "Once that version is not served, the garbage collector cannot look the owner up, and \
             deleting it leaves this object behind.",
    fix: "Upgrade the controller that set the reference, or edit its `apiVersion`.",
    upstream: UPSTREAM,
};

pub static STORED_VERSION: Rule = Rule {
    id: "deprecated/stored-version",
    severity: Severity::Warning,
    summary: "A CRD's `storedVersions` lists a version other than its storage version.",
    effect: "The API server refuses a CRD upgrade that removes the version. If `--next-crds` \
             removes it, this is `upgrade/not-served`.",
    fix: "Run `crdgate audit --fix`, which stores every object again and then trims the list.",
    upstream: UPSTREAM,
};
