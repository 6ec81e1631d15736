//! What must be known of all objects before any is reviewed. They are parsed again for that, which
//! is quicker than keeping them: their trees would be most of the memory.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Display;
use std::sync::Arc;

use rayon::prelude::*;
use serde_json::{Value, json};

use super::makers::{Made, made_by};
use super::{File, FileId, Reason, Role, Use, Workspace};
use crate::engine::graph::nodes::installation::name_after_file;
use crate::engine::graph::{Detail, Node, Unseen};
use crate::engine::model::cursor::Cursor;
use crate::engine::model::key::{DEFAULT_NAMESPACE, Name};
use crate::engine::model::kind::{Gvk, Kind};
use crate::engine::model::unknown;
use crate::engine::schema::{self, Crd};
use crate::manifest::{Document, Parsed, documents};

#[derive(Default)]
pub struct Survey<'a> {
    pub kinds: HashSet<Name>,
    /// In input order.
    pub sightings: Vec<Sighting>,
    pub unseen: Unseen,
    pub passed_over: BTreeMap<FileId, Reason>,
    /// The first manifest that cannot be read, and why.
    pub first_fault: Option<String>,
    definitions: Vec<Definition<'a>>,
}

/// An object in a build.
pub struct Sighting {
    pub build: usize,
    /// `None` for what a controller or generator makes.
    pub file: Option<FileId>,
    pub node: Arc<Node>,
}

/// A CRD among the files.
struct Definition<'a> {
    name: String,
    kind: String,
    document: Document<'a>,
    is_patched: bool,
}

impl<'a> Survey<'a> {
    pub fn of(workspace: &'a Workspace) -> Self {
        let files = (0..workspace.files.len()).into_par_iter();
        let mut survey = files
            .fold(Self::default, |survey, file| {
                survey.with_file(workspace, file)
            })
            .reduce(Self::default, Self::merge);
        for (index, build) in workspace.builds.iter().enumerate() {
            for (generated, namespace) in &build.generated {
                survey.add_made(index, generated.kind, Some(&generated.name), namespace);
            }
            for node in build.installers.iter().cloned() {
                survey.sightings.push(Sighting {
                    build: index,
                    file: None,
                    node: node.into(),
                });
            }
            for namespace in &build.unseen {
                survey.unseen.add_any_kind(Cursor::new(namespace).name());
            }
        }
        survey
    }

    fn merge(mut self, mut other: Self) -> Self {
        self.kinds.extend(other.kinds);
        self.sightings.append(&mut other.sightings);
        self.unseen.extend(other.unseen);
        self.passed_over.append(&mut other.passed_over);
        self.first_fault = self.first_fault.or(other.first_fault);
        self.definitions.append(&mut other.definitions);
        self
    }

    fn with_file(mut self, workspace: &'a Workspace, id: FileId) -> Self {
        let file = &workspace.files[id];
        if let Role::PassedOver(reason) = file.role {
            self.passed_over.insert(id, reason);
            return self;
        }
        let source = match &file.source {
            _ if file.role == Role::Kustomization => return self,
            Ok(source) => source,
            Err(error) => {
                self.note_fault(file, &error.cause);
                return self;
            }
        };
        let documents = documents(&source.text);
        // A file of many objects is shared out, and never held whole.
        let parts = documents.into_par_iter().with_min_len(16);
        let (part, reasons) = parts
            .fold(
                <(Self, Vec<_>)>::default,
                |(mut part, mut reasons), document| {
                    let parsed = Parsed::new(source, document);
                    reasons.push(workspace.reason_to_pass_over(id, &parsed));
                    part.add_document(workspace, id, parsed);
                    (part, reasons)
                },
            )
            .reduce(Default::default, |a, b| {
                (a.0.merge(b.0), [a.1, b.1].concat())
            });
        match Reason::of_file(&reasons) {
            Some(reason) => _ = self.passed_over.insert(id, reason),
            None => return self.merge(part),
        }
        self
    }

    fn note_fault(&mut self, file: &File, cause: &dyn Display) {
        self.first_fault
            .get_or_insert_with(|| format!("{}: {cause}", file.path().display()));
    }

    fn add_document(&mut self, workspace: &Workspace, id: FileId, parsed: Parsed<'a>) {
        let file = &workspace.files[id];
        if let Err(error) = &parsed.objects {
            self.note_fault(file, error);
        }
        for mut object in parsed.objects.into_iter().flatten() {
            self.kinds
                .extend(Gvk::of(&object.value).map(|gvk| Name::from(gvk.kind)));
            let mut uses = workspace.uses(id).iter().peekable();
            while let Some(one) = uses.next() {
                let value = match uses.peek() {
                    Some(_) => object.value.clone(),
                    None => object.value.take(),
                };
                if let Some(mut built) = one.apply(value, &parsed.document, file) {
                    name_after_file(&mut built, file.path());
                    self.add_object(&built, one, id, parsed.document);
                }
            }
        }
    }

    fn add_object(&mut self, object: &Value, one: &Use, file: FileId, document: Document<'a>) {
        let namespace = &object["metadata"]["namespace"];
        if schema::is_crd(object) {
            let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
            self.definitions.push(Definition {
                name: text(&object["metadata"]["name"]),
                kind: text(&object["spec"]["names"]["kind"]),
                document,
                is_patched: unknown::is(&object["spec"])
                    || unknown::is_within(&object["spec"]["versions"]),
            });
        }
        for made in made_by(object) {
            match made {
                Made::Object(kind, name) => self.add_made(one.build, kind, name, namespace),
                Made::Anywhere(kind) => self.unseen.add_kind(kind, None),
                Made::Chart(namespace) => self.unseen.add_any_kind(namespace.name()),
            }
        }
        let Some(kind) = Kind::of(object) else {
            return;
        };
        if unknown::is(namespace) || unknown::is(&object["metadata"]["name"]) {
            return self.unseen.add_kind(kind, known_namespace(namespace));
        }
        self.sightings
            .extend(node_of(kind, object).map(|node| Sighting {
                build: one.build,
                file: Some(file),
                node: node.into(),
            }));
    }

    fn add_made(&mut self, build: usize, kind: Kind, name: Option<&str>, namespace: &Value) {
        let object = json!({"metadata": {"name": name, "namespace": namespace}});
        match Node::new(kind, &object, Detail::MetadataOnly).filter(|_| !unknown::is(namespace)) {
            Some(node) => self.sightings.push(Sighting {
                build,
                file: None,
                node: node.into(),
            }),
            None => self.unseen.add_kind(kind, known_namespace(namespace)),
        }
    }

    /// The CRDs among the files. Where two differ or a patch changes one, the cluster's is unknown.
    pub fn crds(&self, wanted: &(dyn Fn(&str) -> bool + Sync)) -> Vec<Crd> {
        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        for definition in self.definitions.iter().filter(|one| wanted(&one.kind)) {
            by_name
                .entry(&definition.name)
                .or_default()
                .push(definition);
        }
        let agreed = by_name.into_par_iter().filter_map(|(_, mut copies)| {
            copies.dedup_by(|a, b| a.document.text == b.document.text && !a.is_patched);
            let mut values = copies.into_iter().map(Definition::value);
            let first = values.next()??;
            let is_agreed =
                values.all(|other| other.is_some_and(|one| one["spec"] == first["spec"]));
            is_agreed.then(|| Crd::new(first, schema::Source::File).ok())?
        });
        agreed.collect()
    }
}

impl Definition<'_> {
    fn value(&self) -> Option<Value> {
        let objects = self.document.objects().ok().filter(|_| !self.is_patched)?;
        let mut values = objects.into_iter().map(|object| object.value);
        values.find(|value| schema::is_crd(value) && value["metadata"]["name"] == *self.name)
    }
}

fn known_namespace(namespace: &Value) -> Option<Name> {
    Cursor::new(namespace)
        .str_or(DEFAULT_NAMESPACE)
        .map(Name::from)
}

/// Where a patch may have changed its lists or maps, only that the object exists is known.
fn node_of(kind: Kind, object: &Value) -> Option<Node> {
    let mut content = object
        .as_object()?
        .iter()
        .filter(|(name, _)| *name != "metadata");
    match content.any(|(_, field)| unknown::hides_structure(field)) {
        true => Node::new(kind, object, Detail::MetadataOnly),
        false => Node::new(kind, object, Detail::Whole),
    }
}
