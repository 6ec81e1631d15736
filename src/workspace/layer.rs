//! What one kustomization, Flux Kustomization or Application does to the objects below it.

use std::sync::Arc;

use serde_json::Value;

use super::change::{Change, Effect};
use super::files::Role;
use super::spelling::{annotations, respell};
use super::variables::{Filling, Variables};
use crate::engine::model::cursor::Cursor;
use crate::engine::model::kind::{Gvk, Kind, Scope};
use crate::engine::model::unknown;
use crate::engine::schema;

const SUBSTITUTE: &str = "kustomize.toolkit.fluxcd.io/substitute";

#[derive(Default)]
pub struct Layer {
    pub namespace: Option<Placement>,
    pub changes: Vec<Change>,
    /// It adds a prefix or suffix to names.
    pub renames: bool,
    /// It has kustomize's `vars`, which are written `$(NAME)`.
    pub has_vars: bool,
    /// Argo CD applies a plain folder without kustomize.
    pub skips_kustomize: bool,
    pub variables: Option<Variables>,
    /// The one that is applied next.
    pub outer: Option<Arc<Layer>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Placement {
    Always(String),
    /// For objects that name no namespace.
    ByDefault(String),
    Unknown,
    UnknownByDefault,
}

pub fn chain(innermost: Option<&Layer>) -> impl Iterator<Item = &Layer> {
    std::iter::successors(innermost, |layer| layer.outer.as_deref())
}

/// The namespace of an object that a build makes by itself, and that may state its `own`.
pub fn namespace_of(innermost: Option<&Layer>, own: Option<&str>) -> Value {
    let placements = chain(innermost).filter_map(|layer| layer.namespace.as_ref());
    placements.fold(own.into(), |current, one| one.place(current))
}

impl Placement {
    fn place(&self, current: Value) -> Value {
        let is_unset = current.is_null() || current == "";
        match self {
            Self::ByDefault(_) | Self::UnknownByDefault if !is_unset => current,
            Self::Always(name) | Self::ByDefault(name) => name.as_str().into(),
            Self::Unknown | Self::UnknownByDefault => unknown::value(),
        }
    }

    fn apply(&self, object: &mut Value) {
        let field = match Kind::of(object) {
            // kustomize renames a Namespace, which is why people write `name: _`.
            Some(Kind::Namespace) if matches!(self, Self::Always(_) | Self::Unknown) => "name",
            Some(kind) if kind.scope() == Scope::Cluster => return,
            _ => "namespace",
        };
        if let Some(Value::Object(metadata)) = object.get_mut("metadata") {
            let current = metadata.entry(field).or_insert(Value::Null);
            *current = self.place(current.take());
        }
    }
}

/// The changes that may select an object, innermost first.
pub fn changes_of<'a>(innermost: Option<&'a Layer>, object: &Value) -> Vec<&'a Change> {
    let mut changes = Vec::new();
    let has_changes = chain(innermost).any(|layer| !layer.changes.is_empty());
    let Some(gvk) = Gvk::of(object).filter(|_| has_changes) else {
        return changes;
    };
    let metadata = Cursor::new(object).get("metadata");
    let mut name = metadata.get("name").str();
    let own_namespace = metadata.get("namespace").str();
    let mut namespaces = vec![own_namespace.unwrap_or("default").to_owned()];
    for layer in chain(innermost) {
        match &layer.namespace {
            Some(Placement::Always(set) | Placement::ByDefault(set)) => {
                namespaces.push(set.clone())
            }
            Some(Placement::Unknown | Placement::UnknownByDefault) => namespaces.clear(),
            None => {}
        }
        name = name.filter(|_| !layer.renames);
        let selects = |change: &&Change| change.target.may_select(gvk, name, &namespaces);
        changes.extend(layer.changes.iter().filter(selects));
    }
    changes
}

/// `document` is the text that the object was read from. `None` if a patch deletes the object.
pub fn apply(
    innermost: Option<&Layer>,
    mut object: Value,
    document: &str,
    role: Role,
) -> Option<Value> {
    if Gvk::of(&object).is_none() {
        return Some(object);
    }
    if role == Role::Patch || chain(innermost).any(|layer| !layer.skips_kustomize) {
        respell(&mut object, document);
    }
    for change in changes_of(innermost, &object) {
        for effect in &change.effects {
            match effect {
                Effect::Delete if change.target.is_narrower => {}
                Effect::Delete => return None,
                _ => effect.apply(&mut object),
            }
        }
    }
    for placement in chain(innermost).filter_map(|layer| layer.namespace.as_ref()) {
        placement.apply(&mut object);
    }
    // Whether references follow a new name depends on kustomize's `configurations`.
    if chain(innermost).any(|layer| layer.renames)
        && Kind::of(&object) != Some(Kind::Namespace)
        && let Some(name) = object.pointer_mut("/metadata/name")
    {
        *name = unknown::value();
    }
    // A CRD's descriptions and rules hold anything.
    if !schema::is_crd(&object) {
        fill(innermost, &mut object, document, role);
    }
    Some(object)
}

fn fill(innermost: Option<&Layer>, object: &mut Value, document: &str, role: Role) {
    let metadata = Cursor::new(object).get("metadata");
    let is_disabled = |map| metadata.at(&[map, SUBSTITUTE]).str() == Some("disabled");
    let substitutes = !is_disabled("annotations") && !is_disabled("labels");
    let none = Variables::default();
    let variables = chain(innermost).find_map(|layer| layer.variables.as_ref());
    let placeholders: &[&str] = match role {
        _ if chain(innermost).any(|layer| layer.has_vars) => &["$("],
        // What no build lists may be the input of any tool.
        Role::Found if innermost.is_none() => &["{{", "$("],
        Role::Patch => &["$("],
        _ => &[],
    };
    let filling = Filling {
        variables: substitutes.then_some(variables.unwrap_or(&none)),
        placeholders,
        document,
    };
    filling.apply(object);
    if role == Role::Patch || innermost.is_some() && document.contains("${") {
        blur_typed_annotations(object);
    }
}

/// Whether a substituted number keeps its quotes there depends on the version of kustomize.
fn blur_typed_annotations(object: &mut Value) {
    for value in annotations(object).filter(|value| value.is_number() || value.is_boolean()) {
        *value = unknown::value();
    }
}
