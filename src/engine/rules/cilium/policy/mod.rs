//! Network policies, namespaced and clusterwide: the walks that their rules share.

pub mod icmp;
pub mod l7;
pub mod merge;
pub mod peers;
pub mod ports;
pub mod proxy;
pub mod structure;

use super::port;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::kind::Kind;
use crate::engine::rules::{Report, Subject};

const POLICIES: &[Kind] = &[
    Kind::CiliumNetworkPolicy,
    Kind::CiliumClusterwideNetworkPolicy,
];

/// For messages, after "so".
pub const DROPPED: &str = "Cilium would drop the whole policy";
const UNREADABLE: &str =
    "Cilium could not decode this policy, nor any list of policies that holds it";

const EFFECT_DROPPED: &str = "Cilium drops the whole policy, with every entry of `specs`, so its \
                              default-deny is lost as well.";
const EFFECT_UNREADABLE: &str = "Cilium cannot decode the policy, nor a list that contains it, \
                                 which can stall the agents' watch of every policy of this kind.";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    Ingress,
    Egress,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Allow,
    Deny,
}

/// One of the four lists of a rule.
#[derive(Clone, Copy)]
struct Section {
    field: &'static str,
    direction: Direction,
    verdict: Verdict,
}

const INGRESS: Section = Section {
    field: "ingress",
    direction: Direction::Ingress,
    verdict: Verdict::Allow,
};
const EGRESS: Section = Section {
    field: "egress",
    direction: Direction::Egress,
    verdict: Verdict::Allow,
};
const SECTIONS: [Section; 4] = [
    INGRESS,
    EGRESS,
    Section {
        field: "ingressDeny",
        verdict: Verdict::Deny,
        ..INGRESS
    },
    Section {
        field: "egressDeny",
        verdict: Verdict::Deny,
        ..EGRESS
    },
];

impl Section {
    fn items(self, rule: Cursor<'_>) -> impl Iterator<Item = Item<'_>> + Clone {
        rule.get(self.field).items().map(move |at| Item {
            rule,
            section: self,
            at,
        })
    }
}

/// The ways to name the other end of a connection.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Peer {
    Endpoints,
    Cidr,
    CidrSet,
    Entities,
    Nodes,
    Groups,
    Services,
    Fqdns,
}

impl Peer {
    const ALL: [Self; 8] = {
        use Peer::*;
        [
            Endpoints, Cidr, CidrSet, Entities, Nodes, Groups, Services, Fqdns,
        ]
    };

    fn field(self, direction: Direction) -> &'static str {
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
    fn belongs_in(self, section: Section) -> bool {
        match self {
            Self::Services => section.direction == Direction::Egress,
            Self::Fqdns => {
                section.direction == Direction::Egress && section.verdict == Verdict::Allow
            }
            _ => true,
        }
    }

    /// Whether `[]` means no peer at all, where for the others it is the same as leaving the field
    /// out.
    fn empty_matches_nothing(self) -> bool {
        !matches!(self, Self::Groups | Self::Services | Self::Fqdns)
    }
}

/// An entry of a section.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    rule: Cursor<'a>,
    section: Section,
    pub at: Cursor<'a>,
}

impl<'a> Item<'a> {
    pub fn peers(self, peer: Peer) -> Cursor<'a> {
        self.at.get(self.field(peer))
    }

    /// For a fault that Cilium's validation finds, which left deny sections alone before 1.17.
    fn refuse(self, report: &mut Report<'a>, at: Cursor<'a>, message: String) {
        match self.section.verdict {
            Verdict::Allow => report.add(at, message),
            Verdict::Deny => report.add_since(super::cilium(1, 17), at, message),
        }
    }

    fn field(self, peer: Peer) -> &'static str {
        peer.field(self.section.direction)
    }

    fn peer_lists(self) -> impl Iterator<Item = (Peer, Cursor<'a>)> {
        let allowed = Peer::ALL
            .into_iter()
            .filter(move |peer| peer.belongs_in(self.section));
        allowed.map(move |peer| (peer, self.peers(peer)))
    }

    fn filled_peer_lists(self) -> impl Iterator<Item = (Peer, Cursor<'a>)> {
        self.peer_lists().filter(|(_, list)| list.has_items())
    }

    /// The empty lists that keep this item from matching anything.
    fn voiding_peer_lists(self) -> impl Iterator<Item = (Peer, Cursor<'a>)> {
        self.peer_lists()
            .filter(|(peer, list)| peer.empty_matches_nothing() && list.is_empty_list())
    }

    fn port_rules(self) -> impl Iterator<Item = PortRule<'a>> + Clone {
        self.at
            .get("toPorts")
            .items()
            .map(move |at| PortRule { item: self, at })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum L7 {
    Http,
    Dns,
}

impl L7 {
    fn field(self) -> &'static str {
        match self {
            Self::Http => "http",
            Self::Dns => "dns",
        }
    }
}

/// An entry of `toPorts`.
#[derive(Clone, Copy)]
struct PortRule<'a> {
    item: Item<'a>,
    at: Cursor<'a>,
}

impl<'a> PortRule<'a> {
    fn ports(self) -> impl Iterator<Item = Cursor<'a>> {
        self.at.get("ports").items()
    }

    fn is_ingress(self) -> bool {
        self.item.section.direction == Direction::Ingress
    }

    /// Empty lists of rules do not count.
    fn l7(self) -> Option<L7> {
        let rules = self.at.get("rules");
        [L7::Dns, L7::Http]
            .into_iter()
            .find(|l7| rules.get(l7.field()).has_items())
    }
}

/// `spec`, and each entry of `specs`.
pub fn rules<'a>(subject: &Subject<'a>) -> impl Iterator<Item = Cursor<'a>> + use<'a> {
    let rules = [subject.spec]
        .into_iter()
        .chain(subject.root.get("specs").items());
    rules.filter(|rule| rule.value().is_some_and(|value| value.is_object()))
}

pub fn items<'a>(subject: &Subject<'a>) -> impl Iterator<Item = Item<'a>> + use<'a> {
    rules(subject).flat_map(|rule| {
        SECTIONS
            .into_iter()
            .flat_map(move |section| section.items(rule))
    })
}

fn port_rules<'a>(subject: &Subject<'a>) -> impl Iterator<Item = PortRule<'a>> + use<'a> {
    items(subject).flat_map(Item::port_rules)
}

fn ports<'a>(subject: &Subject<'a>) -> impl Iterator<Item = Cursor<'a>> + use<'a> {
    port_rules(subject).flat_map(PortRule::ports)
}

/// The `toPorts` entries that may use the proxy, which those of deny sections may not.
fn allow_port_rules<'a>(subject: &Subject<'a>) -> impl Iterator<Item = PortRule<'a>> + use<'a> {
    items(subject)
        .filter(|item| item.section.verdict == Verdict::Allow)
        .flat_map(Item::port_rules)
}

fn with_l7<'a>(subject: &Subject<'a>, l7: L7) -> impl Iterator<Item = PortRule<'a>> + use<'a> {
    allow_port_rules(subject).filter(move |entry| entry.l7() == Some(l7))
}

/// The number of an entry of `ports`. Text that can be a name, such as `0x10`, is one.
fn port_number(entry: Cursor<'_>) -> Option<u16> {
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
