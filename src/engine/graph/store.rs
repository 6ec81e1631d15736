//! The graph itself: nodes by kind, and the lookups on them.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::coverage::Coverage;
use super::index::KindIndex;
use super::node::Node;
use super::tag::{Label, Tag};
use crate::engine::model::key::Key;
use crate::engine::model::kind::{Kind, NETWORK_POLICIES, ROUTES};
use crate::engine::model::labels::Labels;
use crate::engine::model::lookup::{Completeness, Lookup};
use crate::engine::model::net::AddressRange;

#[derive(Clone, Default)]
pub struct Graph {
    kinds: BTreeMap<Kind, KindIndex>,
    /// The graph before the change under review. What only that one has is known to be gone.
    former: Option<Arc<Graph>>,
    /// What files leave open, or are taken to settle. A cluster's graph has nothing there.
    coverage: Option<Arc<Coverage>>,
}

impl Graph {
    /// An empty graph in which every kind has this completeness.
    pub fn with_completeness(completeness: Completeness) -> Self {
        let mut graph = Self::default();
        for kind in Kind::ALL {
            graph.of_kind(*kind).completeness = completeness;
        }
        graph
    }

    pub fn kinds(&self) -> impl Iterator<Item = (Kind, &KindIndex)> {
        self.kinds.iter().map(|(kind, index)| (*kind, index))
    }

    pub fn of_kind(&mut self, kind: Kind) -> &mut KindIndex {
        self.kinds.entry(kind).or_default()
    }

    /// Adds a node in place of any with its key. The new version keeps the old one's age.
    pub fn add(&mut self, node: impl Into<Arc<Node>>) {
        let mut node = node.into();
        if node.created.is_none() {
            let stored = self
                .shared(&node.key)
                .or_else(|| self.former()?.shared(&node.key));
            if let Some(created) = stored.and_then(|stored| stored.created.clone()) {
                Arc::make_mut(&mut node).created = Some(created);
            }
        }
        self.of_kind(node.kind()).insert(node);
    }

    pub fn remove(&mut self, key: &Key) {
        self.of_kind(key.kind).remove(key);
    }

    /// Says that this graph is what a change makes of `former`.
    pub fn follow(&mut self, former: Self) {
        self.former = Some(Arc::new(former));
    }

    pub fn cover(&mut self, coverage: Coverage) {
        self.coverage = Some(Arc::new(coverage));
    }

    pub fn coverage(&self) -> Option<&Coverage> {
        self.coverage.as_deref()
    }

    /// The graph with only what is sure. `None` if it assumes nothing.
    pub fn without_assumptions(&self) -> Option<Self> {
        let mut graph = self.clone();
        graph.cover(self.coverage()?.without_assumptions()?);
        Some(graph)
    }

    /// The graph, taking its routes, grants and network policies to be all that there are. Whoever
    /// asks where traffic goes has given the objects that decide it.
    pub fn as_whole_network(&self) -> Self {
        let mut graph = self.clone();
        // An answer about traffic must allow for whatever a remote base may bring.
        if let Some(coverage) = &mut graph.coverage {
            Arc::make_mut(coverage).own_namespaces = Arc::default();
        }
        let others = [
            Kind::ReferenceGrant,
            Kind::ListenerSet,
            Kind::Ingress,
            Kind::SecurityPolicy,
            Kind::ClientTrafficPolicy,
        ];
        for kind in [NETWORK_POLICIES, ROUTES, &others].into_iter().flatten() {
            graph.of_kind(*kind).completeness = Completeness::Complete;
        }
        graph
    }

    pub fn former(&self) -> Option<&Self> {
        self.former.as_deref()
    }

    /// As far as its source goes, and before any hole.
    pub fn completeness(&self, kind: Kind) -> Completeness {
        match self.coverage() {
            Some(coverage) if coverage.assumed.contains(&kind) => Completeness::Complete,
            _ => self
                .kinds
                .get(&kind)
                .map(|index| index.completeness)
                .unwrap_or_default(),
        }
    }

    /// Whether finding no object of this kind means that there is none.
    pub fn knows_all(&self, kind: Kind) -> bool {
        self.knows_all_in(kind, "")
    }

    /// Whether finding no object of this kind in a namespace means that there is none.
    /// The empty namespace, which a cluster-scoped kind has, stands for all of them.
    pub fn knows_all_in(&self, kind: Kind, namespace: &str) -> bool {
        let leaves_open = |coverage: &Coverage| {
            coverage.may_have_unnamed(kind, namespace)
                || coverage
                    .possible(kind, namespace)
                    .any(|key| self.shared(key).is_none())
        };
        self.completeness(kind) == Completeness::Complete
            && !self.coverage().is_some_and(leaves_open)
    }

    pub fn is_empty(&self) -> bool {
        self.kinds.values().all(|index| index.len() == 0)
    }

    pub fn has_any(&self, kind: Kind) -> bool {
        self.kinds.get(&kind).is_some_and(|index| index.len() > 0)
    }

    /// The node as graphs share it.
    pub fn shared(&self, key: &Key) -> Option<&Arc<Node>> {
        self.kinds.get(&key.kind)?.get(key)
    }

    pub fn get(&self, key: &Key) -> Lookup<&Node> {
        match self.shared(key) {
            Some(node) => Lookup::Found(node),
            None if self.surely_lacks(key) => Lookup::Absent,
            None => Lookup::Unknown,
        }
    }

    fn surely_lacks(&self, key: &Key) -> bool {
        let is_complete = self.completeness(key.kind) == Completeness::Complete;
        let Some(coverage) = self.coverage() else {
            return is_complete || self.formerly(|former| former.shared(key).is_some());
        };
        if coverage.deleted.contains(key) {
            return true;
        }
        if coverage.may_have(key) {
            return false;
        }
        // A chart that comes with the change may take over what the change deletes.
        let had_it = |former: &Self| {
            former.shared(key).is_some() && !coverage.has_new_hole_for(key, former.coverage())
        };
        // A Gateway is shared, so its namesake in another namespace is nearly always the one meant.
        let is_misplaced = || {
            key.kind == Kind::Gateway
                && coverage.assumed.contains(&key.kind)
                && self.all(key.kind).any(|other| other.key.name == key.name)
                && !coverage.likely_makes(key)
        };
        (is_complete || coverage.knows_all_beside(key)) && !coverage.may_make(key)
            || is_misplaced()
            || self.formerly(had_it)
    }

    /// Whether something held before this change, or before one that led to it.
    pub fn formerly(&self, holds: impl Fn(&Self) -> bool) -> bool {
        std::iter::successors(self.former(), |graph| graph.former()).any(holds)
    }

    /// In the order of their keys, as is every list below.
    pub fn all(&self, kind: Kind) -> impl Iterator<Item = &Node> {
        self.kinds.get(&kind).into_iter().flat_map(KindIndex::all)
    }

    pub fn in_namespace(
        &self,
        kind: Kind,
        namespace: &str,
    ) -> impl Iterator<Item = &Node> + use<'_> {
        let index = self.kinds.get(&kind);
        let members = index.map(|index| index.in_namespace(namespace));
        members.into_iter().flatten()
    }

    /// There may be more, unless the graph [knows all](Self::knows_all) of the kind.
    pub fn tagged(&self, kind: Kind, tag: Tag<'_>) -> impl Iterator<Item = &Node> + use<'_> {
        let index = self.kinds.get(&kind).filter(|index| index.len() > 0);
        index.map(|index| index.tagged(tag)).into_iter().flatten()
    }

    pub fn len(&self, kind: Kind) -> usize {
        self.kinds.get(&kind).map_or(0, KindIndex::len)
    }

    pub fn count(&self, kind: Kind, tag: Tag<'_>) -> usize {
        let index = self.kinds.get(&kind).filter(|index| index.len() > 0);
        index.map_or(0, |index| index.count(tag))
    }

    /// The one of these labels that the fewest objects have, and so the one to search by.
    pub fn rarest<'l>(
        &self,
        kinds: &[Kind],
        namespace: Option<&str>,
        labels: impl Iterator<Item = (&'l str, &'l str)>,
    ) -> Label<'l> {
        let mut labels = labels.peekable();
        let first = labels.next()?;
        if labels.peek().is_none() {
            return Some(first);
        }
        let holders = |label: &(&str, &str)| -> usize {
            let tag = match namespace {
                Some(namespace) => Tag::Labelled(namespace, Some(*label)),
                None => Tag::LabelledAnywhere(*label),
            };
            kinds.iter().map(|kind| self.count(*kind, tag)).sum()
        };
        [first].into_iter().chain(labels).min_by_key(holders)
    }

    /// Every node whose selector may match these labels, and some whose selector does not.
    /// A `scope` of `None` asks for those that are not confined to a namespace.
    pub fn selecting(&self, kind: Kind, scope: Option<&str>, labels: &Labels) -> Vec<&Node> {
        let mut found: Vec<_> = self.tagged(kind, Tag::Selects(scope, None)).collect();
        for (key, value) in labels.iter() {
            let tag = match value {
                Some(value) => Tag::Selects(scope, Some((key, value))),
                None => Tag::SelectsByKey(scope, key),
            };
            found.extend(self.tagged(kind, tag));
        }
        found.sort_by_key(|node| &node.key);
        found.dedup_by_key(|node| &node.key);
        found
    }

    pub fn has_tagged(&self, kind: Kind, tag: Tag<'_>) -> bool {
        self.count(kind, tag) > 0
    }

    /// The nodes of every kind that have an edge to this object, whether or not it exists.
    pub fn referrers<'a>(&'a self, key: &'a Key) -> impl Iterator<Item = &'a Node> {
        self.kinds
            .keys()
            .flat_map(move |kind| self.tagged(*kind, Tag::RefersTo(key)))
    }

    /// Each range of a pool that shares an address with `range`, and the pool.
    pub fn overlapping(
        &self,
        kind: Kind,
        range: AddressRange,
    ) -> impl Iterator<Item = (AddressRange, &Node)> {
        self.kinds
            .get(&kind)
            .into_iter()
            .flat_map(move |index| index.overlapping(range))
    }
}

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;

    use serde_json::{Value, json};

    use super::*;
    use crate::engine::graph::node::Detail;

    const POOL: Kind = Kind::CiliumLoadBalancerIPPool;

    fn node(kind: Kind, name: &str, spec: Value) -> Node {
        let object = json!({"metadata": {"name": name, "namespace": "shop"}, "spec": spec});
        Node::new(kind, &object, Detail::Whole).unwrap()
    }

    fn route(name: &str, parent: &str) -> Node {
        node(
            Kind::HTTPRoute,
            name,
            json!({"parentRefs": [{"name": parent}]}),
        )
    }

    #[test]
    fn only_complete_coverage_or_a_deletion_says_absent() {
        let key = Key::new(Kind::HTTPRoute, "shop", "cart");
        assert!(
            Graph::with_completeness(Completeness::Complete)
                .get(&key)
                .is_absent()
        );
        for completeness in [Completeness::Partial, Completeness::Stale] {
            let mut graph = Graph::with_completeness(completeness);
            assert!(!graph.get(&key).is_absent());
            let mut former = graph.clone();
            former.add(route("cart", "edge"));
            graph.follow(former);
            assert!(graph.get(&key).is_absent());
        }
    }

    #[test]
    fn referrers_agree_with_a_scan_and_published_versions_never_change() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut graph = Graph::default();
        let mut parents = BTreeMap::new();
        let mut versions = Vec::new();
        for _ in 0..300 {
            let name = random.u32(..200).to_string();
            let parent = random.choice(["a", "b", "c"]).unwrap();
            if random.u32(..4) == 0 {
                graph.remove(&Key::new(Kind::HTTPRoute, "shop", &name));
                parents.remove(&name);
            } else {
                graph.add(route(&name, parent));
                parents.insert(name, parent);
            }
            versions.push((graph.clone(), parents.clone()));
        }
        let gateway = Key::new(Kind::Gateway, "shop", "a");
        for (graph, parents) in versions {
            let found = graph
                .referrers(&gateway)
                .map(|route| route.key.name.as_str());
            let scanned = parents.iter().filter(|(_, parent)| **parent == "a");
            assert!(found.eq(scanned.map(|(name, _)| name)));
            let listed = graph.in_namespace(Kind::HTTPRoute, "shop");
            assert!(
                listed
                    .map(|route| route.key.name.as_str())
                    .eq(parents.keys())
            );
            assert_eq!(graph.has_any(Kind::HTTPRoute), !parents.is_empty());
        }
    }

    #[test]
    fn overlap_queries_agree_with_a_scan() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut range = || {
            let first = random.u32(..5000);
            let bits = random.u32(..11);
            let last = first + random.u32(..1 << bits);
            AddressRange {
                first: Ipv4Addr::from(first).into(),
                last: Ipv4Addr::from(last).into(),
            }
        };
        let mut graph = Graph::default();
        let mut stored = BTreeMap::new();
        for step in 0..400 {
            let name = (step % 90).to_string();
            let new = range();
            let block = json!({"start": new.first, "stop": new.last});
            graph.add(node(POOL, &name, json!({"blocks": [block]})));
            stored.insert(name, new);
            let query = range();
            let mut found: Vec<_> = graph
                .overlapping(POOL, query)
                .map(|(_, pool)| pool.key.name.as_str())
                .collect();
            found.sort_unstable();
            let scanned = stored
                .iter()
                .filter(|(_, range)| range.first <= query.last && query.first <= range.last);
            assert_eq!(found, scanned.map(|(name, _)| name).collect::<Vec<_>>());
        }
    }
}
