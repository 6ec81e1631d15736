use std::fs;

use crate::support::{crd, crdgate, crdgate_in, folder};

const OLD: &str = "# é\napiVersion: cilium.io/v2alpha1\nkind: CiliumCIDRGroup\nmetadata: {name: a}\nspec: {externalCIDRs: []}\n";

fn new() -> String {
    OLD.replace("v2alpha1", "v2")
}

#[test]
fn standard_input_goes_to_standard_output_past_a_broken_document() {
    let run = crdgate(
        &["migrate"],
        &format!("name: {{{{ .Release.Name }}}}\n---\n{OLD}"),
    );
    assert_eq!(
        (run.status, run.stdout),
        (1, format!("name: {{{{ .Release.Name }}}}\n---\n{}", new()))
    );
    assert!(
        run.stderr.starts_with("crdgate: -:1:") && run.stderr.contains("Helm template"),
        "{}",
        run.stderr
    );
}

#[test]
fn only_write_changes_a_file() {
    let files = folder(&[("a.yaml", OLD)]);
    let run = |args: &[&str]| crdgate_in(files.path(), args, "");
    let content = || fs::read_to_string(files.path().join("a.yaml")).unwrap();

    let diff = run(&["migrate", "a.yaml"]);
    assert!(
        diff.stdout
            .contains("\n-apiVersion: cilium.io/v2alpha1\n+apiVersion: cilium.io/v2\n kind"),
        "{diff:?}"
    );
    assert_eq!(
        (diff.status, run(&["migrate", "--check", "."]).status),
        (0, 1)
    );
    assert_eq!(
        run(&["migrate", "--write", "a.yaml", "missing.yaml"]).status,
        2
    );
    assert_eq!(content(), OLD);

    assert_eq!(
        run(&["migrate", "--write", "a.yaml"]).stdout,
        "migrated a.yaml\n"
    );
    assert_eq!(
        (content(), run(&["migrate", "--check", "."]).status),
        (new(), 0)
    );
}

#[cfg(unix)]
#[test]
fn a_write_keeps_the_mode_and_the_link() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let files = folder(&[("real/a.yaml", OLD)]);
    let real = files.path().join("real/a.yaml");
    let link = files.path().join("link.yaml");
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real/a.yaml", &link).unwrap();
    assert_eq!(
        crdgate_in(files.path(), &["migrate", "--write", "link.yaml"], "").status,
        0
    );
    assert!(link.is_symlink());
    assert_eq!(fs::read_to_string(&real).unwrap(), new());
    assert_eq!(
        fs::metadata(&real).unwrap().permissions().mode() & 0o777,
        0o640
    );
    assert_eq!(fs::read_dir(files.path().join("real")).unwrap().count(), 1);
}

#[test]
fn a_write_keeps_the_encoding() {
    let encoders: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encoders {
        let files = folder(&[]);
        let path = files.path().join("a.yaml");
        fs::write(&path, encode(&format!("\u{feff}{OLD}"))).unwrap();
        crdgate_in(files.path(), &["migrate", "--write", "a.yaml"], "");
        assert_eq!(
            fs::read(path).unwrap(),
            encode(&format!("\u{feff}{}", new()))
        );
    }
}

#[test]
fn a_diff_shows_no_secret() {
    let secret = "{apiVersion: v1, kind: Secret, stringData: {key: hunter2}}";
    let group = "{apiVersion: cilium.io/v2alpha1, kind: CiliumNodeConfig}";
    let beside = format!("kind: ConfigMap\n---\n{secret}\n---\n{group}\n");
    let within = format!("apiVersion: v1\nkind: List\nitems: [{secret}, {group}]\n");
    let files = folder(&[("beside.yaml", &beside), ("within.yaml", &within)]);
    let diff = crdgate_in(files.path(), &["migrate", "."], "").stdout;
    assert!(
        diff.contains("+{apiVersion: cilium.io/v2,") && diff.contains("within.yaml"),
        "{diff}"
    );
    assert!(!diff.contains("hunter2"), "{diff}");
}

#[test]
fn a_reference_waits_for_its_target_in_another_file() {
    let set = "apiVersion: gateway.networking.x-k8s.io/v1alpha1\nkind: XListenerSet\nmetadata: \
               {name: a}\nspec: {listeners: [{port: 0}]}";
    let route = "apiVersion: gateway.networking.k8s.io/v1\nkind: HTTPRoute\nmetadata: {name: a}\n\
                 spec: {parentRefs: [{group: gateway.networking.x-k8s.io, kind: XListenerSet, name: a}]}";
    let files = folder(&[("set.yaml", set), ("route.yaml", route)]);
    let run = crdgate_in(files.path(), &["migrate", "."], "");
    assert_eq!((run.status, &*run.stdout), (1, ""));
    assert!(run.stderr.contains("route.yaml:4:"), "{}", run.stderr);
}

#[test]
fn crds_and_the_configuration_extend_the_map() {
    let config = "version: 1\naliases:\n- {kinds: [Gadget], from: example.com/v0, to: example.com/v1alpha1, toKind: Widget,\n   \
                  moves: [{in: spec, field: bigness, do: {rename: size}}]}";
    let files = folder(&[
        ("crd.yaml", &crd("example.com", "Widget")),
        ("config.yaml", config),
    ]);
    let object = |head: &str, field: &str| {
        format!("apiVersion: example.com/{head}\nmetadata: {{name: a}}\nspec: {{{field}: 1}}\n")
    };
    for old in [
        object("v1alpha1\nkind: Widget", "size"),
        object("v0\nkind: Gadget", "bigness"),
    ] {
        let run = crdgate_in(
            files.path(),
            &["migrate", "--crds", "crd.yaml", "--config", "config.yaml"],
            &old,
        );
        assert_eq!(
            run.stdout,
            object("v1\nkind: Widget", "size"),
            "{}",
            run.stderr
        );
    }
}

#[test]
fn check_warns_of_the_fields_that_migrate_moves() {
    let policy = "apiVersion: gateway.envoyproxy.io/v1alpha1\nkind: SecurityPolicy\nmetadata: {name: a}\n\
                  spec: {jwt: {providers: [{remoteJWKS: {backendRef: {name: a}}}]}}\n";
    let findings = |text: &str| {
        crdgate(&["check", "--only", "deprecated", "-o", "json"], text).json()["objects"][0]["findings"].take()
    };
    let before = findings(policy);
    assert_eq!(before[0]["rule"], "deprecated/field");
    assert_eq!(
        before[0]["path"],
        "spec.jwt.providers[0].remoteJWKS.backendRef"
    );
    assert_eq!(
        findings(&crdgate(&["migrate"], policy).stdout),
        serde_json::json!([])
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_killed_write_leaves_the_file_and_nothing_else() {
    let long = format!("# {}\n{OLD}", "x".repeat(100_000));
    let files = folder(&[("a.yaml", &long)]);
    // The kernel kills a process that writes past this limit.
    let script = r#"ulimit -c 0; ulimit -f 8; exec "$0" migrate --write a.yaml"#;
    let status = std::process::Command::new("sh")
        .args(["-c", script, env!("CARGO_BIN_EXE_crdgate")])
        .current_dir(files.path())
        .status();
    assert_eq!(status.unwrap().code(), None);
    assert_eq!(fs::read_dir(files.path()).unwrap().count(), 1);
    assert_eq!(
        fs::read_to_string(files.path().join("a.yaml")).unwrap(),
        long
    );
}

#[test]
fn a_form_that_only_kubectl_takes_keeps_positions_and_migrates() {
    for form in [r#""it\'s""#, "[-]", "[fd00::, fd01::]", "'a'#note"] {
        let old = format!(
            "{OLD}---#next\nspec:\n  defaults:\n    a: {form}\n\
             apiVersion: cilium.io/v2alpha1\nkind: CiliumNodeConfig\nmetadata: {{name: a}}\n"
        );
        let run = crdgate(&["migrate"], &old);
        assert_eq!(run.stdout, old.replace("v2alpha1", "v2"), "{run:?}");

        let report = crdgate(&["check", "--only", "deprecated", "-o", "json"], &old).json();
        assert_eq!(report["objects"][1]["findings"][0]["line"], 10, "{form}");
    }
}

#[test]
fn nothing_moves_or_is_deprecated_before_its_release() {
    let cases = [
        (
            "BackendTrafficPolicy",
            "rateLimit: {type: Local, local: {}}",
            "1.5",
            "1.6",
        ),
        (
            "ClientTrafficPolicy",
            "enableProxyProtocol: true",
            "1.4",
            "1.5",
        ),
        (
            "ClientTrafficPolicy",
            "tls: {clientValidation: {optional: true}}",
            "1.7",
            "1.8",
        ),
    ];
    let notices = |text: &str, versions: String| {
        let files = folder(&[("config.yaml", &format!("versions: {{{versions}}}"))]);
        let run = |args: &[&str]| {
            crdgate_in(
                files.path(),
                &[args, &["--config", "config.yaml"]].concat(),
                text,
            )
        };
        let warns = run(&["check", "--only", "deprecated"])
            .stdout
            .contains("deprecated/");
        [warns, run(&["migrate"]).stdout != text]
    };
    for (kind, spec, before, since) in cases {
        let text = format!(
            "apiVersion: gateway.envoyproxy.io/v1alpha1\nkind: {kind}\nmetadata: {{name: a}}\n\
             spec: {{{spec}}}\n"
        );
        assert_eq!(
            notices(&text, format!("envoyGateway: '{before}'")),
            [false; 2],
            "{spec}"
        );
        assert_eq!(
            notices(&text, format!("envoyGateway: '{since}'")),
            [true; 2],
            "{spec}"
        );
    }
    assert_eq!(notices(OLD, "cilium: '1.17'".into()), [false; 2]);
    assert_eq!(notices(OLD, "cilium: '1.18'".into()), [true; 2]);
}

#[test]
fn a_protective_field_moves_or_is_pruned_only_with_the_safe_order() {
    let gateway = "apiVersion: gateway.networking.k8s.io/v1\nkind: Gateway\nmetadata: {name: a}\n\
                   spec:\n  gatewayClassName: a\n  listeners:\n  \
                   - {name: a, port: 443, protocol: HTTPS, tls: {certificateRefs: [{name: a}], \
                   frontendValidation: {caCertificateRefs: [{group: '', kind: ConfigMap, name: a}]}}}\n";
    let next = crd("gateway.networking.k8s.io", "Gateway").replace(
        "size: {type: integer, description: How big it is.}",
        "listeners: {type: array, items: {type: object, properties: {tls: {type: object}}}}",
    );
    let today = next.replace(
        "tls: {type: object",
        "tls: {x-kubernetes-preserve-unknown-fields: true",
    );
    let files = folder(&[("next.yaml", &next), ("today.yaml", &today)]);
    let warning = "CLIENT CERTIFICATE CHECKS OFF. To keep them on, stop";
    let args = ["check", "--crds", "today.yaml", "--next-crds", "next.yaml"];
    let run = crdgate_in(files.path(), &args, gateway);
    assert!(run.status == 1 && run.stdout.contains(warning), "{run:?}");
    let run = crdgate(&["migrate"], gateway);
    assert!(run.stderr.contains(warning), "{run:?}");
}
