//! Old versions that live on inside a cluster: in `managedFields`, owner references and
//! `storedVersions`.

use serde_json::Value;

use crate::engine::alias::deprecation;
use crate::engine::alias::upgrade;
use crate::engine::model::Shape;
use crate::engine::model::budget::Budget;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::finding::Finding;
use crate::engine::model::kind::Gvk;
use crate::engine::model::path::FieldPath;
use crate::engine::rules::old_versions::{LOCKED, OWNER, STORED_VERSION, WRITER};
use crate::engine::schema::{self, CrdVersion};
use crate::engine::snapshot::Snapshot;

/// How far a version is on its way out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum VersionStanding {
    Current,
    Old,
    /// `--next-crds` does not serve it.
    Ending,
    /// The CRD no longer has it.
    Dropped,
}

impl Snapshot {
    pub fn standing(&self, gvk: Gvk<'_>) -> VersionStanding {
        let crd = self.catalog.loaded(gvk.group, gvk.kind);
        let next = self
            .next_crds
            .as_ref()
            .and_then(|next| next.get(gvk.group, gvk.kind));
        let is_this = |version: &CrdVersion| version.name == gvk.version;
        if crd.is_some_and(|crd| !crd.versions.iter().any(is_this)) {
            return VersionStanding::Dropped;
        }
        if next.is_some_and(|next| next.served(gvk.version).is_none()) {
            return VersionStanding::Ending;
        }
        if crd.and_then(|crd| crd.storage()).is_some_and(is_this) {
            return VersionStanding::Current;
        }
        let is_unserved = crd.is_some_and(|crd| crd.served(gvk.version).is_none());
        let deprecation = deprecation::check(&self.enforcement.aliases, &self.catalog, gvk);
        if is_unserved || deprecation.is_some() {
            VersionStanding::Old
        } else {
            VersionStanding::Current
        }
    }

    pub fn check_stored(&self, object: &Value) -> Vec<Finding> {
        let root = Cursor::new(object);
        let mut findings = self.old_owners(root);
        findings.extend(
            Gvk::of(object)
                .into_iter()
                .flat_map(|gvk| self.old_writers(gvk, root)),
        );
        findings.extend(self.unfit_for_next_storage(object).into_iter().flatten());
        if schema::is_crd(object) {
            findings.extend(self.old_stored_versions(root));
        }
        findings
    }

    /// The next CRD may still serve the object's version while it stores another. The object can
    /// then still be applied, so these only warn.
    fn unfit_for_next_storage(&self, object: &Value) -> Option<Vec<Finding>> {
        let (gvk, next) = Gvk::of(object).zip(self.next_crds.as_ref())?;
        let crd = next.get(gvk.group, gvk.kind)?;
        let storage = crd
            .preferred()
            .filter(|storage| storage.name != gvk.version)?;
        let reported = schema::validate(crd, crd.served(gvk.version)?, object, None, Shape::Whole);
        let stored_as = Gvk {
            version: &storage.name,
            ..gvk
        };
        let findings = upgrade::check(
            next,
            &self.enforcement.aliases,
            stored_as,
            object,
            Shape::Whole,
            &reported,
            &Budget::default(),
        );
        let explain = |finding: Finding| {
            Finding {
                message: format!("once it is stored as {}, {}", storage.name, finding.message),
                ..finding
            }
            .doubted()
        };
        Some(findings.into_iter().map(explain).collect())
    }

    fn old_writers(&self, gvk: Gvk<'_>, root: Cursor<'_>) -> Vec<Finding> {
        let entries = root.at(&["metadata", "managedFields"]).items().enumerate();
        entries
            .filter_map(|(index, entry)| self.old_writer(gvk.kind, index, entry))
            .collect()
    }

    fn old_writer(&self, kind: &str, index: usize, entry: Cursor<'_>) -> Option<Finding> {
        let version = entry.get("apiVersion").str()?;
        let (rule, consequence) = match self.standing(Gvk::new(version, kind)) {
            VersionStanding::Current => return None,
            VersionStanding::Old => (
                &WRITER,
                "which is on its way out; migrate its manifests, then",
            ),
            VersionStanding::Ending => (
                &upgrade::NOT_SERVED,
                "which the next CRD does not serve; migrate its manifests, then",
            ),
            VersionStanding::Dropped => (
                &LOCKED,
                "which the CRD has dropped, so every server-side apply fails;",
            ),
        };
        let manager = entry.get("manager").str().unwrap_or_default();
        let message = format!(
            "{manager:?} last wrote this with {version}, {consequence} run crdgate audit --fix"
        );
        let path = FieldPath::of(&["metadata", "managedFields"]).index(index);
        Some(rule.finding(path.field("apiVersion"), message))
    }

    fn old_owners(&self, root: Cursor<'_>) -> Vec<Finding> {
        let owners = root
            .at(&["metadata", "ownerReferences"])
            .items()
            .enumerate();
        owners
            .filter_map(|(index, owner)| self.old_owner(index, owner))
            .collect()
    }

    fn old_owner(&self, index: usize, owner: Cursor<'_>) -> Option<Finding> {
        let gvk = Gvk::of(owner.value()?)
            .filter(|gvk| self.standing(*gvk) != VersionStanding::Current)?;
        let message = format!(
            "the owner is named as {} {}, which is on its way out; once it is gone, deleting the \
             owner leaves this object behind",
            gvk.api_version(),
            gvk.kind
        );
        let path = FieldPath::of(&["metadata", "ownerReferences"]).index(index);
        Some(OWNER.finding(path.field("apiVersion"), message))
    }

    fn old_stored_versions(&self, crd: Cursor<'_>) -> Vec<Finding> {
        let spec = crd.get("spec");
        let storage = spec
            .get("versions")
            .items()
            .find(|version| version.get("storage").bool() == Some(true));
        let next = || {
            self.next_crds
                .as_ref()?
                .get(spec.get("group").str()?, spec.at(&["names", "kind"]).str()?)
        };
        let stored = |(index, version): (usize, Cursor<'_>)| {
            let version = version.str()?;
            let path = FieldPath::of(&["status", "storedVersions"]).index(index);
            let is_storage = storage.and_then(|storage| storage.get("name").str()) == Some(version);
            let fix = if is_storage {
                "upgrade to a release that has both versions first"
            } else {
                "run crdgate audit --fix"
            };
            if next().is_some_and(|next| next.versions.iter().all(|kept| kept.name != version)) {
                let message = format!(
                    "objects may be stored as {version}, so the next CRD, which lacks it, would \
                     be refused; {fix}"
                );
                return Some(upgrade::NOT_SERVED.finding(path, message));
            }
            let message = format!(
                "objects may still be stored as {version}, which blocks a CRD that removes it; \
                 {fix}"
            );
            (!is_storage).then(|| STORED_VERSION.finding(path, message))
        };
        crd.at(&["status", "storedVersions"])
            .items()
            .enumerate()
            .filter_map(stored)
            .collect()
    }
}
