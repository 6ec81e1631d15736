//! What every Ingress controller builds its entries from.

use crate::engine::graph::acceptance::ingress as acceptance;
use crate::engine::graph::nodes::ingress::{Ingress, IngressBackend, IngressPath};
use crate::engine::graph::nodes::ingress_annotations::Annotated;
use crate::engine::graph::nodes::listener::Protocol;
use crate::engine::graph::{Node, World};
use crate::engine::model::hostname::{HostPattern, Wildcard};
use crate::engine::model::path::FieldPath;
use crate::engine::model::truth::Truth;
use crate::engine::traffic::routing::rewrite::Redirect;
use crate::engine::traffic::routing::table::{
    Answer, Door, Forward, Handling, Obstacle, Rank, RoutingEntry, Share, Written,
};

const UNAVAILABLE: i64 = 503;

/// Below every path.
pub const LAST: Rank = [i64::MIN; 8];

/// An Ingress of the class.
#[derive(Clone, Copy)]
pub struct ClassMember<'a> {
    pub node: &'a Node,
    pub ingress: &'a Ingress,
}

/// Where an Ingress names a backend.
#[derive(Clone)]
pub struct Lane<'a> {
    pub member: ClassMember<'a>,
    pub backend: &'a IngressBackend,
    pub written: Written<'a>,
    pub title: String,
}

impl<'a> ClassMember<'a> {
    pub fn annotated(self, prefix: &'static str) -> Annotated<'a> {
        self.ingress.annotations.of(prefix)
    }

    pub fn annotation(self, prefix: &str, name: &str) -> Written<'a> {
        let key = format!("{prefix}/{name}");
        Written {
            node: self.node,
            path: FieldPath::of(&["metadata", "annotations", &key]),
        }
    }

    /// For an annotation that bears on routing and is not modelled.
    pub fn unread(self, prefix: &str, name: &str) -> Obstacle<'a> {
        let title = self.ingress.annotations.title(prefix, name);
        let reason =
            format!("The annotation {title} is not followed, and may answer, rewrite or guard.");
        Obstacle::doubt(reason, self.annotation(prefix, name))
    }

    pub fn paths(self) -> Vec<(&'a HostPattern, &'a IngressPath, Lane<'a>)> {
        let mut paths = Vec::new();
        for (rule_index, rule) in self.ingress.rules.iter().enumerate() {
            let written = Written::in_spec(self.node, "rules").index(rule_index);
            for (index, path) in rule.paths.iter().enumerate() {
                let lane = Lane {
                    member: self,
                    backend: &path.backend,
                    written: written.field("http").field("paths").index(index),
                    title: format!("rule {}, path {}", rule_index + 1, index + 1),
                };
                paths.push((&rule.host, path, lane));
            }
        }
        paths
    }

    pub fn default_lane(self) -> Option<Lane<'a>> {
        Some(Lane {
            member: self,
            backend: self.ingress.default_backend.as_ref()?,
            written: Written::in_spec(self.node, "defaultBackend"),
            title: "default backend".to_owned(),
        })
    }

    /// Whether its `tls` lists a host, or lists none and so is for all.
    pub fn has_tls_for(self, host: &HostPattern) -> bool {
        let covers =
            |it: &HostPattern| it == host || it.takes(host.as_str(), Wildcard::OneLabel).is_yes();
        self.ingress
            .tls
            .iter()
            .any(|tls| tls.hosts.is_empty() || tls.hosts.iter().any(covers))
    }
}

impl<'a> Lane<'a> {
    pub fn share(&self, world: World<'a>, weight: i64) -> Share<'a> {
        let fault = acceptance::backend_fault(world, self.backend);
        let is_certain = fault.as_ref().is_some_and(|it| it.is_certain(world));
        let obstacle = fault.map(|fault| Obstacle {
            passes: if is_certain {
                Truth::No
            } else {
                Truth::Unknown
            },
            reason: fault.to_string(),
            written: Some(self.written.clone()),
        });
        Share {
            backend: self.backend.service.clone(),
            port: acceptance::port_of(world, self.backend).found(),
            weight,
            written: self.written.clone(),
            error: is_certain.then_some(UNAVAILABLE),
            obstacles: obstacle.into_iter().collect(),
        }
    }

    pub fn forwarding(&self, world: World<'a>) -> Handling<'a> {
        let forward = Forward {
            shares: vec![self.share(world, 1)],
            ..Forward::default()
        };
        Handling::new(
            self.written.clone(),
            self.title.clone(),
            Answer::Forward(forward),
        )
    }
}

pub fn to_https<'a>(status: i64, written: Written<'a>) -> Answer<'a> {
    let redirect = Redirect {
        status,
        is_https: Some(true),
        ..Redirect::default()
    };
    Answer::Redirect(redirect, written)
}

/// An Ingress has no ports but these.
pub struct Doors<'a> {
    pub http: Door<'a>,
    pub https: Door<'a>,
}

impl<'a> Doors<'a> {
    pub fn new() -> Self {
        Self {
            http: Door::usual(Protocol::Http),
            https: Door::usual(Protocol::Https),
        }
    }

    /// On both. With no certificate, HTTPS is answered under one that the controller made itself.
    pub fn add(&mut self, host: &HostPattern, entry: RoutingEntry<'a>, has_tls: bool) {
        self.https.sites.of(host).push(RoutingEntry {
            is_fallback: !has_tls,
            ..entry.clone()
        });
        self.http.sites.of(host).push(entry);
    }
}
