//! The references between nodes, by role.

use super::node::{Content, Node};
use super::nodes::call::AddressForm;
use super::nodes::policy_settings::PolicySettings;
use super::nodes::reference::Purpose;
use crate::engine::model::key::Key;
use crate::engine::model::kind::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Role {
    Class,
    /// An EnvoyProxy, or the settings of a BGP peer.
    Parameters,
    Parent,
    Backend,
    Filter,
    Certificate,
    /// A Secret, ConfigMap or CIDR group whose content is read.
    Data,
    PolicyTarget,
    /// By labels. Such an edge is worked out from the graph, and is not among a node's own.
    Selects,
    /// To an object in the grant's namespace that it names.
    Grant,
    /// From a workload to a Service that its environment names.
    Calls,
    /// From an EndpointSlice to its Service, or in a drawing from a Service to its workloads.
    Endpoints,
}

#[derive(Clone, Copy, Debug)]
pub struct Edge<'a> {
    pub role: Role,
    /// It need not exist.
    pub to: &'a Key,
}

/// Every object that a node names.
pub fn edges(node: &Node) -> Vec<Edge<'_>> {
    let mut edges = Vec::new();
    let mut add = |role, to| edges.push(Edge { role, to });
    match &node.content {
        Content::Gateway(gateway) => gateway
            .class
            .iter()
            .for_each(|class| add(Role::Class, class)),
        Content::ListenerSet(set) => set.parent.key.iter().for_each(|key| add(Role::Parent, key)),
        Content::Route(route) => {
            let parents = route
                .parents()
                .iter()
                .filter_map(|parent| parent.key.as_ref());
            parents.for_each(|key| add(Role::Parent, key));
        }
        Content::Ingress(ingress) => {
            let class = ingress.class.as_ref().found();
            class.into_iter().for_each(|key| add(Role::Class, key));
            let services = ingress.backends().filter_map(|it| it.service.as_ref());
            services.for_each(|key| add(Role::Backend, key));
            let secrets = ingress.tls.iter().filter_map(|it| it.secret.as_ref());
            secrets.for_each(|key| add(Role::Certificate, key));
        }
        Content::Grant(grant) => grant.named.iter().for_each(|key| add(Role::Grant, key)),
        Content::Workload(workload) => workload
            .calls
            .iter()
            .filter(|call| call.form != AddressForm::Possible)
            .for_each(|call| add(Role::Calls, &call.service)),
        Content::EndpointSlice(slice) => slice
            .service
            .iter()
            .for_each(|key| add(Role::Endpoints, key)),
        Content::Policy(policy) => {
            policy
                .targets
                .iter()
                .for_each(|target| add(Role::PolicyTarget, &target.key));
            if let PolicySettings::Patches(patches) = &policy.settings {
                patches
                    .iter()
                    .for_each(|patch| add(Role::PolicyTarget, &patch.gateway));
            }
        }
        _ => {}
    }
    if let Some(proxy) = node
        .parameters()
        .found()
        .and_then(|parameters| parameters.proxy.as_ref())
    {
        add(Role::Parameters, proxy);
    }
    for reference in &node.references {
        if let Some(key) = &reference.key {
            add(role_of_reference(reference.purpose), key);
        }
    }
    for link in &node.links {
        add(role_of_link(link.key.kind), &link.key);
    }
    edges
}

fn role_of_reference(purpose: Purpose) -> Role {
    match purpose {
        Purpose::RouteBackend | Purpose::SideService | Purpose::TelemetrySink => Role::Backend,
        Purpose::Filter => Role::Filter,
        Purpose::ListenerCertificate | Purpose::ClientCertificate | Purpose::Authority(_) => {
            Role::Certificate
        }
        Purpose::Entry(_)
        | Purpose::Text(_)
        | Purpose::NamedEntry
        | Purpose::Passwords
        | Purpose::Credentials => Role::Data,
    }
}

fn role_of_link(referent: Kind) -> Role {
    match referent {
        Kind::Upstream => Role::Backend,
        Kind::CiliumBGPPeerConfig => Role::Parameters,
        _ => Role::Data,
    }
}
