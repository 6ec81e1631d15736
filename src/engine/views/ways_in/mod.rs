//! The ways into a cluster from outside: listed for `exposure`, and compared for `diff`.
//!
//! Requests are infinitely many, but the table tells only finitely many classes of them apart.
//! `probes` makes one request of each class, and each is followed as `trace` would follow it.

mod advice;
pub mod changes;
mod classes;
pub mod listing;
mod probes;
mod services;
#[cfg(test)]
mod tests;

use crate::engine::graph::nodes::listener::Protocol;
use crate::engine::model::key::Key;
use crate::engine::traffic::routing::table::{Door, usual_port};

/// `https://*.example.com/cart`, or for a port that has no hostname `tcp://edge.infra:5432`.
fn address(front: &Key, door: &Door<'_>, hostname: &str, path: &str) -> String {
    let scheme = door.protocol.name().to_ascii_lowercase();
    let port = door.port_or_usual();
    let host = if hostname.is_empty() { "*" } else { hostname };
    // A regular expression may start with anything, and must not read as part of the host.
    let gap = if path.starts_with('/') { "" } else { " " };
    match door.protocol {
        Protocol::Tcp | Protocol::Udp => port_address(&scheme, front, port),
        Protocol::Tls => format!("{scheme}://{host}:{port}"),
        _ if port == usual_port(door.protocol) => format!("{scheme}://{host}{gap}{path}"),
        _ => format!("{scheme}://{host}:{port}{gap}{path}"),
    }
}

fn port_address(scheme: &str, owner: &Key, port: i64) -> String {
    format!("{scheme}://{}.{}:{port}", owner.name, owner.namespace)
}
