//! What the neighbour index keeps of Cilium's kinds.

use super::{bgp, lb_overlap, pod_pool};
use crate::engine::graph::Description;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::kind::Kind;

/// `None` for a kind that no rule reads, whatever the object.
pub fn describe(kind: Kind, object: Cursor<'_>) -> Option<Description> {
    let (spec, name_only) = (object.get("spec"), Description::default());
    Some(match kind {
        Kind::CiliumCIDRGroup | Kind::CiliumBGPPeerConfig => name_only,
        Kind::CiliumLoadBalancerIPPool => lb_overlap::describe(object),
        Kind::CiliumPodIPPool => Description {
            ranges: pod_pool::ranges(spec),
            ..name_only
        },
        Kind::CiliumBGPClusterConfig => Description {
            tags: bgp::cluster_config_tags(spec),
            ..name_only
        },
        Kind::CiliumBGPNodeConfigOverride => Description {
            tags: bgp::override_tags(spec),
            ..name_only
        },
        _ => return None,
    })
}
