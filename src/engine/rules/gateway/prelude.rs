//! What nearly every `gateway/` and `envoy/` topic file needs.

pub use super::object::{Object, ObjectKey};
pub use super::select::select;
pub use crate::engine::graph::Lookup;
pub use crate::engine::model::cursor::Cursor;
pub use crate::engine::model::finding::Severity;
pub use crate::engine::model::kind::Kind;
pub use crate::engine::model::rule::Rule;
pub use crate::engine::rules::{Check, Report, Subject};

pub const GATEWAY_API: &str = "Gateway API 1.6, Envoy Gateway 1.9";
pub const ENVOY_GATEWAY: &str = "Envoy Gateway 1.9";
pub const ENVOY: &str = "Envoy Gateway 1.9, Envoy 1.39";

/// Every route kind, and these.
macro_rules! routes_and {
    ($($kind:ident),* $(,)?) => {
        &[Kind::HTTPRoute, Kind::GRPCRoute, Kind::TLSRoute, Kind::TCPRoute, Kind::UDPRoute $(, Kind::$kind)*]
    };
}
pub(crate) use routes_and;

pub const ROUTES: &[Kind] = routes_and![];
pub const FILTERED_ROUTES: &[Kind] = &[Kind::HTTPRoute, Kind::GRPCRoute];
pub const LISTENER_OWNERS: &[Kind] = &[Kind::Gateway, Kind::ListenerSet];

/// An error when `certain`, and otherwise a warning.
pub fn add_or_warn<'a>(
    report: &mut Report<'a>,
    certain: bool,
    at: Cursor<'a>,
    message: impl Into<String>,
) {
    if certain {
        report.add(at, message)
    } else {
        report.warn(at, message)
    }
}
