//! References to backends, Secrets, ConfigMaps and filters.

use crate::engine::model::cursor::Cursor;
use crate::engine::model::key::{Key, Name};
use crate::engine::model::kind::{ENVOY_GROUP, Kind};
use crate::engine::model::place::Place;
use crate::engine::model::select::{select, select_all};

/// Read from one object. The CRDs allow far fewer.
pub const MOST_REFERENCES: usize = 4096;

/// What the referent is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    RouteBackend,
    /// A service that a policy calls, such as an authorization server.
    SideService,
    TelemetrySink,
    Filter,
    ListenerCertificate,
    ClientCertificate,
    /// Read under one of these keys, or under its only key.
    Authority(&'static [&'static str]),
    /// Read under exactly this key.
    Entry(&'static str),
    /// Read under this key, or else under any.
    Text(&'static str),
    /// Read under the key that the reference names.
    NamedEntry,
    Passwords,
    Credentials,
}

const ANY_CA: Purpose = Purpose::Authority(&["ca.crt", "tls.crt"]);
const STRICT_CA: Purpose = Purpose::Authority(&["ca.crt"]);

impl Purpose {
    pub fn is_backend(self) -> bool {
        matches!(
            self,
            Self::RouteBackend | Self::SideService | Self::TelemetrySink
        )
    }

    /// The kinds that Envoy Gateway reads for this purpose. The first is the default.
    pub fn kinds(self) -> &'static [Kind] {
        match self {
            Self::RouteBackend | Self::SideService => {
                &[Kind::Service, Kind::ServiceImport, Kind::Backend]
            }
            Self::TelemetrySink => &[Kind::Service, Kind::Backend],
            Self::Filter => &[Kind::HTTPRouteFilter],
            Self::Authority(_) => &[Kind::Secret, Kind::ConfigMap, Kind::ClusterTrustBundle],
            Self::Text(_) => &[Kind::ConfigMap],
            Self::NamedEntry => &[Kind::Secret, Kind::ConfigMap],
            Self::ListenerCertificate
            | Self::ClientCertificate
            | Self::Entry(_)
            | Self::Passwords
            | Self::Credentials => &[Kind::Secret],
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Reference {
    pub place: Place,
    pub purpose: Purpose,
    /// `None` for a kind that is not read for this purpose, or when a part of it is unknown.
    pub key: Option<Key>,
    pub port: Option<i64>,
    /// The key of a [`Purpose::NamedEntry`].
    pub entry: Option<Name>,
}

impl Reference {
    pub fn read(at: Cursor<'_>, purpose: Purpose, namespace: &str) -> Self {
        Self {
            place: at.place(),
            purpose,
            key: referent(at, purpose, namespace),
            port: at.get("port").int(),
            entry: at.get("key").name(),
        }
    }
}

/// The group and kind that a reference names, with their defaults.
pub fn group_and_kind(at: Cursor<'_>, purpose: Purpose) -> Option<(&str, &str)> {
    let default_kind = purpose.kinds().first()?.name();
    Some((
        at.get("group").str_or("")?,
        at.get("kind").str_or(default_kind)?,
    ))
}

pub fn referent(at: Cursor<'_>, purpose: Purpose, home: &str) -> Option<Key> {
    // First, since most places that may hold a reference hold none.
    let name = at.get("name").str()?;
    let (group, kind_name) = group_and_kind(at, purpose)?;
    let kind = *purpose
        .kinds()
        .iter()
        .find(|kind| kind.name() == kind_name)?;
    // Envoy Gateway goes by the kind alone as long as the group is one that it knows.
    let is_read = match purpose {
        Purpose::Filter => group == ENVOY_GROUP,
        Purpose::Text(_) => matches!(group, "" | "v1"),
        _ => group == kind.group() || group.is_empty(),
    };
    let namespace = match at.get("namespace").str_or("")? {
        "" => home,
        given => given,
    };
    is_read.then(|| Key::new(kind, namespace, name))
}

/// Each reference in a `spec`, and what it is for.
pub fn sites(kind: Kind, spec: Cursor<'_>) -> Vec<(Cursor<'_>, Purpose)> {
    let mut sites = Vec::new();
    if kind.is_route() {
        for rule in spec.get("rules").items() {
            add_sites_of_rule(rule, &mut sites);
        }
    }
    for (path, purpose) in fixed_sites(kind) {
        sites.extend(select(spec, path).into_iter().map(|at| (at, *purpose)));
    }
    let purpose = match kind {
        Kind::EnvoyProxy => Purpose::TelemetrySink,
        _ => Purpose::SideService,
    };
    for block in service_blocks(kind, spec) {
        // The list takes the place of the older single reference.
        let list = block.get("backendRefs");
        if list.has_items() {
            sites.extend(list.items().map(|at| (at, purpose)));
        } else {
            sites.push((block.get("backendRef"), purpose));
        }
    }
    sites.retain(|(at, _)| at.exists());
    sites.truncate(MOST_REFERENCES);
    sites
}

fn add_sites_of_rule<'a>(rule: Cursor<'a>, sites: &mut Vec<(Cursor<'a>, Purpose)>) {
    let backends = rule.get("backendRefs").items();
    sites.extend(backends.clone().map(|at| (at, Purpose::RouteBackend)));
    for filter in backends
        .chain([rule])
        .flat_map(|owner| owner.get("filters").items())
    {
        let in_filter = [
            (
                filter.at(&["requestMirror", "backendRef"]),
                Purpose::RouteBackend,
            ),
            (
                filter.at(&["externalAuth", "backendRef"]),
                Purpose::RouteBackend,
            ),
            (filter.get("extensionRef"), Purpose::Filter),
        ];
        sites.extend(in_filter.into_iter().filter(|(at, _)| at.exists()));
    }
}

fn fixed_sites(kind: Kind) -> &'static [(&'static str, Purpose)] {
    const CERTIFICATES: (&str, Purpose) = (
        "listeners.*.tls.certificateRefs.*",
        Purpose::ListenerCertificate,
    );
    match kind {
        Kind::Gateway => &[
            CERTIFICATES,
            (
                "tls.backend.clientCertificateRef",
                Purpose::ClientCertificate,
            ),
            (
                "tls.frontend.default.validation.caCertificateRefs.*",
                ANY_CA,
            ),
            (
                "tls.frontend.perPort.*.tls.validation.caCertificateRefs.*",
                ANY_CA,
            ),
        ],
        Kind::ListenerSet => &[CERTIFICATES],
        Kind::BackendTLSPolicy => &[("validation.caCertificateRefs.*", ANY_CA)],
        Kind::Backend => &[
            ("tls.caCertificateRefs.*", ANY_CA),
            ("tls.clientCertificateRef", Purpose::ClientCertificate),
        ],
        Kind::EnvoyProxy => &[(
            "backendTLS.clientCertificateRef",
            Purpose::ClientCertificate,
        )],
        Kind::BackendTrafficPolicy => &[(
            "responseOverride.*.response.body.valueRef",
            Purpose::Text("response.body"),
        )],
        Kind::ClientTrafficPolicy => &[
            ("tls.clientValidation.caCertificateRefs.*", STRICT_CA),
            (
                "tls.clientValidation.crl.refs.*",
                Purpose::Authority(&["ca.crl"]),
            ),
        ],
        Kind::HTTPRouteFilter => &[
            (
                "credentialInjection.credential.valueRef",
                Purpose::Entry("credential"),
            ),
            (
                "directResponse.body.valueRef",
                Purpose::Text("response.body"),
            ),
        ],
        Kind::EnvoyExtensionPolicy => &[
            ("lua.*.valueRef", Purpose::Text("lua")),
            ("wasm.*.code.http.tls.caCertificateRef", STRICT_CA),
            ("wasm.*.code.image.tls.caCertificateRef", STRICT_CA),
            (
                "wasm.*.code.image.pullSecretRef",
                Purpose::Entry(".dockerconfigjson"),
            ),
        ],
        Kind::SecurityPolicy => &[
            ("apiKeyAuth.credentialRefs.*", Purpose::Credentials),
            ("basicAuth.users", Purpose::Passwords),
            ("extAuth.contextExtensions.*.valueRef", Purpose::NamedEntry),
            ("jwt.providers.*.localJWKS.valueRef", Purpose::Text("jwks")),
            ("oidc.clientIDRef", Purpose::Entry("client-id")),
            ("oidc.clientSecret", Purpose::Entry("client-secret")),
        ],
        _ => &[],
    }
}

/// The blocks of an Envoy Gateway object that hold `backendRefs` and `backendSettings`.
pub fn service_blocks(kind: Kind, spec: Cursor<'_>) -> Vec<Cursor<'_>> {
    const AUTHENTICATION: &[&str] = &[
        "extAuth.grpc",
        "extAuth.http",
        "jwt.providers.*.remoteJWKS",
        "oidc.provider",
    ];
    const METRICS_AND_TRACES: &[&str] = &[
        "telemetry.metrics.sinks.*.openTelemetry",
        "telemetry.tracing.provider",
    ];
    const LOGS: &[&str] = &["settings.*.sinks.*.als", "settings.*.sinks.*.openTelemetry"];
    match kind {
        Kind::SecurityPolicy => select_all(spec, AUTHENTICATION),
        Kind::EnvoyExtensionPolicy => select(spec, "extProc.*"),
        Kind::EnvoyProxy => {
            let mut blocks = select_all(spec, METRICS_AND_TRACES);
            let log = spec.at(&["telemetry", "accessLog"]);
            if log.get("disable").bool() != Some(true) {
                blocks.extend(select_all(log, LOGS));
            }
            blocks
        }
        _ => Vec::new(),
    }
}
