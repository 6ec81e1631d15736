use crate::support::{crdgate, crdgate_in, folder};

const OLD_GROUP: &str = "apiVersion: cilium.io/v2alpha1\nkind: CiliumCIDRGroup\nmetadata: {name: office}\nspec: {externalCIDRs: [192.0.2.0/24]}\n";

#[test]
fn the_exit_status_tells_findings_from_failure() {
    let files = folder(&[("group.yaml", OLD_GROUP), ("broken.yaml", "a: [")]);
    let status = |args: &[&str]| crdgate_in(files.path(), args, "").status;
    assert_eq!(status(&["check", "group.yaml"]), 0);
    assert_eq!(status(&["check", "group.yaml", "--fail-on-warnings"]), 1);
    assert_eq!(status(&["check", "broken.yaml"]), 1);
    assert_eq!(status(&["check", "missing.yaml"]), 2);
}

#[test]
fn an_annotation_silences_a_rule_for_its_object() {
    let ignoring = OLD_GROUP.replace(
        "name: office",
        "name: lab, annotations: {crdgate.dev/ignore: deprecated}",
    );
    let run = crdgate(
        &["check", "--output", "json", "-"],
        &format!("{OLD_GROUP}---\n{ignoring}"),
    );
    assert_eq!(
        run.json()["objects"][0]["findings"][0]["rule"],
        "deprecated/version",
        "{}",
        run.stderr
    );
    assert_eq!(run.json()["summary"]["warnings"], 1);
}
