//! Controller releases, for rules that hold only from one of them.

use std::fmt;

use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "serde_json::Value")]
pub struct Version(pub u32, pub u32);

impl TryFrom<serde_json::Value> for Version {
    type Error = String;

    fn try_from(value: serde_json::Value) -> Result<Self, String> {
        // An unquoted 1.20 arrives as 1.2, so a number cannot be trusted.
        let text = value
            .as_str()
            .ok_or("write the version in quotes, such as \"1.20\"")?;
        let mut parts = text.trim_start_matches('v').split('.').map(str::parse);
        match (parts.next(), parts.next()) {
            (Some(Ok(major)), Some(Ok(minor))) => Ok(Self(major, minor)),
            _ => Err(format!(
                "{text:?} is not a version such as \"1.20\" or \"v1.20.1\""
            )),
        }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0, self.1)
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Release {
    Cilium(Version),
    EnvoyGateway(Version),
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cilium(version) => write!(f, "Cilium {version}"),
            Self::EnvoyGateway(version) => write!(f, "Envoy Gateway {version}"),
        }
    }
}

/// The releases in use. The defaults are the newest that the rules know.
#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars_derive::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Versions {
    #[cfg_attr(test, schemars(with = "String"))]
    pub cilium: Version,
    #[cfg_attr(test, schemars(with = "String"))]
    pub envoy_gateway: Version,
}

impl Default for Versions {
    fn default() -> Self {
        Self {
            cilium: Version(1, 20),
            envoy_gateway: Version(1, 9),
        }
    }
}

impl Versions {
    pub fn reach(&self, release: Release) -> bool {
        match release {
            Release::Cilium(version) => self.cilium >= version,
            Release::EnvoyGateway(version) => self.envoy_gateway >= version,
        }
    }
}
