//! An object as the cluster gets it.

use std::sync::Arc;

use serde_json::Value;

use super::files::Manifest;
use super::makers;
use super::origin::{Origins, Site, Traced};
use super::placeholders::Placeholders;
use crate::engine::graph::coverage::{Hole, HoleCause};
use crate::engine::graph::nodes::installation::name_after_file;
use crate::engine::graph::{Detail, Node};
use crate::engine::model::cursor::Cursor;
use crate::engine::model::key::{DEFAULT_NAMESPACE, Name};
use crate::engine::model::kind::{Gvk, Kind, KindScope};
use crate::engine::model::path::FieldPath;
use crate::engine::model::unknown::Unknowns;
use crate::engine::model::{Shape, json};
use crate::engine::schema;

/// What tells an object from the others in a cluster. A part that is not written is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ObjectId {
    pub group: Name,
    pub kind: Name,
    pub namespace: Name,
    pub name: Name,
}

impl ObjectId {
    pub fn of(object: &Value) -> Self {
        let gvk = Gvk::of(object);
        let field = |name| {
            Cursor::new(object)
                .at(&["metadata", name])
                .name()
                .unwrap_or_default()
        };
        Self {
            group: gvk.map(|gvk| gvk.group.into()).unwrap_or_default(),
            kind: gvk.map(|gvk| gvk.kind.into()).unwrap_or_default(),
            namespace: field("namespace"),
            name: field("name"),
        }
    }

    pub fn is(&self, group: &str, kind: &str) -> bool {
        self.kind == kind && self.group == group
    }

    /// With the namespace that the API server would file it under.
    pub fn as_stored(&self) -> Self {
        let namespace = match Kind::find(&self.group, &self.kind).map(Kind::scope) {
            Some(KindScope::Cluster) => Name::default(),
            _ if self.namespace.is_empty() => DEFAULT_NAMESPACE.into(),
            _ => self.namespace.clone(),
        };
        Self {
            namespace,
            ..self.clone()
        }
    }
}

impl std::fmt::Display for ObjectId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.namespace.as_str() {
            "" => write!(f, "{} {}", self.kind, self.name),
            namespace => write!(f, "{} {namespace}/{}", self.kind, self.name),
        }
    }
}

pub struct BuiltObject {
    pub id: ObjectId,
    /// As a tree it would take ten times the memory, and most objects are read only once more.
    json: Box<str>,
    origins: Origins,
    pub unknowns: Option<Box<Unknowns>>,
    pub listed_as: Option<String>,
    pub shape: Shape,
    pub is_from_pulumi: bool,
    /// `None` for a kind that the graph does not hold, a fragment, or a name that is not known.
    pub node: Option<Arc<Node>>,
    /// What controllers make from it.
    pub made: Box<[Arc<Node>]>,
    pub holes: Box<[Hole]>,
    /// For a CRD, the kind that it defines.
    pub defines: Option<Name>,
}

impl BuiltObject {
    /// Shared from the start, since it is large and passes through several lists.
    pub fn new(manifest: Manifest, mut placeholders: Placeholders) -> Arc<Self> {
        let (mut value, origins) = manifest.object.into_parts();
        drop_sops_record(&mut value);
        let json = serde_json::to_string(&value).unwrap_or_default();
        let is_crd = schema::is_crd(&value);
        placeholders.of_pulumi = manifest.is_from_pulumi;
        // A CRD's descriptions and rules hold anything.
        let unknowns = (!is_crd)
            .then(|| placeholders.find(&value, &json))
            .flatten();
        let mut object = Self {
            id: ObjectId::of(&value),
            json: json.into(),
            origins,
            unknowns: unknowns.map(Box::new),
            listed_as: manifest.listed_as,
            shape: manifest.shape,
            is_from_pulumi: manifest.is_from_pulumi,
            node: None,
            made: Box::default(),
            holes: Box::default(),
            defines: Cursor::new(&value)
                .at(&["spec", "names", "kind"])
                .name()
                .filter(|_| is_crd),
        };
        if object.id.kind == Kind::EnvoyGateway.name() {
            name_after_file(&mut value, &object.site().file().path);
        }
        object.read_nodes(&value);
        Arc::new(object)
    }

    fn read_nodes(&mut self, value: &Value) {
        let root = Cursor::new(value).with(self.unknowns.as_deref());
        let mut made = makers::made_by(&self.id, root);
        let metadata = root.get("metadata");
        let namespace = metadata.get("namespace");
        let is_nameless = namespace.is_unknown() || metadata.get("name").is_unknown();
        match Kind::find(&self.id.group, &self.id.kind) {
            Some(kind) if is_nameless || self.shape == Shape::Patch => {
                let hole = Hole::new(HoleCause::UnknownName, self.id.to_string()).of_kind(kind);
                made.holes
                    .push(hole.in_namespace(namespace.str_or(DEFAULT_NAMESPACE)));
            }
            Some(kind) => self.node = Node::of(kind, root, self.detail(value)).map(Arc::new),
            None => {}
        }
        self.made = made.nodes.into_iter().map(Arc::new).collect();
        self.holes = made.holes.into();
    }

    /// Where even the shape of a list or map is unknown, only that the object exists is known.
    fn detail(&self, value: &Value) -> Detail {
        let (Some(unknowns), Some(fields)) = (&self.unknowns, value.as_object()) else {
            return Detail::Whole;
        };
        let mut content = fields.iter().filter(|(name, _)| *name != "metadata");
        match content.any(|(_, field)| unknowns.hides_shape_within(field)) {
            true => Detail::MetadataOnly,
            false => Detail::Whole,
        }
    }

    pub fn value(&self) -> Value {
        json::parse(self.json.as_bytes()).unwrap_or_default()
    }

    pub fn json(&self) -> &str {
        &self.json
    }

    pub fn traced(&self) -> Traced {
        Traced::from_parts(self.value(), self.origins.clone())
    }

    /// Where the object as a whole is written.
    pub fn site(&self) -> &Site {
        self.origins.site()
    }

    /// Where a person must edit to change this field. `value` is the object's own.
    pub fn site_of(&self, path: &FieldPath, value: &Value) -> Site {
        self.origins
            .site_of(path)
            .traced_to_values(path.resolve(value))
    }
}

/// The deployer takes it off as it decrypts the object.
fn drop_sops_record(object: &mut Value) {
    if let Some(fields) = object.as_object_mut()
        && fields.get("sops").is_some_and(Value::is_object)
    {
        fields.remove("sops");
    }
}
