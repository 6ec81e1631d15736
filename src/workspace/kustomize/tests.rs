//! Each case in `tests/fixtures/kustomize.txt` gives what the real kustomize gives for its files.
//! `tests/cluster/building.rs` holds the same cases to kubectl.

use serde_json::Value;

use crate::analysis::testing::folder;
use crate::manifest::documents;
use crate::workspace::{Exclude, ReadOptions, Workspace};

const CASES: &str = include_str!("../../../tests/fixtures/kustomize.txt");

fn read(files: &[(&str, &str)]) -> Workspace {
    let top = folder(files).unwrap();
    Workspace::read(
        &[top.path().to_owned()],
        &ReadOptions::new(Exclude::default(), None, |_| {}),
    )
}

fn sorted(objects: impl Iterator<Item = Value>) -> Vec<String> {
    let mut texts: Vec<_> = objects
        .filter(|object| !object.is_null())
        .map(|object| object.to_string())
        .collect();
    texts.sort();
    texts
}

#[test]
fn each_case_builds_as_kustomize_does() {
    for case in CASES.split("\n==== ").skip(1) {
        let mut sections = case.split("#### ");
        let title = sections.next().unwrap();
        let mut files: Vec<_> = sections
            .map(|section| section.split_once('\n').unwrap())
            .collect();
        let (outcome, expected) = files.pop().unwrap();
        let workspace = read(&files);
        let faults: Vec<_> = workspace
            .faults
            .iter()
            .map(|fault| fault.message.as_str())
            .collect();
        if outcome == "fails" {
            assert!(
                matches!(faults[..], [only] if only.contains(expected.trim())),
                "{title}{faults:?}"
            );
            continue;
        }
        assert_eq!(faults, [""; 0], "{title}");
        let built = workspace
            .parts
            .iter()
            .flat_map(|part| &part.members)
            .map(|member| member.object.value());
        let expected = documents(expected)
            .into_iter()
            .map(|document| document.parse().unwrap());
        assert_eq!(sorted(built), sorted(expected), "{title}");
    }
}

#[test]
fn a_field_keeps_its_line_when_its_list_moves() {
    let workspace = read(&[
        (
            "kustomization.yaml",
            "resources: [a.yaml]\npatches:\n- target: {name: a}\n  path: patch.yaml\n",
        ),
        (
            "a.yaml",
            "apiVersion: a.example/v1\nkind: A\nmetadata: {name: a}\nspec:\n- first\n- second\n",
        ),
        (
            "patch.yaml",
            "- {op: remove, path: /spec/0}\n- {op: add, path: /spec/-, value: third}\n",
        ),
    ]);
    let object = &workspace.parts[0].members[0].object;
    let place = |index| {
        let site = object.site_of(
            &crate::engine::model::path::FieldPath::of(&["spec"]).index(index),
            &object.value(),
        );
        (site.file().name(), site.location().unwrap().position.line)
    };
    assert_eq!(
        [place(0), place(1)],
        [("a.yaml".into(), 6), ("patch.yaml".into(), 2)]
    );
}
