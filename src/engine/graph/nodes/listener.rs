//! One listener of a Gateway or a ListenerSet.

use std::fmt;

use super::reference::{Purpose, referent};
use super::section::SectionName;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::hostname::HostPattern;
use crate::engine::model::key::Key;
use crate::engine::model::kind::{GATEWAY_GROUP, HTTP_ROUTES, Kind};
use crate::engine::model::labels::Selector;
use crate::engine::model::lookup::Lookup;
use crate::engine::model::place::Place;
use crate::engine::model::truth::Truth;

/// The most listeners that the API server lets into one object.
const MOST_LISTENERS: usize = 64;
const MOST_KINDS: usize = 64;
const MOST_CERTIFICATES: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Protocol {
    Http,
    Https,
    Tls,
    Tcp,
    Udp,
}

impl Protocol {
    pub const ALL: [Self; 5] = [Self::Http, Self::Https, Self::Tls, Self::Tcp, Self::Udp];

    pub fn name(self) -> &'static str {
        match self {
            Self::Http => "HTTP",
            Self::Https => "HTTPS",
            Self::Tls => "TLS",
            Self::Tcp => "TCP",
            Self::Udp => "UDP",
        }
    }

    pub fn uses_tls(self) -> bool {
        matches!(self, Self::Https | Self::Tls)
    }

    pub fn carries_http(self) -> bool {
        matches!(self, Self::Http | Self::Https)
    }

    /// The route kinds that some implementation carries over this protocol.
    pub fn route_kinds(self) -> &'static [Kind] {
        match self {
            Self::Http | Self::Https => HTTP_ROUTES,
            Self::Tls => &[Kind::TLSRoute, Kind::TCPRoute],
            Self::Tcp => &[Kind::TCPRoute],
            Self::Udp => &[Kind::UDPRoute],
        }
    }
}

impl fmt::Display for Protocol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TlsMode {
    Terminate,
    Passthrough,
}

/// A `{from, selector}` block: the namespaces whose objects may attach.
#[derive(Clone, Debug, PartialEq)]
pub enum Namespaces {
    All,
    Same,
    None,
    Selected(Selector),
    Unknown,
}

impl Namespaces {
    pub fn read(block: Cursor<'_>, default: &str) -> Self {
        let selector = block.get("selector");
        match block.get("from").str_or(default) {
            Some("All") => Self::All,
            Some("Same") => Self::Same,
            Some("None") => Self::None,
            Some("Selector") if selector.is_absent() => Self::None,
            Some("Selector") if selector.is_partial() => Self::Unknown,
            Some("Selector") => Selector::read_valid(selector).map_or(Self::None, Self::Selected),
            _ => Self::Unknown,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Listener {
    pub place: Place,
    pub name: SectionName,
    pub port: Option<i64>,
    /// Absent for a protocol of some implementation's own.
    pub protocol: Lookup<Protocol>,
    pub host_pattern: HostPattern,
    pub has_tls: Truth,
    /// Whether `tls.certificateRefs` has items.
    pub lists_certificates: Truth,
    /// Each is `None` unless it surely names a Secret.
    pub certificates: Box<[Option<Key>]>,
    pub tls_mode: Option<TlsMode>,
    /// The routes among `allowedRoutes.kinds`. `None` when nothing is listed.
    pub kinds: Option<Box<[Kind]>>,
    /// `allowedRoutes.kinds` surely lists something that is no route of Gateway API.
    pub lists_foreign_kind: bool,
    pub namespaces: Namespaces,
}

/// The entries of `listeners` in the `spec` of a Gateway or ListenerSet.
pub fn entries(spec: Cursor<'_>) -> impl Iterator<Item = Cursor<'_>> {
    spec.get("listeners").items().take(MOST_LISTENERS)
}

impl Listener {
    pub fn read(at: Cursor<'_>, namespace: &str) -> Self {
        let certificates = at.at(&["tls", "certificateRefs"]);
        let secret = |it| referent(it, Purpose::ListenerCertificate, namespace);
        let allowed = at.get("allowedRoutes");
        let kinds = allowed.get("kinds");
        let listed_routes = || {
            kinds
                .items()
                .take(MOST_KINDS)
                .filter_map(route_kind)
                .collect()
        };
        let tls_mode = match at.at(&["tls", "mode"]).str_or("Terminate") {
            Some("Terminate") => Some(TlsMode::Terminate),
            Some("Passthrough") => Some(TlsMode::Passthrough),
            _ => None,
        };
        Self {
            place: at.place(),
            name: SectionName::read(at.get("name")),
            port: at.get("port").int(),
            protocol: read_protocol(at.get("protocol")),
            host_pattern: HostPattern::read(at.get("hostname")),
            has_tls: at.get("tls").lookup().exists(),
            lists_certificates: certificates
                .lookup()
                .exists()
                .min((!certificates.is_empty_list()).into()),
            certificates: certificates
                .items()
                .take(MOST_CERTIFICATES)
                .map(secret)
                .collect(),
            lists_foreign_kind: kinds.items().any(is_foreign_kind),
            tls_mode,
            kinds: kinds.has_items().then(listed_routes),
            namespaces: Namespaces::read(allowed.get("namespaces"), "Same"),
        }
    }

    pub fn name(&self) -> &str {
        self.name.spelling()
    }

    pub fn may_be_named(&self, name: &str) -> bool {
        !self.name.equals(&SectionName::Known(name.into())).is_no()
    }

    /// Empty when the listener takes every name.
    pub fn hostname(&self) -> Option<&str> {
        (!self.host_pattern.has_variable()).then(|| self.host_pattern.as_str())
    }

    pub fn speaks(&self, protocol: Protocol) -> bool {
        self.protocol == Lookup::Found(protocol)
    }

    pub fn carries_http(&self) -> bool {
        self.protocol.found().is_some_and(Protocol::carries_http)
    }

    /// Whether Envoy Gateway carries this kind here, whatever `allowedRoutes` says.
    pub fn envoy_carries(&self, kind: Kind) -> bool {
        // A TCPRoute gets the decrypted stream, which a Passthrough listener does not have.
        let lacks_stream = kind == Kind::TCPRoute && self.tls_mode == Some(TlsMode::Passthrough);
        match self.protocol {
            Lookup::Found(protocol) => protocol.route_kinds().contains(&kind) && !lacks_stream,
            Lookup::Absent => false,
            Lookup::Unknown => true,
        }
    }
}

fn read_protocol(at: Cursor<'_>) -> Lookup<Protocol> {
    let Some(name) = at.str() else {
        return Lookup::Unknown;
    };
    let known = Protocol::ALL
        .into_iter()
        .find(|protocol| protocol.name() == name);
    known.map_or(Lookup::Absent, Lookup::Found)
}

/// The kind that an entry of `allowedRoutes.kinds` names, if it is a Gateway API route.
pub fn route_kind(entry: Cursor<'_>) -> Option<Kind> {
    let group = entry.get("group").str_or(GATEWAY_GROUP)?;
    Kind::find(group, entry.get("kind").str()?).filter(|kind| kind.is_route())
}

fn is_foreign_kind(entry: Cursor<'_>) -> bool {
    let is_known = entry.get("kind").str().is_some() && !entry.get("group").is_unknown();
    is_known && route_kind(entry).is_none()
}
