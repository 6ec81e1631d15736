//! Finds the objects that findings name as related, among the files that were read.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use rayon::prelude::*;
use serde_json::Value;

use crate::engine::model::cursor::Cursor;
use crate::engine::model::key::DEFAULT_NAMESPACE;
use crate::engine::model::key::Key;
use crate::engine::model::kind::Kind;
use crate::engine::model::path::FieldPath;
use crate::manifest::locate::Locations;
use crate::manifest::{Parsed, Source, documents};
use crate::report::{Entry, Place};

/// Of two objects with one identity, the one in the later source counts, as it does for rules.
pub fn place(entries: &mut [Entry<'_>], sources: &[&Source]) {
    let findings = entries.iter().flat_map(|entry| &entry.findings);
    let wanted: HashSet<&Key> = findings
        .flat_map(|located| &located.finding.related)
        .collect();
    if wanted.is_empty() {
        return;
    }
    let kinds: HashSet<&str> = wanted.iter().map(|key| key.kind.name()).collect();
    let found: Vec<Place> = sources
        .par_iter()
        .flat_map(|source| places_in_file(source, &kinds, &wanted))
        .collect();
    let places: HashMap<_, _> = found
        .into_iter()
        .map(|place| (place.key.clone(), Arc::new(place)))
        .collect();
    for located in entries.iter_mut().flat_map(|entry| &mut entry.findings) {
        let keys = located.finding.related.iter();
        located.places = keys.filter_map(|key| places.get(key).cloned()).collect();
    }
}

/// Parses only the documents that mention one of `kinds`.
fn places_in_file(source: &Source, kinds: &HashSet<&str>, wanted: &HashSet<&Key>) -> Vec<Place> {
    documents(&source.text)
        .into_par_iter()
        .filter(|document| kinds.iter().any(|kind| document.text.contains(kind)))
        .flat_map_iter(|document| places_in_document(&Parsed::new(source, document), wanted))
        .collect()
}

fn places_in_document(parsed: &Parsed<'_>, wanted: &HashSet<&Key>) -> Vec<Place> {
    let mut names: Vec<(Key, FieldPath)> = Vec::new();
    for object in parsed.objects() {
        if let Some(key) = key_of(&object.value).filter(|key| wanted.contains(key)) {
            names.push((key, object.path.clone().field("metadata").field("name")));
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
    use crate::engine::review::Review;
    use crate::engine::schema::table::SYNTAX;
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
        let context = source("context.yaml", &context);
        let checked = source("route.yaml", ROUTE);
        let review = |_: &_| Review {
            findings: vec![finding.clone()],
            ..Review::default()
        };
        let mut entries = entries::of_document(&Parsed::all(&checked)[0], review);
        place(&mut entries, &[&context, &checked]);
        let mut out = Vec::new();
        report::write(format, &entries, &mut out).unwrap();
        anstream::adapter::strip_str(&String::from_utf8(out).unwrap()).to_string()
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
