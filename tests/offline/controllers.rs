//! `check` finds the controllers of a repository by itself.

use crate::support::{crdgate_in, folder};

const POLICY: &str = "\
apiVersion: cilium.io/v2alpha1
kind: CiliumL2AnnouncementPolicy
metadata: {name: lan}
spec: {loadBalancerIPs: true}
";

fn chart(values: &str) -> String {
    format!("helmCharts: [{{name: cilium, version: 1.19.4, valuesInline: {values}}}]\n")
}

#[test]
fn a_chart_in_another_folder_gives_the_version_and_the_switches() {
    for (values, is_off) in [("{}", true), ("{l2announcements: {enabled: true}}", false)] {
        let repository = folder(&[
            ("cni/kustomization.yaml", &chart(values)),
            ("network/policy.yaml", POLICY),
        ]);
        let run = crdgate_in(repository.path(), &["check", "."], "");
        assert_eq!(
            run.stdout.contains("controller/feature-off"),
            is_off,
            "{run:?}"
        );
        let said = run.stderr.matches("found Cilium 1.19, from Kustomization");
        assert_eq!(said.count(), 1, "{run:?}");
    }
}

#[test]
fn clusters_that_differ_leave_a_switch_unknown() {
    let repository = folder(&[
        (
            "production/kustomization.yaml",
            &chart("{l2announcements: {enabled: true}}"),
        ),
        ("staging/kustomization.yaml", &chart("{}")),
        ("network/policy.yaml", POLICY),
    ]);
    let run = crdgate_in(repository.path(), &["check", "."], "");
    assert!(!run.stdout.contains("controller/feature-off"), "{run:?}");
}
