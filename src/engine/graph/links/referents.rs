//! What an object's references lead to.

use super::targets::policies_naming;
use crate::engine::graph::node::oldest;
use crate::engine::graph::nodes::reference::{Purpose, Reference};
use crate::engine::graph::{Node, World};
use crate::engine::model::key::Key;
use crate::engine::model::kind::Kind;
use crate::engine::model::lookup::Lookup;

#[derive(Clone, Copy)]
pub struct Referent<'a> {
    pub reference: &'a Reference,
    pub node: Lookup<&'a Node>,
}

impl<'a> Referent<'a> {
    pub fn missing(&self) -> Option<&'a Key> {
        self.reference
            .key
            .as_ref()
            .filter(|_| self.node.is_absent())
    }
}

pub fn referents<'a>(world: World<'a>, node: &'a Node) -> impl Iterator<Item = Referent<'a>> {
    node.references.iter().map(move |reference| Referent {
        reference,
        node: world.find(reference.key.as_ref()),
    })
}

/// The objects that a reference brings into play, and that have references of their own.
pub fn intermediaries<'a>(world: World<'a>, referent: Referent<'a>) -> Vec<&'a Node> {
    let Some(node) = referent.node.found() else {
        return Vec::new();
    };
    let mut found = Vec::new();
    if matches!(node.kind(), Kind::HTTPRouteFilter | Kind::Backend) {
        found.push(node);
    }
    if referent.reference.purpose == Purpose::RouteBackend
        && world.graph.has_any(Kind::BackendTLSPolicy)
    {
        found.extend(tls_policy_over(world, node, referent.reference.port));
    }
    found
}

/// The BackendTLSPolicy on a backend's port, else the one on the whole backend.
pub fn tls_policy_over<'a>(
    world: World<'a>,
    backend: &Node,
    port: Option<i64>,
) -> Option<&'a Node> {
    let ports = backend
        .service()
        .map(|service| &*service.ports)
        .unwrap_or_default();
    let port = ports.iter().find(|own| own.number == port);
    let port_name = port.and_then(|port| port.name.as_ref().found());
    let oldest_on = |section| {
        oldest(policies_naming(
            world,
            Kind::BackendTLSPolicy,
            &backend.key,
            section,
        ))
    };
    port_name
        .and_then(|name| oldest_on(Some(name.as_str())))
        .or_else(|| oldest_on(None))
}
