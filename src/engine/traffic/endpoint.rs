//! The two ends of a connection.

use std::borrow::Cow;
use std::fmt;
use std::net::IpAddr;

use crate::engine::graph::Node;
use crate::engine::graph::nodes::network_policy::Entity;
use crate::engine::graph::nodes::service::PodPort;
use crate::engine::graph::nodes::workload::{ContainerPort, Workload, may_generate};
use crate::engine::model::key::Name;
use crate::engine::model::kind::Kind;
use crate::engine::model::labels::Labels;
use crate::engine::model::lookup::Lookup;
use crate::engine::model::net::Transport;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Port {
    pub number: i64,
    pub transport: Transport,
}

impl Port {
    pub const fn tcp(number: i64) -> Self {
        Self {
            number,
            transport: Transport::Tcp,
        }
    }
}

impl fmt::Display for Port {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.transport)
    }
}

/// Pods that policy cannot tell apart.
#[derive(Clone)]
pub struct Pods<'a> {
    /// Their workload, or the Gateway that they are proxies of. `None` for imagined ones.
    pub owner: Option<&'a Node>,
    /// `None` when it is not known.
    pub namespace: Option<&'a str>,
    pub labels: Cow<'a, Labels>,
    /// They may have labels beyond these.
    pub has_more_labels: bool,
    /// What messages call them if they have no owner.
    pub description: &'static str,
}

impl<'a> Pods<'a> {
    pub fn of(workload: &'a Node) -> Self {
        Self {
            owner: Some(workload),
            namespace: Some(&workload.key.namespace),
            labels: Cow::Borrowed(&workload.labels),
            has_more_labels: false,
            description: "",
        }
    }

    /// Pods that are not in the graph, of which only this much is known.
    pub fn imagined(namespace: Option<&'a str>, labels: Labels) -> Self {
        Self {
            owner: None,
            namespace,
            labels: Cow::Owned(labels),
            has_more_labels: true,
            description: "the selected pods",
        }
    }

    pub fn workload(&self) -> Option<&'a Workload> {
        self.owner?.workload()
    }

    pub fn is_on_host_network(&self) -> bool {
        self.workload()
            .is_some_and(|workload| workload.is_on_host_network)
    }

    pub fn label(&self, key: &str) -> Lookup<&str> {
        let kind = self.owner.map(Node::kind);
        match self.labels.get(key) {
            Lookup::Absent if self.has_more_labels => Lookup::Unknown,
            Lookup::Absent if kind.is_some_and(|kind| may_generate(kind, key)) => Lookup::Unknown,
            label => label,
        }
    }

    pub fn named_port(&self, name: &str) -> Lookup<&'a ContainerPort> {
        let Some(workload) = self.workload() else {
            return Lookup::Unknown;
        };
        let mut ports = workload.ports.iter();
        match ports
            .clone()
            .find(|port| port.name.as_deref() == Some(name))
        {
            Some(port) => Lookup::Found(port),
            None if ports.any(|port| port.name.is_none()) => Lookup::Unknown,
            None => Lookup::Absent,
        }
    }

    /// The number that a port has in these pods.
    pub fn resolve(&self, port: &PodPort) -> Lookup<i64> {
        match port {
            PodPort::Number(number) => Lookup::Found(*number),
            PodPort::Name(name) => self.named_port(name).and_then(|port| port.number),
        }
    }
}

impl fmt::Display for Pods<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.owner {
            Some(gateway) if gateway.kind() == Kind::Gateway => {
                write!(f, "the proxies of {gateway}")
            }
            Some(workload) => workload.fmt(f),
            None => f.write_str(self.description),
        }
    }
}

#[derive(Clone)]
pub enum Endpoint<'a> {
    Pods(Pods<'a>),
    /// Outside the cluster.
    Address(IpAddr),
    Entity(Entity),
    /// Outside the cluster, by a DNS name or a pattern of them.
    Name(Name),
    /// Whoever it may be. A connection is denied to this only if it is denied to everyone.
    Anyone,
}

impl<'a> Endpoint<'a> {
    /// Whether policies can select it.
    pub fn has_policy(&self) -> bool {
        matches!(self, Self::Pods(_) | Self::Entity(Entity::Ingress))
    }

    pub fn pods(&self) -> Option<&Pods<'a>> {
        match self {
            Self::Pods(pods) => Some(pods),
            _ => None,
        }
    }
}

impl fmt::Display for Endpoint<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pods(pods) => pods.fmt(f),
            Self::Address(address) => address.fmt(f),
            Self::Entity(entity) => write!(f, "the entity {}", entity.name()),
            Self::Name(name) => name.fmt(f),
            Self::Anyone => f.write_str("anyone"),
        }
    }
}
