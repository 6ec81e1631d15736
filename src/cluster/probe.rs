//! Asks the API server to admit objects that only crdgate finds fault with. Nothing is stored.

use serde_json::json;

use super::api::{Cluster, ClusterError};
use crate::engine::languages::yaml;
use crate::engine::model::kind::{Gvk, Kind, KindScope};

pub struct Probe {
    pub kind: Kind,
    versions: &'static [&'static str],
    pub rule: &'static str,
    spec: &'static str,
}

pub const PROBES: [Probe; 5] = [
    Probe {
        kind: Kind::CiliumLoadBalancerIPPool,
        versions: &["v2", "v2alpha1"],
        rule: "cilium/lb-pool-range-reversed",
        spec: "blocks: [{start: 192.0.2.9, stop: 192.0.2.1}]",
    },
    Probe {
        kind: Kind::CiliumNetworkPolicy,
        versions: &["v2"],
        rule: "cilium/policy-no-rules",
        spec: "{endpointSelector: {}, ingress: []}",
    },
    Probe {
        kind: Kind::Gateway,
        versions: &["v1", "v1beta1"],
        rule: "gateway/selector-invalid",
        spec: "gatewayClassName: none\nlisteners: [{name: web, port: 80, protocol: HTTP, \
               allowedRoutes: {namespaces: {from: Selector}}}]",
    },
    Probe {
        kind: Kind::EnvoyProxy,
        versions: &["v1alpha1"],
        rule: "envoy/bootstrap-unparsable",
        spec: "bootstrap: {type: Merge, value: 'admin: ['}",
    },
    Probe {
        kind: Kind::Upstream,
        versions: &["v1alpha1"],
        rule: "lb/upstream-fqdn",
        spec: "fqdn: not a name",
    },
];

pub enum Reaction {
    NotInstalled,
    Refused,
    /// The webhook was reached, and is configured to warn.
    Warned,
    Admitted,
    /// Something other than crdgate's rule turned the object down.
    Failed(String),
}

impl Probe {
    pub async fn send(&self, cluster: &Cluster) -> Result<Reaction, ClusterError> {
        let namespace =
            (self.kind.scope() == KindScope::Namespaced).then(|| cluster.own_namespace());
        for version in self.versions {
            let gvk = Gvk {
                group: self.kind.group(),
                version,
                kind: self.kind.name(),
            };
            let object = json!({
                "apiVersion": gvk.api_version(),
                "kind": gvk.kind,
                "metadata": {"generateName": "crdgate-self-test-"},
                "spec": yaml::parse(self.spec).unwrap_or_default(),
            });
            let (code, said) = cluster
                .collection(gvk, self.kind.plural())
                .in_namespace(namespace)
                .try_creating(&object)
                .await?;
            return Ok(match (code, said.contains(self.rule)) {
                (404, _) => continue,
                (200..300, true) => Reaction::Warned,
                (200..300, false) => Reaction::Admitted,
                (_, true) => Reaction::Refused,
                (_, false) => Reaction::Failed(said),
            });
        }
        Ok(Reaction::NotInstalled)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::review::Request;
    use crate::engine::testing::snapshot;

    #[test]
    fn each_probe_trips_its_rule() {
        for Probe {
            kind, rule, spec, ..
        } in PROBES
        {
            let object = json!({
                "apiVersion": format!("{}/v1", kind.group()),
                "kind": kind.name(),
                "spec": yaml::parse(spec).unwrap(),
            });
            let review = snapshot("", Default::default()).review(Request::new(&object));
            assert!(
                review.findings.iter().any(|finding| finding.rule == rule),
                "{rule}"
            );
        }
    }
}
