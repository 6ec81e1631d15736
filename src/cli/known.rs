//! Objects that a command reads but does not report on, such as those of `--context`.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Result, bail};
use serde_json::Value;

use crate::engine::graph::{Detail, Graph, Node};
use crate::engine::model::cursor::Cursor;
use crate::engine::model::key::DEFAULT_NAMESPACE;
use crate::engine::model::kind::{Gvk, Kind, Scope};
use crate::engine::schema::Catalog;
use crate::engine::variant;
use crate::manifest::{self, Parsed, Source};

pub struct Known {
    pub sources: Vec<Source>,
    objects: Vec<Value>,
}

impl Known {
    /// `role` names the files in an error.
    pub fn read(paths: &[PathBuf], role: &str) -> Result<Self> {
        let sources = manifest::read_all(paths)
            .into_iter()
            .collect::<Result<Vec<_>, _>>()?;
        let mut objects = Vec::new();
        for source in &sources {
            for document in Parsed::all(source) {
                match document.objects {
                    Ok(found) => objects.extend(found.into_iter().map(|object| object.value)),
                    Err(error) => {
                        bail!("cannot read the {role} {}: {error}", source.path.display())
                    }
                }
            }
        }
        Ok(Self { sources, objects })
    }

    pub fn add_to(&self, graph: &mut Graph) {
        for node in self.objects.iter().filter_map(node_of) {
            graph.add(node);
        }
    }

    pub fn by_identity<'a>(&'a self, catalog: &'a Catalog) -> ByIdentity<'a> {
        let identified = |object| Some((identity(catalog, object)?, object));
        ByIdentity {
            catalog,
            objects: self.objects.iter().filter_map(identified).collect(),
        }
    }
}

pub fn node_of(object: &Value) -> Option<Node> {
    Node::new(Kind::of(object)?, object, Detail::Whole)
}

pub struct ByIdentity<'a> {
    catalog: &'a Catalog,
    objects: HashMap<[&'a str; 4], &'a Value>,
}

impl ByIdentity<'_> {
    /// The known version of an object.
    pub fn find<'s>(&'s self, object: &'s Value) -> Option<&'s Value> {
        if self.objects.is_empty() {
            return None;
        }
        let objects: &HashMap<[&str; 4], &Value> = &self.objects;
        objects.get(&identity(self.catalog, object)?).copied()
    }
}

/// Group, kind, namespace and name.
fn identity<'a>(catalog: &Catalog, object: &'a Value) -> Option<[&'a str; 4]> {
    let (gvk, _) = variant::resolve(catalog, Gvk::of(object)?);
    let metadata = Cursor::new(object).get("metadata");
    let by_crd = catalog.loaded(gvk.group, gvk.kind).map(|crd| crd.scope);
    let namespace = match by_crd.or_else(|| Kind::find(gvk.group, gvk.kind).map(Kind::scope)) {
        Some(Scope::Cluster) => "",
        _ => metadata.get("namespace").str().unwrap_or(DEFAULT_NAMESPACE),
    };
    Some([gvk.group, gvk.kind, namespace, metadata.get("name").str()?])
}
