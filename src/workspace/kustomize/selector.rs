//! Which objects a patch or a replacement is for.

use regex::Regex;
use serde_json::Value;

use super::resource::{Resource, ResourceId};
use crate::engine::model::kind::Gvk;

/// A `target` or `select`.
#[derive(Clone)]
pub struct PatchTarget {
    group: NamePattern,
    version: NamePattern,
    kind: NamePattern,
    name: NamePattern,
    namespace: NamePattern,
    labels: Vec<Condition>,
    annotations: Vec<Condition>,
}

#[derive(Clone)]
enum NamePattern {
    Any,
    /// Most patterns are only names, and compiling one costs more than reading its file.
    OneOf(Vec<String>),
    Regex(Regex),
}

impl NamePattern {
    fn read(field: &Value) -> Self {
        let text = field.as_str().unwrap_or_default();
        let names = || Self::OneOf(text.split('|').map(str::to_owned).collect());
        if matches!(text, "" | ".*") {
            Self::Any
        } else if text.contains(['*', '(', '[', '+', '?', '^', '$', '\\']) {
            Regex::new(&format!("^(?:{text})$")).map_or_else(|_| names(), Self::Regex)
        } else {
            names()
        }
    }

    fn exactly(text: &str) -> Self {
        Self::OneOf(vec![text.to_owned()])
    }

    fn allows(&self, text: &str) -> bool {
        match self {
            Self::Any => true,
            Self::OneOf(names) => names.iter().any(|name| name == text),
            Self::Regex(regex) => regex.is_match(text),
        }
    }
}

/// One term of a selector in kubectl's spelling, such as `tier notin (a, b)`.
#[derive(Clone)]
struct Condition {
    key: String,
    /// `None` if the key need only exist.
    values: Option<Vec<String>>,
    is_negated: bool,
}

impl Condition {
    fn read_all(field: &Value) -> Vec<Self> {
        let mut depth = 0;
        let is_separator = |c: char| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            c == ',' && depth == 0
        };
        let terms = field.as_str().unwrap_or_default().split(is_separator);
        terms
            .map(str::trim)
            .filter(|term| !term.is_empty())
            .map(Self::read)
            .collect()
    }

    fn read(term: &str) -> Self {
        let operators = [
            (" notin", true),
            (" in ", false),
            (" in(", false),
            ("!=", true),
            ("==", false),
            ("=", false),
        ];
        for (operator, is_negated) in operators {
            if let Some((key, values)) = term.split_once(operator) {
                let values = values.trim_matches([' ', '(', ')']).split(',');
                return Self {
                    key: key.trim().to_owned(),
                    values: Some(values.map(|value| value.trim().to_owned()).collect()),
                    is_negated,
                };
            }
        }
        Self {
            key: term.trim_start_matches(['!', ' ']).to_owned(),
            values: None,
            is_negated: term.starts_with('!'),
        }
    }

    fn holds_for(&self, map: &Value) -> bool {
        let is_wanted = |value: &Value| {
            let text = value
                .as_str()
                .map_or_else(|| value.to_string(), str::to_owned);
            self.values
                .as_ref()
                .is_none_or(|values| values.contains(&text))
        };
        map.get(&self.key).is_some_and(is_wanted) != self.is_negated
    }
}

impl PatchTarget {
    pub fn read(target: &Value) -> Self {
        Self {
            group: NamePattern::read(&target["group"]),
            version: NamePattern::read(&target["version"]),
            kind: NamePattern::read(&target["kind"]),
            name: NamePattern::read(&target["name"]),
            namespace: NamePattern::read(&target["namespace"]),
            labels: Condition::read_all(&target["labelSelector"]),
            annotations: Condition::read_all(&target["annotationSelector"]),
        }
    }

    /// The object that a merge patch with no target names.
    pub(super) fn named(id: &ResourceId) -> Self {
        Self {
            group: NamePattern::exactly(&id.group),
            version: NamePattern::exactly(&id.version),
            kind: NamePattern::exactly(&id.kind),
            name: NamePattern::exactly(&id.name),
            namespace: NamePattern::exactly(id.effective_namespace()),
            labels: Vec::new(),
            annotations: Vec::new(),
        }
    }

    pub fn takes_type(&self, gvk: Gvk<'_>) -> bool {
        self.kind.allows(gvk.kind)
            && self.group.allows(gvk.group)
            && self.version.allows(gvk.version)
    }

    fn takes_type_of(&self, id: &ResourceId) -> bool {
        self.takes_type(Gvk {
            group: &id.group,
            version: &id.version,
            kind: &id.kind,
        })
    }

    /// As a patch's target does: by the name and namespace that it has now, or had at first.
    pub(super) fn selects(&self, resource: &Resource) -> bool {
        self.takes_type_of(&resource.id) && self.selects_but_for_type(resource)
    }

    pub(super) fn selects_but_for_type(&self, resource: &Resource) -> bool {
        let ids = [resource.original_id(), &resource.id];
        ids.iter().any(|id| self.name.allows(&id.name))
            && ids
                .iter()
                .any(|id| self.namespace.allows(id.effective_namespace()))
            && self.takes_metadata_of(resource)
    }

    /// As a replacement does: by any identity that it has had.
    pub(super) fn selects_any_id(&self, resource: &Resource) -> bool {
        let takes = |id: &ResourceId| {
            self.takes_type_of(id)
                && self.name.allows(&id.name)
                && self.namespace.allows(id.effective_namespace())
        };
        resource.all_ids().any(takes) && self.takes_metadata_of(resource)
    }

    fn takes_metadata_of(&self, resource: &Resource) -> bool {
        let metadata = &resource.object().value["metadata"];
        self.labels
            .iter()
            .all(|one| one.holds_for(&metadata["labels"]))
            && self
                .annotations
                .iter()
                .all(|one| one.holds_for(&metadata["annotations"]))
    }
}
