//! Scopes and coverage: what a repository is taken to deploy, and what is said to be missing.

use serde_json::json;

use crate::repository::{NONE, check, check_in, flux, gateway_in_infra, pool, route};
use crate::support::{crdgate_in, folder};

const ROOT: (&str, &str) = (".git/HEAD", "");
const SERVICE: &str =
    "apiVersion: v1\nkind: Service\nmetadata: {name: web}\nspec: {ports: [{port: 80}]}\n";

fn reversed_pool() -> String {
    pool("a", "{start: 192.0.2.9, stop: 192.0.2.1}")
}

fn release_in(namespace: &str) -> String {
    format!(
        "{{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {{name: a, namespace: {namespace}}}}}"
    )
}

#[test]
fn a_root_is_all_there_is_of_the_kinds_that_it_has() {
    let (gateway, astray) = (gateway_in_infra(), route("http").replace("infra", "infar"));
    let files = [("a.yaml", gateway.as_str()), ("b.yaml", &astray), ROOT];
    assert_eq!(
        check(&files, &[]),
        ["warning gateway/parent-missing b.yaml:5"]
    );
    assert_eq!(
        check(&files[..2], &[]),
        NONE,
        "a folder may be a part of more"
    );
    assert_eq!(check(&files[1..], &[]), NONE, "it has no Gateway at all");

    let with_chart = |namespace| {
        check(
            &[
                &files[..],
                &[(
                    "c.yaml",
                    &release_in(namespace).replace("name: a,", "name: edge,"),
                )],
            ]
            .concat(),
            &[],
        )
        .len()
    };
    assert_eq!([with_chart("infar"), with_chart("infra")], [0, 1]);
}

#[test]
fn a_run_ends_with_what_it_did_not_see() {
    let top = folder(&[(
        "kustomization.yaml",
        "resources: ['https://user:hunter2@git.example/a.yaml']",
    )]);
    for format in ["text", "json", "markdown", "github", "sarif", "junit"] {
        let said = format!(
            "{:?}",
            crdgate_in(top.path(), &["check", ".", "-o", format], "")
        );
        assert!(
            said.contains("Not seen: 1 remote base (git.example/a.yaml)")
                && !said.contains("hunter2"),
            "{said}"
        );
    }
}

#[test]
fn what_no_build_applies_at_most_warns() {
    let (cluster, faulty) = (flux("apps", ""), reversed_pool());
    let with_listed = |listed: &str| {
        let files = [
            ("cluster/all.yaml", cluster.as_str()),
            ("apps/kustomization.yaml", &format!("resources: [{listed}]")),
            ("apps/lb/kustomization.yaml", "resources: [pool.yaml]"),
            ("apps/lb/pool.yaml", &faulty),
        ];
        check(&files, &[])
    };
    assert_eq!(
        with_listed("lb"),
        ["error cilium/lb-pool-range-reversed apps/lb/pool.yaml:6"]
    );
    assert_eq!(
        with_listed(""),
        ["warning cilium/lb-pool-range-reversed apps/lb/pool.yaml:6"]
    );
}

#[test]
fn a_finding_names_its_scopes_and_is_new_in_a_new_one() {
    let faulty = reversed_pool();
    let overlay = "resources: [../base]";
    let files = [
        ("base/kustomization.yaml", "resources: [pool.yaml]"),
        ("base/pool.yaml", faulty.as_str()),
        ("dev/kustomization.yaml", overlay),
        ("test/kustomization.yaml", overlay),
        ("prod/kustomization.yaml", overlay),
    ];
    let (base, top) = (folder(&files[..4]), folder(&files));
    let scopes = |flags: &[&str]| {
        let report = crdgate_in(
            top.path(),
            &[&["check", ".", "-o", "json"], flags].concat(),
            "",
        )
        .json();
        report["objects"][0]["findings"][0]["scopes"].clone()
    };
    assert_eq!(scopes(&[]), json!(["dev", "prod", "test"]));
    assert_eq!(scopes(&["--scope", "test"]), json!(["test"]));
    assert_eq!(
        scopes(&["--base", base.path().to_str().unwrap()]),
        json!(["prod"])
    );
    let mistyped = crdgate_in(top.path(), &["check", ".", "--scope", "prd"], "");
    assert!(
        mistyped.status == 2 && mistyped.stderr.contains("dev, prod, test"),
        "{mistyped:?}"
    );
}

#[test]
fn a_change_cannot_silence_itself_unseen() {
    let base = folder(&[("a.yaml", SERVICE)]);
    let against_base = ["--base", base.path().to_str().unwrap()];
    let faulty = reversed_pool();
    let switched_off = folder(&[
        ("a.yaml", &faulty),
        (".crdgate.yaml", "rules: {cilium: 'off', config: 'off'}"),
    ]);
    assert_eq!(check_in(switched_off.path(), &against_base).len(), 1);
    let by_base = check_in(
        switched_off.path(),
        &[&against_base[..], &["--config-from-base"]].concat(),
    );
    assert_eq!(by_base, ["error cilium/lb-pool-range-reversed a.yaml:6"]);
    let ignored = [
        ("a.yaml", SERVICE),
        ("b.yaml", &faulty),
        (".gitignore", "b.yaml"),
    ];
    assert_eq!(
        check(&ignored, &against_base),
        ["warning config/changed b.yaml:1"]
    );
}

#[test]
fn an_expectation_that_cannot_be_answered_is_said() {
    let severity = |wanted: &str| {
        let entry = format!(
            "expect: [{{from: entity/world, to: Service/default/db, port: 80, allowed: {wanted}}}]"
        );
        let top = folder(&[
            ("a.yaml", &release_in("default")),
            (".crdgate.yaml", &entry),
        ]);
        check_in(top.path(), &[])
            .concat()
            .split(' ')
            .next()
            .unwrap()
            .to_owned()
    };
    assert_eq!([severity("true"), severity("false")], ["warning", "error"]);
}

#[test]
fn nothing_is_read_from_outside_the_repository() {
    let private = SERVICE.replace("web", "private");
    let top = folder(&[
        ("repo/.git/a.yaml", &private),
        (
            "repo/kustomization.yaml",
            "resources: [../other/a.yaml, link.yaml, .git/a.yaml]",
        ),
        ("other/a.yaml", &private),
    ]);
    std::os::unix::fs::symlink("../other/a.yaml", top.path().join("repo/link.yaml")).unwrap();
    std::os::unix::fs::symlink("../other", top.path().join("repo/folder")).unwrap();
    assert_eq!(crdgate_in(top.path(), &["build", "repo"], "").stdout, "");
    let said = crdgate_in(top.path(), &["check", "repo"], "").stdout;
    assert_eq!(
        said.matches("is outside the repository").count(),
        3,
        "{said}"
    );
}

#[test]
fn application_sets_and_resource_sets_are_expanded() {
    let application_set = "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {name: all}\nspec:\n  generators:\n  \
        - matrix: {generators: [{git: {files: [{path: 'sites/*.json'}]}}, {merge: {mergeKeys: [path.basename], generators: [\
        {git: {directories: [{path: 'apps/*'}, {path: apps/old, exclude: true}], pathParamPrefix: app}}, {list: {elements: []}}]}}]}\n  \
        template:\n    metadata: {name: '{{site}}'}\n    \
        spec: {source: {path: '{{app.path}}'}, destination: {name: '{{site}}', namespace: '{{app.path.basename}}'}}\n";
    let resource_set = "apiVersion: fluxcd.controlplane.io/v1\nkind: ResourceSet\nmetadata: {name: teams}\nspec:\n  inputs: [{team: Red}]\n  \
        resources: [{apiVersion: v1, kind: Namespace, metadata: {name: '<< inputs.team | lower >>'}}]\n";
    let top = folder(&[
        ("sets/a.yaml", application_set),
        ("sets/b.yaml", resource_set),
        ("sites/east.json", r#"{"site": "east"}"#),
        ("apps/shop/a.yaml", SERVICE),
        ("apps/old/a.yaml", SERVICE),
    ]);
    let build = |scope| crdgate_in(top.path(), &["build", ".", "--scope", scope], "").stdout;
    assert!(
        build("east").contains("namespace: shop") && !build("east").contains("old"),
        "{}",
        build("east")
    );
    assert!(build("sets").contains("name: red"), "{}", build("sets"));
}

#[test]
fn a_pulumi_preview_holds_its_own_base() {
    let state = |suffix: &str, block: serde_json::Value| {
        let inputs = json!({"apiVersion": "cilium.io/v2", "kind": "CiliumLoadBalancerIPPool", "metadata": {"name": "a"}, "spec": {"blocks": [block]}});
        json!({"type": format!("kubernetes:cilium.io/v2:CiliumLoadBalancerIPPool{suffix}"), "inputs": inputs})
    };
    let reversed = state("", json!({"start": "192.0.2.9", "stop": "192.0.2.1"}));
    let status = |old: Option<&serde_json::Value>, new: &serde_json::Value| {
        let preview =
            json!({"steps": [{"op": "update", "urn": "a", "oldState": old, "newState": new}]});
        crdgate_in(folder(&[]).path(), &["check", "-"], &preview.to_string()).status
    };
    assert_eq!(status(None, &reversed), 1);
    assert_eq!(status(Some(&reversed), &reversed), 0);
    assert_eq!(
        status(
            None,
            &state("", json!("04da6b54-80e4-46f7-96ec-b56ff0331ba9"))
        ),
        0
    );
    assert_eq!(
        status(None, &state("Patch", json!({"cidr": "[secret]"}))),
        0
    );
}

const WORKLOAD: &str = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop}, spec: \
    {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}";

#[test]
fn a_gateway_of_that_name_elsewhere_outweighs_a_chart_of_another_name() {
    let (gateway, astray) = (gateway_in_infra(), route("http").replace("infra", "other"));
    let with_release = |name: &str| {
        let release = release_in("other").replace("name: a,", &format!("name: {name},"));
        let files = [
            ("a.yaml", gateway.as_str()),
            ("b.yaml", &astray),
            ("c.yaml", &release),
            ROOT,
        ];
        check(&files, &[])
    };
    assert_eq!(
        with_release("dns"),
        ["warning gateway/parent-missing b.yaml:5"]
    );
    assert_eq!(with_release("edge"), NONE);
}

#[test]
fn a_remote_base_is_taken_to_keep_out_of_the_namespaces_that_have_workloads() {
    let route = "{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: a, namespace: shop}, \
                 spec: {rules: [{backendRefs: [{name: web, namespace: data, port: 80}]}]}}";
    let in_data = format!(
        "{}---\n{}",
        SERVICE.replace("name: web", "name: other, namespace: data"),
        WORKLOAD.replace("shop", "data")
    );
    let missing = |top: &str, objects: &str| {
        let files = [
            ("kustomization.yaml", top),
            ("a.yaml", route),
            ("b.yaml", objects),
            ROOT,
        ];
        check(&files, &[])
            .iter()
            .any(|it| it.contains("backend-missing"))
    };
    let remote = "resources: [a.yaml, b.yaml, 'https://git.example/crds.yaml']";
    assert!(missing(remote, &in_data));
    assert!(!missing(remote, in_data.split("---").next().unwrap()));
    assert!(!missing(remote, &in_data.replace("Deployment", "Job")));
    let dashboard = "resources: [a.yaml, b.yaml]\nconfigMapGenerator: [{name: a, files: ['https://git.example/a.json']}]";
    assert!(missing(dashboard, in_data.split("---").next().unwrap()));
}

#[test]
fn a_controller_is_known_by_its_chart_and_values_wherever_they_are_written() {
    let backend = "{apiVersion: gateway.envoyproxy.io/v1alpha1, kind: Backend, metadata: {name: a}, \
                   spec: {endpoints: [{fqdn: {hostname: a.example, port: 80}}]}}";
    let flux = "{apiVersion: source.toolkit.fluxcd.io/v1, kind: OCIRepository, metadata: {name: eg}, \
                spec: {url: 'oci://registry.example/gateway-helm', ref: {tag: 1.9.0}}}\n---\n\
                {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: eg}, \
                spec: {chartRef: {kind: OCIRepository, name: eg}, values: VALUES}}";
    let kustomization = "resources: [b.yaml]\nhelmCharts: [{name: gateway-helm, version: 1.9.0, valuesInline: VALUES}]";
    for (file, text) in [("a.yaml", flux), ("kustomization.yaml", kustomization)] {
        let is_off = |values| {
            let files = [
                (file, &*text.replace("VALUES", values)),
                ("b.yaml", backend),
                ROOT,
            ];
            check(&files, &[])
                .iter()
                .any(|it| it.contains("controller/feature-off"))
        };
        assert!(is_off("{}"), "{file}");
        assert!(
            !is_off("{config: {envoyGateway: {extensionApis: {enableBackend: true}}}}"),
            "{file}"
        );
    }
}

#[test]
fn a_generator_that_only_an_old_kustomize_can_merge_warns() {
    let top =
        "components: [part]\nconfigMapGenerator: [{name: a, behavior: merge, literals: [a=b]}]";
    let part = "kind: Component\nconfigMapGenerator: [{name: a}]";
    let with = |part| {
        check(
            &[
                ("kustomization.yaml", top),
                ("part/kustomization.yaml", part),
            ],
            &[],
        )
    };
    assert_eq!(with(part), ["warning schema/syntax kustomization.yaml:2"]);
    assert_eq!(
        with("kind: Component"),
        ["error schema/syntax kustomization.yaml:2"]
    );
}

#[test]
fn in_plain_files_a_namespace_with_only_a_grant_may_have_any_service() {
    let route = "{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: a, namespace: shop}, \
                 spec: {rules: [{backendRefs: [{name: loki, namespace: logs, port: 80}]}]}}";
    let grant = "{apiVersion: gateway.networking.k8s.io/v1beta1, kind: ReferenceGrant, metadata: {name: a, namespace: logs}, \
                 spec: {from: [{group: gateway.networking.k8s.io, kind: '${KIND}', namespace: shop}], to: [{group: '', kind: Service}]}}";
    let with_service_in = |namespace: &str| {
        let service = SERVICE.replace("name: web", &format!("name: web, namespace: {namespace}"));
        let found = check(
            &[
                ("a.yaml", route),
                ("b.yaml", grant),
                ("c.yaml", &service),
                ROOT,
            ],
            &[],
        );
        found
            .into_iter()
            .filter(|it| it.contains("gateway/"))
            .collect::<Vec<_>>()
    };
    assert_eq!(with_service_in("shop"), NONE);
    assert_eq!(
        with_service_in("logs"),
        ["warning gateway/backend-missing a.yaml:1"]
    );
}

/// A route in `shop` to this Service of `data`.
fn route_to(service: &str) -> String {
    format!(
        "{{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {{name: a, namespace: shop}}, \
         spec: {{rules: [{{backendRefs: [{{name: {service}, namespace: data, port: 80}}]}}]}}}}"
    )
}

const BACKENDS: [&str; 2] = ["--only", "gateway/backend-missing"];

#[test]
fn the_chart_of_another_build_may_make_a_service() {
    // The rival keeps `apps` apart from `infra`.
    let missing = |namespace| {
        let list = "resources: [a.yaml]";
        let apps = format!("{}\n---\n{SERVICE}", route_to("db"));
        let files = [
            ("apps/kustomization.yaml", list),
            ("apps/a.yaml", &apps),
            ("rival/kustomization.yaml", list),
            ("rival/a.yaml", SERVICE),
            ("infra/kustomization.yaml", list),
            ("infra/a.yaml", &release_in(namespace)),
            ROOT,
        ];
        check(&files, &BACKENDS).len()
    };
    assert_eq!([missing("data"), missing("other")], [0, 1]);
}

#[test]
fn a_service_that_a_program_makes_is_not_missing() {
    let missing = |name| {
        let files = [("a.yaml", &*route_to(name)), ("b.yaml", SERVICE), ROOT];
        check(&files, &BACKENDS).len()
    };
    assert_eq!([missing("ak-outpost-main"), missing("main")], [0, 1]);
}

#[test]
fn the_file_that_a_kustomization_forgot_is_named() {
    let service = |name| SERVICE.replace("name: web", &format!("name: {name}, namespace: data"));
    let listed = format!("{}\n---\n{}", route_to("carts"), service("cart"));
    let top = folder(&[
        ("kustomization.yaml", "resources: [a.yaml]"),
        ("a.yaml", &listed),
        ("forgotten.yaml", &service("carts")),
        ROOT,
    ]);
    let run = crdgate_in(top.path(), &[&["check", "."], &BACKENDS[..]].concat(), "");
    assert!(
        run.stdout.contains("help: forgotten.yaml has it"),
        "{run:?}"
    );
    assert!(!run.stdout.contains("--fix"), "{run:?}");
}

#[test]
fn a_policy_is_held_to_the_routes_of_its_own_deployer() {
    let policy = "{apiVersion: gateway.envoyproxy.io/v1alpha1, kind: SecurityPolicy, metadata: {name: login}, \
                  spec: {targetRefs: [{group: gateway.networking.k8s.io, kind: HTTPRoute, name: old}]}}";
    // A folder of another repository may make anything, anywhere.
    let cluster = flux("web", "") + &flux("other", "") + &flux("elsewhere", "");
    let missing = |route_file| {
        let files = [
            ("cluster/all.yaml", &*cluster),
            ("web/policy.yaml", policy),
            ("other/service.yaml", SERVICE),
            (route_file, &route("http")),
        ];
        check(&files, &["--only", "gateway/policy-target-missing"]).len()
    };
    assert_eq!([missing("web/a.yaml"), missing("other/a.yaml")], [1, 0]);
}
