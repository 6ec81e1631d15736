//! Finds an object's schema, and says so when there is none.

use std::borrow::Cow;

use serde_json::Value;

use super::normalize::{UnknownField, normalize, unknown_fields_within};
use super::table::{MISSING, PRUNED_FIELD, VERSION};
use super::validation::{Verdict, validate_and_admit};
use super::{Catalog, Crd, CrdVersion, SchemaSource, builtin};
use crate::engine::model::Shape;
use crate::engine::model::budget::Budget;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::finding::Finding;
use crate::engine::model::json;
use crate::engine::model::kind::{FAMILY_GROUPS, Gvk, Kind};
use crate::engine::model::path::FieldPath;
use crate::engine::model::spelling::closest;

const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// The verdict has the object [as admitted](as_admitted), or none.
pub fn judge<'a>(
    catalog: &Catalog,
    gvk: Gvk<'_>,
    object: &'a Value,
    old: Option<&Value>,
    shape: Shape,
    budget: &Budget,
) -> Verdict<'a> {
    let Some(crd) = catalog.get(gvk.group, gvk.kind) else {
        if let Some(finding) = mistyped_group(gvk) {
            return vec![finding].into();
        }
        // EnvoyGateway is the controller's configuration file, for which there is no CRD to load.
        let has_crd = FAMILY_GROUPS.contains(&gvk.group) && gvk.kind != "EnvoyGateway";
        return Vec::from_iter(has_crd.then(|| no_schema(catalog, gvk))).into();
    };
    let Some(version) = crd.served(gvk.version) else {
        let finding = VERSION.finding(FieldPath::of(&["apiVersion"]), not_served(crd, gvk));
        return match crd.source {
            SchemaSource::BuiltIn => vec![finding.doubted()].into(),
            SchemaSource::Cluster | SchemaSource::File => vec![finding].into(),
        };
    };
    let mut verdict = validate_and_admit(crd, version, object, old, shape, budget);
    let pruned = pruned_fields(crd, version, object, budget);
    verdict.findings.extend(pruned);
    // A built-in schema is not what the cluster prunes by.
    verdict
        .admitted
        .take_if(|_| crd.source == SchemaSource::BuiltIn);
    verdict
}

/// The object as a webhook would get it: with its CRD's defaults, and without the fields that the
/// CRD prunes.
pub fn as_admitted<'a>(catalog: &Catalog, gvk: Gvk<'_>, object: &'a Value) -> Cow<'a, Value> {
    let crd = catalog.loaded(gvk.group, gvk.kind);
    let version = crd.and_then(|crd| crd.served(gvk.version));
    // Nothing of this work outlives the rules, and `judge` has reported a default that does not
    // fit.
    let budget = Budget::default();
    match version.map(|version| normalize(version.node(), object, Shape::Whole, &budget)) {
        Some(Ok((admitted, _))) => admitted,
        Some(Err(_)) | None => Cow::Borrowed(object),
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

/// Other projects use these kinds' names too, so only a group that is nearly right counts.
fn mistyped_group(gvk: Gvk<'_>) -> Option<Finding> {
    let kinds = Kind::ALL.iter().map(|kind| (kind.group(), kind.name()));
    let natives = builtin::kubernetes::types().map(|native| (native.group, native.kind));
    let (group, _) = kinds.chain(natives).find(|(_, kind)| *kind == gvk.kind)?;
    let is_filled_in_later = gvk.version.contains(['$', '[']);
    if group == gvk.group || FAMILY_GROUPS.contains(&gvk.group) || is_filled_in_later {
        return None;
    }
    let is_near = gvk.group.len() <= group.len() + 4
        && strsim::osa_distance(group, gvk.group) <= (group.len() / 4).min(4);
    let is_part = group.ends_with(gvk.group) || group.starts_with(gvk.group);
    let meant = match group {
        "" => "v1".to_owned(),
        group => format!("{group}/{}", gvk.version),
    };
    let message = format!(
        "no known API has a {} in {}; did you mean {meant}?",
        gvk.kind,
        gvk.api_version()
    );
    (is_near || is_part || gvk.group == "core")
        .then(|| MISSING.finding(FieldPath::of(&["apiVersion"]), message))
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
    let nearest = closest(gvk.kind, loaded.chain(known.collect::<Vec<_>>()));
    let message = format!(
        "no schema for {}, so only the controller rules ran",
        gvk.kind
    );
    let finding = MISSING.finding(FieldPath::of(&["kind"]), message);
    match nearest.filter(|nearest| *nearest != gvk.kind) {
        Some(nearest) => finding.with_help(format!(
            "Did you mean {nearest}? If not, load its CRD with --crds or --cluster."
        )),
        None => finding,
    }
}

/// Fields that the client sent and the API server dropped before any webhook saw them.
fn pruned_fields(crd: &Crd, version: &CrdVersion, object: &Value, budget: &Budget) -> Vec<Finding> {
    let annotation = Cursor::new(object)
        .at(&["metadata", "annotations", LAST_APPLIED])
        .str();
    let Some(Ok(applied)) = annotation.map(|text| json::parse::<Value>(text.as_bytes())) else {
        return Vec::new();
    };
    let version = Gvk::of(&applied)
        .and_then(|gvk| crd.served(gvk.version))
        .unwrap_or(version);
    unknown_fields_within(version.node(), &applied, budget)
        .into_iter()
        .filter(|field| field.path.resolve(object).is_none())
        .map(pruned_field)
        .collect()
}

fn pruned_field(field: UnknownField) -> Finding {
    let hint = match field.suggestion {
        Some(suggestion) => suggestion.to_string(),
        None => "remove it from the manifest".to_owned(),
    };
    let message = format!("the API server dropped this unknown field, so it has no effect; {hint}");
    PRUNED_FIELD.finding(field.path, message)
}
