//! Ingresses and their classes.

use super::ingress_annotations::Annotations;
use super::service::PodPort;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::hostname::HostPattern;
use crate::engine::model::key::{Key, Name};
use crate::engine::model::kind::Kind;
use crate::engine::model::lookup::Lookup;
use crate::engine::model::place::Place;

/// The API server sets no limit.
const MOST_ITEMS: usize = 4096;

#[derive(Clone, Debug, PartialEq)]
pub struct IngressClass {
    pub controller_name: Option<Name>,
    /// The API server gives it to a new Ingress that names none.
    pub is_default: bool,
}

impl IngressClass {
    pub fn read(root: Cursor<'_>) -> Self {
        const DEFAULT: &str = "ingressclass.kubernetes.io/is-default-class";
        Self {
            controller_name: root.at(&["spec", "controller"]).name(),
            is_default: root.at(&["metadata", "annotations", DEFAULT]).str() == Some("true"),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Ingress {
    pub class: Lookup<Key>,
    /// The class is named by the older annotation, which needs no IngressClass.
    pub is_class_annotated: bool,
    pub default_backend: Option<IngressBackend>,
    pub rules: Box<[IngressRule]>,
    pub tls: Box<[IngressTls]>,
    pub annotations: Annotations,
    /// An annotation has cert-manager make the Secrets under `tls`.
    pub asks_for_certificates: bool,
    /// `rules` or `tls` is not known, or not all of it.
    pub is_incomplete: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct IngressRule {
    pub host: HostPattern,
    pub paths: Box<[IngressPath]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathType {
    Exact,
    Prefix,
    ImplementationSpecific,
}

#[derive(Clone, Debug, PartialEq)]
pub struct IngressPath {
    /// `None` when it or its type is not known.
    pub path: Option<Name>,
    pub path_type: PathType,
    pub backend: IngressBackend,
}

#[derive(Clone, Debug, PartialEq)]
pub struct IngressBackend {
    /// Its `service`.
    pub place: Place,
    /// `None` for a `resource`, or when it is not known.
    pub service: Option<Key>,
    /// The number or the name of one of the Service's ports.
    pub port: Option<PodPort>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct IngressTls {
    pub place: Place,
    pub hosts: Box<[HostPattern]>,
    pub secret: Option<Key>,
}

fn read_list<T>(list: Cursor<'_>, read: impl Fn(Cursor<'_>) -> T) -> Box<[T]> {
    list.items().take(MOST_ITEMS).map(read).collect()
}

impl Ingress {
    pub fn read(root: Cursor<'_>, namespace: &str) -> Self {
        let spec = root.get("spec");
        let annotations = root.at(&["metadata", "annotations"]);
        let by_field = spec.get("ingressClassName").lookup();
        let by_annotation = annotations.get("kubernetes.io/ingress.class").lookup();
        let class = if by_field.is_absent() {
            by_annotation
        } else {
            by_field
        };
        let default_backend = spec.get("defaultBackend").lookup().found();
        let is_cut = |list: Cursor<'_>| list.is_unknown() || list.items().len() > MOST_ITEMS;
        Self {
            class: class.and_then(|it| Some(Key::new(Kind::IngressClass, "", it.str()?))),
            is_class_annotated: by_field.is_absent() && !by_annotation.is_absent(),
            default_backend: default_backend.map(|it| IngressBackend::read(it, namespace)),
            rules: read_list(spec.get("rules"), |it| IngressRule::read(it, namespace)),
            tls: read_list(spec.get("tls"), |it| IngressTls::read(it, namespace)),
            asks_for_certificates: annotations.entries().any(|(key, _)| is_for_an_issuer(key)),
            annotations: Annotations::read(annotations),
            is_incomplete: is_cut(spec.get("rules")) || is_cut(spec.get("tls")),
        }
    }

    pub fn backends(&self) -> impl Iterator<Item = &IngressBackend> {
        let paths = self.rules.iter().flat_map(|rule| &rule.paths);
        paths.map(|path| &path.backend).chain(&self.default_backend)
    }
}

fn is_for_an_issuer(annotation: &str) -> bool {
    annotation.starts_with("cert-manager.io/") || annotation == "kubernetes.io/tls-acme"
}

impl IngressRule {
    fn read(at: Cursor<'_>, namespace: &str) -> Self {
        Self {
            host: HostPattern::read(at.get("host")),
            paths: read_list(at.at(&["http", "paths"]), |it| {
                IngressPath::read(it, namespace)
            }),
        }
    }
}

impl IngressPath {
    fn read(at: Cursor<'_>, namespace: &str) -> Self {
        let path = at
            .get("path")
            .str_or("/")
            .filter(|_| !at.get("pathType").is_unknown());
        Self {
            path: path
                .map(|it| if it.is_empty() { "/" } else { it })
                .map(Name::from),
            path_type: match at.get("pathType").str() {
                Some("Exact") => PathType::Exact,
                Some("Prefix") => PathType::Prefix,
                _ => PathType::ImplementationSpecific,
            },
            backend: IngressBackend::read(at.get("backend"), namespace),
        }
    }
}

impl IngressBackend {
    fn read(at: Cursor<'_>, namespace: &str) -> Self {
        let service = at.get("service");
        let port = service.get("port");
        Self {
            place: service.place(),
            service: service
                .get("name")
                .str()
                .map(|it| Key::new(Kind::Service, namespace, it)),
            port: PodPort::read(port.get("number")).or(PodPort::read(port.get("name"))),
        }
    }
}

impl IngressTls {
    fn read(at: Cursor<'_>, namespace: &str) -> Self {
        let secret = at.get("secretName").str().filter(|it| !it.is_empty());
        Self {
            place: at.place(),
            hosts: read_list(at.get("hosts"), HostPattern::read),
            secret: secret.map(|name| Key::new(Kind::Secret, namespace, name)),
        }
    }
}
