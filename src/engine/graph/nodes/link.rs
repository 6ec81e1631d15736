//! References that are a bare name: they need no grant, and nothing in the referent is read.

use super::reference::MOST_REFERENCES;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::key::Key;
use crate::engine::model::kind::{Kind, LB_GROUP};
use crate::engine::model::place::Place;
use crate::engine::model::select::{select, select_all};

pub const UPSTREAM_ANNOTATION: &str = "lb.kilic.dev/upstream";
pub const UPSTREAM_PREFIX: &str = "lb.kilic.dev/v1alpha1/Upstream/";

#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    /// The text that holds the name.
    pub place: Place,
    pub key: Key,
}

pub fn links(kind: Kind, root: Cursor<'_>, namespace: &str) -> Box<[Link]> {
    let spec = root.get("spec");
    let mut links = match kind {
        Kind::CiliumNetworkPolicy | Kind::CiliumClusterwideNetworkPolicy => cidr_groups(root),
        Kind::CiliumBGPClusterConfig => {
            let names = select(spec, "bgpInstances.*.peers.*.peerConfigRef.name");
            by_name(Kind::CiliumBGPPeerConfig, names)
        }
        Kind::ListenerSet => annotated_upstream(root).into_iter().collect(),
        _ if kind.is_route() => {
            let backends = spec
                .get("rules")
                .items()
                .flat_map(|rule| rule.get("backendRefs").items());
            backends
                .filter_map(|backend| upstream_backend(backend, namespace))
                .collect()
        }
        _ => Vec::new(),
    };
    links.truncate(MOST_REFERENCES);
    links.into()
}

fn by_name(kind: Kind, names: Vec<Cursor<'_>>) -> Vec<Link> {
    let link = |at: Cursor<'_>| {
        let name = at.str().filter(|name| !name.is_empty())?;
        Some(Link {
            place: at.place(),
            key: Key::new(kind, "", name),
        })
    };
    names.into_iter().filter_map(link).collect()
}

fn cidr_groups(policy: Cursor<'_>) -> Vec<Link> {
    const PATHS: &[&str] = &[
        "ingress.*.fromCIDRSet.*.cidrGroupRef",
        "egress.*.toCIDRSet.*.cidrGroupRef",
        "ingressDeny.*.fromCIDRSet.*.cidrGroupRef",
        "egressDeny.*.toCIDRSet.*.cidrGroupRef",
    ];
    let rules = select_all(policy, &["spec", "specs.*"]);
    let names = rules.into_iter().flat_map(|rule| select_all(rule, PATHS));
    by_name(Kind::CiliumCIDRGroup, names.collect())
}

fn upstream_backend(backend: Cursor<'_>, namespace: &str) -> Option<Link> {
    if backend.get("group").str()? != LB_GROUP
        || backend.get("kind").str()? != Kind::Upstream.name()
    {
        return None;
    }
    let namespace = backend.get("namespace").str_or(namespace)?;
    let name = backend.get("name");
    Some(Link {
        place: name.place(),
        key: Key::new(Kind::Upstream, namespace, name.str()?),
    })
}

fn annotated_upstream(root: Cursor<'_>) -> Option<Link> {
    let at = root.at(&["metadata", "annotations", UPSTREAM_ANNOTATION]);
    Some(Link {
        place: at.place(),
        key: parse_upstream(at.str()?)?,
    })
}

/// Reads the value of [`UPSTREAM_ANNOTATION`].
pub fn parse_upstream(text: &str) -> Option<Key> {
    let is_name = |name: &str| {
        !name.is_empty()
            && name
                .chars()
                .all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-' | '.'))
    };
    let (namespace, name) = text.strip_prefix(UPSTREAM_PREFIX)?.split_once('/')?;
    (is_name(namespace) && is_name(name)).then(|| Key::new(Kind::Upstream, namespace, name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_upstream_is_exactly_a_namespace_and_a_name() {
        let parse = |rest| parse_upstream(&format!("{UPSTREAM_PREFIX}{rest}"));
        assert_eq!(parse("a/b.c"), Some(Key::new(Kind::Upstream, "a", "b.c")));
        for rest in ["a", "a/", "/b", "a/b/c", "a/b "] {
            assert_eq!(parse(rest), None, "{rest}");
        }
    }
}
