//! What `reach` lists.

use std::collections::HashMap;

use super::TooLarge;
use super::directory::{Directory, End, Ends};
use super::openness::Passage;
use super::pattern::PeerPattern;
use super::table::{ConnectionTable, gather};
use crate::engine::graph::nodes::network_policy::{Entity, PolicyEntry};
use crate::engine::graph::{Node, World};
use crate::engine::model::key::{Key, Name};
use crate::engine::model::port_set::PortSet;

/// Which connections are asked about.
#[derive(Default)]
pub struct ConnectionFilter {
    pub from: Option<PeerPattern>,
    pub to: Option<PeerPattern>,
    /// One of the two ends is in it.
    pub namespace: Option<Name>,
}

#[derive(Debug, thiserror::Error)]
pub enum ListingError {
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
    #[error("{0} stands for no workload, address or name among the objects")]
    NamesNothing(PeerPattern),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Confidence {
    Sure,
    /// The policies that are seen allow it, and others may exist.
    AsSeen,
    /// It depends on a label, an address or a rule above layer 4 that is not known.
    Possible,
    /// The policies that are seen drop it, and others may exist.
    ShutAsSeen,
}

/// Each of `from` reaches each of `to`.
pub struct Connection {
    pub from: Ends,
    pub to: Ends,
    pub ports: PortSet,
    pub confidence: Confidence,
    /// Those with an entry that allows it. With none, no policy restricts it.
    pub policies: Vec<Key>,
    /// Its addresses are listed only because they may be those of a name that is allowed.
    only_repeats_names: bool,
}

pub struct ConnectionListing {
    pub directory: Directory,
    /// By confidence, and then by destination.
    pub connections: Vec<Connection>,
    /// The workloads whose ingress no policy has anything to say of.
    pub unprotected: Ends,
    /// The workloads that a policy which is not seen may select.
    pub in_doubt: Ends,
    /// The ends that the filter names.
    pub focus: Ends,
}

/// The destinations of each group of sources.
type Rows = HashMap<(Confidence, PortSet, Ends), Ends>;

impl ConnectionListing {
    pub fn of(world: World<'_>, filter: &ConnectionFilter) -> Result<Self, ListingError> {
        let namespace = filter.namespace.clone().map(PeerPattern::Namespace);
        let patterns = [&filter.from, &filter.to, &namespace];
        let cuts: Vec<_> = patterns
            .into_iter()
            .flatten()
            .filter_map(PeerPattern::cut)
            .collect();
        let directory = Directory::new(&[world], &cuts)?;
        let mut focus = directory.nobody();
        let mut resolve = |pattern: &Option<PeerPattern>| {
            let Some(pattern) = pattern else {
                return Ok(directory.those(|_| true));
            };
            let ends = pattern.ends(world, &directory);
            focus.union_with(&ends);
            match ends.is_clear() {
                true => Err(ListingError::NamesNothing(pattern.clone())),
                false => Ok(ends),
            }
        };
        let (from, to, inside) = (
            resolve(&filter.from)?,
            resolve(&filter.to)?,
            resolve(&namespace)?,
        );
        let mut from_inside = from.clone();
        from_inside.intersect_with(&inside);

        let table = ConnectionTable::new(world, &directory)?;
        let mut rows = Rows::new();
        for destination in to.ones() {
            let wanted = if inside.contains(destination) {
                &from
            } else {
                &from_inside
            };
            for ((confidence, ports), sources) in open_to(&table, destination, wanted) {
                let row = rows.entry((confidence, ports, sources));
                row.or_insert_with(|| directory.nobody())
                    .insert(destination);
            }
        }
        let mut unprotected = directory.those(|end| matches!(end, End::Pods(_)));
        for class in table.ingress.all.iter().filter(|class| class.is_governed) {
            unprotected.difference_with(&class.members);
        }
        let mut in_doubt = directory.nobody();
        let classes = table.ingress.all.iter().chain(&table.egress.all);
        classes
            .filter(|class| class.is_in_doubt)
            .for_each(|class| in_doubt.union_with(&class.members));
        in_doubt.remove_range(directory.pod_numbers().end..);
        unprotected.intersect_with(&inside);
        unprotected.intersect_with(&to);
        Ok(Self {
            connections: connections(&table, &directory, rows),
            directory,
            unprotected,
            in_doubt,
            focus,
        })
    }

    /// Whether a connection tells a reader anything that the others do not.
    pub fn is_news(&self, connection: &Connection) -> bool {
        let is_quiet =
            |ends: &Ends| ends.is_subset(&self.directory.quiet) && ends.is_disjoint(&self.focus);
        !is_quiet(&connection.from)
            && !is_quiet(&connection.to)
            && connection.confidence != Confidence::ShutAsSeen
            && !connection.only_repeats_names
    }
}

/// The wanted sources that may reach a destination, by how surely and on what.
pub(super) fn open_to(
    table: &ConnectionTable<'_>,
    destination: usize,
    wanted: &Ends,
) -> Vec<((Confidence, PortSet), Ends)> {
    let mut groups = Vec::new();
    for (passage, mut sources) in table.column(destination) {
        sources.intersect_with(wanted);
        for stratum in strata(&passage) {
            if !stratum.1.is_empty() && !sources.is_clear() {
                gather(&mut groups, &stratum, &sources);
            }
        }
    }
    groups
}

fn strata(Passage { actual, as_seen }: &Passage) -> [(Confidence, PortSet); 4] {
    [
        (Confidence::Sure, actual.sure.clone()),
        (Confidence::AsSeen, as_seen.sure.without(&actual.sure)),
        (
            Confidence::Possible,
            as_seen.possible.without(&as_seen.sure),
        ),
        (
            Confidence::ShutAsSeen,
            actual.possible.without(&as_seen.possible),
        ),
    ]
}

fn connections(table: &ConnectionTable<'_>, directory: &Directory, rows: Rows) -> Vec<Connection> {
    let mut connections = Vec::new();
    for ((confidence, ports, from), to) in rows {
        let policies = table.allowing(&from, &to, &ports);
        let has_names =
            |policy: &&Node| egress_entries(policy).any(|entry| !entry.names.is_empty());
        let inspects = |policy: &&Node| {
            egress_entries(policy).any(|it| it.inspects && it.names.is_empty() && !it.sees_dns)
        };
        // The API server may be outside the cluster too.
        let is_address = |number| {
            matches!(
                directory.get(number),
                Some(End::Addresses(_) | End::Entity(Entity::ApiServer))
            )
        };
        let is_to_addresses = to.ones().all(is_address);
        connections.push(Connection {
            only_repeats_names: confidence == Confidence::Possible
                && is_to_addresses
                && policies.iter().any(has_names)
                && !policies.iter().any(inspects),
            policies: policies
                .into_iter()
                .map(|policy| policy.key.clone())
                .collect(),
            from,
            to,
            ports,
            confidence,
        });
    }
    connections.sort_by(|a, b| {
        let by_destination = a
            .confidence
            .cmp(&b.confidence)
            .then_with(|| a.to.ones().cmp(b.to.ones()));
        by_destination
            .then_with(|| a.ports.cmp(&b.ports))
            .then_with(|| a.from.ones().cmp(b.from.ones()))
    });
    connections
}

fn egress_entries(policy: &Node) -> impl Iterator<Item = &PolicyEntry> {
    policy
        .policy_rules()
        .iter()
        .flat_map(|rule| &rule.egress.entries)
}
