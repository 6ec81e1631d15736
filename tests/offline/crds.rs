use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Run, command, crd, crdgate_in, folder};

const GATEWAY_GROUP: &str = "gateway.networking.k8s.io";
const STANDARD: &str =
    "/kubernetes-sigs/gateway-api/releases/download/v1.6.1/standard-install.yaml";

fn ok(body: &str) -> String {
    format!(
        "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    )
}

/// The address of a loopback server that gives these raw responses, by path.
fn serve(responses: Vec<(String, String)>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let mirror = format!("http://{}/", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        // Connections stay open, so that an empty response is a server that hangs.
        let mut open = Vec::new();
        for mut stream in listener.incoming().flatten() {
            let head: Vec<_> = BufReader::new(&stream)
                .lines()
                .map_while(Result::ok)
                .take_while(|line| !line.is_empty())
                .collect();
            let found = responses
                .iter()
                .find(|(path, _)| head[0].split(' ').nth(1) == Some(path));
            let missing =
                "HTTP/1.1 404 Not Found\r\nConnection: close\r\nContent-Length: 0\r\n\r\n";
            let response = found.map_or(missing, |(_, response)| response);
            _ = stream.write_all(response.as_bytes());
            open.extend(response.is_empty().then_some(stream));
        }
    });
    mirror
}

/// Runs `crds pull` against a loopback server that gives these raw responses, by path.
fn pull(folder: &Path, args: &[&str], responses: Vec<(String, String)>) -> Run {
    let mirror = serve(responses);
    crdgate_in(
        folder,
        &[&["crds", "pull", "--mirror", &mirror], args].concat(),
        "",
    )
}

#[test]
fn a_pulled_release_replaces_the_last_and_loads() {
    let files = folder(&[("crds/gateway-api.yaml", &crd(GATEWAY_GROUP, "Stale"))]);
    let bundle = format!("kind: Deployment\n{}", crd(GATEWAY_GROUP, "Widget"));
    let responses = vec![
        (
            STANDARD.replace("standard", "experimental"),
            "HTTP/1.1 302 Found\r\nConnection: close\r\nLocation: /asset\r\nContent-Length: 0\r\n\r\n".into(),
        ),
        ("/asset".into(), ok(&bundle)),
    ];
    let run = pull(
        files.path(),
        &["gateway-api", "1.6.1", "--channel", "experimental"],
        responses,
    );
    assert_eq!(run.status, 0, "{run:?}");
    let written = fs::read_to_string(files.path().join("crds/gateway-api.yaml")).unwrap();
    assert!(
        !written.contains("Stale") && !written.contains("Deployment"),
        "{written}"
    );

    let widget = format!(
        "{{apiVersion: {GATEWAY_GROUP}/v1, kind: Widget, metadata: {{name: a}}, spec: {{}}}}"
    );
    assert!(
        crdgate_in(files.path(), &["check", "--crds", "crds"], &widget)
            .stdout
            .contains("schema/required")
    );
}

#[test]
fn envoy_gateway_brings_no_copy_of_gateway_api() {
    let files = folder(&[]);
    let bundle = crd(GATEWAY_GROUP, "Copy") + &crd("gateway.envoyproxy.io", "Own");
    let responses = vec![(
        "/envoyproxy/gateway/releases/download/v1.9.0/install.yaml".into(),
        ok(&bundle),
    )];
    assert_eq!(
        pull(
            files.path(),
            &["envoy-gateway", "v1.9.0", "--into", "a/b"],
            responses
        )
        .status,
        0
    );
    let written = fs::read_to_string(files.path().join("a/b/envoy-gateway.yaml")).unwrap();
    assert!(
        written.contains("kind: Own") && !written.contains("kind: Copy"),
        "{written}"
    );
}

#[test]
fn cilium_needs_every_file_that_its_release_lists() {
    let files = folder(&[]);
    let at = |path: &str, body: &str| {
        (
            format!("/cilium/cilium/v1.19.0/pkg/k8s/apis/cilium.io/client/{path}"),
            ok(body),
        )
    };
    let mut responses = vec![
        at(
            "register.go",
            "\t//go:embed crds/v2/ones.yaml\n\ta []byte\n\n\t//go:embed crds/v2alpha1/twos.yaml\n",
        ),
        at(
            "crds/v2/ones.yaml",
            crd("cilium.io", "One").trim_matches(['-', '\n']),
        ),
    ];
    assert_eq!(
        pull(files.path(), &["cilium", "v1.19.0"], responses.clone()).status,
        2
    );
    assert!(!files.path().join("crds").exists());

    responses.push(at("crds/v2alpha1/twos.yaml", &crd("cilium.io", "Two")));
    assert!(
        pull(files.path(), &["cilium", "v1.19.0"], responses)
            .stdout
            .starts_with("wrote 2 CRDs")
    );
    let aliases = crdgate_in(
        files.path(),
        &["aliases", "--crds", "crds", "cilium.io/v1alpha1"],
        "",
    )
    .stdout;
    assert!(
        aliases.contains(" One ") && aliases.contains(" Two "),
        "{aliases}"
    );
}

#[test]
fn a_failed_download_leaves_the_folder_as_it_was() {
    let good = crd(GATEWAY_GROUP, "Widget");
    for (release, response, cause) in [
        ("v9.9.9", ok(&good), "not found"),
        ("../x", ok(&good), "name a release"),
        (
            "v1.6.1",
            ok("<html>Sign in</html>"),
            "holds no CustomResourceDefinition",
        ),
        (
            "v1.6.1",
            ok(&good.replace("type: integer", "type: 3")),
            "is not valid",
        ),
        (
            "v1.6.1",
            ok(&format!("{good}# the end")).replace("# the end", ""),
            "cannot download",
        ),
        ("v1.6.1", ok(&" ".repeat(33 << 20)), "limit of 32 MiB"),
        ("v1.6.1", String::new(), "timeout"),
    ] {
        let files = folder(&[("crds/gateway-api.yaml", "before")]);
        let timeout = if response.is_empty() { "1" } else { "60" };
        let run = pull(
            files.path(),
            &["gateway-api", release, "--timeout", timeout],
            vec![(STANDARD.into(), response)],
        );
        assert!(
            run.status == 2 && run.stderr.contains(cause),
            "{cause}: {run:?}"
        );
        assert_eq!(fs::read_dir(files.path().join("crds")).unwrap().count(), 1);
        assert_eq!(
            fs::read_to_string(files.path().join("crds/gateway-api.yaml")).unwrap(),
            "before"
        );
    }
}

#[test]
fn exported_schemas_judge_each_variant() {
    let files = folder(&[("crd.yaml", &crd("example.com", "Widget"))]);
    assert_eq!(
        crdgate_in(files.path(), &["crds", "export", "--crds", "crd.yaml"], "").status,
        0
    );
    let read = |name: &str| fs::read_to_string(files.path().join("schemas").join(name)).unwrap();
    let passes = |variant: &str, object: &Value| {
        jsonschema::is_valid(
            &serde_json::from_str(&read(&format!("example.com/{variant}_v1.json"))).unwrap(),
            object,
        )
    };
    let widget = |spec| {
        json!({
            "apiVersion": "example.com/v1",
            "kind": "Widget",
            "metadata": {"name": "a"},
            "spec": spec,
        })
    };
    let list =
        |item| json!({"apiVersion": "example.com/v1", "kind": "WidgetList", "items": [item]});

    let whole = widget(json!({"size": 1, "colour": null}));
    let fragment = widget(json!({"colour": "red"}));
    assert!(passes("widget", &whole) && !passes("widget", &fragment));
    assert!(
        passes("widgetpatch", &fragment) && !passes("widgetpatch", &widget(json!({"sise": 1})))
    );
    assert!(passes("widgetlist", &list(&whole)) && !passes("widgetlist", &list(&fragment)));
    for (field, value) in [
        ("specs", json!({})),
        ("kind", json!("Other")),
        ("metadata", json!({})),
    ] {
        let mut wrong = whole.clone();
        wrong[field] = value;
        assert!(!passes("widget", &wrong), "{field}");
    }
    assert!(read("example.com/widget_v1.json").contains("How big it is."));
    assert!(
        !read("example.com/widget_v1.json").contains("[:alpha:]"),
        "editors would misread Go's classes"
    );
    assert!(read("cilium.io/ciliumcidrgroup_v2.json").contains("externalCIDRs"));
}

#[test]
fn a_crd_cannot_name_a_file_outside_the_folder() {
    let files = folder(&[("crd.yaml", &crd("../escape", "Widget"))]);
    assert_eq!(
        crdgate_in(files.path(), &["crds", "export", "--crds", "crd.yaml"], "").status,
        2
    );
    assert_eq!(fs::read_dir(files.path()).unwrap().count(), 1);
}

#[test]
fn a_monthly_release_has_a_file_of_its_own_name() {
    let files = folder(&[]);
    let path = STANDARD.replace("v1.6.1/standard", "monthly-2026.05/monthly-2026.05");
    let responses = vec![(path, ok(&crd(GATEWAY_GROUP, "Widget")))];
    let run = pull(files.path(), &["gateway-api", "monthly-2026.05"], responses);
    assert!(run.stdout.starts_with("wrote 1 CRDs"), "{run:?}");
}

#[test]
fn a_pull_with_no_arguments_fills_the_cache_that_check_reads() {
    let client = "/cilium/cilium/v1.19.0/pkg/k8s/apis/cilium.io/client";
    let bundle = crd("gateway.envoyproxy.io", "Box") + &crd(GATEWAY_GROUP, "Crate");
    let mirror = serve(vec![
        (
            "/envoyproxy/gateway/releases/download/v1.9.0/install.yaml".to_owned(),
            ok(&bundle),
        ),
        (
            format!("{client}/register.go"),
            ok("//go:embed crds/v2/a.yaml\n"),
        ),
        (
            format!("{client}/crds/v2/a.yaml"),
            ok(&crd("cilium.io", "Jar")),
        ),
    ]);
    let top = folder(&[
        (".crdgate.yaml", "versions: {cilium: '1.19'}"),
        (
            "jar.yaml",
            "{apiVersion: cilium.io/v1, kind: Jar, metadata: {name: a}}",
        ),
    ]);
    let status = |args: &[&str]| {
        let mut command = command();
        command
            .current_dir(top.path())
            .env("HOME", top.path())
            .args(args);
        command.output().unwrap().status.code()
    };
    assert_eq!(status(&["check", "."]), Some(0));
    assert_eq!(status(&["crds", "pull", "--mirror", &mirror]), Some(0));
    assert_eq!(status(&["check", "."]), Some(1));
}
