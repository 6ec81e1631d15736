//! Peers that Cilium refuses.

use super::walk::{Item, PeerList, items, ports};
use super::{DROPPED, Faults, cilium};
use crate::engine::model::cursor::Cursor;
use crate::engine::model::message::About;
use crate::engine::model::net;

pub fn mixed_peers<'a>(root: Cursor<'a>, faults: &mut Faults<'a>) {
    for item in items(root) {
        let mut filled = item.filled_peer_lists();
        let Some((first, _)) = filled.next() else {
            continue;
        };
        for (peer, list) in filled {
            let (first, other) = (item.field(first), item.field(peer));
            let fix = format!(
                "move {other} to an entry of its own under {}",
                item.section.field
            );
            item.refuse(
                faults,
                list,
                format!("one entry cannot have both {first} and {other}, so {DROPPED}").help(fix),
            );
        }
    }
}

pub fn except_outside_cidr<'a>(root: Cursor<'a>, faults: &mut Faults<'a>) {
    let sets_of = |item: Item<'a>| {
        item.peers(PeerList::CidrSet)
            .items()
            .map(move |set| (item, set))
    };
    for (item, set) in items(root).flat_map(sets_of) {
        let Some(cidr) = set.get("cidr").str().and_then(net::prefix) else {
            continue;
        };
        for (at, except) in net::prefixes(set.get("except")) {
            let message = |relation| {
                format!("{except} is {relation} {cidr}, so {DROPPED}")
                    .help(format!("Remove it, or write a part of {cidr}."))
            };
            if !cidr.contains(&except.addr()) {
                item.refuse(faults, at, message("not inside"));
            } else if except.prefix_len() < cidr.prefix_len() {
                faults.add_since(cilium(1, 20), at, message("wider than"));
            }
        }
    }
}

/// The switch without which Cilium drops a policy that has one of [`naming_nodes`].
pub const NODE_LABELS: &str = "enable-node-selector-labels";

/// The same for [`without_port`].
pub const EXTENDED_PROTOCOLS: &str = "enable-extended-ip-protocols";

pub fn naming_nodes(root: Cursor<'_>) -> impl Iterator<Item = Item<'_>> {
    items(root).filter(|item| item.peers(PeerList::Nodes).has_items())
}

pub fn without_port(root: Cursor<'_>) -> impl Iterator<Item = Cursor<'_>> {
    ports(root).filter(|entry| entry.get("port").str_or("") == Some(""))
}

/// Every text that must be a CIDR.
pub fn cidrs(root: Cursor<'_>) -> Vec<Cursor<'_>> {
    let mut cidrs = Vec::new();
    for item in items(root) {
        // Here alone, Cilium also takes a bare address.
        let plain = item.peers(PeerList::Cidr).items();
        cidrs.extend(plain.filter(|cidr| cidr.str().and_then(net::address).is_none()));
        for set in item.peers(PeerList::CidrSet).items() {
            // Go cannot tell an empty string from a missing field.
            cidrs.extend(Some(set.get("cidr")).filter(|cidr| cidr.str() != Some("")));
            cidrs.extend(set.get("except").items());
        }
    }
    cidrs
}

pub fn is_invalid_cidr(at: Cursor<'_>) -> bool {
    at.str().is_some_and(|text| net::prefix(text).is_none())
}
