use super::*;
use crate::engine::testing::parse;

fn read(kind: Kind, name: &str, text: &str) -> Vec<Installation> {
    Installation::read(&Key::new(kind, "infra", name), Cursor::new(&parse(text))).into()
}

fn of_container(kind: Kind, container: &str) -> Option<(Controller, Option<Version>)> {
    let text = format!("spec: {{template: {{spec: {{containers: [{{{container}}}]}}}}}}");
    let found = read(kind, "any", &text).pop()?;
    Some((found.controller, found.version))
}

#[test]
fn a_workload_is_told_by_its_image_and_arguments() {
    let agent = "image: 'mirror:5000/cilium/cilium:v1.19.4@sha256:00'";
    let cilium = Some((Controller::Cilium, Some(Version(1, 19))));
    assert_eq!(of_container(Kind::DaemonSet, agent), cilium);
    for (container, expected) in [
        (
            "image: 'envoyproxy/gateway:v1.8.0', args: [server]",
            Some((Controller::EnvoyGateway, Some(Version(1, 8)))),
        ),
        (
            "image: 'envoyproxy/gateway:latest', args: [server]",
            Some((Controller::EnvoyGateway, None)),
        ),
        (
            "image: 'envoyproxy/gateway:v1.8.0', args: [envoy, shutdown-manager]",
            None,
        ),
        ("image: 'acme/gateway:v1.8.0', args: [server]", None),
        (
            "image: 'acme/edge:9.9', args: [--providers.kubernetesGateway]",
            Some((Controller::Traefik, None)),
        ),
        (
            "image: 'traefik:v3.6.7', args: [--providers.kubernetesingress]",
            Some((Controller::Traefik, None)),
        ),
    ] {
        assert_eq!(
            of_container(Kind::Deployment, container),
            expected,
            "{container}"
        );
    }
}

#[test]
fn of_a_config_map_only_switches_are_kept() {
    let text = "data: {enable-policy: always, kvstore-opt: hunter2}";
    let found = read(Kind::ConfigMap, "cilium-config", text).remove(0);
    assert!(!format!("{found:?}").contains("hunter2"));
    assert_eq!(found.switch("enable-policy"), Lookup::Found("always"));
    assert_eq!(found.switch("enable-lb-ipam"), Lookup::Absent);
    assert_eq!(found.switch("kvstore-opt"), Lookup::Unknown);
    assert_eq!(read(Kind::ConfigMap, "other", text), []);
}

#[test]
fn each_way_to_install_a_chart_gives_its_version_and_values() {
    let values = "{l2announcements: {enabled: true}}";
    for (kind, text) in [
        (
            Kind::HelmRelease,
            "spec: {chart: {spec: {chart: cilium, version: 1.18.x}}, values: V}",
        ),
        (
            Kind::Application,
            "spec: {source: {chart: cilium, targetRevision: 1.18.2, helm: {values: 'V'}}}",
        ),
        (
            Kind::Application,
            "spec: {sources: [{chart: cilium, targetRevision: v1.18.2, helm: {valuesObject: V}}]}",
        ),
    ] {
        let found = read(kind, "cni", &text.replace('V', values)).remove(0);
        assert_eq!(found.version, Some(Version(1, 18)), "{text}");
        assert_eq!(
            found.switch("enable-l2-announcements"),
            Lookup::Found("true")
        );
        assert_eq!(found.switch("enable-bgp-control-plane"), Lookup::Absent);
    }
}

#[test]
fn ranges_and_values_from_elsewhere_are_unknown() {
    let text = "spec: {chart: {spec: {chart: cilium, version: '>=1.16.0'}}, valuesFrom: [{}]}";
    let found = read(Kind::HelmRelease, "cni", text).remove(0);
    assert_eq!(found.version, None);
    assert_eq!(found.switch("enable-bgp-control-plane"), Lookup::Unknown);
}
