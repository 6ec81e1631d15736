//! Whether the network learns of a load balancer's address, over L2 or BGP.

use super::{BGP_CLASS, Balancer, L2_CLASS};
use crate::engine::graph::links::fleet::proxy_setting;
use crate::engine::graph::{CANDIDATES, Graph, Node, World};
use crate::engine::model::kind::Kind;
use crate::engine::model::labels::Selector;
use crate::engine::model::truth::Truth;
use crate::engine::traffic::{pods, setup};

impl<'a> Balancer<'a> {
    fn is_selected_by(&self, selectors: &[Selector]) -> Truth {
        Truth::any(
            selectors
                .iter()
                .map(|selector| selector.matches(&self.labels)),
        )
    }

    /// The L2 policies that announce its address, or may.
    pub fn l2_policies(&self, world: World<'a>) -> Vec<(&'a Node, Truth)> {
        if self.class.as_ref().is_some_and(|class| class != L2_CLASS) {
            return Vec::new();
        }
        let policies = world.graph.all(Kind::CiliumL2AnnouncementPolicy);
        let judged = policies
            .filter_map(|node| Some((node, self.is_selected_by(&node.announcement()?.services))));
        judged.filter(|(_, selects)| !selects.is_no()).collect()
    }

    /// Whether an advertisement has its address, and a peer config sends that advertisement.
    pub fn is_sent_over_bgp(&self, world: World<'a>) -> Truth {
        let graph = world.graph;
        if self.class.as_ref().is_some_and(|class| class != BGP_CLASS) {
            return Truth::No;
        }
        let is_sent = |advertisement: &Node| {
            let configs = graph
                .all(Kind::CiliumBGPPeerConfig)
                .filter_map(Node::peer_config);
            let selectors = configs.flat_map(|config| &config.advertisements);
            let sent =
                Truth::any(selectors.map(|selector| selector.matches(&advertisement.labels)));
            if graph.knows_all(Kind::CiliumBGPPeerConfig) {
                sent
            } else {
                sent.max(Truth::Unknown)
            }
        };
        Truth::any(graph.all(Kind::CiliumBGPAdvertisement).map(|node| {
            let selects = node
                .announcement()
                .map_or(Truth::Unknown, |own| self.is_selected_by(&own.services));
            selects.and(|| is_sent(node))
        }))
    }

    /// Whether the cluster announces addresses, and surely not this one.
    pub fn is_unannounced(&self, world: World<'a>) -> bool {
        let graph = world.graph;
        let announces = has_announcers(graph)
            || graph.formerly(has_announcers)
            || setup::has_l2_announcements(world);
        announces
            && ANNOUNCERS.iter().all(|kind| graph.knows_all(*kind))
            && self.l2_policies(world).is_empty()
            && self.is_sent_over_bgp(world).is_no()
    }

    /// Whether its pods are surely missing from some node that an L2 policy may announce from.
    pub fn misses_nodes_of(&self, world: World<'a>, policy: &Node) -> bool {
        let is_policy_pinned = policy.announcement().is_some_and(|own| own.is_pinned);
        let misses = |is_daemon: bool, is_pinned: bool| {
            !(is_daemon && !is_pinned || is_pinned && is_policy_pinned)
        };
        if world.graph.all(Kind::Node).take(2).count() == 1 {
            return false;
        }
        if self.owner.kind() == Kind::Gateway {
            let fleet = proxy_setting(world, self.owner, |proxy| proxy.fleet.as_ref()).found();
            return fleet.is_none_or(|fleet| misses(fleet.is_daemon_set, fleet.is_pinned));
        }
        let behind: Vec<_> = pods::behind(world, self.owner)
            .take(CANDIDATES)
            .filter_map(|pods| pods.owner)
            .collect();
        let is_missing = |node: &&Node| {
            misses(
                node.kind() == Kind::DaemonSet,
                node.workload().is_some_and(|own| own.is_pinned),
            )
        };
        !behind.is_empty() && behind.iter().all(is_missing)
    }
}

const ANNOUNCERS: [Kind; 2] = [
    Kind::CiliumL2AnnouncementPolicy,
    Kind::CiliumBGPAdvertisement,
];

/// BGP may be there for pod addresses alone, so an advertisement counts only if it is for Services.
pub(super) fn has_announcers(graph: &Graph) -> bool {
    let mut advertisements = graph
        .all(Kind::CiliumBGPAdvertisement)
        .filter_map(Node::announcement);
    graph.has_any(Kind::CiliumL2AnnouncementPolicy)
        || advertisements.any(|own| !own.services.is_empty())
}
