//! What may cross from one namespace to another.

use crate::engine::graph::nodes::listener::Namespaces;
use crate::engine::graph::tag::Tag;
use crate::engine::graph::{Graph, World};
use crate::engine::model::key::Key;
use crate::engine::model::kind::Kind;
use crate::engine::model::truth::Truth;

/// Whether `from` may refer to `to`.
pub fn permits(world: World<'_>, from: &Key, to: &Key) -> Truth {
    let graph = world.graph;
    if to.namespace.is_empty() || to.namespace == from.namespace || is_granted(graph, from, to) {
        return Truth::Yes;
    }
    // A grant that the change takes away is missed even where other grants may exist.
    if graph.knows_all_in(Kind::ReferenceGrant, &to.namespace)
        || graph.formerly(|former| is_granted(former, from, to))
    {
        Truth::No
    } else {
        Truth::Unknown
    }
}

fn is_granted(graph: &Graph, from: &Key, to: &Key) -> bool {
    let has_grant = |namespace, name| {
        let tag = Tag::Grants {
            from: (from.kind, namespace),
            to: (to.kind, Some(&to.namespace), name),
        };
        graph.has_tagged(Kind::ReferenceGrant, tag)
    };
    let namespaces = [Some(from.namespace.as_str()), None];
    namespaces
        .into_iter()
        .any(|namespace| has_grant(namespace, None) || has_grant(namespace, Some(&to.name)))
}

/// The namespaces that let `policy` select some objects of a kind in them, and its own.
pub fn namespaces_open_to<'a>(world: World<'a>, policy: &'a Key, kind: Kind) -> Vec<&'a str> {
    let tag = Tag::Grants {
        from: (policy.kind, Some(&policy.namespace)),
        to: (kind, None, None),
    };
    let grants = world.candidates(Kind::ReferenceGrant, tag);
    let mut namespaces: Vec<_> = grants.map(|grant| grant.key.namespace.as_str()).collect();
    namespaces.push(&policy.namespace);
    namespaces.sort_unstable();
    namespaces.dedup();
    namespaces
}

/// Whether an object in `home` that allows these namespaces admits one from `namespace`.
pub fn admits(world: World<'_>, allowed: &Namespaces, home: &str, namespace: &str) -> Truth {
    match allowed {
        Namespaces::All => Truth::Yes,
        Namespaces::Same => (home == namespace).into(),
        Namespaces::None => Truth::No,
        Namespaces::Unknown => Truth::Unknown,
        Namespaces::Selected(selector) => {
            let namespace = world
                .graph
                .get(&Key::new(Kind::Namespace, "", namespace))
                .found();
            namespace.map_or(Truth::Unknown, |namespace| {
                selector.matches(&namespace.labels)
            })
        }
    }
}
