//! Sets of TCP, UDP and SCTP ports.

use std::fmt;

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::net::Transport;

const TRANSPORTS: [Transport; 3] = [Transport::Tcp, Transport::Udp, Transport::Sctp];
const LAST_PORT: i64 = 65_535;

/// Each protocol has a stretch of one number line. Port 0 does not exist, so no range spans two.
const STRETCH: u32 = 1 << 16;

/// The points of that line at which the set starts and stops, in turn. Equal sets compare equal.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PortSet(Vec<u32>);

impl PortSet {
    pub fn all() -> Self {
        Self::range(None, 1, LAST_PORT)
    }

    /// Both ends included. A `transport` of `None` is each of them.
    pub fn range(transport: Option<Transport>, first: i64, last: i64) -> Self {
        let (first, last) = (first.max(1), last.min(LAST_PORT));
        let (Ok(start), Ok(stop), true) =
            (u32::try_from(first), u32::try_from(last + 1), first <= last)
        else {
            return Self::default();
        };
        let chosen = TRANSPORTS
            .into_iter()
            .filter(|it| transport.is_none_or(|only| only == *it));
        let offsets = chosen.map(|it| it as u32 * STRETCH);
        Self(
            offsets
                .flat_map(|offset| [offset + start, offset + stop])
                .collect(),
        )
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn with(&self, other: &Self) -> Self {
        self.combined(other, |mine, theirs| mine || theirs)
    }

    pub fn shared_with(&self, other: &Self) -> Self {
        self.combined(other, |mine, theirs| mine && theirs)
    }

    pub fn without(&self, other: &Self) -> Self {
        self.combined(other, |mine, theirs| mine && !theirs)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        !self.shared_with(other).is_empty()
    }

    fn combined(&self, other: &Self, keeps: impl Fn(bool, bool) -> bool) -> Self {
        let mut points = Vec::new();
        let (mut mine, mut theirs) = (0, 0);
        while let Some(&point) = self
            .0
            .get(mine)
            .into_iter()
            .chain(other.0.get(theirs))
            .min()
        {
            mine += usize::from(self.0.get(mine) == Some(&point));
            theirs += usize::from(other.0.get(theirs) == Some(&point));
            // After an odd number of points, the line is inside the set.
            if keeps(mine % 2 == 1, theirs % 2 == 1) != (points.len() % 2 == 1) {
                points.push(point);
            }
        }
        Self(points)
    }

    /// The first and the last port of each range.
    fn ranges_of(&self, transport: Transport) -> Vec<[u32; 2]> {
        let (ranges, _) = self.0.as_chunks::<2>();
        let own = ranges
            .iter()
            .filter(|[start, _]| start / STRETCH == transport as u32);
        own.map(|[start, stop]| [start % STRETCH, (stop - 1) % STRETCH])
            .collect()
    }

    /// Any one member.
    pub fn first(&self) -> Option<(Transport, i64)> {
        let start = self.0.first()?;
        Some((
            *TRANSPORTS.get((start / STRETCH) as usize)?,
            (start % STRETCH).into(),
        ))
    }

    fn words(&self) -> Vec<String> {
        let mut words = Vec::new();
        for transport in TRANSPORTS {
            for [first, last] in self.ranges_of(transport) {
                words.push(match (first, i64::from(last)) {
                    (1, LAST_PORT) => format!("all {transport}"),
                    _ if first == last => format!("{first}/{transport}"),
                    _ => format!("{first}-{last}/{transport}"),
                });
            }
        }
        words
    }
}

/// For people: by what it leaves out where that is shorter.
impl fmt::Display for PortSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (own, others) = (self.words(), Self::all().without(self).words());
        if others.is_empty() {
            f.write_str("all ports")
        } else if others.len() < own.len()
            && !others
                .iter()
                .any(|it| it.contains('-') || it.starts_with("all"))
        {
            write!(f, "all ports but {}", others.join(", "))
        } else {
            f.write_str(&own.join(", "))
        }
    }
}

/// As in `{"TCP": [[80, 81]]}`.
impl Serialize for PortSet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        for transport in TRANSPORTS {
            let ranges = self.ranges_of(transport);
            if !ranges.is_empty() {
                map.serialize_entry(&transport.to_string(), &ranges)?;
            }
        }
        map.end()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_operations_agree_with_membership() {
        const ENDS: [i64; 8] = [0, 1, 2, 80, 81, 82, 65_534, 65_535];
        let mut random = fastrand::Rng::with_seed(3);
        let mut set = || {
            let mut set = PortSet::default();
            for _ in 0..random.usize(..4) {
                let transport = TRANSPORTS.get(random.usize(..4)).copied();
                let [first, last] = [(); 2].map(|()| random.choice(ENDS).unwrap());
                set = set.with(&PortSet::range(transport, first, last));
            }
            set
        };
        for _ in 0..200 {
            let (a, b) = (set(), set());
            assert_eq!(a.with(&b), b.with(&a));
            for transport in TRANSPORTS {
                for port in [1, 2, 3, 80, 81, 82, 65_534, 65_535] {
                    let has = |set: &PortSet| {
                        let ranges = set.ranges_of(transport);
                        ranges
                            .iter()
                            .any(|[first, last]| (*first..=*last).contains(&port))
                    };
                    assert_eq!(has(&a.with(&b)), has(&a) || has(&b));
                    assert_eq!(has(&a.shared_with(&b)), has(&a) && has(&b));
                    assert_eq!(has(&a.without(&b)), has(&a) && !has(&b));
                }
            }
        }
    }

    #[test]
    fn a_set_is_shown_the_shorter_way() {
        let web = PortSet::range(Some(Transport::Tcp), 80, 80);
        assert_eq!(web.to_string(), "80/TCP");
        assert_eq!(
            PortSet::all().without(&web).to_string(),
            "all ports but 80/TCP"
        );
        assert_eq!(
            PortSet::range(Some(Transport::Udp), 0, 70_000).to_string(),
            "all UDP"
        );
    }
}
