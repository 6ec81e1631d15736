use crate::support::{command, crdgate, crdgate_in, folder};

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

#[test]
fn a_cluster_that_is_down_is_reported_with_the_cause() {
    // The port is free again once the listener is dropped.
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    drop(listener);
    let kubeconfig = format!(
        "{{current-context: a, contexts: [{{name: a, context: {{cluster: a}}}}], \
         clusters: [{{name: a, cluster: {{server: 'http://{address}'}}}}]}}"
    );
    let home = folder(&[("kubeconfig", &kubeconfig)]);
    let output = command()
        .env("KUBECONFIG", home.path().join("kubeconfig"))
        .args(["check", "--cluster", "examples/shop"])
        .output()
        .unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(2), "{said}");
    assert!(
        said.contains("no answer from the API server: Connection refused"),
        "{said}"
    );
}
