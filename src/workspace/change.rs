//! What a patch or transformer may touch. It is not carried out: what it touches becomes unknown.

use regex::Regex;
use serde_json::{Map, Value};

use super::files::FileId;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::kind::Gvk;
use crate::engine::model::path::FieldPath;
use crate::engine::model::unknown;

/// Map keys and list indexes. `*` is every item of a list.
pub type Steps = Vec<String>;

pub struct Change {
    pub target: Target,
    pub effects: Vec<Effect>,
    pub written: Written,
}

#[derive(Clone, PartialEq)]
pub enum Effect {
    /// The value here becomes another.
    Replace(Steps),
    /// Anything may happen here, even to whether there is a value.
    Disturb(Steps),
    Set(Steps, String),
    /// Patches that a Flux Kustomization gets from its parent, and applies besides its own.
    AddPatches(Steps, Vec<Value>),
    Delete,
}

/// Where a change names the type of its objects, which a migration must keep in step.
#[derive(Clone, Default, PartialEq)]
pub struct Written {
    /// A `target` or `select`: its file, its document's offset, and its path.
    pub target: Option<(FileId, usize, FieldPath)>,
    /// A strategic merge patch in a file: that file, and its document's offset.
    pub fragment: Option<(FileId, usize)>,
}

/// A selector of kustomize. Label and annotation selectors are taken to match.
#[derive(Clone, Default)]
pub struct Target {
    group: Option<Pattern>,
    version: Option<Pattern>,
    kind: Option<Pattern>,
    name: Option<Pattern>,
    /// Whether it picks fewer objects than the fields above say.
    pub is_narrower: bool,
    namespace: Option<Pattern>,
}

#[derive(Clone)]
enum Pattern {
    /// Most patterns are only names, and compiling one costs more than reading its file.
    OneOf(Vec<String>),
    Regex(Regex),
}

impl Pattern {
    fn read(field: Cursor<'_>) -> Option<Self> {
        let text = field
            .str()
            .filter(|text| !matches!(*text, "" | ".*") && !text.contains("${"))?;
        if text.contains(['*', '(', '[', '+', '?', '^', '$', '\\']) {
            Regex::new(&format!("^(?:{text})$")).ok().map(Self::Regex)
        } else {
            Some(Self::OneOf(text.split('|').map(str::to_owned).collect()))
        }
    }
}

fn allows(pattern: Option<&Pattern>, text: &str) -> bool {
    match pattern {
        None => true,
        Some(Pattern::OneOf(names)) => names.iter().any(|name| name == text),
        Some(Pattern::Regex(regex)) => regex.is_match(text),
    }
}

impl Target {
    pub fn read(target: Cursor<'_>) -> Self {
        let field = |name| Pattern::read(target.get(name));
        let narrowing = ["labelSelector", "annotationSelector"];
        Self {
            group: field("group"),
            version: field("version"),
            kind: field("kind"),
            name: field("name"),
            namespace: field("namespace"),
            is_narrower: narrowing.iter().any(|name| target.get(name).exists()),
        }
    }

    /// The object that a strategic merge patch with no target names.
    pub fn named_by(patch: &Value) -> Self {
        let gvk = Gvk::of(patch);
        let literal = |text: &str| Pattern::OneOf(vec![text.to_owned()]);
        let metadata = Cursor::new(patch).get("metadata");
        Self {
            group: gvk.map(|gvk| literal(gvk.group)),
            version: gvk.map(|gvk| literal(gvk.version)),
            kind: gvk.map(|gvk| literal(gvk.kind)),
            name: metadata.get("name").str().map(literal),
            namespace: metadata.get("namespace").str().map(literal),
            is_narrower: false,
        }
    }

    pub fn of_kinds(kinds: &str) -> Self {
        Self::read(Cursor::new(&serde_json::json!({"kind": kinds})))
    }

    pub fn takes_type(&self, gvk: Gvk<'_>) -> bool {
        allows(self.kind.as_ref(), gvk.kind)
            && allows(self.group.as_ref(), gvk.group)
            && allows(self.version.as_ref(), gvk.version)
    }

    /// A name that is not known may be any.
    pub fn takes_name(&self, name: Option<&str>) -> bool {
        name.is_none_or(|name| allows(self.name.as_ref(), name))
    }

    /// kustomize matches each name and namespace that an object has had.
    pub fn may_select(&self, gvk: Gvk<'_>, name: Option<&str>, namespaces: &[String]) -> bool {
        let in_namespace = |one: &String| allows(self.namespace.as_ref(), one);
        self.takes_type(gvk)
            && self.takes_name(name)
            && (namespaces.is_empty() || namespaces.iter().any(in_namespace))
    }
}

pub fn steps(parts: &[&str]) -> Steps {
    parts.iter().map(|part| (*part).to_owned()).collect()
}

fn patches() -> Steps {
    steps(&["spec", "patches"])
}

/// Of a JSON patch, which is a list, or of a strategic merge patch.
pub fn effects_of(patch: &Value) -> Vec<Effect> {
    let mut effects = Vec::new();
    match patch {
        Value::Array(operations) => operations
            .iter()
            .for_each(|operation| add_operation(Cursor::new(operation), &mut effects)),
        _ if patch["$patch"] == "delete" => effects.push(Effect::Delete),
        Value::Object(fields) => {
            for (name, field) in fields {
                match name.as_str() {
                    "apiVersion" | "kind" => {}
                    "$patch" => effects.push(Effect::Disturb(steps(&["spec"]))),
                    _ => add_merged(field, steps(&[name]), &mut effects),
                }
            }
        }
        _ => {}
    }
    effects
}

fn add_operation(operation: Cursor<'_>, effects: &mut Vec<Effect>) {
    let verb = operation.get("op").str().unwrap_or_default();
    let moved = operation.get("from").str().filter(|_| verb == "move");
    let path = operation.get("path").str().filter(|_| verb != "test");
    for pointer in path.into_iter().chain(moved) {
        let unescape = |token: &str| token.replace("~1", "/").replace("~0", "~");
        let mut steps: Steps = pointer.split('/').skip(1).map(unescape).collect();
        if let (true, Some(value)) = (
            steps.starts_with(&patches()),
            operation.get("value").value(),
        ) && steps.len() <= 3
        {
            let added = value
                .as_array()
                .cloned()
                .unwrap_or_else(|| vec![value.clone()]);
            effects.push(Effect::AddPatches(patches(), added));
            continue;
        }
        if verb == "replace" {
            effects.push(Effect::Replace(steps));
            continue;
        }
        // Adding or removing an item moves the others.
        steps.pop_if(|last| last == "-" || last.parse::<usize>().is_ok());
        effects.push(Effect::Disturb(steps));
    }
}

fn add_merged(value: &Value, at: Steps, effects: &mut Vec<Effect>) {
    match value {
        _ if at == ["metadata", "name"] || at == ["metadata", "namespace"] => {}
        Value::Object(fields)
            if !fields.is_empty() && !fields.keys().any(|key| is_directive(key)) =>
        {
            for (name, field) in fields {
                add_merged(field, [&at[..], &steps(&[name])].concat(), effects);
            }
        }
        Value::Array(added) if at == patches() => {
            effects.push(Effect::AddPatches(at, added.clone()))
        }
        Value::Object(_) | Value::Array(_) | Value::Null => effects.push(Effect::Disturb(at)),
        _ => effects.push(Effect::Replace(at)),
    }
}

fn is_directive(key: &str) -> bool {
    let names = [
        "$patch",
        "$retainKeys",
        "$setElementOrder",
        "$deleteFromPrimitiveList",
    ];
    names.iter().any(|name| key.starts_with(name))
}

/// `None` for a patch that deletes its object, or that names no type.
pub fn without_directives(mut patch: Value) -> Option<Value> {
    Gvk::of(&patch).filter(|_| patch["$patch"] != "delete")?;
    strip_directives(&mut patch);
    // With a target, the name is a placeholder.
    let metadata = patch
        .as_object_mut()?
        .entry("metadata")
        .or_insert(Map::new().into());
    metadata
        .as_object_mut()?
        .insert("name".into(), unknown::value());
    Some(patch)
}

fn strip_directives(value: &mut Value) {
    match value {
        _ if value["$patch"] == "delete" => *value = unknown::anything(),
        Value::Array(items) => {
            items.retain(|item| item.get("$patch").is_none());
            items.iter_mut().for_each(strip_directives);
        }
        Value::Object(fields) => {
            fields.retain(|key, _| !is_directive(key));
            fields.values_mut().for_each(strip_directives);
        }
        _ => {}
    }
}

impl Effect {
    pub fn steps(&self) -> &[String] {
        match self {
            Self::Replace(steps) | Self::Disturb(steps) | Self::Set(steps, _) => steps,
            Self::AddPatches(steps, _) => steps,
            Self::Delete => &[],
        }
    }

    pub fn apply(&self, object: &mut Value) {
        match self.steps().first().map(String::as_str) {
            Some(first) if first != "apiVersion" && first != "kind" => {
                self.apply_at(object, self.steps());
            }
            // It becomes another object, of which nothing is known.
            _ => self.apply_at(object, &steps(&["spec"])),
        }
    }

    fn apply_at(&self, value: &mut Value, steps: &[String]) {
        let Some((step, rest)) = steps.split_first() else {
            let is_scalar = !(value.is_object() || value.is_array() || value.is_null());
            *value = match self {
                Self::Set(_, text) => text.as_str().into(),
                Self::AddPatches(_, added) => {
                    let own = value.as_array().into_iter().flatten();
                    own.chain(added).cloned().collect()
                }
                Self::Replace(_) if is_scalar && !unknown::is(value) => unknown::value(),
                _ => unknown::anything(),
            };
            return;
        };
        match value {
            Value::Array(items) if step == "*" => {
                items.iter_mut().for_each(|item| self.apply_at(item, rest));
            }
            Value::Array(items) => {
                match step.parse().ok().and_then(|at: usize| items.get_mut(at)) {
                    Some(item) => self.apply_at(item, rest),
                    None => *value = unknown::anything(),
                }
            }
            Value::Object(fields) => {
                let field = fields.entry(step).or_insert(Value::Null);
                // The other labels are still known not to be there.
                let holds_labels = ["labels", "matchLabels", "annotations"].contains(&&**step);
                if field.is_null() && rest.len() == 1 && holds_labels {
                    *field = Map::new().into();
                }
                self.apply_at(field, rest);
            }
            _ => *value = unknown::anything(),
        }
    }
}
