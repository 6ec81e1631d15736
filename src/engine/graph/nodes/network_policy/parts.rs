//! The types that a network policy is made of.

use std::fmt;

use ipnet::IpNet;

use super::validation::port;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::key::{Key, Name};
use crate::engine::model::labels::{Requirement, Selector};
use crate::engine::model::net::{self, Transport};
use crate::engine::model::path::FieldPath;
use crate::engine::model::place::Place;
use crate::engine::model::release::Version;
use crate::engine::model::truth::Truth;

#[derive(Clone, Debug, PartialEq)]
pub struct NetworkPolicy {
    pub rules: Box<[PolicyRule]>,
    /// If not, it may allow or deny more than is here.
    pub is_whole: bool,
    pub tier: Tier,
    /// Within the admin or the baseline tier, the lowest is asked first. `None` is not known.
    pub priority: Option<i64>,
    /// Cilium loads it only if all of these hold.
    pub conditions: Box<[Condition]>,
}

/// In the order in which they are asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    /// The first entry that matches decides, or passes the connection on.
    Admin,
    /// NetworkPolicy and Cilium's two kinds, whose entries pool in no order.
    Ordinary,
    /// As `Admin`, for a side that no ordinary policy closes.
    Baseline,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    /// It fails Cilium's validation.
    Never,
    /// It fails the validation of this release and later ones.
    Before(Version),
    /// It needs this switch, which is off by default.
    Switch(&'static str),
}

/// A policy's `spec`, or one of its `specs`. Those for nodes and not for pods are left out.
#[derive(Clone, Debug, PartialEq)]
pub struct PolicyRule {
    /// Its index in `specs`.
    pub index: Option<usize>,
    pub pods: PodSelector,
    pub ingress: PolicySide,
    pub egress: PolicySide,
}

impl PolicyRule {
    pub fn side(&self, direction: Direction) -> &PolicySide {
        match direction {
            Direction::Ingress => &self.ingress,
            Direction::Egress => &self.egress,
        }
    }

    /// The peers of its entries, in both directions.
    pub fn peers(&self) -> impl Iterator<Item = &Peer> {
        let entries = self.ingress.entries.iter().chain(&self.egress.entries);
        entries.flat_map(|entry| &entry.peers)
    }

    pub fn path(&self) -> FieldPath {
        match self.index {
            Some(index) => FieldPath::of(&["specs"]).index(index),
            None => FieldPath::of(&["spec"]),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Ingress,
    Egress,
}

impl Direction {
    pub const BOTH: [Self; 2] = [Self::Ingress, Self::Egress];

    /// The field that lists its allowing or its denying entries.
    pub fn section(self, effect: Effect) -> &'static str {
        match (self, effect) {
            (Self::Ingress, Effect::Allow | Effect::Pass) => "ingress",
            (Self::Egress, Effect::Allow | Effect::Pass) => "egress",
            (Self::Ingress, Effect::Deny) => "ingressDeny",
            (Self::Egress, Effect::Deny) => "egressDeny",
        }
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.section(Effect::Allow))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct PolicySide {
    /// The list of entries, or what else turns default deny on.
    pub place: Place,
    pub entries: Box<[PolicyEntry]>,
    /// Whether it turns default deny on.
    pub closes: Truth,
    /// `policyTypes` leaves this direction out. Kubernetes then ignores the entries, and Cilium
    /// does not.
    pub is_unlisted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Allow,
    Deny,
    /// Leaves the connection to the next tier.
    Pass,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PolicyEntry {
    pub effect: Effect,
    /// In its own list.
    pub index: usize,
    /// It matches when one of its peers and one of its ports do.
    pub peers: Box<[Peer]>,
    pub ports: Box<[Ports]>,
    /// It has rules above layer 4, or asks for authentication, and so may still turn a request
    /// away.
    pub inspects: bool,
    /// It sends DNS queries through Cilium's proxy.
    pub sees_dns: bool,
    /// The names and patterns of its `dns` rules. One that is not known is `*`.
    pub lookups: Box<[Name]>,
    /// Each `matchName` of its `toFQDNs`, and each `matchPattern`.
    pub names: Box<[(Place, Name)]>,
}

impl PolicyEntry {
    pub fn allows_everything(&self) -> bool {
        let has_every_port = self
            .ports
            .iter()
            .any(|it| it.is_every() && it.transport.is_none());
        self.effect == Effect::Allow && self.peers.contains(&Peer::Anyone) && has_every_port
    }

    /// One that looks no higher than layer 4.
    pub(super) fn plain(effect: Effect, index: usize, peers: Vec<Peer>, ports: Vec<Ports>) -> Self {
        Self {
            effect,
            index,
            peers: peers.into(),
            ports: ports.into(),
            inspects: false,
            sees_dns: false,
            lookups: [].into(),
            names: [].into(),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Peer {
    Anyone,
    Pods(PodSelector),
    Entity(Entity),
    Cidr {
        place: Place,
        cidr: IpNet,
        except: Box<[IpNet]>,
    },
    Service(Key),
    /// The nodes that have certain labels.
    SomeNodes,
    /// Addresses outside the cluster that manifests do not list: by DNS name or by group.
    Outside {
        is_by_name: bool,
    },
    /// What is not modelled or not known, which may be anyone.
    Unknown,
}

impl Peer {
    pub(super) fn of_cidr(cidr: Cursor<'_>, except: Cursor<'_>) -> Self {
        // Cilium also takes a bare address.
        let parse = |at: Cursor<'_>| {
            let text = at.str()?;
            net::prefix(text).or_else(|| net::address(text).map(IpNet::from))
        };
        match (parse(cidr), except.items().map(parse).collect()) {
            (Some(parsed), Some(except)) => Self::Cidr {
                place: cidr.place(),
                cidr: parsed,
                except,
            },
            _ => Self::Outside { is_by_name: false },
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Entity {
    World,
    Cluster,
    Host,
    RemoteNode,
    ApiServer,
    /// Cilium's own Gateways and Ingress.
    Ingress,
}

impl Entity {
    pub const ALL: [Self; 6] = [
        Self::World,
        Self::Cluster,
        Self::Host,
        Self::RemoteNode,
        Self::ApiServer,
        Self::Ingress,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::World => "world",
            Self::Cluster => "cluster",
            Self::Host => "host",
            Self::RemoteNode => "remote-node",
            Self::ApiServer => "kube-apiserver",
            Self::Ingress => "ingress",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|entity| entity.name() == name)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Ports {
    pub place: Place,
    /// `None` for any.
    pub transport: Option<Transport>,
    pub numbers: Numbers,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Numbers {
    All,
    /// Both ends included.
    Range(i64, i64),
    /// A port of the destination pod, and the `endPort` beside it.
    Named(Name, Option<i64>),
    Unknown,
}

impl Ports {
    pub(super) fn every(place: Place) -> Self {
        Self {
            place,
            transport: None,
            numbers: Numbers::All,
        }
    }

    pub fn is_every(&self) -> bool {
        self.numbers == Numbers::All
    }

    pub fn is_exactly(&self, number: i64) -> bool {
        self.numbers == Numbers::Range(number, number)
    }

    /// Reads `port`, `endPort` and `protocol`.
    pub(super) fn read(at: Cursor<'_>, default_protocol: &str) -> Self {
        let port = at.get("port");
        let end = at.get("endPort");
        let protocol = at.get("protocol").str_or(default_protocol);
        let transport = protocol.and_then(Transport::named);
        let as_text = port.str().filter(|text| !port::is_name(text));
        let number = port.int().or_else(|| port::number(as_text?).map(i64::from));
        let numbers = match (number, port.str()) {
            _ if end.is_unknown()
                || (transport.is_none() && !matches!(protocol, Some("ANY" | ""))) =>
            {
                Numbers::Unknown
            }
            _ if port.is_absent() => Numbers::All,
            (Some(0), _) => Numbers::All,
            (Some(first), _) => Numbers::Range(first, end.int().unwrap_or(first).max(first)),
            (None, Some(name)) => Numbers::Named(name.to_lowercase().into(), end.int()),
            (None, None) => Numbers::Unknown,
        };
        Self {
            place: port.place(),
            transport,
            numbers,
        }
    }
}

/// What a requirement of a selector reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Attribute {
    Label,
    Namespace,
    NamespaceLabel,
    ServiceAccount,
    Cluster,
    /// The label that an entity has in place of any other.
    Reserved,
    /// A label from a source that pods do not have.
    Foreign,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PodSelector {
    pub place: Place,
    /// The policy's own namespace, where the selector is confined to it.
    pub namespace: Option<Name>,
    pub terms: Box<[(Attribute, Requirement)]>,
}

impl PodSelector {
    pub(super) fn terms_of(
        attribute: Attribute,
        selector: Cursor<'_>,
    ) -> Vec<(Attribute, Requirement)> {
        let requirements = Selector::read(selector).requirements.into_iter();
        requirements
            .map(|requirement| (attribute, requirement))
            .collect()
    }

    pub fn requirements(&self, wanted: Attribute) -> impl Iterator<Item = &Requirement> {
        self.terms
            .iter()
            .filter(move |(attribute, _)| *attribute == wanted)
            .map(|(_, requirement)| requirement)
    }

    pub fn reads(&self, attribute: Attribute) -> bool {
        self.requirements(attribute).next().is_some()
    }

    /// The labels that every pod it selects must have.
    pub fn required_labels(&self) -> impl Iterator<Item = (&str, &str)> {
        self.requirements(Attribute::Label)
            .filter_map(Requirement::exact_label)
    }

    /// Whether it is for certain pods, and not for a whole namespace or more.
    pub fn requires_a_label(&self) -> bool {
        self.required_labels().next().is_some()
    }

    /// The one namespace that its pods can be in.
    pub fn only_namespace(&self) -> Option<&str> {
        let by_name = self.requirements(Attribute::Namespace);
        let by_label = self
            .requirements(Attribute::NamespaceLabel)
            .filter(|term| term.key == "kubernetes.io/metadata.name");
        let named = by_name.chain(by_label).find_map(Requirement::exact_label);
        self.namespace.as_deref().or(named.map(|(_, name)| name))
    }
}

/// Bounds the entries, peers and ports that are kept of one policy.
pub(super) struct Allowance(Option<usize>);

impl Default for Allowance {
    fn default() -> Self {
        Self(Some(4096))
    }
}

impl Allowance {
    /// The items of a list, or none of them if they do not fit.
    pub fn items<'a>(&mut self, list: Cursor<'a>) -> impl Iterator<Item = Cursor<'a>> + use<'a> {
        self.0 = self.0.and_then(|left| left.checked_sub(list.items().len()));
        list.items()
            .take(if self.ran_out() { 0 } else { usize::MAX })
    }

    pub fn ran_out(&self) -> bool {
        self.0.is_none()
    }
}
