//! ICMP types that Cilium refuses.

use super::walk::items;
use super::{DROPPED, Faults, UNREADABLE};
use crate::engine::model::cursor::Cursor;
use crate::engine::model::message::About;

const NAMES_IN_BOTH: &str = "DestinationUnreachable EchoReply EchoRequest ExtendedEchoReply \
                             ExtendedEchoRequest ParameterProblem RouterAdvertisement TimeExceeded";

const NAMES_IN_IPV4: &str = "Echo Photuris Redirect RouterSelection Timestamp TimestampReply";

const NAMES_IN_IPV6: &str = "\
    DuplicateAddressConfirmationCodeSuffix DuplicateAddressRequestCodeSuffix \
     HomeAgentAddressDiscoveryReply HomeAgentAddressDiscoveryRequest ICMPNodeInformationQuery \
     ICMPNodeInformationResponse InverseNeighborDiscoveryAdvertisement \
     InverseNeighborDiscoverySolicitation MobilePrefixAdvertisement MobilePrefixSolicitation \
     MulticastListenerDone MulticastListenerQuery MulticastListenerReport NeighborAdvertisement \
     NeighborSolicitation PacketTooBig RedirectMessage RouterRenumbering RouterSolicitation";

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Family {
    IPv4,
    IPv6,
}

impl Family {
    fn of(field: Cursor<'_>) -> Self {
        if field.get("family").str() == Some("IPv6") {
            Self::IPv6
        } else {
            Self::IPv4
        }
    }

    fn other(self) -> Self {
        if self == Self::IPv4 {
            Self::IPv6
        } else {
            Self::IPv4
        }
    }

    fn knows(self, name: &str) -> bool {
        let own = if self == Self::IPv4 {
            NAMES_IN_IPV4
        } else {
            NAMES_IN_IPV6
        };
        NAMES_IN_BOTH
            .split(' ')
            .chain(own.split(' '))
            .any(|known| known == name)
    }
}

/// Each `type`, with its family.
pub fn types<'a>(root: Cursor<'a>) -> impl Iterator<Item = (Cursor<'a>, Family)> + use<'a> {
    let fields = items(root)
        .flat_map(|item| item.at.get("icmps").items())
        .flat_map(|icmp| icmp.get("fields").items());
    fields.map(|field| (field.get("type"), Family::of(field)))
}

pub fn with_ports<'a>(root: Cursor<'a>, faults: &mut Faults<'a>) {
    for item in items(root)
        .filter(|item| item.at.get("icmps").has_items() && item.at.get("toPorts").has_items())
    {
        let fix = format!(
            "move icmps to an entry of its own under {}",
            item.section.field
        );
        item.refuse(
            faults,
            item.at.get("icmps"),
            format!("one entry cannot have both icmps and toPorts, so {DROPPED}").help(fix),
        );
    }
}

pub fn type_unknown<'a>(root: Cursor<'a>, faults: &mut Faults<'a>) {
    for (at, family) in types(root) {
        let Some(name) = at
            .str()
            .filter(|name| name.parse::<i64>().is_err() && !family.knows(name))
        else {
            continue;
        };
        let fix = if family.other().knows(name) {
            format!(
                "set `family: {:?}`, or write a type of {family:?}",
                family.other()
            )
        } else {
            "write the type's number".into()
        };
        faults.add(
            at,
            format!("{name:?} is not an ICMP type of {family:?}, so {UNREADABLE}").help(fix),
        );
    }
}

pub fn type_overflow<'a>(root: Cursor<'a>, faults: &mut Faults<'a>) {
    let fits = f64::from(i32::MIN)..=f64::from(i32::MAX);
    for (at, _) in types(root) {
        if let Some(value) = at
            .value()
            .filter(|value| value.as_f64().is_some_and(|number| !fits.contains(&number)))
        {
            faults.add(
                at,
                format!("{value} does not fit in 32 bits, so {UNREADABLE}")
                    .help("Write a type from 1 to 255."),
            );
        }
    }
}
