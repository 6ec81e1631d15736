//! The ends that the peers of an entry match, found without asking about each.

use std::collections::HashMap;
use std::rc::Rc;

use super::directory::{Directory, End, Ends};
use crate::engine::graph::World;
use crate::engine::graph::nodes::network_policy::{Attribute, Entity, Peer, PolicyEntry};
use crate::engine::model::key::{Key, Name};
use crate::engine::model::labels::Requirement;
use crate::engine::model::net;
use crate::engine::model::truth::Truth;
use crate::engine::traffic::endpoint::Endpoint;
use crate::engine::traffic::matching::{allows_name, is_peer};
use crate::engine::traffic::pods;

#[derive(Clone)]
pub struct Matched {
    pub sure: Ends,
    /// With those that are sure.
    pub possible: Ends,
}

impl Matched {
    pub fn of(&self, number: usize) -> Truth {
        match (self.sure.contains(number), self.possible.contains(number)) {
            (true, _) => Truth::Yes,
            (false, true) => Truth::Unknown,
            (false, false) => Truth::No,
        }
    }

    fn set(&mut self, number: usize, matches: Truth) {
        self.sure.set(number, matches.is_yes());
        self.possible.set(number, !matches.is_no());
    }
}

/// A peer that many policies may repeat, and that takes a pass over many ends.
#[derive(PartialEq, Eq, Hash)]
enum Repeated<'a> {
    Anyone,
    Entity(Entity),
    Service(&'a Key),
    Pods(&'a Option<Name>, &'a [(Attribute, Requirement)]),
}

pub struct PeerSets<'t, 'a> {
    world: World<'a>,
    directory: &'t Directory,
    endpoints: &'t [Option<Endpoint<'a>>],
    /// Workloads with pods of their own network. An index finds those that a peer may match.
    plain_pods: Ends,
    ranges: Ends,
    /// The few ends that are neither.
    others: Vec<usize>,
    of_peers: HashMap<Repeated<'a>, Rc<Matched>>,
    of_entries: HashMap<*const PolicyEntry, Rc<Matched>>,
}

impl<'t, 'a> PeerSets<'t, 'a> {
    pub fn new(
        world: World<'a>,
        directory: &'t Directory,
        endpoints: &'t [Option<Endpoint<'a>>],
    ) -> Self {
        let mut sets = Self {
            world,
            directory,
            endpoints,
            plain_pods: directory.nobody(),
            ranges: directory.nobody(),
            others: Vec::new(),
            of_peers: HashMap::new(),
            of_entries: HashMap::new(),
        };
        for (number, endpoint) in endpoints.iter().enumerate() {
            match endpoint {
                Some(Endpoint::Pods(pods))
                    if pods.workload().is_some() && !pods.is_on_host_network() =>
                {
                    sets.plain_pods.insert(number);
                }
                Some(Endpoint::Address(_)) => sets.ranges.insert(number),
                Some(_) => sets.others.push(number),
                None => {}
            }
        }
        sets
    }

    /// What the sets that are remembered take.
    pub fn bytes(&self) -> usize {
        (self.of_peers.len() + self.of_entries.len()) * self.directory.len() / 4
    }

    pub fn of_entry(&mut self, entry: &'a PolicyEntry) -> Rc<Matched> {
        if let Some(known) = self.of_entries.get(&std::ptr::from_ref(entry)) {
            return known.clone();
        }
        let mut matched = self.nobody();
        for peer in &entry.peers {
            let own = self.of_peer(peer);
            matched.sure.union_with(&own.sure);
            matched.possible.union_with(&own.possible);
        }
        for &number in self.others.iter().filter(|_| !entry.names.is_empty()) {
            if matches!(self.directory.get(number), Some(End::Name(name)) if allows_name(entry, name))
            {
                matched.set(number, Truth::Yes);
            }
        }
        let matched = Rc::new(matched);
        self.of_entries.insert(entry, matched.clone());
        matched
    }

    fn of_peer(&mut self, peer: &'a Peer) -> Rc<Matched> {
        let repeated = match peer {
            Peer::Anyone => Repeated::Anyone,
            Peer::Entity(entity) => Repeated::Entity(*entity),
            Peer::Service(key) => Repeated::Service(key),
            Peer::Pods(selector) => Repeated::Pods(&selector.namespace, &selector.terms),
            _ => return Rc::new(self.search(peer)),
        };
        if let Some(known) = self.of_peers.get(&repeated) {
            return known.clone();
        }
        let matched = Rc::new(self.search(peer));
        self.of_peers.insert(repeated, matched.clone());
        matched
    }

    /// Asks about each end that the peer may single out, and about one pod and one range for the rest.
    fn search(&self, peer: &'a Peer) -> Matched {
        let singled_out = self.singled_out(peer);
        let mut matched = self.nobody();
        for alike in [&self.plain_pods, &self.ranges] {
            let Some(one) = alike.difference(&singled_out).next() else {
                continue;
            };
            let answer = self.ask(peer, one);
            if !answer.is_no() {
                matched.possible.union_with(alike);
            }
            if answer.is_yes() {
                matched.sure.union_with(alike);
            }
        }
        for number in singled_out.ones().chain(self.others.iter().copied()) {
            matched.set(number, self.ask(peer, number));
        }
        matched
    }

    fn singled_out(&self, peer: &'a Peer) -> Ends {
        let Self {
            world, directory, ..
        } = *self;
        let mut ends = directory.nobody();
        match peer {
            Peer::Pods(selector) => {
                let labels = selector.required_labels();
                let found = pods::workloads_with(world, selector.only_namespace(), labels);
                ends.extend(found.filter_map(|node| directory.number_of(&node.key)));
            }
            Peer::Cidr { cidr, .. } => {
                ends.insert_range(directory.overlapping(net::range_of(*cidr)))
            }
            Peer::Service(key) => {
                ends.insert_range(directory.in_namespace(&key.namespace));
                ends.insert_range(directory.range_numbers());
            }
            Peer::Anyone
            | Peer::Entity(_)
            | Peer::SomeNodes
            | Peer::Outside { .. }
            | Peer::Unknown => {}
        }
        ends
    }

    fn ask(&self, peer: &Peer, number: usize) -> Truth {
        match self.endpoints.get(number) {
            Some(Some(endpoint)) => is_peer(self.world, peer, endpoint),
            _ => Truth::No,
        }
    }

    fn nobody(&self) -> Matched {
        Matched {
            sure: self.directory.nobody(),
            possible: self.directory.nobody(),
        }
    }
}
