//! What a change does to the ways in, for `diff`.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::{address, advice, probes, services};
use crate::engine::graph::World;
use crate::engine::model::key::Key;
use crate::engine::model::kind::Kind;
use crate::engine::model::truth::Truth;
use crate::engine::traffic::question::HttpRequest;
use crate::engine::traffic::routing::conditions::ValueTest;
use crate::engine::traffic::routing::select::{Hit, Selection};
use crate::engine::traffic::routing::table::{Door, Front, RoutingEntry};
use crate::engine::traffic::routing::{self, Focus};
use crate::engine::traffic::trace::difference::{ChangeKind, Difference, differences};
use crate::engine::traffic::trace::outcome::{Outcome, SourceField};
use crate::engine::traffic::trace::{Evidence, Walker};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SideOfChange {
    Before,
    After,
}

pub struct WayChange {
    pub difference: Difference,
    pub url: String,
    pub before: Outcome,
    pub after: Outcome,
    /// One that shows it. `None` for TCP and UDP.
    pub request: Option<HttpRequest>,
    /// The one to name to `trace`, where both sides have it.
    pub front_on_both_sides: Option<Key>,
    pub cause: Option<(SideOfChange, SourceField)>,
    /// What to write in a route to keep what an Ingress did.
    pub advice: Option<String>,
}

#[derive(Default)]
pub struct WayChanges {
    pub changes: Vec<WayChange>,
    /// The URLs and ports that either side serves, each counted once for the rule that gets it.
    pub compared: usize,
    /// Whole sentences about what was left out.
    pub not_compared: BTreeSet<String>,
}

struct Side<'a> {
    world: World<'a>,
    walker: Walker<'a>,
    fronts: Vec<Front<'a>>,
}

impl<'a> Side<'a> {
    fn new(world: World<'a>) -> Self {
        let fronts = routing::fronts(world, Focus::Everything);
        Self {
            world,
            walker: Walker::new(world, Evidence::Specs),
            fronts,
        }
    }

    /// Of a front that has a rule for the request, or else of the one with its key, if there is one.
    fn outcome(
        &self,
        key: &Key,
        served: Option<&Served<'_, 'a>>,
        request: &HttpRequest,
    ) -> Outcome {
        let journey = match (served, self.fronts.iter().find(|it| it.key == *key)) {
            (Some(it), _) => self
                .walker
                .follow_selected(it.front, it.selection.clone(), request),
            (None, Some(front)) if !request.url.host.is_empty() => {
                let miss = front.select(request).missed();
                self.walker.follow_selected(front, miss, request)
            }
            (None, _) => return Outcome::nothing(key),
        };
        Outcome::of(self.world, &journey, request)
    }
}

/// A front that has a rule for a request.
struct Served<'t, 'a> {
    front: &'t Front<'a>,
    selection: Selection<'t, 'a>,
    hit: Hit<'t, 'a>,
}

impl<'t, 'a> Served<'t, 'a> {
    fn by(front: &'t Front<'a>, request: &HttpRequest) -> Option<Self> {
        let selection = front.select(request);
        let hit = *selection
            .hit()
            .filter(|it| !it.door.is_raw() && it.names(request))?;
        Some(Self {
            front,
            selection,
            hit,
        })
    }

    /// The oldest route of a TCP or UDP listener gets all of its traffic.
    fn raw(front: &'t Front<'a>, door: &'t Door<'a>) -> Option<Self> {
        let (hostname, entries) = door.sites.all().next()?;
        let hit = Hit {
            door,
            hostname,
            entry: entries.first()?,
            fits: Truth::Yes,
        };
        Some(Self {
            front,
            selection: Selection::Hit(hit, Vec::new()),
            hit,
        })
    }
}

/// The same request on the two sides. At least one is there.
type Pair<'p, 't, 'a> = [Option<&'p Served<'t, 'a>>; 2];

/// The entry on each side, and how many rivals it has.
type PairId<'a> = [Option<(*const RoutingEntry<'a>, usize)>; 2];

pub fn between<'a>(before: World<'a>, after: World<'a>) -> WayChanges {
    let sides = [before, after].map(Side::new);
    let mut comparison = Comparison {
        sides: &sides,
        followed: HashSet::new(),
        reported: HashSet::new(),
        found: WayChanges::default(),
    };
    comparison.requests();
    comparison.streams();
    comparison.services();
    let mut found = comparison.found;
    found
        .not_compared
        .extend(advice::not_compared(&found.changes, before));
    found
        .changes
        .sort_by(|a, b| (a.difference.kind, &a.url).cmp(&(b.difference.kind, &b.url)));
    found
}

struct Comparison<'s, 'a> {
    sides: &'s [Side<'a>; 2],
    followed: HashSet<PairId<'a>>,
    reported: HashSet<(PairId<'a>, ChangeKind)>,
    found: WayChanges,
}

impl<'a> Comparison<'_, 'a> {
    fn requests(&mut self) {
        let [before, after] = self.sides;
        let fronts: Vec<_> = before.fronts.iter().chain(&after.fronts).collect();
        for probes in probes::all(&fronts) {
            if let Some(url) = probes.incomplete {
                let note = format!(
                    "The conditions on {url} are too many or too involved to compare in full, \
                        so only some requests were."
                );
                self.found.not_compared.insert(note);
            }
            for request in &probes.requests {
                let mut served = [Vec::new(), Vec::new()];
                for &index in &probes.fronts {
                    let side = usize::from(index >= before.fronts.len());
                    served[side].extend(Served::by(fronts[index], request));
                }
                for pair in pairs(&served) {
                    self.compare(pair, request);
                }
            }
        }
    }

    fn streams(&mut self) {
        let mut by_port = BTreeMap::<_, [Vec<_>; 2]>::new();
        for (index, side) in self.sides.iter().enumerate() {
            for front in &side.fronts {
                for door in front.doors.iter().filter(|it| it.is_raw()) {
                    let served = by_port
                        .entry((door.protocol.name(), door.port))
                        .or_default();
                    served[index].extend(Served::raw(front, door));
                }
            }
        }
        for pair in by_port.values().flat_map(pairs) {
            if let Some(served) = pair.iter().flatten().next() {
                self.compare(pair, &probes::of_stream(served.hit.door));
            }
        }
    }

    fn services(&mut self) {
        let mut by_url = BTreeMap::<_, [Option<Outcome>; 2]>::new();
        for (index, side) in self.sides.iter().enumerate() {
            for way in services::all(side.world) {
                by_url.entry((way.url, &way.node.key)).or_default()[index] = Some(way.outcome);
            }
        }
        for ((url, key), outcomes) in by_url {
            self.found.compared += 1;
            let outcomes = outcomes.map(|it| it.unwrap_or_else(|| Outcome::nothing(key)));
            for difference in differences(&outcomes[0], &outcomes[1]) {
                let change = self.change(difference, url.clone(), &outcomes);
                self.found.changes.push(change);
            }
        }
    }

    fn compare(&mut self, pair: Pair<'_, '_, 'a>, request: &HttpRequest) {
        let present = || pair.iter().flatten();
        // HTTPS under a self-signed certificate repeats HTTP, and nobody counts on it.
        let Some(shown) = present()
            .filter(|it| !it.hit.entry.is_fallback)
            .max_by_key(|it| it.hit.hostname.specificity())
        else {
            return;
        };
        let id = pair.map(|it| {
            it.map(|it| {
                (
                    std::ptr::from_ref(it.hit.entry),
                    it.selection.rivals().len(),
                )
            })
        });
        let is_new = self.followed.insert(id);
        self.found.compared += usize::from(is_new);
        if !is_new && !present().any(|it| it.hit.entry.handling.depends_on_request()) {
            return;
        }
        let key = &shown.front.key;
        let outcomes = [0, 1].map(|side| self.sides[side].outcome(key, pair[side], request));
        for difference in differences(&outcomes[0], &outcomes[1]) {
            if self.reported.insert((id, difference.kind)) {
                let Hit { door, hostname, .. } = shown.hit;
                let url = address(key, door, hostname.as_str(), shown_path(pair, request));
                let change = WayChange {
                    request: (!door.is_raw()).then(|| request.clone()),
                    advice: self.advice(difference.kind, pair, request, &outcomes),
                    ..self.change(difference, url, &outcomes)
                };
                self.found.changes.push(change);
            }
        }
    }

    fn advice(
        &self,
        kind: ChangeKind,
        pair: Pair<'_, '_, 'a>,
        request: &HttpRequest,
        outcomes: &[Outcome; 2],
    ) -> Option<String> {
        let had_ingresses = self.sides[0].world.graph.has_any(Kind::Ingress);
        match pair {
            [Some(old), _] => advice::for_route(kind, old.hit, outcomes),
            [None, Some(new)] if had_ingresses => advice::for_opening(new.hit, &request.url.host),
            [None, _] => None,
        }
    }

    fn change(&self, difference: Difference, url: String, outcomes: &[Outcome; 2]) -> WayChange {
        let [before, after] = outcomes.clone();
        let worlds = self.sides.each_ref().map(|side| side.world);
        let has_front = |side: &Side<'_>| side.fronts.iter().any(|it| it.key == before.front);
        WayChange {
            cause: cause(difference.kind, outcomes, worlds),
            advice: None,
            front_on_both_sides: (before.front == after.front && self.sides.iter().all(has_front))
                .then(|| before.front.clone()),
            request: None,
            difference,
            url,
            before,
            after,
        }
    }
}

/// A front is compared with itself. One that stops serving a request is compared with one that
/// starts to.
fn pairs<'p, 't, 'a>([before, after]: &'p [Vec<Served<'t, 'a>>; 2]) -> Vec<Pair<'p, 't, 'a>> {
    let twin = |one: &Served<'_, '_>, others: &'p [Served<'t, 'a>]| {
        others.iter().find(|it| it.front.key == one.front.key)
    };
    let lasting = before
        .iter()
        .filter_map(|old| Some([Some(old), Some(twin(old, after)?)]));
    let mut pairs: Vec<_> = lasting.collect();
    let gone: Vec<_> = before
        .iter()
        .filter(|it| twin(it, after).is_none())
        .collect();
    let new: Vec<_> = after
        .iter()
        .filter(|it| twin(it, before).is_none())
        .collect();
    // At the end of a cutover an Ingress goes, and the Gateway that was there already takes over.
    let heir = |one: &Served<'_, '_>, others: &'p [Served<'t, 'a>]| {
        let gateways = others
            .iter()
            .filter(|it| it.front.key.kind == Kind::Gateway);
        let best = gateways.max_by_key(|it| it.hit.hostname.specificity());
        best.filter(|_| one.front.key.kind != Kind::Gateway)
    };
    for index in 0..gone.len().max(new.len()) {
        pairs.push(match (gone.get(index).copied(), new.get(index).copied()) {
            (Some(old), None) => [Some(old), heir(old, after)],
            (None, Some(new)) => [heir(new, before), Some(new)],
            (old, new) => [old, new],
        });
    }
    pairs
}

/// The narrower of the two rules' paths, where both are plain, and else the request's.
fn shown_path<'r>(pair: Pair<'_, 'r, '_>, request: &'r HttpRequest) -> &'r str {
    let tests = pair
        .into_iter()
        .flatten()
        .map(|it| &it.hit.entry.conditions.path);
    let plain = tests.map(|it| it.text().filter(|_| !matches!(it, ValueTest::Regex { .. })));
    let texts: Option<Vec<_>> = plain.collect();
    let narrowest = texts.into_iter().flatten().max_by_key(|it| it.len());
    narrowest.unwrap_or(&request.url.path)
}

/// The first field that bears on the change and is in an object that has changed.
fn cause(
    kind: ChangeKind,
    [before, after]: &[Outcome; 2],
    worlds: [World<'_>; 2],
) -> Option<(SideOfChange, SourceField)> {
    let (old, new) = (&before.sources, &after.sources);
    let telling: [&[SourceField]; 2] = match kind {
        ChangeKind::Guarded | ChangeKind::Unguarded => [&new.guards, &old.guards],
        ChangeKind::Rerouted => [&new.answer, &[]],
        ChangeKind::Closed if after.reason.is_some() => {
            [new.steps.get(..1).unwrap_or_default(), &[]]
        }
        ChangeKind::Opened if before.is_served() => [&[], old.steps.get(..1).unwrap_or_default()],
        _ => [&[], &[]],
    };
    let lists = [
        telling,
        [new.rule.as_slice(), old.rule.as_slice()],
        [&new.steps, &old.steps],
    ];
    let mut candidates = Vec::new();
    for [in_new, in_old] in lists {
        candidates.extend(in_new.iter().map(|it| (SideOfChange::After, it)));
        candidates.extend(in_old.iter().map(|it| (SideOfChange::Before, it)));
    }
    let versions = |key| worlds.map(|world| world.graph.get(key).found());
    let has_changed = |key| match versions(key) {
        [Some(old), Some(new)] => !old.says_the_same_as(new),
        _ => true,
    };
    let changed = candidates.iter().find(|(_, (key, _))| has_changed(key));
    let (version, source) = *changed.or(candidates.first())?;
    // A reviewer reads the new files, so the old ones are named only for what is gone.
    let [_, still_there] = versions(&source.0);
    Some((
        still_there.map_or(version, |_| SideOfChange::After),
        source.clone(),
    ))
}
