//! Cilium's pools of load balancer and pod addresses.

use super::lb_block;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::labels::Selector;
use crate::engine::model::net::{AddressRange, Spans};
use crate::engine::model::place::Place;

pub const POD_POOL_FAMILIES: [&str; 2] = ["ipv4", "ipv6"];

#[derive(Clone, Debug, PartialEq)]
pub struct LbPool {
    /// Sorted, and apart from each other.
    pub ranges: Box<[AddressRange]>,
    /// As they are written.
    pub blocks: Box<[(Place, AddressRange)]>,
    /// Cilium hands out nothing from it already.
    pub is_conflicting: bool,
    pub has_unloadable_block: bool,
    /// Every block is in `ranges`.
    pub has_known_blocks: bool,
    pub is_disabled: bool,
    pub services: Selector,
}

impl LbPool {
    pub fn read(root: Cursor<'_>) -> Self {
        let spec = root.get("spec");
        let spans = lb_block::spans(spec);
        let has_faults = lb_block::faults(spec).next().is_some();
        let is_marked = root
            .at(&["status", "conditions"])
            .items()
            .any(is_conflict_condition);
        Self {
            ranges: spans.merged().into(),
            blocks: spans
                .trimmed()
                .map(|span| (span.at.place(), span.range))
                .collect(),
            is_conflicting: is_marked || !spans.overlaps().is_empty(),
            has_unloadable_block: has_faults,
            has_known_blocks: !has_faults && spec.get("blocks").has_items(),
            is_disabled: spec.get("disabled").bool() == Some(true),
            services: Selector::read(spec.get("serviceSelector")),
        }
    }
}

fn is_conflict_condition(condition: Cursor<'_>) -> bool {
    condition.get("type").str() == Some("cilium.io/PoolConflict")
        && condition.get("status").str() == Some("True")
}

#[derive(Clone, Debug, PartialEq)]
pub struct PodPool {
    pub ranges: Box<[AddressRange]>,
}

impl PodPool {
    pub fn read(spec: Cursor<'_>) -> Self {
        let ranges = cidr_lists(spec).flat_map(|list| Spans::of_prefixes(list).merged());
        Self {
            ranges: ranges.collect(),
        }
    }
}

/// The `cidrs` of each family of a pod pool.
pub fn cidr_lists(spec: Cursor<'_>) -> impl Iterator<Item = Cursor<'_>> {
    POD_POOL_FAMILIES
        .into_iter()
        .map(move |family| spec.at(&[family, "cidrs"]))
}
