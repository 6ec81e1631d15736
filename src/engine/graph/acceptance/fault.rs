//! Why a controller does not take something.

use std::fmt;

use super::is_surely_missing;
use super::listener::TlsFault;
use crate::engine::graph::Node;
use crate::engine::graph::World;
use crate::engine::graph::nodes::status::FailedCondition;
use crate::engine::model::key::Key;

pub enum Fault<'a> {
    Missing(&'a Key),
    NotGranted(&'a Key),
    /// An object that lacks a key or a type, or cannot be used in this place, and what is wrong.
    Unusable(String),
    ParametersWhileMerged,
    ListenerSetNotAllowed(&'a Node),
    /// Another listener wants the port. It is of this object.
    PortContested(&'a Node),
    Tls(TlsFault),
    UnknownProtocol,
    UncarriedKind,
    NoEntryPoint(i64),
    InvalidRegex,
    /// Filters that do not go together, and why.
    FiltersMisfit(&'static str),
    UnsupportedFilter,
    TooManyRules,
    ForeignBackend,
    PortMissing(&'a Node, i64),
    PortNameMissing(&'a Node, &'a str),
    ExternalName(&'a Node),
    /// What the controller itself has written in the status.
    Reported(&'a FailedCondition),
    NotReported,
}

impl Fault<'_> {
    /// Whether it holds whatever a repository leaves out.
    pub fn is_certain(&self, world: World<'_>) -> bool {
        match self {
            Self::Missing(key) => is_surely_missing(world, key),
            _ => true,
        }
    }

    /// Whether a rule with this fault is left out, so that another may get its requests. With any
    /// other, the rule answers 500.
    pub fn drops_rule(&self) -> bool {
        matches!(self, Self::InvalidRegex | Self::TooManyRules)
    }
}

/// One or two whole sentences.
impl fmt::Display for Fault<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing(key) => write!(
                f,
                "{key} does not exist. Create it, or correct the name and namespace."
            ),
            Self::NotGranted(key) => write!(
                f,
                "No known ReferenceGrant in {} permits the use of {key}.",
                key.namespace
            ),
            Self::Unusable(reason) => write!(f, "{reason}."),
            Self::ParametersWhileMerged => {
                f.write_str("Its class merges Gateways, so it cannot have parameters of its own.")
            }
            Self::ListenerSetNotAllowed(gateway) => write!(
                f,
                "{gateway} is not known to take ListenerSets from this namespace."
            ),
            Self::PortContested(rival) => write!(
                f,
                "It conflicts with another listener of {rival} on this port."
            ),
            Self::Tls(TlsFault::Missing) => f.write_str("It has no tls."),
            Self::Tls(TlsFault::NoCertificate) => f.write_str("It names no certificate."),
            Self::Tls(TlsFault::PassthroughWithCertificate) => {
                f.write_str("It is Passthrough, and names a certificate.")
            }
            Self::UnknownProtocol => f.write_str("Its protocol is not one of Gateway API's."),
            Self::UncarriedKind => {
                f.write_str("Its allowedRoutes list a kind that it cannot carry.")
            }
            Self::NoEntryPoint(port) => write!(f, "Traefik has no entry point on port {port}."),
            Self::InvalidRegex => f.write_str("One of its regular expressions is not valid."),
            Self::FiltersMisfit(reason) => write!(f, "Its filters do not go together: {reason}."),
            Self::UnsupportedFilter => {
                f.write_str("It has a filter that the controller does not take there.")
            }
            Self::TooManyRules => f.write_str("A route of this kind can have only one rule."),
            Self::ForeignBackend => f.write_str(
                "Its kind is not one of Gateway API's, so only an extension can serve it.",
            ),
            Self::PortMissing(service, port) => write!(
                f,
                "{service} has no port {port}. Use the Service's port, not the pod's."
            ),
            Self::PortNameMissing(service, name) => {
                write!(f, "{service} has no port named {name:?}.")
            }
            Self::ExternalName(service) => write!(
                f,
                "{service} is of the type ExternalName, which not every controller resolves. \
                    Envoy Gateway does not."
            ),
            Self::Reported(FailedCondition {
                condition, reason, ..
            }) => write!(
                f,
                "Its status does not say {condition}. The reason is {reason}."
            ),
            Self::NotReported => {
                f.write_str("No controller has written a status for this version of it.")
            }
        }
    }
}
