//! Reads one block of a load balancer IP pool as Cilium's operator does.

use std::net::IpAddr;

use crate::engine::model::cursor::Cursor;
use crate::engine::model::net::{self, AddressRange, Spans};

pub enum BlockFault<'a> {
    /// Left to the schema, or to the rule for CIDRs.
    Malformed,
    NoStart,
    NotAnAddress(Cursor<'a>, &'a str),
    MixedFamilies(AddressRange),
    Reversed(AddressRange),
}

/// Whether a field says anything: to Go, an empty string is the same as none.
pub fn is_set(field: Cursor<'_>) -> bool {
    field.exists() && field.str() != Some("")
}

pub fn read(block: Cursor<'_>) -> Result<AddressRange, BlockFault<'_>> {
    let (cidr, start, stop) = (block.get("cidr"), block.get("start"), block.get("stop"));
    if is_set(cidr) {
        return cidr
            .str()
            .and_then(net::prefix)
            .map(net::range_of)
            .ok_or(BlockFault::Malformed);
    }
    if !is_set(start) {
        return Err(BlockFault::NoStart);
    }
    let first = address(start)?;
    let range = AddressRange {
        first,
        last: if is_set(stop) { address(stop)? } else { first },
    };
    if first.is_ipv4() != range.last.is_ipv4() {
        Err(BlockFault::MixedFamilies(range))
    } else if first > range.last {
        Err(BlockFault::Reversed(range))
    } else {
        Ok(range)
    }
}

fn address(at: Cursor<'_>) -> Result<IpAddr, BlockFault<'_>> {
    let text = at.str().ok_or(BlockFault::Malformed)?;
    net::address(text).ok_or(BlockFault::NotAnAddress(at, text))
}

/// The blocks of a pool that can be read.
pub fn spans(spec: Cursor<'_>) -> Spans<'_> {
    Spans::new(spec.get("blocks"), |block| read(block).ok())
}

/// The blocks of a pool that cannot.
pub fn faults(spec: Cursor<'_>) -> impl Iterator<Item = (Cursor<'_>, BlockFault<'_>)> {
    spec.get("blocks")
        .items()
        .filter_map(|block| Some((block, read(block).err()?)))
}
