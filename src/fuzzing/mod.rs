//! What the targets in `fuzz/` call.
//!
//! libFuzzer's panic hook aborts before any unwinding, so a panic that the engine would catch is a
//! crash too.

mod growth;
mod traffic;

use std::sync::{Arc, LazyLock};

use arc_swap::ArcSwap;
use serde_json::{Value, json};

use crate::analysis::testing;
use crate::engine::alias::migrate::Migration;
use crate::engine::config::enforcement::Enforcement;
use crate::engine::config::settings::Settings;
use crate::engine::graph::{Detail, Graph, Node};
use crate::engine::languages::{go_regexp, yaml};
use crate::engine::model::Shape;
use crate::engine::model::budget::Stop;
use crate::engine::model::kind::Kind;
use crate::engine::model::lookup::Completeness;
use crate::engine::review::Request;
use crate::engine::rules::format_string;
use crate::engine::schema::Pattern;
use crate::engine::snapshot::Snapshot;
use crate::manifest;
use crate::report::{self, Format};
use crate::webhook::{Hook, Thread, Webhook};

static BUILT_IN: LazyLock<Snapshot> = LazyLock::new(|| Snapshot {
    catalog: Arc::default(),
    next_crds: None,
    graph: Graph::default(),
    enforcement: Arc::new(Enforcement::new(Settings::default(), &[])),
});

/// Builds and checks a repository, whose files each start with a line `#### PATH`.
pub fn build(text: &str) {
    let is_inside = |path: &str| path.starts_with(char::is_alphabetic) && !path.contains("..");
    let sections = text
        .split("#### ")
        .filter_map(|section| section.split_once('\n'));
    let files: Vec<_> = sections.filter(|(path, _)| is_inside(path)).collect();
    let Ok(folder) = testing::folder(&files) else {
        return;
    };
    let Ok((analysis, project)) = testing::analyse(folder.path(), None, BUILT_IN.clone()) else {
        return;
    };
    analysis.check(&project, false);
    for object in analysis.scopes().flat_map(|scope| scope.objects()) {
        let printed = yaml::write::document(&object.value());
        assert!(yaml::parse(&printed).is_ok(), "{printed}");
    }
}

/// Reads, checks and reports a file. Every excerpt must hold the part that it marks.
pub fn manifest(text: &str) {
    yaml::agreement::assert_agrees(text);
    yaml::agreement::assert_start_agrees(text, 1 + text.len() % 64);
    let entries = testing::check_text(text, BUILT_IN.clone()).unwrap_or_default();
    for excerpt in entries
        .iter()
        .flat_map(|entry| &entry.findings)
        .filter_map(|located| located.excerpt.clone())
    {
        assert!(
            excerpt.text().get(excerpt.marked()).is_some(),
            "{excerpt:?}"
        );
    }
    assert!(report::write(Format::Text, &entries, &Default::default(), &mut Vec::new()).is_ok());
}

/// A valid pattern stays valid as an alternative, and any text matches itself once quoted.
pub fn go_regexp(text: &str) {
    assert!(go_regexp::check(&regex::escape(text)).is_ok());
    if let Ok(pattern) = go_regexp::check(text) {
        let groups = go_regexp::check(&format!("x|{text}")).map(|longer| longer.capture_groups);
        assert!(
            groups == Ok(pattern.capture_groups) || text.matches('(').count() > 300,
            "{groups:?}"
        );
    }
    _ = Pattern::transient(text).regex();
    if !text.contains(r"\E") {
        assert!(
            Pattern::transient(&format!(r"^\Q{text}\E$"))
                .regex()
                .is_some_and(|regex| regex.is_match(text))
        );
    }
}

/// Operators come from the text, and doubling every percent sign leaves none.
pub fn format_string(text: &str) {
    for name in format_string::parse(text).unwrap_or_default() {
        assert!(text.contains(&format!("%{name}")), "{name}");
    }
    assert_eq!(
        format_string::parse(&text.replace('%', "%%")),
        Ok(Vec::new())
    );
}

/// A migration breaks no document, and leaves nothing for a second one.
pub fn migrate(text: &str) {
    let readable = |text| {
        manifest::documents(text)
            .iter()
            .map(|document| document.parse().is_ok())
            .collect::<Vec<_>>()
    };
    let aliases = &BUILT_IN.enforcement.aliases;
    let catalog = &*BUILT_IN.catalog;
    let migration = Migration {
        aliases,
        catalog,
        shape: Shape::Whole,
        held_back: Default::default(),
    };
    let once = manifest::migrate::migrate(text, &migration).text;
    if once != text {
        assert_eq!(readable(&once), readable(text));
        assert_eq!(manifest::migrate::migrate(&once, &migration).text, once);
    }
}

/// Sends the input as it is. Few mutations leave JSON whole, so it is also read as a manifest: the
/// first object is reviewed, and the others are its neighbours, or its stored version if they have
/// its kind and name.
pub fn review(body: &[u8]) {
    admit(BUILT_IN.clone(), body);

    let text = String::from_utf8_lossy(body);
    let objects: Vec<_> = manifest::documents(&text)
        .iter()
        .filter_map(|document| document.parse().ok())
        .collect();
    if objects
        .first()
        .is_some_and(|first| first.get("request").is_none())
    {
        review_first(&objects);
    }
}

/// Grows one of the examples in `examples/rules/` as the input says, and reviews it.
pub fn rules(input: &[u8]) {
    let objects = growth::grow(input);
    if let Some(object) = objects.first() {
        for shape in [Shape::Whole, Shape::Patch] {
            let snapshot = snapshot_of(&objects);
            let review = snapshot.review(Request {
                shape,
                ..Request::new(object)
            });
            assert!(review.crashed.is_empty(), "{:?}", review.crashed);
        }
    }
    review_first(&objects);
}

/// Grows an example as the input says. Its traffic is listed, traced, and compared with that of the
/// example as it was written.
pub fn traffic(input: &[u8]) {
    let choice_of_example = input.get(..2).unwrap_or(input);
    let before = snapshot_of(&growth::grow(choice_of_example));
    let after = snapshot_of(&growth::grow(input));
    traffic::answers_agree(after.world());
    traffic::changes_are_mirrored(before.world(), after.world());
}

fn snapshot_of(objects: &[Value]) -> Snapshot {
    let mut graph = Graph::with_completeness(Completeness::Complete);
    for object in objects {
        if let Some(node) = Kind::of(object).and_then(|kind| Node::new(kind, object, Detail::Whole))
        {
            graph.add(node);
        }
    }
    Snapshot {
        graph,
        ..BUILT_IN.clone()
    }
}

fn review_first(objects: &[Value]) {
    let Some((object, others)) = objects.split_first() else {
        return;
    };
    let is_stored = |other: &&Value| {
        ["/kind", "/metadata/name"]
            .iter()
            .all(|at| other.pointer(at) == object.pointer(at))
    };
    let old = others.iter().find(is_stored);
    let operation = if old.is_some() { "UPDATE" } else { "CREATE" };
    let request = json!({"uid": "1", "operation": operation, "object": object, "oldObject": old});
    let review =
        json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request});
    admit(snapshot_of(others), review.to_string().as_bytes());
}

fn admit(snapshot: Snapshot, body: &[u8]) {
    static CURRENT: LazyLock<Arc<ArcSwap<Snapshot>>> =
        LazyLock::new(|| ArcSwap::from_pointee(BUILT_IN.clone()).into());
    static WEBHOOK: LazyLock<Option<Webhook>> =
        LazyLock::new(|| Webhook::new(CURRENT.clone()).ok());
    CURRENT.store(Arc::new(snapshot));
    assert!(WEBHOOK.is_some());
    for answer in Hook::ALL.into_iter().filter_map(|route| {
        WEBHOOK
            .as_ref()?
            .admit(route, body, Thread::Own, &Stop::default())
            .ok()?
    }) {
        let answer: Value = serde_json::from_slice(&answer.body).unwrap_or_default();
        assert!(
            answer
                .pointer("/response/allowed")
                .is_some_and(Value::is_boolean),
            "{answer}"
        );
    }
}
