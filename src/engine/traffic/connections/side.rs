//! What the policies of one direction say of every pair of ends.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::directory::Ends;
use super::openness::{Openness, Passage};
use super::peer_sets::{Matched, PeerSets};
use super::{MOST_BYTES, TooLarge};
use crate::engine::graph::nodes::network_policy::{
    Direction, Effect, Entity, Numbers, PolicyEntry, PolicyRule,
};
use crate::engine::graph::nodes::workload::ContainerPort;
use crate::engine::graph::{Node, World};
use crate::engine::model::truth::Truth;
use crate::engine::traffic::endpoint::{Endpoint, Pods};
use crate::engine::traffic::fence::{Applied, Doubts, Fence};
use crate::engine::traffic::logic::Logic;
use crate::engine::traffic::matching::span_of;

/// Ends that the same rules select in the same way.
pub struct FencedClass<'a> {
    pub members: Ends,
    /// Together they hold every end of the world.
    pub cells: Vec<Cell<'a>>,
    /// Whether any policy has something to say of them.
    pub is_governed: bool,
    pub is_in_doubt: bool,
}

/// Other ends that a class treats alike.
pub struct Cell<'a> {
    pub peers: Ends,
    pub passage: Passage,
    /// The policies with an entry that allows them something, and what.
    pub allowed_by: Vec<(&'a Node, Openness)>,
}

pub struct Classes<'a> {
    pub all: Vec<FencedClass<'a>>,
    /// An index into `all`, by an end's number.
    of_ends: Vec<Option<usize>>,
}

/// All that a class's answers depend on, besides the other end.
#[derive(PartialEq, Eq, Hash)]
struct Signature<'a> {
    rules: Vec<(*const PolicyRule, bool)>,
    doubts: Doubts,
    /// Only where an entry names one of them.
    own_ports: Option<&'a [ContainerPort]>,
}

type Endpoints<'t, 'a> = &'t [Option<Endpoint<'a>>];

impl<'a> Classes<'a> {
    pub fn new(
        world: World<'a>,
        direction: Direction,
        endpoints: Endpoints<'_, 'a>,
        peer_sets: &mut PeerSets<'_, 'a>,
    ) -> Result<Self, TooLarge> {
        let mut classes = Self {
            all: Vec::new(),
            of_ends: vec![None; endpoints.len()],
        };
        let mut everyone = Ends::with_capacity(endpoints.len());
        everyone.extend(
            endpoints
                .iter()
                .zip(0..)
                .filter_map(|(it, number)| it.as_ref().and(Some(number))),
        );
        let is_host =
            |it: &Option<Endpoint<'_>>| matches!(it, Some(Endpoint::Entity(Entity::Host)));
        let host = endpoints.iter().position(is_host);
        let mut known = HashMap::new();
        let mut cells_left = MOST_BYTES / (endpoints.len() / 8 + size_of::<Cell<'_>>());
        for (number, own) in endpoints.iter().enumerate() {
            let Some(own) = own else { continue };
            let fence = fence_of(world, own, direction);
            let next = classes.all.len();
            let index = *known.entry(Signature::of(&fence, own)).or_insert(next);
            if index == next {
                let cutter = Cutter {
                    fence: &fence,
                    own,
                    endpoints,
                };
                let cells = cutter.cells(&everyone, host, peer_sets, cells_left)?;
                cells_left = cells_left.checked_sub(cells.len()).ok_or(TooLarge::Cells)?;
                classes.all.push(FencedClass {
                    members: Ends::with_capacity(endpoints.len()),
                    cells,
                    is_governed: !fence.rules.is_empty(),
                    is_in_doubt: fence.doubts != Doubts::default(),
                });
            }
            if let (Some(class), Some(slot)) =
                (classes.all.get_mut(index), classes.of_ends.get_mut(number))
            {
                class.members.insert(number);
                *slot = Some(index);
            }
        }
        Ok(classes)
    }

    pub fn index_of(&self, number: usize) -> Option<usize> {
        *self.of_ends.get(number)?
    }

    pub fn of(&self, number: usize) -> Option<&FencedClass<'a>> {
        self.all.get(self.index_of(number)?)
    }
}

/// As in `trace`, the entity `ingress` as a client is an identity that has already left its proxy.
pub fn fence_of<'a>(world: World<'a>, own: &Endpoint<'a>, direction: Direction) -> Fence<'a> {
    match (own, direction) {
        (Endpoint::Entity(Entity::Ingress), Direction::Egress) => {
            Fence::of(world, &Endpoint::Anyone, direction)
        }
        _ => Fence::of(world, own, direction),
    }
}

impl<'a> Signature<'a> {
    fn of(fence: &Fence<'a>, own: &Endpoint<'a>) -> Self {
        let rules = fence
            .rules
            .iter()
            .map(|it| (std::ptr::from_ref(it.rule), it.selects.is_yes()));
        let reads_own_ports = fence.direction == Direction::Ingress
            && entries(fence).any(|(_, entry)| names_a_port(entry));
        Self {
            rules: rules.collect(),
            doubts: fence.doubts,
            own_ports: declared_ports(own).filter(|_| reads_own_ports),
        }
    }
}

/// In the order in which the fence asks about them.
fn entries<'f, 'a>(
    fence: &'f Fence<'a>,
) -> impl Iterator<Item = (Applied<'a>, &'a PolicyEntry)> + 'f {
    fence.rules.iter().flat_map(|applied| {
        let entries = &applied.rule.side(fence.direction).entries;
        entries.iter().map(|entry| (*applied, entry))
    })
}

fn names_a_port(entry: &PolicyEntry) -> bool {
    entry
        .ports
        .iter()
        .any(|ports| matches!(ports.numbers, Numbers::Named(..)))
}

/// `None` for pods whose ports are not known, and none for what is no pod.
fn declared_ports<'a>(endpoint: &Endpoint<'a>) -> Option<&'a [ContainerPort]> {
    match endpoint.pods() {
        Some(pods) => Some(&pods.workload()?.ports),
        None => Some(&[]),
    }
}

/// Cuts the ends into the cells of one class.
struct Cutter<'t, 'a> {
    fence: &'t Fence<'a>,
    /// One member of the class.
    own: &'t Endpoint<'a>,
    endpoints: Endpoints<'t, 'a>,
}

impl<'a> Cutter<'_, 'a> {
    fn cells(
        &self,
        everyone: &Ends,
        host: Option<usize>,
        peer_sets: &mut PeerSets<'_, 'a>,
        most_cells: usize,
    ) -> Result<Vec<Cell<'a>>, TooLarge> {
        let mut groups = vec![everyone.clone()];
        if self.fence.direction == Direction::Ingress {
            let mut alone = Ends::with_capacity(everyone.len());
            alone.extend(host);
            split(&mut groups, &alone);
        }
        let mut matched = Vec::new();
        for (_, entry) in entries(self.fence) {
            let peers = peer_sets.of_entry(entry);
            split(&mut groups, &peers.possible);
            if peers.sure != peers.possible {
                split(&mut groups, &peers.sure);
            }
            if self.fence.direction == Direction::Egress && names_a_port(entry) {
                groups = self.split_by_ports(groups, entry, &peers.possible);
            }
            if groups.len() > most_cells || peer_sets.bytes() > MOST_BYTES {
                return Err(TooLarge::Cells);
            }
            matched.push(peers);
        }
        Ok(groups
            .into_iter()
            .filter_map(|peers| self.judge(peers, &matched))
            .collect())
    }

    /// A port's name means another number at each destination.
    fn split_by_ports(
        &self,
        groups: Vec<Ends>,
        entry: &PolicyEntry,
        concerned: &Ends,
    ) -> Vec<Ends> {
        let (touched, mut kept): (Vec<_>, _) = groups
            .into_iter()
            .partition(|it| !it.is_disjoint(concerned));
        for group in touched {
            let mut by_ports = BTreeMap::new();
            for number in group.ones() {
                let destination = self.endpoint(number).and_then(Endpoint::pods);
                let Openness { sure, possible } = self.ports_of(entry, destination);
                let part = by_ports.entry((sure, possible));
                part.or_insert_with(|| Ends::with_capacity(group.len()))
                    .insert(number);
            }
            kept.extend(by_ports.into_values());
        }
        kept
    }

    /// `matched` has the peers of each entry of the fence.
    fn judge(&self, peers: Ends, matched: &[Rc<Matched>]) -> Option<Cell<'a>> {
        let one = peers.minimum()?;
        let other = self.endpoint(one)?;
        let destination = match self.fence.direction {
            Direction::Ingress => self.own.pods(),
            Direction::Egress => other.pods(),
        };
        let mut about = Vec::new();
        let mut allowed_by = Vec::new();
        for ((applied, entry), peers) in entries(self.fence).zip(matched) {
            let ports = match peers.of(one) {
                Truth::No => Openness::default(),
                matches => self.ports_of(entry, destination).both(&matches.into()),
            };
            if entry.effect == Effect::Allow && !ports.possible.is_empty() {
                allowed_by.push((applied.policy, ports.clone()));
            }
            about.push(ports);
        }
        let passes = |fence: &Fence<'a>| {
            let mut about = about.iter().cloned();
            fence.passes(other, |_, _| about.next().unwrap_or_default())
        };
        let actual = passes(self.fence);
        let as_seen = match self.fence.doubts == Doubts::default() {
            true => actual.clone(),
            false => passes(&self.fence.as_seen()),
        };
        Some(Cell {
            peers,
            passage: Passage { actual, as_seen },
            allowed_by,
        })
    }

    fn ports_of(&self, entry: &PolicyEntry, destination: Option<&Pods<'_>>) -> Openness {
        let spans = entry
            .ports
            .iter()
            .filter_map(|it| span_of(it, self.fence.direction, destination));
        spans.fold(Openness::default(), |all, span| all.either(&span.into()))
    }

    fn endpoint(&self, number: usize) -> Option<&Endpoint<'a>> {
        self.endpoints.get(number)?.as_ref()
    }
}

/// Afterwards each group is inside `by` or outside it.
fn split(groups: &mut Vec<Ends>, by: &Ends) {
    let mut parts = Vec::new();
    for group in groups.iter_mut() {
        if !group.is_disjoint(by) && !group.is_subset(by) {
            let mut inside = group.clone();
            inside.intersect_with(by);
            group.difference_with(by);
            parts.push(inside);
        }
    }
    groups.append(&mut parts);
}
