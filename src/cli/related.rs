//! Finds the objects that findings name as related, among the files that were read.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use serde_json::Value;

use crate::engine::model::cursor::Cursor;
use crate::engine::model::key::{DEFAULT_NAMESPACE, Key};
use crate::engine::model::kind::Kind;
use crate::engine::model::path::FieldPath;
use crate::manifest::locate::Locations;
use crate::manifest::{Parsed, documents};
use crate::report::{Entry, Place};
use crate::workspace::scopes::Scopes;
use crate::workspace::{FileId, Workspace};

pub type Tree<'a> = (&'a Workspace, &'a Scopes);

pub fn place(entries: &mut [Entry<'_>], trees: &[Tree<'_>]) {
    let findings = entries.iter().flat_map(|entry| &entry.findings);
    let wanted = findings
        .flat_map(|located| &located.finding.related)
        .collect();
    let places = places_of(&wanted, trees);
    for entry in entries {
        for located in &mut entry.findings {
            let versions = located
                .finding
                .related
                .iter()
                .filter_map(|key| places.get(key));
            located.places = versions
                .filter_map(|all| nearest(all, entry.file))
                .collect();
        }
    }
}

/// Where each object is written. It has several places if files of the last tree that has it
/// each hold a version.
pub fn places_of(wanted: &HashSet<&Key>, trees: &[Tree<'_>]) -> HashMap<Key, Vec<Arc<Place>>> {
    let name = FieldPath::of(&["metadata", "name"]);
    let mut places = HashMap::new();
    for (workspace, scopes) in trees {
        let files: BTreeSet<_> = wanted.iter().flat_map(|key| scopes.files_of(key)).collect();
        let found = files
            .into_par_iter()
            .flat_map(|file| places_in_file(workspace, file, wanted, &name));
        let mut in_tree = HashMap::<_, Vec<_>>::new();
        for place in found.collect::<Vec<_>>() {
            in_tree
                .entry(place.key.clone())
                .or_default()
                .push(Arc::new(place));
        }
        places.extend(in_tree);
    }
    places
}

/// The file and line of a field of an object.
pub fn line_of(
    (workspace, scopes): Tree<'_>,
    key: &Key,
    field: &FieldPath,
) -> Option<(PathBuf, usize)> {
    let wanted = HashSet::from([key]);
    let places = scopes
        .files_of(key)
        .flat_map(|file| places_in_file(workspace, file, &wanted, field));
    places.last().map(|place| (place.file, place.position.line))
}

/// The one whose path shares most with `file`, or else the last.
fn nearest(places: &[Arc<Place>], file: Option<&Path>) -> Option<Arc<Place>> {
    let shared = |place: &&Arc<Place>| {
        let pairs = place.file.iter().zip(file.into_iter().flatten());
        pairs.take_while(|(a, b)| a == b).count()
    };
    places.iter().max_by_key(shared).cloned()
}

/// Parses only the documents that mention a wanted kind.
fn places_in_file(
    workspace: &Workspace,
    id: FileId,
    wanted: &HashSet<&Key>,
    field: &FieldPath,
) -> Vec<Place> {
    let file = &workspace.files[id];
    let Some(source) = file
        .source
        .as_ref()
        .ok()
        .filter(|_| file.rendered.is_none())
    else {
        return Vec::new();
    };
    let kinds: HashSet<&str> = wanted.iter().map(|key| key.kind.name()).collect();
    documents(&source.text)
        .into_par_iter()
        .filter(|document| kinds.iter().any(|kind| document.text.contains(kind)))
        .map(|document| Parsed::new(source, document))
        .flat_map_iter(|parsed| places_in_document(workspace, id, &parsed, wanted, field))
        .collect()
}

fn places_in_document(
    workspace: &Workspace,
    id: FileId,
    parsed: &Parsed<'_>,
    wanted: &HashSet<&Key>,
    field: &FieldPath,
) -> Vec<Place> {
    let mut names: Vec<(Key, FieldPath)> = Vec::new();
    for object in parsed.objects() {
        for one in workspace.uses(id) {
            let built = one.apply(object.value.clone(), &parsed.document, &workspace.files[id]);
            if let Some(key) = built
                .as_ref()
                .and_then(key_of)
                .filter(|key| wanted.contains(key))
            {
                names.push((key, object.path.clone().join(field)));
            }
        }
    }
    if names.is_empty() {
        return Vec::new();
    }
    let locations = Locations::find(&parsed.document, names.iter().map(|(_, path)| path));
    let showable = parsed.showable();
    let mut places = Vec::new();
    for (key, path) in names {
        let location = locations.of(&path);
        places.push(Place {
            key,
            file: parsed.source.path.clone(),
            position: location.position,
            excerpt: showable.as_ref().and_then(|text| text.excerpt(location)),
        });
    }
    places
}

fn key_of(object: &Value) -> Option<Key> {
    let metadata = Cursor::new(object).get("metadata");
    let namespace = metadata
        .get("namespace")
        .str()
        .filter(|name| !name.is_empty());
    let name = metadata.get("name").str()?;
    Some(Key::new(
        Kind::of(object)?,
        namespace.unwrap_or(DEFAULT_NAMESPACE),
        name,
    ))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::cli::entries;
    use crate::cli::known::Known;
    use crate::engine::review::Review;
    use crate::engine::schema::table::SYNTAX;
    use crate::manifest::Source;
    use crate::report::{self, Format};

    const ROUTE: &str = "apiVersion: gateway.networking.k8s.io/v1\nkind: HTTPRoute\n";

    fn source(path: &str, text: &str) -> Source {
        Source {
            path: path.into(),
            text: text.to_owned(),
            marked: None,
        }
    }

    /// The report of one finding that names a missing class, a Secret and four Services.
    fn report(format: Format) -> String {
        let mut context = "apiVersion: v1\nkind: Secret\n\
                           metadata: {name: tls, labels: {a: hunter2}}\n"
            .to_owned();
        let mut finding = SYNTAX.finding(FieldPath::of(&["kind"]), "it breaks them");
        finding
            .related
            .push(Key::new(Kind::GatewayClass, "", "gone"));
        finding
            .related
            .push(Key::new(Kind::Secret, "default", "tls"));
        for name in ["s1", "s2", "s3", "s4"] {
            context += &format!("---\napiVersion: v1\nkind: Service\nmetadata:\n  name: {name}\n");
            finding
                .related
                .push(Key::new(Kind::Service, "default", name));
        }
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("context.yaml");
        std::fs::write(&path, context).unwrap();
        let context = Known::read(&[path], &Default::default(), "context").unwrap();
        let checked = source("route.yaml", ROUTE);
        let review = |_: &_| Review {
            findings: vec![finding.clone()],
            ..Review::default()
        };
        let mut entries = entries::of_document(&Parsed::all(&checked)[0], review);
        place(&mut entries, &[(&context.workspace, &context.scopes)]);
        let mut out = Vec::new();
        report::write(format, &entries, &mut out).unwrap();
        let report = anstream::adapter::strip_str(&String::from_utf8(out).unwrap()).to_string();
        let folder = format!("{}/", folder.path().display());
        report.replace("file://", "").replace(&folder, "")
    }

    #[test]
    fn text_shows_three_related_objects_and_no_secret() {
        let text = report(Format::Text);
        for shown in ["context.yaml:8:9", "name: s1", "Service \"default/s3\""] {
            assert!(text.contains(shown), "{text}");
        }
        assert!(!text.contains("s4") && !text.contains("hunter2"), "{text}");
    }

    #[test]
    fn json_and_sarif_list_every_related_object() {
        let output: Value = serde_json::from_str(&report(Format::Json)).unwrap();
        let related = &output["objects"][0]["findings"][0]["related"];
        assert_eq!(
            related[0],
            json!({"kind": "GatewayClass", "namespace": null, "name": "gone"})
        );
        assert_eq!(
            related[5],
            json!({"kind": "Service", "namespace": "default", "name": "s4"})
        );

        let output: Value = serde_json::from_str(&report(Format::Sarif)).unwrap();
        let related = &output["runs"][0]["results"][0]["relatedLocations"];
        assert_eq!(
            related[0]["physicalLocation"]["artifactLocation"]["uri"],
            "route.yaml"
        );
        assert_eq!(
            related[5]["physicalLocation"]["artifactLocation"]["uri"],
            "context.yaml"
        );
        assert_eq!(related[5]["physicalLocation"]["region"]["startLine"], 23);
    }
}
