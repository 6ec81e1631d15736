//! Both directions together: who reaches one destination, and on what.

use std::collections::{HashMap, HashSet};

use super::TooLarge;
use super::directory::{Directory, Ends};
use super::openness::Passage;
use super::peer_sets::PeerSets;
use super::side::Classes;
use crate::engine::graph::nodes::network_policy::{Direction, Entity};
use crate::engine::graph::{Node, World};
use crate::engine::model::port_set::PortSet;
use crate::engine::traffic::endpoint::Endpoint;

pub struct ConnectionTable<'a> {
    pub world: World<'a>,
    pub endpoints: Vec<Option<Endpoint<'a>>>,
    pub ingress: Classes<'a>,
    pub egress: Classes<'a>,
    /// The sources that treat most destinations in each way.
    usual: Vec<(Passage, Ends)>,
    /// By destination: each egress class that treats it otherwise, and its cell.
    exceptions: Vec<Vec<(u32, u32)>>,
    /// Those that can dial: all but names.
    sources: Ends,
    pods: Ends,
}

impl<'a> ConnectionTable<'a> {
    pub fn new(world: World<'a>, directory: &Directory) -> Result<Self, TooLarge> {
        let endpoints = directory.endpoints(world);
        let mut peer_sets = PeerSets::new(world, directory, &endpoints);
        let ingress = Classes::new(world, Direction::Ingress, &endpoints, &mut peer_sets)?;
        let egress = Classes::new(world, Direction::Egress, &endpoints, &mut peer_sets)?;
        drop(peer_sets);

        let mut usual = Vec::new();
        let mut exceptions = vec![Vec::new(); directory.len()];
        for (class, class_index) in egress.all.iter().zip(0..) {
            let Some(largest) = class
                .cells
                .iter()
                .max_by_key(|cell| cell.peers.count_ones(..))
            else {
                continue;
            };
            gather(&mut usual, &largest.passage, &class.members);
            for (cell, cell_index) in class.cells.iter().zip(0..) {
                for number in cell
                    .peers
                    .ones()
                    .take_while(|_| cell.passage != largest.passage)
                {
                    if let Some(own) = exceptions.get_mut(number) {
                        own.push((class_index, cell_index));
                    }
                }
            }
        }
        let those = |is_wanted: fn(&Endpoint<'_>) -> bool| {
            let mut ends = directory.nobody();
            let numbered = endpoints.iter().zip(0..);
            ends.extend(
                numbered.filter_map(|(it, number)| is_wanted(it.as_ref()?).then_some(number)),
            );
            ends
        };
        Ok(Self {
            sources: those(|endpoint| !matches!(endpoint, Endpoint::Name(_))),
            pods: those(|endpoint| endpoint.pods().is_some()),
            world,
            endpoints,
            ingress,
            egress,
            usual,
            exceptions,
        })
    }

    pub fn endpoint(&self, number: usize) -> Option<&Endpoint<'a>> {
        self.endpoints.get(number)?.as_ref()
    }

    /// The sources that may reach a destination, in groups that do not overlap. At least one end of
    /// a connection is a pod.
    pub fn column(&self, destination: usize) -> Vec<(Passage, Ends)> {
        let (Some(class), Some(endpoint)) =
            (self.ingress.of(destination), self.endpoint(destination))
        else {
            return Vec::new();
        };
        let sources = match endpoint {
            Endpoint::Pods(_) => &self.sources,
            // Pods dial a Gateway's address, which `exposure` follows.
            Endpoint::Entity(Entity::Ingress) => return Vec::new(),
            _ => &self.pods,
        };
        let mut column = Vec::new();
        for (leaving, mut senders) in self.senders_to(destination) {
            senders.intersect_with(sources);
            for cell in class.cells.iter().filter(|cell| !cell.passage.is_shut()) {
                if cell.peers.is_disjoint(&senders) {
                    continue;
                }
                let passage = leaving.then(&cell.passage);
                if !passage.is_shut() {
                    let mut both = senders.clone();
                    both.intersect_with(&cell.peers);
                    gather(&mut column, &passage, &both);
                }
            }
        }
        column
    }

    /// All ends, by what their egress makes of one destination. Those that it shuts are left out.
    fn senders_to(&self, destination: usize) -> Vec<(Passage, Ends)> {
        let mut unusual = HashMap::<&Passage, Ends>::new();
        for &(class, cell) in self.exceptions.get(destination).into_iter().flatten() {
            if let Some(class) = self.egress.all.get(class as usize)
                && let Some(cell) = class.cells.get(cell as usize)
            {
                unusual
                    .entry(&cell.passage)
                    .or_default()
                    .union_with(&class.members);
            }
        }
        let mut senders = self.usual.clone();
        for (passage, members) in unusual {
            senders
                .iter_mut()
                .for_each(|(_, others)| others.difference_with(&members));
            gather(&mut senders, passage, &members);
        }
        senders.retain(|(passage, _)| !passage.is_shut());
        senders
    }

    /// The policies that allow some of these connections, the destinations' first.
    pub fn allowing(&self, from: &Ends, to: &Ends, ports: &PortSet) -> Vec<&'a Node> {
        let mut policies = Vec::new();
        let mut named = HashSet::new();
        for (classes, own, others) in [(&self.ingress, to, from), (&self.egress, from, to)] {
            let mut indexes: Vec<_> = own
                .ones()
                .filter_map(|number| classes.index_of(number))
                .collect();
            indexes.sort_unstable();
            indexes.dedup();
            let cells = indexes
                .iter()
                .filter_map(|index| classes.all.get(*index))
                .flat_map(|it| &it.cells);
            let mut found = Vec::new();
            for cell in
                cells.filter(|it| !it.allowed_by.is_empty() && !it.peers.is_disjoint(others))
            {
                let relevant = cell
                    .allowed_by
                    .iter()
                    .filter(|(_, open)| open.possible.overlaps(ports));
                found.extend(relevant.map(|(policy, _)| *policy));
            }
            found.sort_by_key(|policy| &policy.key);
            found.dedup_by_key(|policy| &policy.key);
            found.retain(|policy| named.insert(&policy.key));
            policies.append(&mut found);
        }
        policies
    }
}

/// Adds ends to the group that has this value.
pub fn gather<T: PartialEq + Clone>(groups: &mut Vec<(T, Ends)>, value: &T, ends: &Ends) {
    match groups.iter_mut().find(|(own, _)| own == value) {
        Some((_, members)) => members.union_with(ends),
        None => groups.push((value.clone(), ends.clone())),
    }
}
