//! `check` and `migrate` on whole repositories.

use std::path::Path;

use crate::support::{Run, crd, crdgate_in, folder};

const GATEWAY: &str = "apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge}
spec:
  gatewayClassName: any
  listeners: [{name: http, port: 80, protocol: HTTP, allowedRoutes: {namespaces: {from: All}}}]
";

const STREAM_ROUTE: &str = "# yaml-language-server: $schema=../tcproute_v1alpha2.json
apiVersion: gateway.networking.k8s.io/v1alpha2
kind: TCPRoute
metadata: {name: db}
spec: {rules: [{backendRefs: [{name: db, port: 5432}]}]}
";

pub fn route(section: &str) -> String {
    format!(
        "apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {{name: web}}
spec:
  parentRefs: [{{name: edge, namespace: infra, sectionName: {section}}}]
  rules: [{{backendRefs: [{{name: web, port: 80}}]}}]
"
    )
}

pub fn gateway_in_infra() -> String {
    GATEWAY.replace("name: edge", "name: edge, namespace: infra")
}

pub fn pool(name: &str, block: &str) -> String {
    format!(
        "apiVersion: cilium.io/v2\nkind: CiliumLoadBalancerIPPool\nmetadata: {{name: {name}}}\n\
         spec:\n  blocks:\n    - {block}\n"
    )
}

pub fn flux(path: &str, more: &str) -> String {
    format!(
        "---\napiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\n\
         metadata: {{name: {path}}}\nspec: {{path: ./{path}, {more}}}\n"
    )
}

/// Each finding as `severity rule file:line`.
fn findings(run: &Run) -> Vec<String> {
    let mut found = Vec::new();
    for object in run.json()["objects"].as_array().unwrap() {
        for finding in object["findings"].as_array().unwrap() {
            let [severity, rule, file] = [&finding["severity"], &finding["rule"], &finding["file"]]
                .map(|text| text.as_str().unwrap().trim_start_matches("./"));
            found.push(format!("{severity} {rule} {file}:{}", finding["line"]));
        }
    }
    found
}

pub fn check_in(top: &Path, flags: &[&str]) -> Vec<String> {
    findings(&crdgate_in(
        top,
        &[&["check", ".", "-o", "json"], flags].concat(),
        "",
    ))
}

pub fn check(files: &[(&str, &str)], flags: &[&str]) -> Vec<String> {
    check_in(folder(files).path(), flags)
}

pub const NONE: [&str; 0] = [];

#[test]
fn other_files_are_passed_over_and_listed() {
    let broken = "apiVersion: v1\nkind: Service\n metadata: {}\n";
    let top = folder(&[
        (".crdgate.yaml", "exclude: [old/]"),
        (".gitignore", "out/"),
        ("chart/Chart.yaml", "apiVersion: v2\nname: a"),
        ("chart/templates/a.yaml", "{{ if .on }}\nkind: A\n{{ end }}"),
        (
            "node.yaml",
            "machine: {}\n---\napiVersion: v1alpha1\nkind: Watchdog",
        ),
        ("old/a.yaml", broken),
        ("out/a.yaml", broken),
    ]);
    std::os::unix::fs::symlink("nowhere", top.path().join("gone.yaml")).unwrap();
    let run = crdgate_in(top.path(), &["check", ".", "--list-passed-over"], "");
    assert_eq!(run.status, 0, "{run:?}");
    assert!(run.stdout.contains("6 files passed over"), "{run:?}");
    for said in [
        "old/a.yaml: the configuration excludes it",
        "out: a .gitignore names it",
        "a link to nothing",
        "nothing was",
    ] {
        assert!(run.stderr.contains(said), "{run:?}");
    }
    assert_eq!(
        crdgate_in(top.path(), &["check", "node.yaml"], "").status,
        1
    );
    assert_eq!(
        check(&[("a.yaml", broken)], &[]),
        ["error schema/syntax a.yaml:3"]
    );
}

#[test]
fn flux_sets_namespaces_and_variables() {
    let cluster = flux("infra", "targetNamespace: infra")
        + &flux(
            "web",
            "postBuild: {substituteFrom: [{kind: ConfigMap, name: settings}]}",
        )
        + "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, \
           data: {LISTENER: htp}}";
    let top = folder(&[
        ("cluster/all.yaml", &cluster),
        ("infra/gateway.yaml", GATEWAY),
        ("web/route.yaml", &route("'${LISTENER}'")),
    ]);
    let expected = ["warning gateway/parent-section-missing web/route.yaml:5"];
    assert_eq!(check_in(top.path(), &[]), expected);
    let text = crdgate_in(top.path(), &["check", "."], "").stdout;
    assert!(text.contains("infra/gateway.yaml:3"), "{text}");
}

#[test]
fn hostnames_with_variables_are_compared_by_their_spelling() {
    for (listener, host, is_apart) in [
        ("*.${DOMAIN}", "shop.${DOMAIN}", false),
        ("shop.${DOMAIN}", "*.${DOMAIN}", false),
        ("*.${DOMAIN}", "${DOMAIN}", true),
        ("*.in.${DOMAIN}", "shop.${DOMAIN}", true),
        ("in.${DOMAIN}", "shop.in.${DOMAIN}", true),
        ("*.in.${DOMAIN}", "shop.${OTHER}", false),
        ("*.in.${DOMAIN}", "${APP}.${DOMAIN}", false),
        ("*.example.com", "shop.${DOMAIN}", false),
        ("shop.example.com", "shop.${DOMAIN}", false),
        ("shop.example.com", "*.${DOMAIN}", false),
        ("shop.example.com", "${HOST}", false),
        ("shop.example.com", "cart.${DOMAIN}", true),
        ("shop.${DOMAIN}", "cart.example.com", true),
        ("*.${DOMAIN}", "cart.example.com", false),
    ] {
        let gateway =
            gateway_in_infra().replace("port: 80", &format!("port: 80, hostname: '{listener}'"));
        let route = route("http") + &format!("  hostnames: ['{host}']\n");
        let files = [("gateway.yaml", &*gateway), ("route.yaml", &*route)];
        let found = check(&files, &["--only", "gateway/hostname-no-overlap"]);
        assert_eq!(found.len(), usize::from(is_apart), "{host} on {listener}");
    }
}

#[test]
fn a_variable_for_a_section_puts_a_route_on_no_certain_listener() {
    let gateway = gateway_in_infra();
    for (section, loops) in [("http", true), ("'${LISTENER}'", false)] {
        let route = route(section).replace(
            "backendRefs: [{name: web, port: 80}]",
            "filters: [{type: RequestRedirect, requestRedirect: {scheme: http}}]",
        );
        let files = [("gateway.yaml", &*gateway), ("route.yaml", &*route)];
        let found = check(&files, &["--only", "traffic/redirect-loop"]);
        assert_eq!(found.len(), usize::from(loops), "{section}");
    }
}

#[test]
fn argo_applications_meet_only_in_one_cluster() {
    let application = |path: &str, cluster: &str| {
        format!(
            "---\napiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: {path}}}\n\
             spec: {{source: {{path: {path}}}, destination: {{name: {cluster}}}}}\n"
        )
    };
    let count_errors = |second_cluster| {
        let files = [
            (
                "apps/all.yaml",
                &*(application("a", "east") + &application("b", second_cluster)),
            ),
            ("a/pool.yaml", &pool("a", "cidr: 192.0.2.0/24")),
            ("b/pool.yaml", &pool("b", "cidr: 192.0.2.0/24")),
        ];
        check(&files, &[]).len()
    };
    assert_eq!(count_errors("east"), 2);
    assert_eq!(count_errors("west"), 0);
}

#[test]
fn a_finding_points_at_the_patch_that_wrote_the_field() {
    let with_patch = |value: &str| {
        let kustomization = format!(
            "resources: [pool.yaml]\npatches:\n  - target: {{name: a}}\n    patch: |\n      \
             - op: replace\n        path: /spec/blocks/0\n        value: {value}\n"
        );
        let reversed = pool("a", "{start: 192.0.2.9, stop: 192.0.2.1}");
        check(
            &[
                ("kustomization.yaml", &kustomization),
                ("pool.yaml", &reversed),
            ],
            &[],
        )
    };
    assert_eq!(with_patch("{cidr: 192.0.2.0/24}"), NONE);
    assert_eq!(
        with_patch("{start: 192.0.2.8, stop: 192.0.2.1}"),
        ["error cilium/lb-pool-range-reversed kustomization.yaml:7"]
    );
}

#[test]
fn a_patch_that_flux_hands_down_counts() {
    let handing_down = |kind: &str| {
        let inner = format!(
            "{{target: {{kind: {kind}}}, patch: \"spec: {{blocks: [{{cidr: 192.0.2.0/24}}]}}\"}}"
        );
        let outer = format!(
            "patches: [{{target: {{kind: Kustomization}}, patch: 'spec: {{patches: [{inner}]}}'}}]"
        );
        let files = [
            ("cluster/apps.yaml", &*flux("apps", &outer)),
            ("apps/lb.yaml", &flux("lb", "prune: true")),
            (
                "lb/pool.yaml",
                &pool("a", "{start: 192.0.2.9, stop: 192.0.2.1}"),
            ),
        ];
        check(&files, &[]).len()
    };
    assert_eq!(handing_down("CiliumLoadBalancerIPPool"), 0);
    assert_eq!(handing_down("Service"), 1);
}

#[test]
fn complete_allows_for_what_a_chart_makes_in_its_namespace() {
    let with_release_in = |namespace: &str| {
        let release = format!(
            "{{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, \
             metadata: {{name: web, namespace: {namespace}}}}}"
        );
        let files = [
            ("infra/gateway.yaml", &*gateway_in_infra()),
            ("web/release.yaml", &release),
            ("web/route.yaml", &route("http")),
        ];
        check(&files, &["--complete"])
    };
    assert_eq!(with_release_in("default"), NONE);
    assert_eq!(with_release_in("other").len(), 1);
}

#[test]
fn a_base_shows_what_a_deletion_breaks_and_hides_old_faults() {
    let broken = "apiVersion: v1\nkind: Service\n metadata: {}\n";
    let web = route("http");
    let gateway = gateway_in_infra();
    let base = folder(&[
        ("a/bad.yaml", broken),
        ("web/a.yaml", &web),
        ("infra/a.yaml", &gateway),
    ]);
    let flags = ["--base", base.path().to_str().unwrap()];
    let moved = [
        ("a/bad.yaml", broken),
        ("web/a.yaml", &web),
        ("edge/a.yaml", &gateway),
    ];
    assert_eq!(check(&moved, &flags), NONE);
    let deleted = check(&moved[..2], &flags);
    assert!(
        matches!(&deleted[..], [one] if one.ends_with("web/a.yaml:5")),
        "{deleted:?}"
    );
    assert_eq!(
        check(&moved, &["--base", "nowhere"]),
        ["error schema/syntax a/bad.yaml:3"]
    );
}

#[test]
fn schemas_need_no_flag_and_show_no_secret() {
    let top = folder(&[
        ("crd.yaml", &crd("example.com", "Box")),
        (
            "box.yaml",
            "{apiVersion: example.com/v1, kind: Box, metadata: {name: a}, spec: {}}",
        ),
        (
            "key.yaml",
            "{apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {a: 4711}}",
        ),
    ]);
    let expected = [
        "error schema/required box.yaml:1",
        "error schema/type key.yaml:1",
    ];
    assert_eq!(check_in(top.path(), &[]), expected);
    let run = crdgate_in(top.path(), &["check", ".", "-o", "markdown"], "");
    assert!(
        run.stdout
            .contains("| error | `schema/type` | ` key.yaml:1 ` |"),
        "{run:?}"
    );
    assert!(!run.stdout.contains("4711"), "{run:?}");
}

#[test]
fn a_failed_build_is_one_finding_and_stops_no_other() {
    let reversed = |name| pool(name, "{start: 192.0.2.9, stop: 192.0.2.1}");
    let failing = "resources: [all.yaml]\nreplacements:\n\
                   - source: {kind: Secret, fieldPath: stringData.a, options: {delimiter: ':', index: 9}}\n  targets: []";
    let secret =
        "---\n{apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {a: hunter2}}";
    let top = folder(&[
        ("bad/kustomization.yaml", failing),
        ("bad/all.yaml", &(reversed("a") + secret)),
        ("good/kustomization.yaml", "resources: [pool.yaml]"),
        ("good/pool.yaml", &reversed("b")),
    ]);
    let expected = [
        "error schema/syntax bad/kustomization.yaml:3",
        "error cilium/lb-pool-range-reversed good/pool.yaml:6",
    ];
    assert_eq!(check_in(top.path(), &[]), expected);
    for command in ["check", "build"] {
        let run = crdgate_in(top.path(), &[command, "."], "");
        assert_eq!(run.status, 1);
        assert!(!format!("{run:?}").contains("hunter2"), "{run:?}");
    }
}

#[test]
fn a_migration_takes_a_patch_along_or_stays() {
    let migrate = |kustomization: &str| {
        let top = folder(&[
            ("kustomization.yaml", kustomization),
            ("route.yaml", STREAM_ROUTE),
        ]);
        let status = crdgate_in(top.path(), &["migrate", "--write", "."], "").status;
        let read = |name| std::fs::read_to_string(top.path().join(name)).unwrap();
        (status, read("kustomization.yaml"), read("route.yaml"))
    };
    let targeted = "resources: [route.yaml]\npatches:\n  - target: {version: v1alpha2}\n    \
                    patch: '[{op: add, path: /spec/parentRefs, value: []}]'\n";
    let moved = |text: &str| text.replace("v1alpha2", "v1");
    assert_eq!(migrate(targeted), (0, moved(targeted), moved(STREAM_ROUTE)));

    let inline = "resources: [route.yaml]\npatches:\n  - patch: '{kind: TCPRoute, \
                  apiVersion: gateway.networking.k8s.io/v1alpha2, metadata: {name: db}}'\n";
    assert_eq!(
        migrate(inline),
        (1, inline.to_owned(), STREAM_ROUTE.to_owned())
    );
}

#[test]
fn nothing_is_deprecated_or_moved_before_the_pinned_release_has_its_successor() {
    let old_pool = pool("a", "cidr: 192.0.2.0/24").replace("/v2", "/v2alpha1");
    for (version, is_due) in [("1.17.4", false), ("1.18.1", true)] {
        let agent = format!(
            "apiVersion: apps/v1\nkind: DaemonSet\nmetadata: {{name: cilium, namespace: kube-system}}\n\
             spec: {{template: {{spec: {{containers: [{{name: a, image: 'quay.io/cilium/cilium:v{version}'}}]}}}}}}\n"
        );
        let inflated = format!(
            "resources: [pool.yaml]\n\
             helmCharts: [{{name: cilium, repo: 'https://charts.example.com', version: {version}}}]\n"
        );
        for pin in [("cilium.yaml", &*agent), ("kustomization.yaml", &inflated)] {
            let top = folder(&[pin, ("pool.yaml", &old_pool)]);
            let found = check_in(top.path(), &["--only", "deprecated"]);
            assert_eq!(found.len(), usize::from(is_due), "{pin:?}");
            let run = crdgate_in(top.path(), &["migrate", "--check", "."], "");
            assert_eq!(run.status, i32::from(is_due), "{run:?}");
        }
    }
}

#[test]
fn a_named_folder_brings_its_own_configuration() {
    let top = folder(&[
        ("repo/.crdgate.yaml", "rules: {deprecated: error}"),
        ("repo/route.yaml", STREAM_ROUTE),
    ]);
    assert_eq!(crdgate_in(top.path(), &["check", "repo"], "").status, 1);
}

#[test]
fn a_part_of_a_repository_is_said_to_be_one() {
    let top = folder(&[(".crdgate.yaml", "{}"), ("apps/route.yaml", &route("http"))]);
    for (path, is_part) in [("apps", true), (".", false), ("apps/route.yaml", false)] {
        let run = crdgate_in(top.path(), &["check", path], "");
        assert_eq!(run.stderr.contains("only a part"), is_part, "{run:?}");
    }
}
