//! What can stand between a client and a backend.

use std::fmt;

use crate::engine::model::address_set::AddressSet;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::lookup::Lookup;
use crate::engine::model::net;

/// A list of CIDRs. Absent when it lists none, and unknown when any cannot be read.
pub fn source_ranges(list: Cursor<'_>) -> Lookup<AddressSet> {
    if list.is_empty_list() {
        return Lookup::Absent;
    }
    list.lookup().and_then(|list| {
        let prefixes = list.items().map(|item| net::prefix(item.str()?.trim()));
        let prefixes: Vec<_> = prefixes.collect::<Option<_>>()?;
        list.has_items().then(|| AddressSet::of(prefixes))
    })
}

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
