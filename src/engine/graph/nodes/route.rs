//! Routes of every kind.

use super::gateway::ParentRef;
use super::reference::{Purpose, referent};
use crate::engine::model::cursor::Cursor;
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
    pub rules: Box<[RouteRule]>,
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
        Self {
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
                Action::Extension(key) => Some(key.as_ref()),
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
    pub filters: Box<[Filter]>,
}

impl BackendRef {
    fn read(at: Cursor<'_>, namespace: &str) -> Self {
        Self {
            place: at.place(),
            key: referent(at, Purpose::RouteBackend, namespace),
            port: at.get("port").int(),
            weight: at.get("weight").int().unwrap_or(1),
            filters: read_list(at.get("filters"), |at| Filter::read(at, namespace)),
        }
    }
}

/// How a text in a request is compared.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Pattern {
    Exact(Name),
    Prefix(Name),
    Regex(Name),
    Unknown,
}

impl Pattern {
    fn read(at: Cursor<'_>, default_type: &str, default_value: &str) -> Self {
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
pub struct Condition {
    pub name: Name,
    pub value: Pattern,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Match {
    /// The match, or the rule when it lists none.
    pub place: Place,
    pub path: Pattern,
    pub method: Lookup<Name>,
    /// Sorted, as their order means nothing.
    pub headers: Box<[Condition]>,
    pub query: Box<[Condition]>,
}

impl Match {
    fn any(place: Place) -> Self {
        Self {
            place,
            path: Pattern::Prefix("/".into()),
            method: Lookup::Absent,
            headers: [].into(),
            query: [].into(),
        }
    }

    fn read(at: Cursor<'_>) -> Self {
        Self {
            place: at.place(),
            path: Pattern::read(at.get("path"), "PathPrefix", "/"),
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
                .all(|pattern| *pattern != Pattern::Unknown)
    }
}

fn read_conditions(list: Cursor<'_>) -> Box<[Condition]> {
    let mut conditions = read_list(list, |at| match at.get("name").name() {
        Some(name) => Condition {
            name,
            value: Pattern::read(at, "Exact", ""),
        },
        None => Condition {
            name: Name::default(),
            value: Pattern::Unknown,
        },
    });
    conditions.sort();
    conditions
}

/// The parts of a request that a filter rewrites.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rewrite {
    pub hostname: bool,
    pub path: bool,
}

impl Rewrite {
    pub fn read(block: Cursor<'_>) -> Self {
        Self {
            hostname: block.get("hostname").exists(),
            path: block.get("path").exists(),
        }
    }
}

/// A part that is absent stays as the request has it.
#[derive(Clone, Debug, PartialEq)]
pub struct Redirect {
    pub scheme: Lookup<Name>,
    pub hostname: Lookup<Name>,
    pub port: Lookup<i64>,
    /// The new path, or the new prefix.
    pub path: Lookup<Name>,
    pub status: i64,
}

impl Redirect {
    fn read(at: Cursor<'_>) -> Self {
        let new_path = |path: Cursor<'_>| {
            path.get("replaceFullPath")
                .name()
                .or(path.get("replacePrefixMatch").name())
        };
        Self {
            scheme: at.get("scheme").lookup().and_then(Cursor::name),
            hostname: at.get("hostname").lookup().and_then(Cursor::name),
            port: at.get("port").lookup().and_then(Cursor::int),
            path: at.get("path").lookup().and_then(new_path),
            status: at.get("statusCode").int().unwrap_or(302),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Filter {
    pub place: Place,
    pub action: Action,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Redirect(Box<Redirect>),
    Rewrite(Rewrite),
    Mirror,
    Cors,
    /// `None` unless it names an HTTPRouteFilter.
    Extension(Option<Key>),
    Other,
}

impl Filter {
    fn read(at: Cursor<'_>, namespace: &str) -> Self {
        let action = match at.get("type").str() {
            Some("RequestRedirect") => {
                Action::Redirect(Redirect::read(at.get("requestRedirect")).into())
            }
            Some("URLRewrite") => Action::Rewrite(Rewrite::read(at.get("urlRewrite"))),
            Some("RequestMirror") => Action::Mirror,
            Some("CORS") => Action::Cors,
            Some("ExtensionRef") | None => {
                Action::Extension(referent(at.get("extensionRef"), Purpose::Filter, namespace))
            }
            Some(_) => Action::Other,
        };
        Self {
            place: at.place(),
            action,
        }
    }
}
