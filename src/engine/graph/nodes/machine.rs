//! Kubernetes' Nodes, which are called machines here to tell them from the graph's nodes.

use crate::engine::model::cursor::Cursor;
use crate::engine::model::net::{self, AddressRange};
use crate::engine::model::select::{select, select_all};

const MOST_ADDRESSES: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub struct Machine {
    /// Its own addresses as ranges of one, and the ranges that it gives to pods.
    pub ranges: Box<[AddressRange]>,
}

impl Machine {
    pub fn read(root: Cursor<'_>) -> Self {
        let addresses = select(root, "status.addresses.*.address").into_iter();
        let own = addresses
            .filter_map(|at| net::address(at.str()?))
            .map(AddressRange::single);
        let pod_cidrs = select_all(root, &["spec.podCIDR", "spec.podCIDRs.*"]).into_iter();
        let of_pods = pod_cidrs
            .filter_map(|at| net::prefix(at.str()?))
            .map(net::range_of);
        let mut ranges: Vec<_> = own.chain(of_pods).take(MOST_ADDRESSES).collect();
        ranges.sort();
        ranges.dedup_by_key(|range| range.first);
        Self {
            ranges: ranges.into(),
        }
    }
}
