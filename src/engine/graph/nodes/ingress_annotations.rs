//! The annotations by which an Ingress tells its controller what the API has no field for.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::engine::model::cursor::Cursor;
use crate::engine::model::key::Name;
use crate::engine::model::lookup::Lookup;

pub const NGINX: &str = "nginx.ingress.kubernetes.io";
pub const TRAEFIK: &str = "traefik.ingress.kubernetes.io";
pub const CILIUM: &str = "ingress.cilium.io";

/// Controllers whose annotations do not have "ingress" in their prefix.
const OTHER_PREFIXES: [&str; 5] = [
    "haproxy.org",
    "konghq.com",
    "nginx.com",
    "nginx.org",
    "projectcontour.io",
];

/// Those whose values routing reads. Any other can hold a credential, and only a digest is kept.
const READ: [&str; 35] = [
    "allowlist-source-range",
    "app-root",
    "auth-tls-verify-client",
    "canary",
    "canary-by-cookie",
    "canary-by-header",
    "canary-by-header-pattern",
    "canary-by-header-value",
    "canary-weight",
    "canary-weight-total",
    "denylist-source-range",
    "enable-global-auth",
    "force-https",
    "force-ssl-redirect",
    "from-to-www-redirect",
    "loadbalancer-mode",
    "permanent-redirect",
    "permanent-redirect-code",
    "rewrite-target",
    "router.entrypoints",
    "router.middlewares",
    "router.pathmatcher",
    "router.priority",
    "router.rulesyntax",
    "router.tls",
    "satisfy",
    "server-alias",
    "ssl-passthrough",
    "ssl-redirect",
    "temporal-redirect",
    "temporal-redirect-code",
    "tls-passthrough",
    "upstream-vhost",
    "use-regex",
    "whitelist-source-range",
];

pub fn is_read(name: &str) -> bool {
    READ.contains(&name)
}

#[derive(Clone, Debug, PartialEq)]
enum Kept {
    Text(Name),
    /// Enough to tell that it has changed.
    Digest(u16),
    Unknown,
}

/// By prefix and name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Annotations(BTreeMap<(Name, Name), Kept>);

impl Annotations {
    pub fn read(annotations: Cursor<'_>) -> Self {
        let mut kept = BTreeMap::new();
        for (key, value) in annotations.entries() {
            let Some((prefix, name)) = key.split_once('/') else {
                continue;
            };
            if prefix.contains("ingress") || OTHER_PREFIXES.contains(&prefix) {
                kept.insert((prefix.into(), name.into()), Kept::read(name, value));
            }
        }
        Self(kept)
    }

    pub fn of(&self, prefix: &'static str) -> Annotated<'_> {
        Annotated { all: self, prefix }
    }

    /// The prefix and the name of each.
    pub fn keys(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0
            .keys()
            .map(|(prefix, name)| (prefix.as_str(), name.as_str()))
    }

    /// Its name, and a mark that changes with its value.
    pub fn title(&self, prefix: &str, name: &str) -> String {
        match self.0.get(&(prefix.into(), name.into())) {
            Some(Kept::Digest(digest)) => format!("{prefix}/{name} (digest {digest:04x})"),
            _ => format!("{prefix}/{name}"),
        }
    }
}

impl Kept {
    fn read(name: &str, value: Cursor<'_>) -> Self {
        match value.str() {
            Some(text) if READ.contains(&name) => Self::Text(text.trim().into()),
            Some(text) => {
                let mut hasher = DefaultHasher::new();
                text.hash(&mut hasher);
                Self::Digest(hasher.finish() as u16)
            }
            None => Self::Unknown,
        }
    }
}

/// Those of one controller.
#[derive(Clone, Copy)]
pub struct Annotated<'a> {
    all: &'a Annotations,
    prefix: &'static str,
}

impl<'a> Annotated<'a> {
    pub fn get(self, name: &str) -> Lookup<&'a str> {
        match self.all.0.get(&(self.prefix.into(), name.into())) {
            Some(Kept::Text(text)) if text.is_empty() => Lookup::Absent,
            Some(Kept::Text(text)) => Lookup::Found(text),
            Some(_) => Lookup::Unknown,
            None => Lookup::Absent,
        }
    }

    pub fn text(self, name: &str) -> Option<&'a str> {
        self.get(name).found()
    }

    pub fn has(self, name: &str) -> bool {
        !self.get(name).is_absent()
    }

    /// As Go reads a boolean. `None` when it is absent, or is none.
    pub fn flag(self, name: &str) -> Option<bool> {
        match self.text(name)? {
            "1" | "t" | "T" | "true" | "TRUE" | "True" => Some(true),
            "0" | "f" | "F" | "false" | "FALSE" | "False" => Some(false),
            _ => None,
        }
    }

    pub fn number(self, name: &str) -> Option<i64> {
        self.text(name)?.parse().ok()
    }

    pub fn names(self) -> impl Iterator<Item = &'a str> {
        let own = self
            .all
            .keys()
            .filter(move |(prefix, _)| *prefix == self.prefix);
        own.map(|(_, name)| name)
    }

    /// Those that routing reads, and whose value is a variable.
    pub fn variables(self) -> impl Iterator<Item = &'a str> {
        self.names()
            .filter(move |it| READ.contains(it) && self.get(it) == Lookup::Unknown)
    }
}
