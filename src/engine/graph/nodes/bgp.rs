//! CiliumBGPClusterConfigs and the overrides for single nodes, which have the same outline.

use crate::engine::model::cursor::Cursor;
use crate::engine::model::key::Name;
use crate::engine::model::labels::Selector;
use crate::engine::model::place::Place;
use crate::engine::model::truth::Truth;

/// Beyond what the CRDs allow. Without bounds, an instance's name is hashed once for each peer.
const LONGEST_NAME: usize = 1024;
const MOST_INSTANCES: usize = 256;
const MOST_PEERS: usize = 1024;

#[derive(Clone, Debug, PartialEq)]
pub struct BgpConfig {
    /// With sorted requirements, so that equal selectors compare equal. Empty for every node.
    pub nodes: Option<Selector>,
    pub instances: Box<[BgpInstance]>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct BgpInstance {
    pub place: Place,
    pub name: Name,
    pub has_asn: Truth,
    pub peers: Box<[(Place, Name)]>,
}

impl BgpConfig {
    pub fn read(spec: Cursor<'_>) -> Self {
        let selector = spec.get("nodeSelector");
        let mut nodes = Selector::read(selector);
        nodes.requirements.sort();
        let instances = spec.get("bgpInstances").items().take(MOST_INSTANCES);
        Self {
            nodes: (!selector.is_unknown()).then_some(nodes),
            instances: instances.filter_map(BgpInstance::read).collect(),
        }
    }
}

impl BgpInstance {
    fn read(at: Cursor<'_>) -> Option<Self> {
        let peers = at.get("peers").items().take(MOST_PEERS);
        Some(Self {
            place: at.place(),
            name: name_of(at)?,
            has_asn: at.get("localASN").lookup().exists(),
            peers: peers
                .filter_map(|peer| Some((peer.place(), name_of(peer)?)))
                .collect(),
        })
    }
}

fn name_of(item: Cursor<'_>) -> Option<Name> {
    item.get("name")
        .name()
        .filter(|name| name.len() <= LONGEST_NAME)
}
