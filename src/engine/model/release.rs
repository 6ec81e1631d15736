//! Controllers and their releases, for rules that hold only for some of them.

use std::fmt;

use serde::Deserialize;

use super::kind::ENVOY_GROUP;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Controller {
    EnvoyGateway,
    Cilium,
    Traefik,
    IngressNginx,
    Gke,
    #[serde(skip)]
    Other,
    /// Any network plugin but Cilium that enforces policy. It serves no Gateway.
    #[serde(skip)]
    NetworkPlugin,
}

impl Controller {
    pub const ALL: [Self; 6] = [
        Self::EnvoyGateway,
        Self::Cilium,
        Self::Traefik,
        Self::IngressNginx,
        Self::Gke,
        Self::Other,
    ];

    /// By the `controllerName` of a GatewayClass.
    pub fn named(name: &str) -> Self {
        match name.split_once('/') {
            // Several installations in one cluster differ in the part after the slash.
            Some((ENVOY_GROUP, _)) => Self::EnvoyGateway,
            Some(("io.cilium", "gateway-controller")) => Self::Cilium,
            Some(("traefik.io", "gateway-controller")) => Self::Traefik,
            Some(("networking.gke.io", "gateway")) => Self::Gke,
            _ => Self::Other,
        }
    }

    /// The newest release that the rules know.
    pub fn newest(self) -> Option<Version> {
        match self {
            Self::EnvoyGateway => Some(Version(1, 9)),
            Self::Cilium => Some(Version(1, 20)),
            Self::Traefik => Some(Version(3, 7)),
            Self::IngressNginx | Self::Gke | Self::Other | Self::NetworkPlugin => None,
        }
    }
}

impl fmt::Display for Controller {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::EnvoyGateway => "Envoy Gateway",
            Self::Cilium => "Cilium",
            Self::Traefik => "Traefik",
            Self::IngressNginx => "ingress-nginx",
            Self::Gke => "GKE",
            Self::Other => "another controller",
            Self::NetworkPlugin => "another network plugin",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "serde_json::Value")]
pub struct Version(pub u32, pub u32);

impl Version {
    /// Of an image tag or a chart version, such as `v1.9.0` or `1.19.x`. A range has none, and
    /// neither has a development build, which is numbered 0.
    pub fn of_release(text: &str) -> Option<Self> {
        let mut parts = text.trim_start_matches('v').split(['.', '-']);
        let version = Self(parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
        (version.0 > 0 && !text.contains([' ', '|'])).then_some(version)
    }
}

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

impl Release {
    pub fn controller(self) -> Controller {
        match self {
            Self::Cilium(_) => Controller::Cilium,
            Self::EnvoyGateway(_) => Controller::EnvoyGateway,
        }
    }

    pub fn version(self) -> Version {
        let (Self::Cilium(version) | Self::EnvoyGateway(version)) = self;
        version
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.controller(), self.version())
    }
}

/// The releases in use, where the configuration gives them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars_derive::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Versions {
    #[cfg_attr(test, schemars(with = "Option<String>"))]
    cilium: Option<Version>,
    #[cfg_attr(test, schemars(with = "Option<String>"))]
    envoy_gateway: Option<Version>,
    #[cfg_attr(test, schemars(with = "Option<String>"))]
    traefik: Option<Version>,
}

impl Versions {
    pub fn from_each(version_of: impl Fn(Controller) -> Option<Version>) -> Self {
        Self {
            cilium: version_of(Controller::Cilium),
            envoy_gateway: version_of(Controller::EnvoyGateway),
            traefik: version_of(Controller::Traefik),
        }
    }

    pub fn of(&self, controller: Controller) -> Option<Version> {
        match controller {
            Controller::Cilium => self.cilium,
            Controller::EnvoyGateway => self.envoy_gateway,
            Controller::Traefik => self.traefik,
            Controller::IngressNginx
            | Controller::Gke
            | Controller::Other
            | Controller::NetworkPlugin => None,
        }
    }

    /// A release that is not given counts as the newest that the rules know.
    pub fn or_newest(&self, controller: Controller) -> Version {
        self.of(controller)
            .or(controller.newest())
            .unwrap_or(Version(0, 0))
    }

    pub fn reach(&self, release: Release) -> bool {
        self.or_newest(release.controller()) >= release.version()
    }
}
