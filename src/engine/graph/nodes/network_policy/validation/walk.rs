//! The parts of a Cilium policy as it is written, for whatever checks them.

use super::{Faults, cilium, port};
use crate::engine::graph::nodes::network_policy::{Direction, Effect};
use crate::engine::model::cursor::Cursor;
use crate::engine::model::message::Message;

/// One of the four lists of a rule.
#[derive(Clone, Copy)]
pub struct Section {
    pub field: &'static str,
    pub direction: Direction,
    pub effect: Effect,
}

pub const INGRESS: Section = Section {
    field: "ingress",
    direction: Direction::Ingress,
    effect: Effect::Allow,
};
pub const EGRESS: Section = Section {
    field: "egress",
    direction: Direction::Egress,
    effect: Effect::Allow,
};
pub const SECTIONS: [Section; 4] = [
    INGRESS,
    EGRESS,
    Section {
        field: "ingressDeny",
        effect: Effect::Deny,
        ..INGRESS
    },
    Section {
        field: "egressDeny",
        effect: Effect::Deny,
        ..EGRESS
    },
];

impl Section {
    pub fn items(self, rule: Cursor<'_>) -> impl Iterator<Item = Item<'_>> + Clone {
        rule.get(self.field).items().map(move |at| Item {
            rule,
            section: self,
            at,
        })
    }
}

/// The ways to name the other end of a connection.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum PeerList {
    Endpoints,
    Cidr,
    CidrSet,
    Entities,
    Nodes,
    Groups,
    Services,
    Fqdns,
}

impl PeerList {
    pub const ALL: [Self; 8] = {
        use PeerList::*;
        [
            Endpoints, Cidr, CidrSet, Entities, Nodes, Groups, Services, Fqdns,
        ]
    };

    pub fn field(self, direction: Direction) -> &'static str {
        let (from, to) = match self {
            Self::Endpoints => ("fromEndpoints", "toEndpoints"),
            Self::Cidr => ("fromCIDR", "toCIDR"),
            Self::CidrSet => ("fromCIDRSet", "toCIDRSet"),
            Self::Entities => ("fromEntities", "toEntities"),
            Self::Nodes => ("fromNodes", "toNodes"),
            Self::Groups => ("fromGroups", "toGroups"),
            Self::Services => return "toServices",
            Self::Fqdns => return "toFQDNs",
        };
        if direction == Direction::Ingress {
            from
        } else {
            to
        }
    }

    /// Elsewhere the API server prunes the field, and Cilium never sees it.
    pub fn belongs_in(self, section: Section) -> bool {
        match self {
            Self::Services => section.direction == Direction::Egress,
            Self::Fqdns => {
                section.direction == Direction::Egress && section.effect == Effect::Allow
            }
            _ => true,
        }
    }

    /// Whether `[]` means no peer at all, where for the others it is the same as leaving the field
    /// out.
    pub fn empty_matches_nothing(self) -> bool {
        !matches!(self, Self::Groups | Self::Services | Self::Fqdns)
    }
}

/// An entry of a section.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub rule: Cursor<'a>,
    pub section: Section,
    pub at: Cursor<'a>,
}

impl<'a> Item<'a> {
    pub fn peers(self, peer: PeerList) -> Cursor<'a> {
        self.at.get(self.field(peer))
    }

    /// For a fault that Cilium's validation finds, which left deny sections alone before 1.17.
    pub fn refuse(self, faults: &mut Faults<'a>, at: Cursor<'a>, message: Message) {
        match self.section.effect {
            Effect::Allow => faults.add(at, message),
            Effect::Deny | Effect::Pass => faults.add_since(cilium(1, 17), at, message),
        }
    }

    pub fn field(self, peer: PeerList) -> &'static str {
        peer.field(self.section.direction)
    }

    pub fn peer_lists(self) -> impl Iterator<Item = (PeerList, Cursor<'a>)> {
        let allowed = PeerList::ALL
            .into_iter()
            .filter(move |peer| peer.belongs_in(self.section));
        allowed.map(move |peer| (peer, self.peers(peer)))
    }

    pub fn filled_peer_lists(self) -> impl Iterator<Item = (PeerList, Cursor<'a>)> {
        self.peer_lists().filter(|(_, list)| list.has_items())
    }

    /// The empty lists that keep this item from matching anything.
    pub fn voiding_peer_lists(self) -> impl Iterator<Item = (PeerList, Cursor<'a>)> {
        self.peer_lists()
            .filter(|(peer, list)| peer.empty_matches_nothing() && list.is_empty_list())
    }

    pub fn port_rules(self) -> impl Iterator<Item = PortRule<'a>> + Clone {
        self.at
            .get("toPorts")
            .items()
            .map(move |at| PortRule { item: self, at })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum L7 {
    Http,
    Dns,
}

impl L7 {
    pub fn field(self) -> &'static str {
        match self {
            Self::Http => "http",
            Self::Dns => "dns",
        }
    }
}

/// An entry of `toPorts`.
#[derive(Clone, Copy)]
pub struct PortRule<'a> {
    pub item: Item<'a>,
    pub at: Cursor<'a>,
}

impl<'a> PortRule<'a> {
    pub fn ports(self) -> impl Iterator<Item = Cursor<'a>> {
        self.at.get("ports").items()
    }

    pub fn is_ingress(self) -> bool {
        self.item.section.direction == Direction::Ingress
    }

    /// Empty lists of rules do not count.
    pub fn l7(self) -> Option<L7> {
        let rules = self.at.get("rules");
        [L7::Dns, L7::Http]
            .into_iter()
            .find(|l7| rules.get(l7.field()).has_items())
    }
}

/// `spec`, and each entry of `specs`.
pub fn rules<'a>(root: Cursor<'a>) -> impl Iterator<Item = Cursor<'a>> + use<'a> {
    let rules = [root.get("spec")]
        .into_iter()
        .chain(root.get("specs").items());
    rules.filter(|rule| rule.value().is_some_and(|value| value.is_object()))
}

pub fn items<'a>(root: Cursor<'a>) -> impl Iterator<Item = Item<'a>> + use<'a> {
    rules(root).flat_map(|rule| {
        SECTIONS
            .into_iter()
            .flat_map(move |section| section.items(rule))
    })
}

pub fn port_rules<'a>(root: Cursor<'a>) -> impl Iterator<Item = PortRule<'a>> + use<'a> {
    items(root).flat_map(Item::port_rules)
}

pub fn ports<'a>(root: Cursor<'a>) -> impl Iterator<Item = Cursor<'a>> + use<'a> {
    port_rules(root).flat_map(PortRule::ports)
}

/// The `toPorts` entries that may use the proxy, which those of deny sections may not.
pub fn allow_port_rules<'a>(root: Cursor<'a>) -> impl Iterator<Item = PortRule<'a>> + use<'a> {
    items(root)
        .filter(|item| item.section.effect == Effect::Allow)
        .flat_map(Item::port_rules)
}

pub fn with_l7<'a>(root: Cursor<'a>, l7: L7) -> impl Iterator<Item = PortRule<'a>> + use<'a> {
    allow_port_rules(root).filter(move |entry| entry.l7() == Some(l7))
}

/// The number of an entry of `ports`. Text that can be a name, such as `0x10`, is one.
pub fn port_number(entry: Cursor<'_>) -> Option<u16> {
    entry
        .get("port")
        .str()
        .filter(|text| !port::is_name(text))
        .and_then(port::number)
}

/// Surely without items, which a list that a patch leaves out is not.
pub fn is_empty(list: Cursor<'_>) -> bool {
    list.is_absent() || list.is_empty_list()
}
