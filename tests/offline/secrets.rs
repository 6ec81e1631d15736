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

/// Objects that get a finding on the line of `VALUE`, or at that very value.
const PLACES: [&str; 8] = [
    "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop}, spec: {selector: {}, \
     template: {spec: {containers: [{name: web, env: [{name: A, value: 'postgres://ann:VALUE@db:5433/shop'}, \
     {name: B, value: VALUE}]}]}}}}",
    "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop}, spec: {selector: {}, \
     template: {spec: {containers: [{name: web, args: ['--db=db:5433', '--password', VALUE]}]}}}}",
    "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop}, spec: {selector: {}, \
     template: {spec: {containers: [{name: web, args: VALUE, env: [{name: B, value: [VALUE]}]}]}}}}",
    "{apiVersion: gateway.envoyproxy.io/v1alpha1, kind: EnvoyPatchPolicy, metadata: {name: p}, spec: \
     {targetRef: {group: gateway.networking.k8s.io, kind: Gateway, name: edge}, type: JSONPatch, jsonPatches: \
     [{type: type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.Secret, name: s, operation: \
     {op: add, path: '', value: {name: s, generic_secret: {secret: {inline_bytes: 'VALUE!'}}}}}]}}",
    "{apiVersion: cilium.io/v2, kind: CiliumEnvoyConfig, metadata: {name: c}, spec: {resources: [{'@type': \
     type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.Secret, name: s, tls_certificate: \
     {private_key: VALUE}}]}}",
    "{apiVersion: v1, kind: ConfigMap, metadata: {name: cilium-config, nmae: x}, data: {any-key: VALUE}}",
    "{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: r}, spec: {rules: [{filters: \
     [{type: RequestHeaderModifier, requestHeaderModifier: {set: [{name: Authorization, value: VALUE}]}, \
     typo: 1}]}]}}",
    "{apiVersion: v1, kind: Service, metadata: {name: s}, spec: {prots: []}} # was VALUE",
];

#[test]
fn a_value_planted_where_credentials_go_is_in_no_format() {
    let service = "{apiVersion: v1, kind: Service, metadata: {name: db, namespace: shop}, \
                   spec: {ports: [{port: 5432}]}}";
    let mut random = fastrand::Rng::with_seed(7);
    let files = folder(&[("service.yaml", service)]);
    let mut planted = Vec::new();
    for index in 0..PLACES.len() * 4 {
        let length = random.usize(8..200);
        let value: String = std::iter::repeat_with(|| random.alphabetic())
            .take(length)
            .collect();
        let mut text = PLACES[index % PLACES.len()].replace("VALUE", &value);
        text = text.replace(
            "name: web, namespace",
            &format!("name: web{index}, namespace"),
        );
        // A flow collection may be broken after any comma.
        let broken = text
            .split(", ")
            .map(|part| part.to_owned() + [", ", ",\n  "][random.usize(..2)]);
        let text: String = broken.collect();
        let text = text.trim_end().trim_end_matches(',');
        std::fs::write(files.path().join(format!("{index}.yaml")), text).unwrap();
        planted.push(value);
    }
    for format in ["text", "json", "sarif", "junit", "github", "markdown"] {
        let run = crdgate_in(files.path(), &["check", ".", "--output", format], "");
        let output = run.stdout + &run.stderr;
        for (index, value) in planted.iter().enumerate() {
            assert!(
                output.contains(&format!("{index}.yaml")),
                "{index} has no finding:\n{output}"
            );
            let mut pieces = (0..=value.len() - 8).map(|at| &value[at..at + 8]);
            assert!(
                !pieces.any(|piece| output.contains(piece)),
                "{index} in {format}:\n{output}"
            );
        }
    }
}
