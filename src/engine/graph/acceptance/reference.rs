//! Whether what an object names can be used.

use super::{Fault, Objection, backend, is_surely_missing};
use crate::engine::graph::controller::Controller;
use crate::engine::graph::links::permission::permits;
use crate::engine::graph::nodes::reference::{Purpose, Reference};
use crate::engine::graph::{Node, World};
use crate::engine::model::key::Key;
use crate::engine::model::kind::Kind;
use crate::engine::model::net::Transport;
use crate::engine::model::path::FieldPath;
use crate::engine::model::truth::Truth;

/// A Secret of this type holds the address of a server that has the certificate.
const SDS_SECRET: &str = "gateway.envoyproxy.io/sds";
const TLS_SECRET: &str = "kubernetes.io/tls";

/// Of an object that is taken only with all that it names.
pub(super) fn objections<'a>(
    world: World<'a>,
    controller: Controller,
    owner: &'a Node,
) -> Vec<Objection<'a>> {
    let uses = owner.references.iter().filter_map(|it| Use::by(owner, it));
    let faults = uses.filter_map(|used| used.fault(world, controller));
    let objection = |(fault, is_certain)| {
        Objection::new(fault, owner, FieldPath::of(&["spec"])).doubted_unless(is_certain)
    };
    faults.map(objection).collect()
}

/// One object's use of another.
pub(super) struct Use<'a> {
    pub owner: &'a Node,
    pub key: &'a Key,
    pub purpose: Purpose,
    pub port: Option<i64>,
    pub entry: Option<&'a str>,
}

impl<'a> Use<'a> {
    pub fn of(owner: &'a Node, key: &'a Key, purpose: Purpose) -> Self {
        Self {
            owner,
            key,
            purpose,
            port: None,
            entry: None,
        }
    }

    fn by(owner: &'a Node, reference: &'a Reference) -> Option<Self> {
        Some(Self {
            port: reference.port,
            entry: reference.entry.as_deref(),
            ..Self::of(owner, reference.key.as_ref()?, reference.purpose)
        })
    }

    /// With whether the fault is certain.
    pub fn fault(&self, world: World<'a>, controller: Controller) -> Option<(Fault<'a>, bool)> {
        let referent = world.graph.get(self.key);
        if referent.is_absent() {
            return Some((Fault::Missing(self.key), is_surely_missing(world, self.key)));
        }
        let is_permitted = match needs_grant(self.owner) {
            true => permits(world, &self.owner.key, self.key),
            false => Truth::Yes,
        };
        if !is_permitted.is_yes() {
            return Some((Fault::NotGranted(self.key), is_permitted.is_no()));
        }
        let referent = referent.found()?;
        let behaviour = controller.behaviour();
        if referent.service().is_some_and(|it| it.is_external_name) {
            let is_followed = behaviour.follows_external_names;
            return (!is_followed.is_yes())
                .then(|| (Fault::ExternalName(referent), is_followed.is_no()));
        }
        if let Some(port) = self
            .port
            .filter(|port| lacks_port(self.owner, referent, *port))
        {
            return Some((Fault::PortMissing(referent, port), true));
        }
        if !behaviour.reads_envoy_kinds {
            return None;
        }
        let reason = match backend::why_unusable(world, self.owner, self.purpose, referent) {
            Some(reason) => format!("{referent} {reason}"),
            None => lacking_content(referent, self.purpose, self.entry)?,
        };
        Some((Fault::Unusable(reason), true))
    }
}

/// Whether an object's references to other namespaces need a ReferenceGrant.
pub fn needs_grant(owner: &Node) -> bool {
    // A route whose parents are all Services opens no way into another namespace that its clients
    // do not have already (GEP-1294).
    let parents = owner.route().map(|it| it.parents()).unwrap_or_default();
    let is_for_a_mesh = !parents.is_empty() && parents.iter().all(|it| it.is_service);
    // An EnvoyProxy needs no grant for its sinks, and none helps with a client certificate.
    !is_for_a_mesh && !matches!(owner.kind(), Kind::EnvoyProxy | Kind::Backend)
}

/// What an object speaks to its backends.
pub fn transport_of(owner: &Node) -> Transport {
    match owner.kind() {
        Kind::UDPRoute => Transport::Udp,
        _ => Transport::Tcp,
    }
}

pub fn lacks_port(owner: &Node, backend: &Node, port: i64) -> bool {
    // An ExternalName Service need not list its ports.
    let service = backend.service().filter(|it| !it.is_external_name);
    service.is_some_and(|it| !it.may_have_port(port, transport_of(owner)))
}

/// What a Secret or ConfigMap lacks for Envoy Gateway to use it. `entry` is the key that a reference
/// names.
pub fn lacking_content(node: &Node, purpose: Purpose, entry: Option<&str>) -> Option<String> {
    let data = node.data()?;
    let needs = |key: &str| {
        (!data.has_value(key))
            .then(|| format!("{node} has no value under the key {key:?} (add one)"))
    };
    match (purpose, data.secret_type.as_deref()?) {
        (_, SDS_SECRET) => None,
        (Purpose::ListenerCertificate, other) if other != TLS_SECRET => Some(format!(
            "{node} has the type {other:?} (create it as {TLS_SECRET})"
        )),
        (Purpose::ListenerCertificate | Purpose::ClientCertificate, _) => {
            needs("tls.crt").or_else(|| needs("tls.key"))
        }
        (Purpose::Authority(keys), _)
            if data.key_count() != 1 && !keys.iter().any(|key| data.has_value(key)) =>
        {
            needs(keys.first()?)
        }
        (Purpose::Text(key), _) if data.key_count() == 0 => needs(key),
        (Purpose::Entry(key), _) => needs(key),
        (Purpose::NamedEntry, _) => entry.filter(|key| !data.has_key(key)).and_then(needs),
        (Purpose::Passwords, _) if data.has_unreadable_passwords => Some(format!(
            "{node} has passwords that are not {{SHA}} digests (create them with htpasswd -s)"
        )),
        (Purpose::Passwords, _) => needs(".htpasswd"),
        _ => None,
    }
}
