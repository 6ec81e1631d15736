//! Addresses and prefixes as Go's `net/netip` reads them, and overlaps between ranges.

use std::net::{IpAddr, Ipv6Addr};

use ipnet::IpNet;

use super::cursor::Cursor;
pub use super::grammars::parse_prefix as prefix;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Transport {
    Tcp,
    Udp,
    Sctp,
}

impl Transport {
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "TCP" => Some(Self::Tcp),
            "UDP" => Some(Self::Udp),
            "SCTP" => Some(Self::Sctp),
            _ => None,
        }
    }
}

impl std::fmt::Display for Transport {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Tcp => "TCP",
            Self::Udp => "UDP",
            Self::Sctp => "SCTP",
        })
    }
}

/// Addresses of one family, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct AddressRange {
    pub first: IpAddr,
    pub last: IpAddr,
}

impl AddressRange {
    pub fn single(address: IpAddr) -> Self {
        Self {
            first: address,
            last: address,
        }
    }

    pub fn contains(self, other: Self) -> bool {
        self.first <= other.first && other.last <= self.last
    }

    /// The addresses that both have, given that they have some.
    pub fn shared_with(self, other: Self) -> Self {
        Self {
            first: self.first.max(other.first),
            last: self.last.min(other.last),
        }
    }
}

pub fn number(address: IpAddr) -> u128 {
    match address {
        IpAddr::V4(address) => address.to_bits().into(),
        IpAddr::V6(address) => address.to_bits(),
    }
}

/// An address, which in IPv6 may have a zone. `::ffff:` forms stay IPv6, as they do in Go.
pub fn address(text: &str) -> Option<IpAddr> {
    match text.split_once('%') {
        None => text.parse().ok(),
        Some((_, "")) => None,
        Some((address, _zone)) => address.parse::<Ipv6Addr>().ok().map(IpAddr::from),
    }
}

/// The items of a list that are valid prefixes.
pub fn prefixes(list: Cursor<'_>) -> impl Iterator<Item = (Cursor<'_>, IpNet)> {
    list.items()
        .filter_map(|item| Some((item, prefix(item.str()?)?)))
}

pub fn range_of(prefix: IpNet) -> AddressRange {
    AddressRange {
        first: prefix.network(),
        last: prefix.broadcast(),
    }
}

pub fn family(address: IpAddr) -> &'static str {
    if address.is_ipv4() { "IPv4" } else { "IPv6" }
}

pub fn show(range: AddressRange) -> String {
    if range.first == range.last {
        range.first.to_string()
    } else {
        format!("{}-{}", range.first, range.last)
    }
}

/// The addresses of a list's item.
#[derive(Clone, Copy, Debug)]
pub struct Span<'a> {
    pub at: Cursor<'a>,
    pub index: usize,
    pub range: AddressRange,
}

/// The items of one list, in address order. All of IPv4 sorts before IPv6, so families never meet.
pub struct Spans<'a>(Vec<Span<'a>>);

impl<'a> Spans<'a> {
    pub fn new(list: Cursor<'a>, read: impl Fn(Cursor<'a>) -> Option<AddressRange>) -> Self {
        let span = |(index, at)| {
            Some(Span {
                at,
                index,
                range: read(at)?,
            })
        };
        let mut spans: Vec<_> = list.items().enumerate().filter_map(span).collect();
        spans.sort_by_key(|span| span.range.first);
        Self(spans)
    }

    pub fn of_prefixes(list: Cursor<'a>) -> Self {
        Self::new(list, |item| prefix(item.str()?).map(range_of))
    }

    /// Each span, and the one before it that reaches furthest into it, if any does.
    fn sweep(&self) -> impl Iterator<Item = (Span<'a>, Option<Span<'a>>)> {
        self.0
            .iter()
            .scan(None, |furthest: &mut Option<Span<'a>>, span| {
                let overlapped =
                    furthest.filter(|furthest| furthest.range.last >= span.range.first);
                *furthest = overlapped
                    .filter(|other| other.range.last >= span.range.last)
                    .or(Some(*span));
                Some((*span, overlapped))
            })
    }

    /// Overlapping pairs as `(later, earlier)` in list order, with each later item given once.
    pub fn overlaps(&self) -> Vec<(Span<'a>, Span<'a>)> {
        let ordered = |(a, b): (Span<'a>, Option<Span<'a>>)| {
            b.map(|b| if a.index > b.index { (a, b) } else { (b, a) })
        };
        let mut pairs: Vec<_> = self.sweep().filter_map(ordered).collect();
        pairs.sort_by_key(|(later, _)| later.index);
        pairs.dedup_by_key(|(later, _)| later.index);
        pairs
    }

    /// The spans, less what earlier ones cover, so that looking all of them up passes over the
    /// index once.
    pub fn trimmed(&self) -> impl Iterator<Item = Span<'a>> {
        self.sweep()
            .filter_map(|(span, overlapped)| match overlapped {
                None => Some(span),
                Some(other) if other.range.last >= span.range.last => None,
                Some(other) => Some(Span {
                    range: AddressRange {
                        first: other.range.last,
                        ..span.range
                    },
                    ..span
                }),
            })
    }

    /// The same addresses as sorted ranges that do not overlap.
    pub fn merged(&self) -> Vec<AddressRange> {
        let mut merged: Vec<AddressRange> = Vec::with_capacity(self.0.len());
        for Span { range, .. } in &self.0 {
            match merged.last_mut() {
                Some(open) if open.last >= range.first => open.last = open.last.max(range.last),
                _ => merged.push(*range),
            }
        }
        merged
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::net::Ipv4Addr;

    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn prefixes_are_as_strict_as_in_go() {
        for (valid, invalid) in [
            ("10.0.0.1/8", "10.0.0.01/8"),
            ("0.0.0.0/0", "0.0.0.0/00"),
            ("10.0.0.0/32", "10.0.0.0/33"),
            ("10.0.0.0/8", "10.0.0.0/+8"),
            ("fd00:0001::/64", "fd00:00001::/64"),
            ("fe80::/64", "fe80::%lo/64"),
            ("::ffff:10.0.0.0/104", "::ffff:10.00.0.0/104"),
        ] {
            assert!(
                prefix(valid).is_some() && prefix(invalid).is_none(),
                "{valid} {invalid}"
            );
        }
    }

    #[test]
    fn only_ipv6_addresses_take_a_zone() {
        assert_eq!(
            ["fe80::1%lo", "fe80::1%", "10.0.0.1%lo"].map(|text| address(text).is_some()),
            [true, false, false]
        );
    }

    #[test]
    fn sweeps_agree_with_counting_addresses() {
        let ip = |number: i64| IpAddr::from(Ipv4Addr::from(u32::try_from(number).unwrap()));
        let members = |range: AddressRange| {
            (0..80).filter(move |n| (range.first..=range.last).contains(&ip(*n)))
        };
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..500 {
            let list: Value = (0..random.usize(..7))
                .map(|_| json!([random.i64(0..60), random.i64(0..12)]))
                .collect();
            let spans = Spans::new(Cursor::new(&list), |item| {
                let (first, length) = (item.items().next()?.int()?, item.items().nth(1)?.int()?);
                Some(AddressRange {
                    first: ip(first),
                    last: ip(first + length),
                })
            });
            let all: Vec<_> = spans
                .0
                .iter()
                .flat_map(|span| members(span.range))
                .collect();
            let distinct: BTreeSet<_> = all.iter().copied().collect();
            assert_eq!(
                spans.overlaps().is_empty(),
                all.len() == distinct.len(),
                "{list}"
            );
            assert!(
                spans
                    .merged()
                    .into_iter()
                    .flat_map(members)
                    .eq(distinct.iter().copied()),
                "{list}"
            );
            assert_eq!(
                spans
                    .trimmed()
                    .flat_map(|span| members(span.range))
                    .collect::<BTreeSet<_>>(),
                distinct
            );
            for (later, earlier) in spans.overlaps() {
                assert!(
                    members(later.range).any(|n| members(earlier.range).any(|m| m == n)),
                    "{list}"
                );
            }
        }
    }
}
