//! What can be asked of the traffic model, as `trace` and the configuration's `expect` write it.

use std::net::IpAddr;
use std::str::FromStr;

use http::Uri;

use super::endpoint::Port;
use crate::engine::graph::nodes::network_policy::Entity;
use crate::engine::model::key::{Key, Name};
use crate::engine::model::kind::{Kind, WORKLOADS};
use crate::engine::model::net::Transport;

#[derive(Clone, Debug)]
pub enum Question {
    Request {
        request: HttpRequest,
        gateway: Option<Key>,
    },
    Connection {
        from: Party,
        to: Party,
        port: Port,
    },
}

impl std::fmt::Display for Question {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Request { request, .. } => write!(f, "{} {}", request.method, request.url),
            Self::Connection { from, to, port } => {
                write!(f, "the connection from {from} to {to} on {port}")
            }
        }
    }
}

#[derive(Clone, Debug)]
pub struct HttpRequest {
    pub url: Url,
    pub method: String,
    pub headers: Vec<Header>,
}

impl HttpRequest {
    pub fn get(url: Url) -> Self {
        Self {
            url,
            method: "GET".to_owned(),
            headers: Vec::new(),
        }
    }

    /// The first with this name.
    pub fn header(&self, name: &str) -> Option<&str> {
        let header = self
            .headers
            .iter()
            .find(|header| header.name.eq_ignore_ascii_case(name))?;
        Some(&header.value)
    }

    /// The first with this name in the `Cookie` header.
    pub fn cookie(&self, name: &str) -> Option<&str> {
        let pairs = self.header("cookie")?.split(';');
        let mut cookies = pairs.filter_map(|pair| pair.trim().split_once('='));
        cookies
            .find(|(own, _)| *own == name)
            .map(|(_, value)| value)
    }

    /// The `Host` header without its port, or else the URL's host.
    pub fn host(&self) -> String {
        let Some(given) = self.header("host") else {
            return self.url.host.clone();
        };
        let host = given
            .rsplit_once(':')
            .filter(|(_, port)| port.parse::<u16>().is_ok());
        host.map_or(given, |(host, _)| host).to_ascii_lowercase()
    }
}

#[derive(Clone, Debug)]
pub struct Url {
    pub is_https: bool,
    pub host: String,
    pub port: i64,
    pub path: String,
    pub query: String,
}

impl Url {
    /// The first with this name, as written.
    pub fn parameter(&self, name: &str) -> Option<&str> {
        let mut pairs = self
            .query
            .split('&')
            .map(|pair| pair.split_once('=').unwrap_or((pair, "")));
        pairs.find(|(own, _)| *own == name).map(|(_, value)| value)
    }
}

impl FromStr for Url {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const FORM: &str = "write a URL such as https://shop.example.com/cart";
        let spelt = host_with_variables(text);
        let plain = spelt.map_or(text.to_owned(), |host| text.replacen(host, "host", 1));
        let uri: Uri = plain.parse().map_err(|error| format!("{error}; {FORM}"))?;
        let host = uri.host().ok_or(FORM)?;
        let (is_https, default_port) = match uri.scheme_str() {
            Some("https") => (true, 443),
            Some("http") => (false, 80),
            _ => return Err(format!("the scheme must be http or https; {FORM}")),
        };
        Ok(Self {
            is_https,
            host: spelt.map_or(host.to_ascii_lowercase(), str::to_owned),
            port: uri.port_u16().unwrap_or(default_port).into(),
            path: uri.path().to_owned(),
            query: uri.query().unwrap_or_default().to_owned(),
        })
    }
}

/// The host of a URL such as `https://shop.${DOMAIN}/`, which asks about routes that are spelt so.
fn host_with_variables(url: &str) -> Option<&str> {
    let (_, rest) = url.split_once("://")?;
    let authority = rest.split('/').next()?;
    let port = authority.rsplit_once(':');
    let port = port.filter(|(_, port)| port.parse::<u16>().is_ok());
    let host = port.map_or(authority, |(host, _)| host);
    (host.contains(['$', '<']) && !host.contains('@')).then_some(host)
}

/// Without the query, which may hold a token.
impl std::fmt::Display for Url {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self {
            host, port, path, ..
        } = self;
        match (self.is_https, port) {
            (true, 443) => write!(f, "https://{host}{path}"),
            (true, _) => write!(f, "https://{host}:{port}{path}"),
            (false, 80) => write!(f, "http://{host}{path}"),
            (false, _) => write!(f, "http://{host}:{port}{path}"),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Header {
    pub name: String,
    pub value: String,
}

impl FromStr for Header {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (name, value) = text
            .split_once(':')
            .ok_or("write a header as NAME: VALUE")?;
        Ok(Self {
            name: name.trim().to_owned(),
            value: value.trim().to_owned(),
        })
    }
}

/// Reads `NAMESPACE/NAME`.
pub fn gateway_named(text: &str) -> Result<Key, &'static str> {
    let (namespace, name) = text
        .split_once('/')
        .ok_or("write a Gateway as NAMESPACE/NAME")?;
    Ok(Key::new(Kind::Gateway, namespace, name))
}

pub fn ingress_class_named(name: &str) -> Key {
    Key::new(Kind::IngressClass, "", name)
}

/// One end of a connection, as people name it.
#[derive(Clone, Debug)]
pub enum Party {
    /// A workload, a Pod, a Service, or a Gateway for its proxies.
    Object(Key),
    Address(IpAddr),
    Entity(Entity),
    /// A DNS name outside the cluster.
    Name(Name),
}

impl FromStr for Party {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let kinds = || WORKLOADS.iter().chain([&Kind::Service, &Kind::Gateway]);
        match text.split('/').collect::<Vec<_>>().as_slice() {
            ["entity", name] => Entity::named(name).map(Self::Entity).ok_or_else(|| {
                format!(
                    "the entities are {}",
                    Entity::ALL.map(Entity::name).join(", ")
                )
            }),
            ["fqdn", name] => Ok(Self::Name(
                name.trim_end_matches('.').to_ascii_lowercase().into(),
            )),
            [kind, namespace, name] => {
                match kinds().find(|known| known.name().eq_ignore_ascii_case(kind)) {
                    Some(kind) => Ok(Self::Object(Key::new(*kind, namespace, name))),
                    None => {
                        let names: Vec<_> = kinds().map(|kind| kind.name()).collect();
                        Err(format!("the kinds are {}", names.join(", ")))
                    }
                }
            }
            _ => text.parse().map(Self::Address).map_err(|_| {
                "write KIND/NAMESPACE/NAME, an IP address, entity/NAME or fqdn/NAME".to_owned()
            }),
        }
    }
}

impl std::fmt::Display for Party {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Object(key) => key.fmt(f),
            Self::Address(address) => address.fmt(f),
            Self::Name(name) => name.fmt(f),
            Self::Entity(entity) => write!(f, "the entity {}", entity.name()),
        }
    }
}

/// Reads `N/PROTOCOL`, or `N` for TCP.
impl FromStr for Port {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORM: &str = "write a port from 1 to 65535 and TCP, UDP or SCTP, as in 8080/TCP";
        let (number, protocol) = text.split_once('/').unwrap_or((text, "TCP"));
        let number: std::num::NonZeroU16 = number.parse().map_err(|_| FORM)?;
        let transport = Transport::named(&protocol.to_ascii_uppercase()).ok_or(FORM)?;
        Ok(Self {
            number: number.get().into(),
            transport,
        })
    }
}
