//! Finds an object's schema, and says so when there is none.

use std::borrow::Cow;

use serde_json::Value;

use super::normalize::normalize;
use super::table::{MISSING, PRUNED_FIELD, VERSION};
use super::{Catalog, Crd, CrdVersion, Source, UnknownField, unknown_fields, validate};
use crate::engine::model::Shape;
use crate::engine::model::budget::Budget;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::finding::Finding;
use crate::engine::model::kind::{FAMILY_GROUPS, Gvk, Kind};
use crate::engine::model::path::FieldPath;
use crate::engine::model::spelling::closest;

const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

pub fn judge(
    catalog: &Catalog,
    gvk: Gvk<'_>,
    object: &Value,
    old: Option<&Value>,
    shape: Shape,
    _budget: &Budget,
) -> Vec<Finding> {
    let Some(crd) = catalog.get(gvk.group, gvk.kind) else {
        // EnvoyGateway is the controller's configuration file, for which there is no CRD to load.
        let has_crd = FAMILY_GROUPS.contains(&gvk.group) && gvk.kind != "EnvoyGateway";
        return has_crd
            .then(|| no_schema(catalog, gvk))
            .into_iter()
            .collect();
    };
    let Some(version) = crd.served(gvk.version) else {
        let finding = VERSION.finding(FieldPath::of(&["apiVersion"]), not_served(crd, gvk));
        return vec![if crd.source == Source::BuiltIn {
            finding.doubted()
        } else {
            finding
        }];
    };
    let mut findings = validate(crd, version, object, old, shape);
    findings.extend(pruned_fields(crd, version, object));
    findings
}

/// The object as a webhook would get it: with its CRD's defaults, and without the fields that the CRD prunes.
pub fn as_admitted<'a>(
    catalog: &Catalog,
    gvk: Gvk<'_>,
    object: &'a Value,
    shape: Shape,
) -> Cow<'a, Value> {
    let crd = catalog.loaded(gvk.group, gvk.kind);
    match crd.and_then(|crd| crd.served(gvk.version)) {
        Some(version) => normalize(version.node(), object, shape).0,
        None => Cow::Borrowed(object),
    }
}

pub fn not_served(crd: &Crd, gvk: Gvk<'_>) -> String {
    let served: Vec<_> = crd
        .versions
        .iter()
        .filter(|version| version.served)
        .map(|version| &*version.name)
        .collect();
    format!(
        "{} is not served as {}; the served versions are {}",
        gvk.kind,
        gvk.api_version(),
        served.join(", ")
    )
}

fn no_schema(catalog: &Catalog, gvk: Gvk<'_>) -> Finding {
    let loaded = catalog
        .all_loaded()
        .filter(|crd| crd.group == gvk.group)
        .map(|crd| crd.kind.as_str());
    let known = Kind::ALL
        .iter()
        .filter(|kind| kind.group() == gvk.group)
        .map(|kind| kind.name());
    let hint = match closest(gvk.kind, loaded.chain(known.collect::<Vec<_>>()))
        .filter(|nearest| *nearest != gvk.kind)
    {
        Some(nearest) => format!("did you mean {nearest}? If not, load"),
        None => "load".to_owned(),
    };
    let message = format!(
        "no schema for {}, so only the controller rules ran; {hint} its CRD with --crds (see `crdgate crds pull`) or --cluster",
        gvk.kind
    );
    MISSING.finding(FieldPath::of(&["kind"]), message)
}

/// Fields that the client sent and the API server dropped before any webhook saw them.
fn pruned_fields(crd: &Crd, version: &CrdVersion, object: &Value) -> Vec<Finding> {
    let annotation = Cursor::new(object)
        .at(&["metadata", "annotations", LAST_APPLIED])
        .str();
    let Some(Ok(applied)) =
        annotation.map(|text| crate::engine::model::json::parse::<Value>(text.as_bytes()))
    else {
        return Vec::new();
    };
    let version = Gvk::of(&applied)
        .and_then(|gvk| crd.served(gvk.version))
        .unwrap_or(version);
    let pruned = unknown_fields(version.node(), &applied)
        .into_iter()
        .filter(|field| field.path.resolve(object).is_none());
    let finding = |UnknownField { path, suggestion }| {
        let hint = suggestion.map_or("remove it from the manifest".to_owned(), |name| {
            format!("did you mean {name:?}?")
        });
        PRUNED_FIELD.finding(
            path,
            format!("the API server dropped this unknown field, so it has no effect; {hint}"),
        )
    };
    pruned.map(finding).collect()
}
