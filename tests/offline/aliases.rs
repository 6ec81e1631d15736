use crate::support::{crd, crdgate, crdgate_in, folder};

#[test]
fn the_list_is_completed_from_crds() {
    let files = folder(&[("crd.yaml", &crd("example.com", "Widget"))]);
    let list = crdgate_in(files.path(), &["aliases", "--crds", "crd.yaml"], "").stdout;
    assert!(
        list.contains("example.com/v1alpha1 Widget -> example.com/v1 Widget"),
        "{list}"
    );
    assert!(
        list.contains("cilium.io/v2 CiliumExternalWorkload -> nothing"),
        "{list}"
    );
    assert!(list.lines().all(|line| line.contains(" -> ")), "{list}");
}

#[test]
fn names_and_pulumi_tokens_resolve() {
    for (name, answer) in [
        ("extensions/v1beta1/DaemonSet", "-> apps/v1 DaemonSet"),
        (
            "xlistenerset",
            "-> gateway.networking.k8s.io/v1 ListenerSet",
        ),
        (
            "kubernetes:cilium.io/v2alpha1:CiliumCIDRGroupPatch",
            "-> kubernetes:cilium.io/v2:CiliumCIDRGroupPatch",
        ),
        (
            "kubernetes:apiregistration/v1beta1:APIServiceList",
            "-> kubernetes:apiregistration.k8s.io/v1:APIServiceList",
        ),
        (
            "pulumi-k8s-crds:lb.kilic.dev/v1alpha1:Upstream",
            "kubernetes:lb.kilic.dev/v1alpha1:Upstream has no successor",
        ),
    ] {
        let run = crdgate(&["aliases", name], "");
        assert!(
            run.status == 0 && run.stdout.lines().count() == 1 && run.stdout.contains(answer),
            "{run:?}"
        );
    }
    assert_eq!(
        crdgate(&["aliases", "example.com/v1/Nothing"], "").status,
        1
    );
}
