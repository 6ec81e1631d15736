//! What only one object can have: a listener's port, or the requests that a route matches.

use super::node::Node;
use super::nodes::listener::{Listener, Protocol};
use super::nodes::route::Match;
use crate::engine::model::kind::Kind;

/// Per route. Parents, hostnames and matches multiply, and each product is kept in the index.
pub const MOST_DEMANDS: usize = 256;

/// A protocol on a port, for one hostname or for whichever.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Claim<'a> {
    pub port: i64,
    pub protocol: Protocol,
    pub hostname: Option<&'a str>,
}

impl<'a> Claim<'a> {
    /// The claims that a listener is found by.
    pub fn held_by(listener: &'a Listener) -> impl Iterator<Item = Self> {
        let held = listener.port.zip(listener.protocol.found()).into_iter();
        held.flat_map(|(port, protocol)| {
            [None, listener.hostname()].map(|hostname| Self {
                port,
                protocol,
                hostname,
            })
        })
    }

    /// The claims that a listener cannot live beside.
    pub fn opposing(listener: &'a Listener) -> impl Iterator<Item = Self> {
        Protocol::ALL
            .into_iter()
            .filter_map(|protocol| Self::opposing_in(protocol, listener))
    }

    fn opposing_in(protocol: Protocol, listener: &'a Listener) -> Option<Self> {
        let own = listener.protocol.found()?;
        // A port can be shared where the Host header or the TLS server name tells the two apart.
        let hostname = match (own, protocol) {
            (Protocol::Udp, Protocol::Udp) => None,
            (Protocol::Udp, _) | (_, Protocol::Udp) => return None,
            (Protocol::Http, Protocol::Http) => Some(listener.hostname()?),
            _ if own.uses_tls() && protocol.uses_tls() => Some(listener.hostname()?),
            _ => None,
        };
        Some(Self {
            port: listener.port?,
            protocol,
            hostname,
        })
    }

    pub fn is_held_by(self, listener: &Listener) -> bool {
        listener.port == Some(self.port)
            && listener.speaks(self.protocol)
            && self
                .hostname
                .is_none_or(|name| listener.hostname() == Some(name))
    }
}

/// The traffic that a route asks for under one hostname.
#[derive(Clone, Copy)]
pub struct Demand<'a> {
    pub hostname: Option<&'a str>,
    /// `None` for a TCP or UDP route, which takes its whole listener.
    pub requests: Option<&'a Match>,
}

impl std::hash::Hash for Demand<'_> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.hostname.hash(state);
        if let Some(requests) = self.requests {
            (
                &requests.path,
                &requests.method,
                &requests.headers,
                &requests.query,
            )
                .hash(state);
        }
    }
}

pub fn demands(node: &Node) -> Vec<Demand<'_>> {
    match node.kind() {
        Kind::TCPRoute | Kind::UDPRoute => vec![Demand {
            hostname: None,
            requests: None,
        }],
        Kind::HTTPRoute => http_demands(node).unwrap_or_default(),
        _ => Vec::new(),
    }
}

fn http_demands(node: &Node) -> Option<Vec<Demand<'_>>> {
    let route = node.route()?;
    let mut hostnames: Vec<_> = route
        .hostnames
        .as_ref()?
        .iter()
        .map(|name| Some(name.as_str()))
        .collect();
    if hostnames.is_empty() {
        hostnames.push(None);
    }
    // An extension filter can add conditions of its own, such as cookies.
    let plain_rules = route
        .rules
        .iter()
        .filter(|rule| rule.extensions().next().is_none());
    let matches = plain_rules
        .flat_map(|rule| &rule.matches)
        .filter(|one| one.is_known());
    let demands = matches.flat_map(|one| {
        hostnames.iter().map(move |hostname| Demand {
            hostname: *hostname,
            requests: Some(one),
        })
    });
    Some(demands.take(MOST_DEMANDS).collect())
}
