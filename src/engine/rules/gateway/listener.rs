//! One listener of a Gateway or a ListenerSet.

use std::fmt;

use super::prelude::*;
use crate::engine::model::kind::GATEWAY_GROUP;

/// The most listeners that the API server lets into one object.
const MOST_LISTENERS: usize = 64;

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
            Self::Http | Self::Https => FILTERED_ROUTES,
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

#[derive(Clone, Copy)]
pub struct Listener<'a>(pub Cursor<'a>);

/// The listeners in the `spec` of a Gateway or ListenerSet.
pub fn listeners(spec: Cursor<'_>) -> impl Iterator<Item = Listener<'_>> + Clone {
    spec.get("listeners")
        .items()
        .take(MOST_LISTENERS)
        .map(Listener)
}

impl<'a> Listener<'a> {
    pub fn name(self) -> &'a str {
        self.0.get("name").str().unwrap_or_default()
    }

    pub fn port(self) -> Option<i64> {
        self.0.get("port").int()
    }

    /// `None` for a protocol of some implementation's own.
    pub fn protocol(self) -> Option<Protocol> {
        let name = self.0.get("protocol").str()?;
        Protocol::ALL
            .into_iter()
            .find(|protocol| protocol.name() == name)
    }

    /// Empty when the listener takes every name.
    pub fn hostname(self) -> Option<&'a str> {
        self.0.get("hostname").str_or("")
    }

    pub fn tls_mode(self) -> Option<&'a str> {
        self.0.at(&["tls", "mode"]).str_or("Terminate")
    }

    /// Whether Envoy Gateway carries this kind here, whatever `allowedRoutes` says.
    pub fn envoy_carries(self, kind: Kind) -> bool {
        self.protocol()
            .is_some_and(|protocol| protocol.route_kinds().contains(&kind))
            && !(kind == Kind::TCPRoute && self.tls_mode() == Some("Passthrough"))
    }

    pub fn listed_kinds(self) -> Cursor<'a> {
        self.0.at(&["allowedRoutes", "kinds"])
    }
}

/// The kind that an entry of `allowedRoutes.kinds` names, if it is a Gateway API route.
pub fn route_kind(entry: Cursor<'_>) -> Option<Kind> {
    Kind::find(
        entry.get("group").str_or(GATEWAY_GROUP)?,
        entry.get("kind").str()?,
    )
    .filter(|kind| ROUTES.contains(kind))
}

/// The narrower of a listener's hostname and a route's, if some name matches both.
pub fn common_hostname<'a>(listener: &'a str, route: &'a str) -> Option<&'a str> {
    let covers = |wide: &str, narrow: &str| {
        wide.strip_prefix('*')
            .and_then(|suffix| narrow.strip_suffix(suffix))
            .is_some_and(|rest| !rest.is_empty())
    };
    if listener.is_empty() || listener == route || covers(listener, route) {
        Some(route)
    } else {
        covers(route, listener).then_some(listener)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wildcard_covers_several_labels_but_not_its_own_domain() {
        assert_eq!(
            common_hostname("*.a.example", "x.y.a.example"),
            Some("x.y.a.example")
        );
        assert_eq!(
            common_hostname("*.y.a.example", "*.a.example"),
            Some("*.y.a.example")
        );
        assert_eq!(common_hostname("*.a.example", "a.example"), None);
        assert_eq!(common_hostname("*.a.example", "xa.example"), None);
    }

    #[test]
    fn the_common_hostname_does_not_depend_on_which_side_names_it() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut hostname = || {
            let labels: Vec<_> = (0..random.usize(1..4))
                .map(|_| random.choice(["a", "b", "ab"]).unwrap())
                .collect();
            format!("{}{}", random.choice(["", "*."]).unwrap(), labels.join("."))
        };
        for _ in 0..2000 {
            let (a, b) = (hostname(), hostname());
            assert_eq!(
                common_hostname(&a, &b),
                common_hostname(&b, &a),
                "{a} and {b}"
            );
        }
    }
}
