//! One routing table for every way in, and the choice of the rule that gets a request.
//!
//! `gateways` and `ingress` fill the table as each controller would, and `select` reads it. `trace`, `exposure`
//! and `diff` all ask these two.

pub mod access;
pub mod conditions;
pub mod controller_pods;
mod gateways;
pub mod ingress;
mod middlewares;
mod policies;
mod rank;
pub mod rewrite;
mod rules;
pub mod select;
pub mod table;

pub use self::gateways::nameless_gateway;
use self::table::Front;
use crate::engine::graph::{Node, World};
use crate::engine::model::hostname::{HostPattern, Wildcard};
use crate::engine::model::kind::Kind;

/// The part of the table that a question needs. Listeners are always there.
#[derive(Clone, Copy)]
pub enum Focus<'f, 'a> {
    Everything,
    /// The routes that may serve one host.
    Host(&'f str),
    /// These routes, on only the Gateways that they name.
    Routes(&'f [&'a Node]),
}

impl<'a> Focus<'_, 'a> {
    fn objects(self, world: World<'a>, kinds: &[Kind]) -> Vec<&'a Node> {
        match self {
            Self::Routes(nodes) => {
                let wanted = nodes.iter().filter(|node| kinds.contains(&node.kind()));
                wanted.copied().collect()
            }
            _ => kinds
                .iter()
                .flat_map(|kind| world.graph.all(*kind))
                .collect(),
        }
    }

    fn has(self, pattern: &HostPattern) -> bool {
        match self {
            Self::Host(host) => !pattern.takes(host, Wildcard::AnyLabels).is_no(),
            Self::Everything | Self::Routes(_) => true,
        }
    }
}

/// Whether objects of this kind make entries.
pub fn is_routed_by(kind: Kind) -> bool {
    kind.is_route() || kind == Kind::Ingress
}

/// The Gateways in the order of their keys, then those that are not seen, and then the Ingress
/// classes.
pub fn fronts<'a>(world: World<'a>, focus: Focus<'_, 'a>) -> Vec<Front<'a>> {
    let mut fronts = gateways::fronts(world, focus);
    fronts.extend(ingress::fronts(world, focus));
    fronts.iter_mut().for_each(Front::put_in_order);
    fronts
}
