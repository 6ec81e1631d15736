//! What is known of one scope, and what may be there though no file shows it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::engine::model::key::{Key, Name};
use crate::engine::model::kind::{Kind, KindScope};

/// Something that makes objects, and could not be looked into. It hides only what it could make.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Hole {
    pub cause: HoleCause,
    /// The chart, address or object, as the repository names it.
    pub subject: Name,
    /// `None` for any kind.
    pub kind: Option<Kind>,
    /// `None` for any namespace.
    pub namespace: Option<Name>,
    /// What the names of its objects most likely hold, such as a release's name.
    pub stem: Option<Name>,
    /// It makes nothing whose name lacks the stem.
    pub keeps_to_stem: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum HoleCause {
    ChartNotAtHand,
    ChartNotPinned,
    /// Some of its values come from a Secret, or from something that is not in the repository.
    ChartValuesHidden,
    /// helm refused it, and the cause may be something that only the cluster has.
    ChartNotRendered,
    HelmMissing,
    /// One of the repository's own, which nothing installs. It is in no scope.
    ChartNotInstalled,
    RemoteBase,
    Plugin,
    /// A deployer's folder is in another repository, or outside the checked ones.
    FolderElsewhere,
    /// A generator or template that needs a server, or a function that is not known.
    Generator,
    FailedBuild,
    Encrypted,
    UnknownName,
    /// Two files of the scope define one object differently.
    Disputed,
    /// A controller makes it at run time. That is normal, so no report lists it.
    Controller,
}

/// What a chart's author does not decide for a cluster that they have never seen.
const NOT_FROM_CHARTS: [Kind; 4] = [
    Kind::CiliumClusterwideNetworkPolicy,
    Kind::CiliumLoadBalancerIPPool,
    Kind::CiliumL2AnnouncementPolicy,
    Kind::Namespace,
];

impl Hole {
    /// One that may make any kind, in any namespace.
    pub fn new(cause: HoleCause, subject: impl Into<Name>) -> Self {
        Self {
            cause,
            subject: subject.into(),
            kind: None,
            namespace: None,
            stem: None,
            keeps_to_stem: false,
        }
    }

    pub fn of_kind(self, kind: Kind) -> Self {
        let kind = Some(kind);
        Self { kind, ..self }
    }

    pub fn in_namespace(self, namespace: Option<&str>) -> Self {
        let namespace = namespace.map(Name::from);
        Self { namespace, ..self }
    }

    pub fn is_chart(&self) -> bool {
        matches!(
            self.cause,
            HoleCause::ChartNotAtHand
                | HoleCause::ChartNotPinned
                | HoleCause::ChartValuesHidden
                | HoleCause::ChartNotRendered
                | HoleCause::HelmMissing
        )
    }

    fn may_make(&self, kind: Kind) -> bool {
        match self.kind {
            Some(own) => own == kind,
            None => !(self.is_chart() && NOT_FROM_CHARTS.contains(&kind)),
        }
    }
}

/// The objects of all scopes.
pub type Holders = BTreeMap<Key, Holder>;

#[derive(Clone, Copy)]
pub struct Holder {
    /// A family is scopes that are alternatives to each other, such as staging and prod. `None`
    /// where several families have the object.
    pub family: Option<usize>,
    /// Whether a deployer applies it.
    pub is_deployed: bool,
}

#[derive(Clone, Default)]
pub struct Coverage {
    /// The kinds of which the scope is taken to have every object, apart from its holes. Nobody
    /// has said so, so nothing that rests on this is an error.
    pub assumed: BTreeSet<Kind>,
    /// The namespaces that have workloads in the files. A remote base that names no namespace is
    /// taken to bring its own, and to make no policy for the whole cluster.
    pub own_namespaces: Arc<BTreeSet<Name>>,
    /// A kind whose objects in one namespace are taken to be known, whatever the holes.
    pub known_nearby: Option<(Kind, Name)>,
    /// By namespace.
    holes: Arc<BTreeMap<Option<Name>, Vec<Hole>>>,
    /// The namespaces that the files mention. A chart makes nothing in any other.
    namespaces: Arc<BTreeSet<Name>>,
    /// Objects that may be here, with a content that is not known.
    uncertain: Arc<BTreeSet<Key>>,
    /// What another scope has may be applied to this cluster too.
    pub holders: Arc<Holders>,
    /// Set if the scope is whole by itself, so that what only its alternatives have is not here.
    pub family: Option<usize>,
    /// If so, a file that no deployer applies adds no policy or route to it, unless one is named.
    pub is_deployed: bool,
    /// Known to be gone from this scope, though another still has them.
    pub deleted: Arc<BTreeSet<Key>>,
}

impl Coverage {
    pub fn new(holes: &[Hole], namespaces: BTreeSet<Name>, uncertain: BTreeSet<Key>) -> Self {
        let mut by_namespace = BTreeMap::<_, Vec<_>>::new();
        for hole in holes {
            let listed = by_namespace.entry(hole.namespace.clone()).or_default();
            listed.push(hole.clone());
        }
        Self {
            holes: Arc::new(by_namespace),
            namespaces: Arc::new(namespaces),
            uncertain: Arc::new(uncertain),
            ..Self::default()
        }
    }

    /// `None` if it assumes nothing.
    pub fn without_assumptions(&self) -> Option<Self> {
        let assumes = !self.assumed.is_empty() || self.known_nearby.is_some();
        assumes.then(|| Self {
            assumed: BTreeSet::new(),
            own_namespaces: Arc::default(),
            known_nearby: None,
            ..self.clone()
        })
    }

    pub fn uncertain(&self) -> impl Iterator<Item = &Key> {
        self.uncertain.iter()
    }

    /// Whether a hole that `former` did not have could make this object.
    pub fn has_new_hole_for(&self, key: &Key, former: Option<&Self>) -> bool {
        let was_there = |hole: &Hole| {
            former
                .and_then(|former| former.holes.get(&hole.namespace))
                .is_some_and(|holes| holes.contains(hole))
        };
        !self.holes_for(key.kind, &key.namespace).all(was_there)
    }

    /// The holes that could make such an object. The empty namespace asks about all of them.
    fn holes_for<'a>(&'a self, kind: Kind, namespace: &'a str) -> impl Iterator<Item = &'a Hole> {
        let asks_all = namespace.is_empty() || kind.scope() == KindScope::Cluster;
        let everywhere = asks_all.then(|| self.holes.values()).into_iter().flatten();
        let places = [None, Some(Name::from(namespace))].into_iter();
        let here = places.filter_map(move |place| self.holes.get(&place).filter(|_| !asks_all));
        let exists = asks_all || self.namespaces.contains(namespace);
        let holes = everywhere.chain(here).flatten();
        let is_own = self.own_namespaces.contains(namespace)
            || !self.own_namespaces.is_empty() && NOT_FROM_CHARTS.contains(&kind);
        let keeps_away = move |hole: &Hole| match hole.cause {
            HoleCause::RemoteBase => is_own && (hole.namespace.is_none() || asks_all),
            _ => hole.is_chart() && !exists,
        };
        holes.filter(move |hole| hole.may_make(kind) && !keeps_away(hole))
    }

    /// Whether there may be objects whose names are not known.
    pub fn may_have_unnamed(&self, kind: Kind, namespace: &str) -> bool {
        self.holes_for(kind, namespace)
            .any(|hole| !hole.keeps_to_stem)
    }

    /// Whether a hole of this kind has a name like one of these words, or none to go by.
    pub fn has_hole_like(&self, kind: Kind, namespace: &str, words: &[&str]) -> bool {
        let is_like = |name: &str| {
            !name.is_empty()
                && words
                    .iter()
                    .any(|word| word.contains(name) || name.contains(word))
        };
        self.holes_for(kind, namespace).any(|hole| {
            hole.stem
                .as_deref()
                .is_none_or(|stem| is_like(stem) || is_like(&hole.subject))
        })
    }

    /// Whether a hole could make this very object.
    pub fn may_make(&self, key: &Key) -> bool {
        let has_stem = |hole: &Hole| hole.stem.as_deref().is_some_and(|it| key.name.contains(it));
        let holes = self.holes_for(key.kind, &key.namespace);
        let mut holes = holes.filter(|hole| !hole.keeps_to_stem || has_stem(hole));
        if !self.knows_all_beside(key) {
            return holes.next().is_some();
        }
        let is_likely_source = |hole: &Hole| match &hole.stem {
            Some(stem) => key.name.contains(stem.as_str()),
            None => hole.kind.is_some(),
        };
        holes.any(is_likely_source)
    }

    /// Whether a hole is named like this object, or makes nothing but its kind.
    pub fn likely_makes(&self, key: &Key) -> bool {
        let is_likely_source = |hole: &Hole| match &hole.stem {
            Some(stem) => key.name.contains(stem.as_str()),
            None => hole.kind.is_some(),
        };
        self.holes_for(key.kind, &key.namespace)
            .any(is_likely_source)
    }

    pub fn knows_all_beside(&self, key: &Key) -> bool {
        let known = self.known_nearby.as_ref();
        known.is_some_and(|(kind, namespace)| *kind == key.kind && *namespace == key.namespace)
    }

    /// Whether some file has this object, which may be applied here.
    pub fn may_have(&self, key: &Key) -> bool {
        let holder = self.holders.get(key);
        self.uncertain.contains(key) || holder.is_some_and(|holder| self.may_share(*holder))
    }

    fn may_share(&self, holder: Holder) -> bool {
        self.family.is_none() || holder.family != self.family
    }

    /// The objects that [may be here](Self::may_have). The empty namespace asks about all.
    pub fn possible<'a>(&'a self, kind: Kind, namespace: &'a str) -> impl Iterator<Item = &'a Key> {
        let first = Key {
            kind,
            namespace: namespace.into(),
            name: Name::default(),
        };
        let is_asked = move |key: &Key| {
            key.kind == kind && (namespace.is_empty() || key.namespace == namespace)
        };
        let uncertain = self.uncertain.range(first.clone()..);
        let elsewhere = self.holders.range(first..);
        let elsewhere = elsewhere
            .take_while(move |(key, _)| is_asked(key))
            .filter(|(_, holder)| {
                self.may_share(**holder) && (holder.is_deployed || !self.is_deployed)
            })
            .map(|(key, _)| key);
        uncertain
            .take_while(move |key| is_asked(key))
            .chain(elsewhere)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn coverage(hole: Hole) -> Coverage {
        Coverage::new(&[hole], ["shop".into(), "data".into()].into(), [].into())
    }

    #[test]
    fn a_hole_hides_only_what_it_could_make() {
        let chart = Hole::new(HoleCause::ChartNotAtHand, "web");
        let in_shop = coverage(chart.clone().in_namespace(Some("shop")));
        assert!(in_shop.may_make(&Key::new(Kind::Service, "shop", "a")));
        assert!(in_shop.may_make(&Key::new(Kind::GatewayClass, "", "a")));
        assert!(!in_shop.may_make(&Key::new(Kind::Service, "data", "a")));
        assert!(!in_shop.may_have_unnamed(Kind::CiliumClusterwideNetworkPolicy, ""));

        let misspelt = Key::new(Kind::Gateway, "shpo", "a");
        assert!(coverage(chart.clone()).may_make(&Key::new(Kind::Gateway, "data", "a")));
        assert!(!coverage(chart).may_make(&misspelt));
        assert!(coverage(Hole::new(HoleCause::RemoteBase, "url")).may_make(&misspelt));
    }
}
