//! The output of `pulumi preview --json`, which holds each resource before and after a change.

use std::collections::BTreeMap;

use serde_json::Value;

use super::Manifest;
use crate::engine::model::Shape;
use crate::workspace::origin::Traced;

/// Which side of a preview is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Moment {
    Before,
    #[default]
    After,
}

pub fn is_preview(value: &Value) -> bool {
    let first_step = value.get("steps").and_then(|steps| steps.get(0));
    first_step.is_some_and(|step| step.get("urn").is_some() && step.get("op").is_some())
}

pub fn objects(preview: &Traced, moment: Moment) -> Vec<Manifest> {
    let side = match moment {
        Moment::Before => "oldState",
        Moment::After => "newState",
    };
    let mut objects = Vec::new();
    // A replacement is several steps for one resource.
    let mut positions = BTreeMap::new();
    for step in preview.list("steps") {
        let state = step.at(&[side]);
        let (Some(urn), Some(object)) = (step.text(&["urn"]), object_of(&state)) else {
            continue;
        };
        let position = *positions.entry(urn.to_owned()).or_insert(objects.len());
        match objects.get_mut(position) {
            Some(earlier) => *earlier = object,
            None => objects.push(object),
        }
    }
    objects
}

/// `None` for a provider, a component or a resource of another cloud.
fn object_of(state: &Traced) -> Option<Manifest> {
    let type_name = state.text(&["type"])?.strip_prefix("kubernetes:")?;
    let object = state.at(&["inputs"]);
    let kind = object.text(&["apiVersion"]).and(object.text(&["kind"]))?;
    // Only the type tells a patch: its inputs have the plain kind.
    let is_patch = type_name.ends_with("Patch") && !kind.ends_with("Patch");
    Some(Manifest {
        shape: if is_patch { Shape::Patch } else { Shape::Whole },
        is_from_pulumi: true,
        ..object.into()
    })
}
