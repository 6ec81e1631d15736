//! What can stand between a client and a backend.

use std::fmt;

/// In the order of their names, which users' scripts and configurations depend on.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Deserialize, serde::Serialize,
)]
#[cfg_attr(test, derive(schemars_derive::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum GuardKind {
    ApiKey,
    BasicAuth,
    ClientCertificate,
    ExtAuth,
    Jwt,
    Oidc,
    SourceRanges,
}

/// As a sentence has it after "behind".
impl fmt::Display for GuardKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::ApiKey => "an API key",
            Self::BasicAuth => "basic auth",
            Self::ClientCertificate => "a client certificate",
            Self::ExtAuth => "external auth",
            Self::Jwt => "a JWT",
            Self::Oidc => "OIDC",
            Self::SourceRanges => "source ranges",
        })
    }
}
