//! What nearly every topic file needs.

pub use super::check::Check;
pub use super::linked::Linked;
pub use super::report::Report;
pub use super::subject::Subject;
pub use crate::engine::graph::controller::{Certainty, Controller};
pub use crate::engine::graph::{Node, World};
pub use crate::engine::model::cursor::Cursor;
pub use crate::engine::model::finding::Severity;
pub use crate::engine::model::key::Key;
pub use crate::engine::model::kind::{HTTP_ROUTES, Kind, LISTENER_OWNERS, ROUTES};
pub use crate::engine::model::lookup::Lookup;
pub use crate::engine::model::message::{About, Message};
pub use crate::engine::model::rule::Rule;
pub use crate::engine::model::select::select;

pub const GATEWAY_API: &str = "Gateway API 1.6, Envoy Gateway 1.9";
pub const ENVOY_GATEWAY: &str = "Envoy Gateway 1.9";
pub const ENVOY: &str = "Envoy Gateway 1.9, Envoy 1.39";

/// Every route kind, and these.
macro_rules! routes_and {
    ($($kind:ident),* $(,)?) => {
        &[
            Kind::HTTPRoute, Kind::GRPCRoute, Kind::TLSRoute, Kind::TCPRoute, Kind::UDPRoute
            $(, Kind::$kind)*
        ]
    };
}
pub(crate) use routes_and;

/// At the rule's severity when `is_certain`, and otherwise a warning.
pub fn add_or_warn<'a>(
    report: &mut Report<'a>,
    is_certain: bool,
    at: Cursor<'a>,
    message: impl Into<Message>,
) {
    report.add_for(
        Certainty::Sure.doubted_unless(is_certain),
        at,
        message.into(),
    );
}
