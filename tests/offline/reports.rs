use quick_xml::events::Event;

use crate::support::{Run, crdgate, crdgate_in, folder};

const FILE: &str = "a, b#%.yaml";
const HOSTILE: &str = r#"apiVersion: cilium.io/v2alpha1
kind: CiliumCIDRGroup
metadata: {name: "</a>&\"\0\n::error::x 100%"}
spec: {externalCIDRs: [banana]}
---
{apiVersion: example.com/v1, kind: Unknown}
"#;

fn report(format: &str) -> Run {
    let files = folder(&[(FILE, HOSTILE)]);
    let run = crdgate_in(files.path(), &["check", "--output", format, "."], "");
    assert_eq!(run.status, 1, "{run:?}");
    run
}

#[test]
fn sarif_describes_each_rule_and_place() {
    let run = report("sarif").json()["runs"][0].take();
    let results = run["results"].as_array().unwrap();
    let rules = run["tool"]["driver"]["rules"].as_array().unwrap();
    assert!(
        results
            .iter()
            .all(|result| rules.iter().any(|rule| rule["id"] == result["ruleId"]))
    );

    let old = results
        .iter()
        .find(|result| result["ruleId"] == "deprecated/version")
        .unwrap();
    let place = &old["locations"][0]["physicalLocation"];
    assert_eq!(old["level"], "warning");
    assert_eq!(place["artifactLocation"]["uri"], "a%2C%20b%23%25.yaml");
    assert_eq!(
        place["region"],
        serde_json::json!({"startLine": 1, "startColumn": 13})
    );

    let piped = crdgate(&["check", "--output", "sarif"], HOSTILE).json();
    let place = &piped["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(place["artifactLocation"]["uri"], "stdin");
}

#[test]
fn junit_keeps_text_as_text() {
    let xml = report("junit").stdout;
    let mut reader = quick_xml::Reader::from_str(&xml);
    let events = std::iter::from_fn(|| {
        Some(reader.read_event().unwrap()).filter(|event| *event != Event::Eof)
    });
    assert_eq!(
        events
            .filter(|event| matches!(event, Event::Start(_)))
            .count(),
        6,
        "{xml}"
    );
    assert!(
        xml.contains(r#"tests="2" failures="1" errors="0" skipped="1""#) && !xml.contains('\0'),
        "{xml}"
    );
}

#[test]
fn a_manifest_cannot_write_its_own_annotation() {
    let output = report("github").stdout;
    let commands: Vec<_> = output
        .lines()
        .filter(|line| line.starts_with("::"))
        .collect();
    assert!(
        commands
            .iter()
            .all(|line| line.contains(" file=a%2C b#%25.yaml,line=") && line.contains("100%25")),
        "{output}"
    );
    assert!(
        commands
            .iter()
            .any(|line| line.contains("line=1,col=13,title=deprecated/version::")),
        "{output}"
    );
    assert!(
        crdgate(&["check", "--output", "github"], HOSTILE)
            .stdout
            .starts_with("::error title=")
    );
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish"] {
        assert!(
            crdgate(&["completions", shell], "")
                .stdout
                .contains("fail-on-warnings"),
            "{shell}"
        );
    }
}
