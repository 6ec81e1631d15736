//! The settings of Envoy Gateway's policies that depend on other objects, or that others depend on.

use std::collections::HashSet;

use super::authorization::Authorization;
use super::guard::GuardKind;
use super::reference::MOST_REFERENCES;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::key::{Key, Name};
use crate::engine::model::kind::Kind;
use crate::engine::model::lookup::Lookup;
use crate::engine::model::place::Place;
use crate::engine::model::select::{select, select_all};
use crate::engine::model::truth::Truth;

#[derive(Clone, Debug, PartialEq)]
pub enum PolicySettings {
    Security(Security),
    Client(Client),
    /// The dynamic modules of an EnvoyExtensionPolicy.
    Modules(Box<[(Place, Name)]>),
    /// The existing listeners that an EnvoyPatchPolicy changes.
    Patches(Box<[PatchedListener]>),
    /// A BackendTrafficPolicy that has `useClientProtocol`.
    ClientProtocol,
    Unread,
}

impl PolicySettings {
    pub fn read(kind: Kind, spec: Cursor<'_>) -> Self {
        match kind {
            Kind::SecurityPolicy => Self::Security(Security::read(spec)),
            Kind::ClientTrafficPolicy => Self::Client(Client::read(spec)),
            Kind::EnvoyExtensionPolicy => {
                let names = select(spec, "dynamicModule.*.name")
                    .into_iter()
                    .take(MOST_REFERENCES);
                Self::Modules(
                    names
                        .filter_map(|at| Some((at.place(), at.name()?)))
                        .collect(),
                )
            }
            Kind::EnvoyPatchPolicy => Self::Patches(patched_listeners(spec)),
            Kind::BackendTrafficPolicy if spec.get("useClientProtocol").exists() => {
                Self::ClientProtocol
            }
            _ => Self::Unread,
        }
    }
}

const HTTP_ONLY_FIELDS: &[&str] = &[
    "apiKeyAuth",
    "basicAuth",
    "cors",
    "csrf",
    "extAuth",
    "jwt",
    "oidc",
    "authorization.rules.*.cel",
    "authorization.rules.*.principal.jwt",
    "authorization.rules.*.principal.headers.*",
    "authorization.rules.*.principal.clientIPGeoLocations.*",
];

/// A field of a client's location, and the databases that can answer it.
#[derive(Debug, PartialEq)]
pub struct GeoField {
    pub name: &'static str,
    pub databases: &'static [&'static str],
}

static GEO_FIELDS: [GeoField; 6] = [
    GeoField {
        name: "country",
        databases: &["countryDbSource", "cityDbSource"],
    },
    GeoField {
        name: "region",
        databases: &["cityDbSource"],
    },
    GeoField {
        name: "city",
        databases: &["cityDbSource"],
    },
    GeoField {
        name: "asn",
        databases: &["asnDbSource"],
    },
    GeoField {
        name: "isp",
        databases: &["ispDbSource"],
    },
    GeoField {
        name: "anonymous",
        databases: &["anonymousIpDbSource"],
    },
];

#[derive(Clone, Debug, PartialEq)]
pub struct Security {
    /// It asks who the client is.
    pub authenticates: Truth,
    /// It has CORS or CSRF settings, or rules of authorization.
    pub has_other_settings: bool,
    pub authorizes: Truth,
    /// It denies whoever its rules do not allow.
    pub is_allow_list: bool,
    /// The settings that mean nothing for TCP.
    pub http_only: Box<[Place]>,
    /// Each field of a location that is in use, with the first location that has it.
    pub geo_fields: Box<[(Place, &'static GeoField)]>,
    pub callback: Option<Callback>,
    /// Each way of logging in that it has a block for.
    pub logins: Box<[Login]>,
    pub authorization: Lookup<Authorization>,
    /// Requests pass when the external authorization cannot be set up.
    pub fails_open: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Login {
    pub kind: GuardKind,
    /// Its block in `spec`.
    pub field: &'static str,
    /// No for a JWT that is `optional`, as a request with none passes.
    pub is_required: Truth,
}

const LOGINS: [(GuardKind, &str); 5] = [
    (GuardKind::ApiKey, "apiKeyAuth"),
    (GuardKind::BasicAuth, "basicAuth"),
    (GuardKind::ExtAuth, "extAuth"),
    (GuardKind::Jwt, "jwt"),
    (GuardKind::Oidc, "oidc"),
];

impl Login {
    fn read(spec: Cursor<'_>, (kind, field): (GuardKind, &'static str)) -> Option<Self> {
        let block = spec.get(field);
        let optional = block.get("optional").lookup().and_then(Cursor::bool);
        let is_optional = Truth::from(optional.or_default_to(false));
        (!block.is_absent()).then_some(Self {
            kind,
            field,
            is_required: block.lookup().exists().min(!is_optional),
        })
    }
}

/// Where an OIDC provider sends a user back to.
#[derive(Clone, Debug, PartialEq)]
pub struct Callback {
    pub place: Place,
    /// `None` for the host of the request.
    pub host: Option<Name>,
    pub path: Name,
}

impl Callback {
    fn read(oidc: Cursor<'_>) -> Option<Self> {
        // With cookies that hosts share, another policy's route may finish the login.
        if !oidc.exists() || !oidc.get("cookieDomain").is_absent() {
            return None;
        }
        let at = oidc.get("redirectURL");
        let url = at.str_or("https://%REQ(:authority)%/oauth2/callback")?;
        let (_, rest) = url.split_once("://")?;
        let (authority, path) = rest.split_at_checked(rest.find('/')?)?;
        let host = authority
            .split(':')
            .next()
            .filter(|host| !host.contains('%'));
        Some(Self {
            place: if at.exists() {
                at.place()
            } else {
                oidc.place()
            },
            host: host.map(|host| host.to_ascii_lowercase().into()),
            path: path.split('?').next()?.into(),
        })
    }
}

impl Security {
    fn read(spec: Cursor<'_>) -> Self {
        let locations = select(
            spec,
            "authorization.rules.*.principal.clientIPGeoLocations.*",
        );
        let first_use = |field: &'static GeoField| {
            let location = locations
                .iter()
                .find(|location| location.get(field.name).exists())?;
            Some((location.place(), field))
        };
        let http_only = select_all(spec, HTTP_ONLY_FIELDS)
            .into_iter()
            .take(MOST_REFERENCES);
        let others = [
            spec.get("cors"),
            spec.get("csrf"),
            spec.at(&["authorization", "rules"]),
        ];
        Self {
            authenticates: Truth::any(LOGINS.map(|(_, field)| spec.get(field).lookup().exists())),
            has_other_settings: others.into_iter().any(Cursor::exists),
            authorizes: spec.get("authorization").lookup().exists(),
            is_allow_list: spec.at(&["authorization", "rules"]).has_items()
                && spec.at(&["authorization", "defaultAction"]).str_or("Deny") == Some("Deny"),
            callback: Callback::read(spec.get("oidc")),
            logins: LOGINS
                .into_iter()
                .filter_map(|it| Login::read(spec, it))
                .collect(),
            authorization: spec.get("authorization").lookup().map(Authorization::read),
            fails_open: spec.at(&["extAuth", "failOpen"]).bool() == Some(true),
            http_only: http_only.map(Cursor::place).collect(),
            geo_fields: GEO_FIELDS.iter().filter_map(first_use).collect(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClientAddress {
    NotDetected,
    ByTrustedCidrs,
    Detected,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Client {
    pub address: ClientAddress,
    /// `useDefaultHost`, if it is on.
    pub default_host: Option<Place>,
    /// Whether a client must show a certificate that an authority has signed.
    pub requires_certificate: Truth,
    pub may_expect_proxy_protocol: bool,
}

impl Client {
    fn read(spec: Cursor<'_>) -> Self {
        let detection = spec.get("clientIPDetection");
        let address = if detection.is_absent() {
            ClientAddress::NotDetected
        } else if detection.at(&["xForwardedFor", "trustedCIDRs"]).has_items() {
            ClientAddress::ByTrustedCidrs
        } else {
            ClientAddress::Detected
        };
        let default_host = spec.at(&["http1", "http10", "useDefaultHost"]);
        Self {
            address,
            may_expect_proxy_protocol: ["proxyProtocol", "enableProxyProtocol"]
                .iter()
                .any(|it| !spec.get(it).is_absent()),
            requires_certificate: requires_certificate(spec.at(&["tls", "clientValidation"])),
            default_host: (default_host.bool() == Some(true)).then(|| default_host.place()),
        }
    }
}

fn requires_certificate(validation: Cursor<'_>) -> Truth {
    let optional = validation.get("optional").lookup().and_then(Cursor::bool);
    // `mode` takes the place of the older `optional`.
    let is_strict = match validation.get("mode").lookup().and_then(Cursor::str) {
        Lookup::Found(mode) => Truth::from(mode == "RequireAndVerify"),
        Lookup::Absent => !Truth::from(optional.or_default_to(false)),
        Lookup::Unknown => Truth::Unknown,
    };
    validation.lookup().exists().min(is_strict)
}

/// An entry of `jsonPatches` whose name is `namespace/gateway/listener`.
#[derive(Clone, Debug, PartialEq)]
pub struct PatchedListener {
    pub place: Place,
    pub gateway: Key,
    pub listener: Name,
}

impl PatchedListener {
    /// `None` for other forms of name, which say nothing about a Gateway.
    pub fn read(entry: Cursor<'_>) -> Option<Self> {
        if !matches!(resource_type(entry), "Listener" | "RouteConfiguration") {
            return None;
        }
        let parts: Vec<_> = entry.get("name").str()?.splitn(4, '/').collect();
        let [namespace, gateway, listener] = parts.as_slice() else {
            return None;
        };
        Some(Self {
            place: entry.place(),
            gateway: Key::new(Kind::Gateway, namespace, gateway),
            listener: (*listener).into(),
        })
    }
}

/// The last part of the type URL of an entry of `jsonPatches`, such as `Listener`.
pub fn resource_type(entry: Cursor<'_>) -> &str {
    let url = entry.get("type").str().unwrap_or_default();
    url.rsplit('.').next().unwrap_or_default()
}

/// Whether an operation adds a whole resource: it adds, and the place that it gives is empty.
pub fn creates_resource(operation: Cursor<'_>) -> bool {
    let places = [operation.get("path").str(), operation.get("jsonPath").str()];
    let mut given = places.into_iter().flatten().peekable();
    operation.get("op").str() == Some("add") && given.peek().is_some() && given.all(str::is_empty)
}

fn patched_listeners(spec: Cursor<'_>) -> Box<[PatchedListener]> {
    let mut created = HashSet::new();
    let mut patched = Vec::new();
    for entry in spec.get("jsonPatches").items().take(MOST_REFERENCES) {
        let operation = entry.get("operation");
        if creates_resource(operation) {
            created.insert(operation.at(&["value", "name"]).str());
        } else if !created.contains(&entry.get("name").str()) {
            patched.extend(PatchedListener::read(entry));
        }
    }
    patched.into()
}
