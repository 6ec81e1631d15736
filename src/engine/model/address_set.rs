//! Sets of client addresses, as source ranges give them.

use std::net::{Ipv4Addr, Ipv6Addr};

use ipnet::{IpNet, Ipv4Net, Ipv6Net};

/// Prefixes that do not overlap, merged as far as they can be, so equal sets compare equal.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AddressSet(Vec<IpNet>);

impl AddressSet {
    pub fn of(prefixes: impl IntoIterator<Item = IpNet>) -> Self {
        Self(IpNet::aggregate(&prefixes.into_iter().collect()))
    }

    pub fn everything() -> Self {
        let v4 = Ipv4Net::new_assert(Ipv4Addr::UNSPECIFIED, 0);
        let v6 = Ipv6Net::new_assert(Ipv6Addr::UNSPECIFIED, 0);
        Self(vec![v4.into(), v6.into()])
    }

    pub fn prefixes(&self) -> &[IpNet] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A list that has all of IPv4 keeps nobody out, as nearly every client can use it.
    pub fn admits_anyone(&self) -> bool {
        matches!(self.0.first(), Some(IpNet::V4(first)) if first.prefix_len() == 0)
    }

    pub fn with(&self, other: &Self) -> Self {
        Self::of(self.0.iter().chain(&other.0).copied())
    }

    pub fn without(&self, other: &Self) -> Self {
        let mut kept = Vec::new();
        let mut pending = self.0.clone();
        while let Some(prefix) = pending.pop() {
            // The prefixes are in order, so only the neighbours of this one can overlap it.
            let next = other.0.partition_point(|it| *it <= prefix);
            let before = next.checked_sub(1).and_then(|index| other.0.get(index));
            if before.is_some_and(|it| it.contains(&prefix)) {
                continue;
            }
            if other.0.get(next).is_some_and(|it| prefix.contains(it)) {
                let halves = prefix.subnets(prefix.prefix_len() + 1);
                pending.extend(halves.into_iter().flatten());
            } else {
                kept.push(prefix);
            }
        }
        Self::of(kept)
    }

    pub fn shared_with(&self, other: &Self) -> Self {
        self.without(&self.without(other))
    }
}

/// For people: by what it leaves out where that is shorter.
impl std::fmt::Display for AddressSet {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        const SHOWN: usize = 4;
        let others = Self::everything().without(self);
        let listed = if others.is_empty() {
            return f.write_str("any address");
        } else if others.0.len() < self.0.len() {
            f.write_str("any address but ")?;
            &others.0
        } else {
            &self.0
        };
        let shown: Vec<_> = listed.iter().take(SHOWN).map(IpNet::to_string).collect();
        f.write_str(&shown.join(", "))?;
        match listed.len().saturating_sub(SHOWN) {
            0 => Ok(()),
            more => write!(f, " and {more} more"),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::net::IpAddr;

    use super::*;

    #[test]
    fn the_operations_agree_with_membership() {
        let mut random = fastrand::Rng::with_seed(5);
        let mut set = || {
            let prefixes = (0..random.usize(..4)).map(|_| {
                let address = Ipv4Addr::from(random.u32(..64));
                IpNet::from(Ipv4Net::new_assert(address, random.u8(26..=32)))
            });
            AddressSet::of(prefixes)
        };
        for _ in 0..300 {
            let (a, b) = (set(), set());
            for number in 0..64 {
                let address = IpAddr::from(Ipv4Addr::from(number));
                let has = |set: &AddressSet| set.0.iter().any(|it| it.contains(&address));
                assert_eq!(has(&a.with(&b)), has(&a) || has(&b));
                assert_eq!(has(&a.without(&b)), has(&a) && !has(&b));
                assert_eq!(has(&a.shared_with(&b)), has(&a) && has(&b));
            }
        }
    }

    #[test]
    fn a_deny_list_is_shown_by_what_it_denies() {
        let denied = AddressSet::of(["192.0.2.0/24".parse().unwrap()]);
        let admitted = AddressSet::everything().without(&denied);
        assert_eq!(admitted.to_string(), "any address but 192.0.2.0/24");
        assert!(!admitted.admits_anyone());
    }
}
