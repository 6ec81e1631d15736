//! The connections of a listing as boxes and arrows, few enough to read.

use std::collections::{BTreeMap, BTreeSet};

use crate::engine::model::port_set::PortSet;
use crate::engine::traffic::connections::{Confidence, ConnectionListing, Crowd, End, Ends};

/// With more workloads than this, a namespace is one box unless the filter names it.
const MOST_WORKLOADS: usize = 24;

/// A box with arrows to or from more than this share of the namespaces says so in words.
const HUB_SHARE: f64 = 0.75;
const FEWEST_FOR_A_HUB: usize = 5;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct MapBox {
    /// The frame that it stands in.
    pub namespace: Option<String>,
    pub title: String,
    /// It stands for some or all of the workloads of the namespace in its title.
    pub is_namespace: bool,
}

#[derive(Default)]
pub struct MapArrow {
    pub ports: PortSet,
    pub is_sure: bool,
    /// The same arrow runs the other way too.
    pub is_mutual: bool,
}

#[derive(Default)]
pub struct ConnectionMap {
    /// Each with the lines below its title.
    pub boxes: BTreeMap<MapBox, Vec<String>>,
    /// The boxes that hold a workload which no policy protects.
    pub unprotected: BTreeSet<MapBox>,
    pub arrows: BTreeMap<(MapBox, MapBox), MapArrow>,
}

impl ConnectionMap {
    pub fn of(listing: &ConnectionListing) -> Self {
        let connections: Vec<_> = listing
            .connections
            .iter()
            .filter(|it| listing.is_news(it))
            .collect();
        let mut concerned = listing.directory.nobody();
        for connection in &connections {
            concerned.union_with(&connection.from);
            concerned.union_with(&connection.to);
        }
        let placer = Placer {
            listing,
            folds: concerned.count_ones(listing.directory.pod_numbers()) > MOST_WORKLOADS,
        };
        let mut map = Self::default();
        for connection in connections {
            let heads = placer.boxes(&connection.to);
            for tail in placer.boxes(&connection.from) {
                for head in &heads {
                    let arrow = map.arrows.entry((tail.clone(), head.clone())).or_default();
                    arrow.ports = arrow.ports.with(&connection.ports);
                    arrow.is_sure |= connection.confidence == Confidence::Sure;
                }
            }
        }
        let unprotected = listing
            .unprotected
            .ones()
            .filter_map(|it| listing.directory.get(it));
        map.unprotected = unprotected.map(|end| placer.of_end(end)).collect();
        let ends = map
            .arrows
            .keys()
            .flat_map(|(tail, head)| [tail, head])
            .chain(&map.unprotected);
        map.boxes = ends.map(|it| (it.clone(), Vec::new())).collect();
        map.spell_out_loops();
        if placer.folds {
            map.spell_out_hubs();
        }
        map.join_mutual_arrows();
        map
    }

    fn note(&mut self, at: &MapBox, line: String) {
        self.boxes.entry(at.clone()).or_default().push(line);
    }

    fn spell_out_loops(&mut self) {
        let loops: Vec<_> = self
            .arrows
            .extract_if(.., |(tail, head), _| tail == head)
            .collect();
        for ((own, _), arrow) in loops {
            self.note(&own, format!("within: {}", arrow.ports));
        }
    }

    /// A monitoring namespace reaches all others, and DNS is reached by all. As arrows, they would
    /// cover the picture.
    fn spell_out_hubs(&mut self) {
        let namespaces: BTreeSet<_> = self
            .boxes
            .keys()
            .filter(|it| it.is_namespace)
            .cloned()
            .collect();
        let others = namespaces.len().saturating_sub(1);
        let is_hub =
            |count: usize| count >= FEWEST_FOR_A_HUB && count as f64 > others as f64 * HUB_SHARE;
        for is_source in [true, false] {
            let mut spokes = BTreeMap::<_, Vec<_>>::new();
            for (ends @ (tail, head), arrow) in &self.arrows {
                let (hub, far_end) = if is_source {
                    (tail, head)
                } else {
                    (head, tail)
                };
                if !far_end.is_namespace {
                    continue;
                }
                spokes
                    .entry((hub.clone(), arrow.ports.clone(), arrow.is_sure))
                    .or_default()
                    .push(ends.clone());
            }
            for ((hub, ports, is_sure), arrows) in
                spokes.into_iter().filter(|(_, it)| is_hub(it.len()))
            {
                let far_ends: BTreeSet<_> = arrows
                    .iter()
                    .flat_map(|(tail, head)| [tail, head])
                    .collect();
                let left_out = namespaces.iter().filter(|it| !far_ends.contains(it));
                let left_out: Vec<_> = left_out.map(|it| it.title.as_str()).collect();
                let but = match left_out[..] {
                    [] => String::new(),
                    _ => format!(" but {}", left_out.join(", ")),
                };
                let maybe = if is_sure { "" } else { "maybe " };
                let way = if is_source { "to" } else { "from" };
                self.note(&hub, format!("{maybe}{way} every namespace{but}: {ports}"));
                arrows.iter().for_each(|ends| _ = self.arrows.remove(ends));
            }
        }
    }

    fn join_mutual_arrows(&mut self) {
        let forward: Vec<_> = self
            .arrows
            .keys()
            .filter(|(tail, head)| tail < head)
            .cloned()
            .collect();
        for (tail, head) in forward {
            let (there, back) = ((tail.clone(), head.clone()), (head, tail));
            let is_same = self.arrows.get(&there).zip(self.arrows.get(&back));
            if is_same.is_some_and(|(a, b)| a.ports == b.ports && a.is_sure == b.is_sure) {
                self.arrows.remove(&back);
                self.arrows.entry(there).or_default().is_mutual = true;
            }
        }
    }
}

/// Says which box stands for an end.
struct Placer<'l> {
    listing: &'l ConnectionListing,
    folds: bool,
}

impl Placer<'_> {
    fn boxes(&self, ends: &Ends) -> BTreeSet<MapBox> {
        let crowds = self.listing.directory.crowds(ends);
        crowds.iter().map(|crowd| self.of_crowd(crowd)).collect()
    }

    fn of_crowd(&self, crowd: &Crowd<'_>) -> MapBox {
        match crowd {
            Crowd::One(end) => self.of_end(end),
            Crowd::Namespace(name, _) if self.is_folded(name) => folded(name),
            Crowd::Namespace(name, _) => MapBox {
                namespace: Some((*name).to_owned()),
                title: crowd.to_string(),
                is_namespace: false,
            },
            Crowd::Wide(..) | Crowd::Addresses(_) => outside(crowd.to_string()),
        }
    }

    fn of_end(&self, end: &End) -> MapBox {
        match end {
            End::Pods(key) if self.is_folded(&key.namespace) => folded(&key.namespace),
            End::Pods(key) => MapBox {
                namespace: Some(key.namespace.to_string()),
                title: format!("{} {}", key.kind, key.name),
                is_namespace: false,
            },
            _ => outside(end.to_string()),
        }
    }

    fn is_folded(&self, namespace: &str) -> bool {
        let members = self.listing.directory.in_namespace(namespace);
        self.folds && !self.listing.focus.contains_any_in_range(members)
    }
}

fn folded(namespace: &str) -> MapBox {
    MapBox {
        is_namespace: true,
        ..outside(namespace.to_owned())
    }
}

fn outside(title: String) -> MapBox {
    MapBox {
        namespace: None,
        title,
        is_namespace: false,
    }
}
