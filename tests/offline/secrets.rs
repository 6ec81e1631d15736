//! No report or diff holds a Secret's value, however the Secret is written.

use crate::support::{crdgate_in, folder};

const VALUE: &str = "hunter2";

/// Gets a finding and a migration, on its first line.
const NEIGHBOUR: &str = "apiVersion: cilium.io/v2alpha1\nkind: CiliumNodeConfig\n";

#[test]
fn no_spelling_or_neighbour_brings_a_value_out() {
    let secrets = [
        "apiVersion: v1\nkind: 'Secret'\ndata:\n  a: x\n   b: VALUE\n",
        "apiVersion: v1\nkind:    Secret\ndata:\n  b: VALUE: x\n",
        "apiVersion: v1\nkind: Secret\ndata:\n---\n  b: VALUE\n",
        "apiVersion: v1\nkind: \"\\x53ecret\"\ndata: {b: VALUE}\n",
        "{apiVersion: cilium.io/v2, kind: Secert, data: {b: VALUE}}\n",
        "apiVersion: v1\nkind: Secret\nmetadata: {annotations: {copy: VALUE}}\n",
        "data: {b: VALUE}\n",
        "apiVersion: v1\nkind: Secret\ndata: {b: VALUE}\ndata: {}\n",
    ];
    let mut texts = Vec::new();
    for secret in secrets {
        for between in ["---\n", "", "...\n"] {
            texts.push([secret, between, NEIGHBOUR].concat());
            texts.push([NEIGHBOUR, between, secret].concat());
        }
    }
    let secret = r#"{"apiVersion":"v1","kind":"Secret","data":{"b":"VALUE"}}"#;
    let other = r#"{"apiVersion":"cilium.io/v2alpha1","kind":"CiliumNodeConfig"}"#;
    texts.push([secret, other].concat());
    texts.push([other, secret].concat());
    texts.push(format!(
        r#"{{"apiVersion":"v1","kind":"List","items":[{secret},{other}]}}"#
    ));
    texts.push(format!("{NEIGHBOUR}template: {secret}\n"));

    let files = folder(&[]);
    for (index, text) in texts.iter().enumerate() {
        let path = files.path().join(format!("{index}.yaml"));
        std::fs::write(path, text.replace("VALUE", VALUE)).unwrap();
    }
    for command in ["check", "migrate"] {
        let run = crdgate_in(files.path(), &[command, "."], "");
        let output = run.stdout + &run.stderr;
        assert!(!output.contains(VALUE), "{output}");
        assert!(
            output.contains("apiVersion: cilium.io/v2alpha1"),
            "{output}"
        );
    }
}
