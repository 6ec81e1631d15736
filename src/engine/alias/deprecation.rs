//! The `deprecated/version` rule.

use super::AliasMap;
use crate::engine::model::finding::{Finding, Severity};
use crate::engine::model::kind::Gvk;
use crate::engine::model::path::FieldPath;
use crate::engine::model::rule::Rule;
use crate::engine::schema::Catalog;

pub static VERSION: Rule = Rule {
    id: "deprecated/version",
    severity: Severity::Warning,
    summary: "This `apiVersion` or kind is deprecated, superseded or removed.",
    effect: "Once the CRD drops the version, the manifest cannot be applied, and an object that \
             was last written with it fails every server-side apply.",
    fix: "Run `crdgate migrate --write` on the manifest. `crdgate aliases` lists the successors.",
    upstream: "Cilium 1.13 to 1.20, Gateway API 0.5 to 1.6, and any loaded CRD that marks a \
               version as deprecated",
};

pub fn check(aliases: &AliasMap, catalog: &Catalog, sent: Gvk<'_>) -> Option<Finding> {
    let crd = catalog.loaded(sent.group, sent.kind);
    let version = crd.and_then(|crd| crd.served(sent.version));
    let marked = version.is_some_and(|version| version.deprecated);
    let note = aliases
        .get(sent)
        .filter(|alias| alias.is_due)
        .map(|alias| alias.note.as_str())
        .or(marked.then_some("deprecated"))?;

    let successors = aliases.successors(catalog, sent);
    let available = |to: &&Gvk<'_>| {
        catalog
            .loaded(to.group, to.kind)
            .is_none_or(|crd| crd.served(to.version).is_some())
    };
    let advice = match successors.iter().rfind(available) {
        Some(to) if to.kind == sent.kind => {
            format!("; use {} (crdgate migrate does this)", to.api_version())
        }
        Some(to) => format!(
            "; use {} {} (crdgate migrate does this)",
            to.api_version(),
            to.kind
        ),
        // These CRDs are from before the successor, so there is nothing to move to yet.
        None if !successors.is_empty() && !marked => return None,
        None => String::new(),
    };
    let message = format!("{} {} is {note}{advice}", sent.api_version(), sent.kind);
    Some(VERSION.finding(FieldPath::of(&["apiVersion"]), message))
}
