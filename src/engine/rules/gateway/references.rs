//! The backends, Secrets, ConfigMaps and filters that an object refers to.

use super::prelude::*;
use super::select::visit;
use crate::engine::model::kind::ENVOY_GROUP;

/// What the referent is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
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

const ANY_CA: Role = Role::Authority(&["ca.crt", "tls.crt"]);
const STRICT_CA: Role = Role::Authority(&["ca.crt"]);

impl Role {
    pub fn is_backend(self) -> bool {
        matches!(
            self,
            Self::RouteBackend | Self::SideService | Self::TelemetrySink
        )
    }

    /// The kinds that Envoy Gateway reads in this role. The first is the default.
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

fn sites(kind: Kind) -> &'static [(&'static str, Role)] {
    const CERTIFICATES: (&str, Role) = (
        "listeners.*.tls.certificateRefs.*",
        Role::ListenerCertificate,
    );
    match kind {
        Kind::Gateway => &[
            CERTIFICATES,
            ("tls.backend.clientCertificateRef", Role::ClientCertificate),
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
            ("tls.clientCertificateRef", Role::ClientCertificate),
        ],
        Kind::EnvoyProxy => &[("backendTLS.clientCertificateRef", Role::ClientCertificate)],
        Kind::BackendTrafficPolicy => &[(
            "responseOverride.*.response.body.valueRef",
            Role::Text("response.body"),
        )],
        Kind::ClientTrafficPolicy => &[
            ("tls.clientValidation.caCertificateRefs.*", STRICT_CA),
            (
                "tls.clientValidation.crl.refs.*",
                Role::Authority(&["ca.crl"]),
            ),
        ],
        Kind::HTTPRouteFilter => &[
            (
                "credentialInjection.credential.valueRef",
                Role::Entry("credential"),
            ),
            ("directResponse.body.valueRef", Role::Text("response.body")),
        ],
        Kind::EnvoyExtensionPolicy => &[
            ("lua.*.valueRef", Role::Text("lua")),
            ("wasm.*.code.http.tls.caCertificateRef", STRICT_CA),
            ("wasm.*.code.image.tls.caCertificateRef", STRICT_CA),
            (
                "wasm.*.code.image.pullSecretRef",
                Role::Entry(".dockerconfigjson"),
            ),
        ],
        Kind::SecurityPolicy => &[
            ("apiKeyAuth.credentialRefs.*", Role::Credentials),
            ("basicAuth.users", Role::Passwords),
            ("extAuth.contextExtensions.*.valueRef", Role::NamedEntry),
            ("jwt.providers.*.localJWKS.valueRef", Role::Text("jwks")),
            ("oidc.clientIDRef", Role::Entry("client-id")),
            ("oidc.clientSecret", Role::Entry("client-secret")),
        ],
        _ => &[],
    }
}

/// The blocks of an Envoy Gateway object that hold `backendRefs` and `backendSettings`.
pub fn service_blocks(kind: Kind, spec: Cursor<'_>) -> Vec<Cursor<'_>> {
    const SINKS: &[&str] = &[
        "telemetry.metrics.sinks.*.openTelemetry",
        "telemetry.tracing.provider",
        "telemetry.accessLog.settings.*.sinks.*.als",
        "telemetry.accessLog.settings.*.sinks.*.openTelemetry",
    ];
    let paths: &[&str] = match kind {
        Kind::SecurityPolicy => &[
            "extAuth.grpc",
            "extAuth.http",
            "jwt.providers.*.remoteJWKS",
            "oidc.provider",
        ],
        Kind::EnvoyExtensionPolicy => &["extProc.*"],
        Kind::EnvoyProxy => SINKS,
        _ => &[],
    };
    let logs_are_off = spec.at(&["telemetry", "accessLog", "disable"]).bool() == Some(true);
    let in_use = paths
        .iter()
        .filter(|path| !(logs_are_off && path.starts_with("telemetry.accessLog")));
    in_use.flat_map(|path| select(spec, path)).collect()
}

pub struct Reference<'a> {
    pub at: Cursor<'a>,
    pub role: Role,
    /// `None` for a kind that is not read in this role, or that a patch leaves open.
    pub key: Option<ObjectKey<'a>>,
    pub referent: Lookup<Object<'a>>,
}

impl<'a> Reference<'a> {
    pub fn resolve(subject: &Subject<'a>, namespace: &'a str, at: Cursor<'a>, role: Role) -> Self {
        let key = referent_key(namespace, at, role);
        Self {
            at,
            role,
            key,
            referent: key.map_or(Lookup::Unknown, |key| key.find(subject)),
        }
    }

    /// The referent, if more than its metadata is known.
    pub fn readable(&self) -> Option<&Object<'a>> {
        match &self.referent {
            Lookup::Found(object) if !object.metadata_only => Some(object),
            _ => None,
        }
    }

    pub fn missing(&self) -> Option<ObjectKey<'a>> {
        self.key.filter(|_| self.referent.is_absent())
    }
}

fn referent_key<'a>(namespace: &'a str, at: Cursor<'a>, role: Role) -> Option<ObjectKey<'a>> {
    let (group, name) = (
        at.get("group").str_or("")?,
        at.get("kind").str_or(role.kinds().first()?.name())?,
    );
    let kind = *role.kinds().iter().find(|kind| kind.name() == name)?;
    // Envoy Gateway goes by the kind alone as long as the group is one that it knows.
    let is_known_group = group == kind.group()
        || group.is_empty()
        || (group == "v1" && matches!(role, Role::Text(_)));
    let namespace = at
        .get("namespace")
        .str_or(namespace)
        .map(|given| if given.is_empty() { namespace } else { given })?;
    let is_read = is_known_group && (role != Role::Filter || group == ENVOY_GROUP);
    is_read.then_some(ObjectKey::new(kind, namespace, at.get("name").str()?))
}

/// The references of the object under review.
pub fn references<'s, 'a>(subject: &'s Subject<'a>) -> &'s [Reference<'a>] {
    subject
        .resolved
        .references
        .get_or_init(|| resolve(subject, &Object::under_review(subject)))
}

pub fn resolve<'a>(subject: &Subject<'a>, object: &Object<'a>) -> Vec<Reference<'a>> {
    let (kind, mut found) = (object.key.kind, Vec::new());
    let mut add = |at: Cursor<'a>, role| {
        if at.exists() {
            found.push(Reference::resolve(subject, object.key.namespace, at, role));
        }
    };
    if ROUTES.contains(&kind) {
        for rule in object.spec.get("rules").items() {
            let backends = rule.get("backendRefs").items();
            backends
                .clone()
                .for_each(|backend| add(backend, Role::RouteBackend));
            for filter in backends
                .chain([rule])
                .flat_map(|owner| owner.get("filters").items())
            {
                add(
                    filter.at(&["requestMirror", "backendRef"]),
                    Role::RouteBackend,
                );
                add(
                    filter.at(&["externalAuth", "backendRef"]),
                    Role::RouteBackend,
                );
                add(filter.get("extensionRef"), Role::Filter);
            }
        }
        return found;
    }
    for (path, role) in sites(kind) {
        visit(object.spec, path, &mut |at| add(at, *role));
    }
    let role = if kind == Kind::EnvoyProxy {
        Role::TelemetrySink
    } else {
        Role::SideService
    };
    for block in service_blocks(kind, object.spec) {
        let list = block.get("backendRefs");
        if list.has_items() {
            list.items().for_each(|at| add(at, role))
        } else {
            add(block.get("backendRef"), role)
        }
    }
    found
}

/// Whether a Service or ServiceImport has this port.
pub fn has_port(service: &Object<'_>, number: i64, protocol: &str) -> bool {
    let is_it = |port: Cursor<'_>| {
        port.get("port").int() == Some(number)
            && port.get("protocol").str_or("TCP") == Some(protocol)
    };
    service.spec.get("ports").items().any(is_it)
}

pub fn is_external_name(service: &Object<'_>) -> bool {
    service.key.kind == Kind::Service && service.spec.get("type").str() == Some("ExternalName")
}
