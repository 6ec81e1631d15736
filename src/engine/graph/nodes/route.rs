//! Routes of every kind.

use super::gateway::ParentRef;
use super::reference::{Purpose, referent};
use crate::engine::model::cursor::Cursor;
use crate::engine::model::hostname::HostPattern;
use crate::engine::model::key::{Key, Name};
use crate::engine::model::lookup::Lookup;
use crate::engine::model::place::Place;

// Each is at or above what the API server lets in. They bound a route that breaks its schema.
const MOST_PARENTS: usize = 32;
const MOST_HOSTNAMES: usize = 1024;
const MOST_ITEMS: usize = 128;

#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    /// `None` when a patch leaves them out.
    parents: Option<Box<[ParentRef]>>,
    /// `None` when any is not known. With none, the route takes every name.
    pub hostnames: Option<Box<[Name]>>,
    /// The same as written, and the empty pattern if it lists none.
    pub host_patterns: Box<[HostPattern]>,
    pub rules: Box<[RouteRule]>,
    /// `rules` is not known, or not all of it.
    pub has_unknown_rules: bool,
}

impl Route {
    pub fn read(spec: Cursor<'_>, namespace: &str) -> Self {
        let parents = spec.get("parentRefs");
        let read_parents = || {
            parents
                .items()
                .take(MOST_PARENTS)
                .map(|at| ParentRef::read(at, namespace))
                .collect()
        };
        let hostnames = spec.get("hostnames");
        let names: Option<_> = hostnames
            .items()
            .take(MOST_HOSTNAMES)
            .map(Cursor::name)
            .collect();
        let host_patterns = if hostnames.has_items() {
            let items = hostnames.items().take(MOST_HOSTNAMES);
            items.map(HostPattern::read).collect()
        } else if hostnames.is_unknown() {
            [HostPattern::read(hostnames)].into()
        } else {
            [HostPattern::default()].into()
        };
        Self {
            host_patterns,
            has_unknown_rules: spec.get("rules").is_unknown(),
            parents: (!parents.is_unknown()).then(read_parents),
            hostnames: names.filter(|_| !hostnames.is_unknown()),
            rules: read_list(spec.get("rules"), |rule| RouteRule::read(rule, namespace)),
        }
    }

    pub fn parents(&self) -> &[ParentRef] {
        self.parents.as_deref().unwrap_or_default()
    }

    pub fn states_parents(&self) -> bool {
        self.parents.is_some()
    }
}

fn read_list<T>(list: Cursor<'_>, read: impl Fn(Cursor<'_>) -> T) -> Box<[T]> {
    list.items().take(MOST_ITEMS).map(read).collect()
}

#[derive(Clone, Debug, PartialEq)]
pub struct RouteRule {
    pub place: Place,
    pub name: Lookup<Name>,
    /// A rule that lists none has the one that takes every request.
    pub matches: Box<[Match]>,
    pub filters: Box<[Filter]>,
    pub backends: Box<[BackendRef]>,
}

impl RouteRule {
    fn read(rule: Cursor<'_>, namespace: &str) -> Self {
        let listed = rule.get("matches");
        let matches = if listed.has_items() {
            read_list(listed, Match::read)
        } else if listed.is_unknown() {
            [Match::read(listed)].into()
        } else {
            [Match::any(rule.place())].into()
        };
        Self {
            place: rule.place(),
            name: rule.get("name").lookup().and_then(Cursor::name),
            matches,
            filters: read_list(rule.get("filters"), |at| Filter::read(at, namespace)),
            backends: read_list(rule.get("backendRefs"), |at| {
                BackendRef::read(at, namespace)
            }),
        }
    }

    /// The HTTPRouteFilters that the rule itself names.
    pub fn extensions(&self) -> impl Iterator<Item = Option<&Key>> {
        self.filters
            .iter()
            .filter_map(|filter| match &filter.action {
                FilterAction::Extension(key) => Some(key.as_ref()),
                _ => None,
            })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct BackendRef {
    pub place: Place,
    /// `None` for a kind that is not a backend of Gateway API or Envoy Gateway.
    pub key: Option<Key>,
    pub port: Option<i64>,
    pub weight: i64,
    /// Its weight is a variable, and is counted as 1.
    pub has_unknown_weight: bool,
    /// It surely names a kind that is no backend of Gateway API or Envoy Gateway.
    pub is_foreign: bool,
    pub filters: Box<[Filter]>,
}

impl BackendRef {
    fn read(at: Cursor<'_>, namespace: &str) -> Self {
        let key = referent(at, Purpose::RouteBackend, namespace);
        let parts = ["group", "kind", "name", "namespace"];
        Self {
            place: at.place(),
            is_foreign: key.is_none() && parts.iter().all(|part| !at.get(part).is_unknown()),
            key,
            has_unknown_weight: at.get("weight").is_unknown(),
            port: at.get("port").int(),
            weight: at.get("weight").int().unwrap_or(1),
            filters: read_list(at.get("filters"), |at| Filter::read(at, namespace)),
        }
    }
}

/// How a text in a request is compared.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum TextMatch {
    Exact(Name),
    Prefix(Name),
    Regex(Name),
    Unknown,
}

impl TextMatch {
    pub fn read(at: Cursor<'_>, default_type: &str, default_value: &str) -> Self {
        let Some(value) = at.get("value").str_or(default_value).map(Name::from) else {
            return Self::Unknown;
        };
        match at.get("type").str_or(default_type) {
            Some("Exact") => Self::Exact(value),
            Some("PathPrefix") => Self::Prefix(value),
            Some("RegularExpression") => Self::Regex(value),
            _ => Self::Unknown,
        }
    }
}

/// A header or a query parameter that a request must have.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RequestCondition {
    pub name: Name,
    pub value: TextMatch,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Match {
    /// The match, or the rule when it lists none.
    pub place: Place,
    pub path: TextMatch,
    pub method: Lookup<Name>,
    /// Sorted, as their order means nothing.
    pub headers: Box<[RequestCondition]>,
    pub query: Box<[RequestCondition]>,
}

impl Match {
    fn any(place: Place) -> Self {
        Self {
            place,
            path: TextMatch::Prefix("/".into()),
            method: Lookup::Absent,
            headers: [].into(),
            query: [].into(),
        }
    }

    fn read(at: Cursor<'_>) -> Self {
        // Only a GRPCRoute's method has fields.
        if at.get("method").entries().next().is_some() {
            return Self {
                path: grpc_path(at.get("method")).unwrap_or(TextMatch::Unknown),
                headers: read_conditions(at.get("headers")),
                ..Self::any(at.place())
            };
        }
        Self {
            place: at.place(),
            path: TextMatch::read(at.get("path"), "PathPrefix", "/"),
            method: at.get("method").lookup().and_then(Cursor::name),
            headers: read_conditions(at.get("headers")),
            query: read_conditions(at.get("queryParams")),
        }
    }

    pub fn is_known(&self) -> bool {
        let values = self
            .headers
            .iter()
            .chain(&self.query)
            .map(|condition| &condition.value);
        self.method != Lookup::Unknown
            && values
                .chain([&self.path])
                .all(|pattern| *pattern != TextMatch::Unknown)
    }
}

/// A gRPC call is a request for `/SERVICE/METHOD`.
fn grpc_path(at: Cursor<'_>) -> Option<TextMatch> {
    const ANY_NAME: &str = "[^/]+";
    let service = at.get("service").str_or("")?;
    let method = at.get("method").str_or("")?;
    let path = |service: &str, method: &str| Name::from(format!("/{service}/{method}"));
    Some(match (at.get("type").str_or("Exact")?, service, method) {
        (_, "", "") => TextMatch::Prefix("/".into()),
        ("Exact", "", _) => TextMatch::Regex(path(ANY_NAME, method)),
        ("Exact", _, "") => TextMatch::Prefix(format!("/{service}").into()),
        ("Exact", _, _) => TextMatch::Exact(path(service, method)),
        (_, "", _) => TextMatch::Regex(path(ANY_NAME, method)),
        (_, _, "") => TextMatch::Regex(path(service, ANY_NAME)),
        _ => TextMatch::Regex(path(service, method)),
    })
}

pub fn read_conditions(list: Cursor<'_>) -> Box<[RequestCondition]> {
    if list.is_unknown() {
        return [RequestCondition {
            name: Name::default(),
            value: TextMatch::Unknown,
        }]
        .into();
    }
    let mut conditions = read_list(list, |at| match at.get("name").name() {
        Some(name) => RequestCondition {
            name,
            value: TextMatch::read(at, "Exact", ""),
        },
        None => RequestCondition {
            name: Name::default(),
            value: TextMatch::Unknown,
        },
    });
    conditions.sort();
    conditions
}

/// A hostname is kept with its variables, so that two can be compared.
fn spelt(hostname: Cursor<'_>) -> Lookup<Name> {
    match hostname.spelling() {
        Some(text) => Lookup::Found(text.into()),
        None => hostname.lookup().and_then(Cursor::name),
    }
}

/// The parts of a request that a filter rewrites.
#[derive(Clone, Debug, PartialEq)]
pub struct RewriteFilter {
    /// Unknown also where it is taken from the request or the backend.
    pub hostname: Lookup<Name>,
    pub path: Lookup<PathChange>,
}

impl RewriteFilter {
    pub fn read(block: Cursor<'_>) -> Self {
        Self {
            hostname: spelt(block.get("hostname")),
            path: block.get("path").lookup().and_then(PathChange::read),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum PathChange {
    Whole(Name),
    Prefix(Name),
    Regex { pattern: Name, substitution: Name },
}

impl PathChange {
    fn read(at: Cursor<'_>) -> Option<Self> {
        let by_regex = || {
            let block = at.get("replaceRegexMatch");
            Some(Self::Regex {
                pattern: block.get("pattern").name()?,
                substitution: block.get("substitution").str_or("")?.into(),
            })
        };
        let whole = at.get("replaceFullPath").name().map(Self::Whole);
        let prefix = at.get("replacePrefixMatch").name().map(Self::Prefix);
        whole.or(prefix).or_else(by_regex)
    }
}

/// A part that is absent stays as the request has it.
#[derive(Clone, Debug, PartialEq)]
pub struct RedirectFilter {
    pub scheme: Lookup<Name>,
    pub hostname: Lookup<Name>,
    pub port: Lookup<i64>,
    pub path: Lookup<PathChange>,
    pub status: i64,
}

impl RedirectFilter {
    fn read(at: Cursor<'_>) -> Self {
        Self {
            scheme: at.get("scheme").lookup().and_then(Cursor::name),
            hostname: spelt(at.get("hostname")),
            port: at.get("port").lookup().and_then(Cursor::int),
            path: at.get("path").lookup().and_then(PathChange::read),
            status: at.get("statusCode").int().unwrap_or(302),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Filter {
    pub place: Place,
    pub action: FilterAction,
    /// Where a mirror sends its copies.
    pub backend: Option<Key>,
    /// The kind and the name in its `extensionRef`, whatever the group.
    pub extension: Option<(Name, Name)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum FilterAction {
    Redirect(Box<RedirectFilter>),
    Rewrite(RewriteFilter),
    Mirror,
    Cors,
    ExternalAuth,
    /// `None` unless it names an HTTPRouteFilter.
    Extension(Option<Key>),
    Other,
}

impl Filter {
    pub fn extension_title(&self) -> String {
        match &self.extension {
            Some((kind, name)) => format!("{kind} {name}"),
            None => "with a variable".to_owned(),
        }
    }

    fn read(at: Cursor<'_>, namespace: &str) -> Self {
        let extension = at.get("extensionRef");
        let action = match at.get("type").str() {
            Some("RequestRedirect") => {
                FilterAction::Redirect(RedirectFilter::read(at.get("requestRedirect")).into())
            }
            Some("URLRewrite") => FilterAction::Rewrite(RewriteFilter::read(at.get("urlRewrite"))),
            Some("RequestMirror") => FilterAction::Mirror,
            Some("CORS") => FilterAction::Cors,
            Some("ExternalAuth") => FilterAction::ExternalAuth,
            Some("ExtensionRef") | None => {
                FilterAction::Extension(referent(extension, Purpose::Filter, namespace))
            }
            Some(_) => FilterAction::Other,
        };
        Self {
            place: at.place(),
            backend: referent(
                at.at(&["requestMirror", "backendRef"]),
                Purpose::RouteBackend,
                namespace,
            ),
            extension: extension
                .get("kind")
                .name()
                .zip(extension.get("name").name()),
            action,
        }
    }
}
