//! Reads a kustomization, or the same fields in a Flux Kustomization or an Application.

mod transformers;

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::files::{FileId, Files, Role};
use super::layer::{Layer, Placement};
use super::paths::{folder_of, resolve};
use super::recognise::Reason;
use super::variables::Values;
use crate::engine::graph::{Detail, Node};
use crate::engine::model::cursor::Cursor;
use crate::engine::model::kind::Kind;
use crate::engine::model::path::FieldPath;
use crate::manifest::documents;

/// Components inside components.
const MOST_NESTING: usize = 16;

/// A kustomization together with its components, whose patches reach all of its objects.
#[derive(Default)]
pub struct Kustomization {
    pub layer: Layer,
    pub resources: Vec<Resource>,
    pub generated: Vec<Generated>,
    /// The namespace, if stated, of each chart, remote base and plugin.
    pub unseen: Vec<Option<String>>,
    pub has_charts: bool,
    /// What its `helmCharts` say of controllers.
    pub installers: Vec<Node>,
    /// Its own file, and those of its components.
    pub files: Vec<FileId>,
}

pub struct Resource {
    pub location: PathBuf,
    pub listed_in: FileId,
    pub listed_at: FieldPath,
}

pub struct Generated {
    pub kind: Kind,
    pub name: String,
    pub namespace: Option<String>,
    /// A ConfigMap's literals. `None` if it has other sources too.
    pub values: Option<Values>,
}

/// Where the fields are written.
#[derive(Clone)]
pub struct Site {
    pub file: FileId,
    pub offset: usize,
    pub path: FieldPath,
    /// What their paths are relative to.
    pub folder: PathBuf,
    pub depth: usize,
}

/// The documents of a file that parse, each with its offset.
fn values_of(text: &str) -> Vec<(usize, Value)> {
    let parsed = documents(text).into_iter();
    let parsed = parsed.filter_map(|document| Some((document.offset, document.parse().ok()?)));
    parsed.filter(|(_, value)| !value.is_null()).collect()
}

fn is_remote(resource: &str) -> bool {
    let host = resource.split('/').next().unwrap_or_default();
    let is_host = host.contains('.') && !host.starts_with('.') && resource.contains('/');
    resource.contains("://") || resource.starts_with("git@") || is_host
}

impl Kustomization {
    pub fn add_file(&mut self, files: &mut Files, file: FileId, depth: usize) {
        if self.files.contains(&file) || depth > MOST_NESTING {
            return;
        }
        self.files.push(file);
        let Some((offset, value)) = values_of(files.all[file].text()).into_iter().next() else {
            // It is empty or broken, and is then reported as any broken manifest is.
            let file = &mut files.all[file];
            let is_template = file.text().contains("{{");
            file.role = if is_template {
                Role::Found
            } else {
                Role::Manifest
            };
            return;
        };
        let site = Site {
            file,
            offset,
            path: FieldPath::default(),
            folder: folder_of(&files.all[file].location).to_owned(),
            depth,
        };
        self.add_fields(files, Cursor::new(&value), &site);
    }

    pub fn add_fields(&mut self, files: &mut Files, fields: Cursor<'_>, site: &Site) {
        for list in ["resources", "bases", "components"] {
            for (index, item) in fields.get(list).items().enumerate() {
                let listed_at = site.path.clone().field(list).index(index);
                self.add_resource(files, item, listed_at, site, list == "components");
            }
        }
        match fields.get("namespace").str() {
            None | Some("") => {}
            Some(name) => self.layer.namespace = Some(Placement::Always(name.to_owned())),
        }
        let has_text = |name| fields.get(name).str().is_some_and(|text| !text.is_empty());
        self.layer.renames |= has_text("namePrefix") || has_text("nameSuffix");
        self.layer.has_vars |= fields.get("vars").has_items();
        self.add_generators(files, fields, site);
        self.add_transformers(files, fields, site);
    }

    fn add_resource(
        &mut self,
        files: &mut Files,
        item: Cursor<'_>,
        listed_at: FieldPath,
        site: &Site,
        is_component: bool,
    ) {
        let Some(text) = item.str() else {
            return self.unseen.push(None);
        };
        let location = resolve(&site.folder, text);
        if files.known(&location).is_none() && is_remote(text) && !location.exists() {
            self.unseen.push(None);
        } else if is_component && let Some(file) = files.kustomization_in(&location) {
            self.add_file(files, file, site.depth + 1);
        } else {
            self.resources.push(Resource {
                location,
                listed_in: site.file,
                listed_at,
            });
        }
    }

    fn add_generators(&mut self, files: &mut Files, fields: Cursor<'_>, site: &Site) {
        let lists = [
            ("configMapGenerator", Kind::ConfigMap),
            ("secretGenerator", Kind::Secret),
        ];
        for (list, kind) in lists {
            for generator in fields.get(list).items() {
                for entry in generator.get("files").items().filter_map(Cursor::str) {
                    let path = entry.rsplit('=').next().unwrap_or(entry);
                    mark_as_input(files, &resolve(&site.folder, path));
                }
                let is_literal =
                    !generator.get("files").exists() && !generator.get("envs").exists();
                self.generated.push(Generated {
                    kind,
                    name: generator.get("name").str().unwrap_or_default().to_owned(),
                    namespace: generator.get("namespace").str().map(str::to_owned),
                    values: (is_literal && kind == Kind::ConfigMap).then(|| literals(generator)),
                });
            }
        }
        let mut node = Node::read(Kind::Kustomization, fields, Detail::Whole);
        if !node.installations.is_empty() {
            node.key.name = files.all[site.file].path().to_string_lossy().into();
            self.installers.push(node);
        }
        for chart in fields.get("helmCharts").items() {
            self.has_charts = true;
            self.unseen
                .push(chart.get("namespace").str().map(str::to_owned));
            let more = chart.get("additionalValuesFiles").items();
            for path in more
                .chain([chart.get("valuesFile")])
                .filter_map(Cursor::str)
            {
                mark_as_input(files, &resolve(&site.folder, path));
            }
        }
        for list in ["generators", "configurations", "crds", "validators"] {
            for path in fields.get(list).items().filter_map(Cursor::str) {
                mark_as_input(files, &resolve(&site.folder, path));
            }
        }
        if fields.get("generators").has_items() {
            self.unseen.push(None);
        }
    }
}

fn literals(generator: Cursor<'_>) -> Values {
    let pairs = generator.get("literals").items();
    let pairs = pairs.filter_map(|literal| literal.str()?.split_once('='));
    let unquoted = |value: &str| Some(value.trim_matches(['"', '\'']).to_owned());
    pairs
        .map(|(key, value)| (key.to_owned(), unquoted(value)))
        .collect()
}

fn mark_as_input(files: &mut Files, location: &Path) {
    if let Some(file) = files.known(location).map(|file| &mut files.all[file])
        && file.role == Role::Found
    {
        file.role = Role::PassedOver(Reason::BuildInput);
    }
}
