//! What becomes of a request, without the steps, in a form that two clusters can be compared by.

use std::collections::BTreeMap;
use std::fmt;

use super::steps::Trace;
use super::walk::Journey;
use crate::engine::graph::World;
use crate::engine::graph::nodes::guard::GuardKind;
use crate::engine::model::address_set::AddressSet;
use crate::engine::model::key::{Key, Name};
use crate::engine::model::lookup::Lookup;
use crate::engine::model::path::FieldPath;
use crate::engine::model::truth::Truth;
use crate::engine::traffic::question::HttpRequest;
use crate::engine::traffic::routing::access::Guard;
use crate::engine::traffic::routing::rewrite::rewritten;
use crate::engine::traffic::routing::select::{Hit, Selection};
use crate::engine::traffic::routing::table::{Answer, Forward, Written, percent};

/// A field of an object.
pub type SourceField = (Key, FieldPath);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Arrival {
    No,
    /// The share of one backend does, and that of another does not.
    Partly,
    Unknown,
    Yes,
}

#[derive(Clone, Debug)]
pub struct Outcome {
    /// A Gateway, an IngressClass, or a Service that is reached from outside.
    pub front: Key,
    pub arrival: Arrival,
    pub status: Option<i64>,
    pub target: Target,
    /// With whether each surely holds.
    pub guards: BTreeMap<GuardKind, bool>,
    /// Absent for any address.
    pub clients: Lookup<AddressSet>,
    /// Why it does not arrive, or may not.
    pub reason: Option<String>,
    /// What is on the way and not understood, so that it may do anything to the request.
    pub unread: Vec<String>,
    /// The rules that may get the request in place of the one that is followed.
    pub rivals: Vec<String>,
    pub is_routing_sure: bool,
    pub may_have_more_guards: bool,
    pub sources: SourceFields,
}

#[derive(Clone, Debug, Default)]
pub struct SourceFields {
    pub rule: Option<SourceField>,
    pub answer: Vec<SourceField>,
    pub guards: Vec<SourceField>,
    /// The steps that do not surely pass, the worst first, and then the others.
    pub steps: Vec<SourceField>,
}

#[derive(Clone, Debug)]
pub enum Target {
    /// No rule gets the request.
    Nothing,
    Backends {
        /// Each once, in the order of their keys.
        portions: Vec<Portion>,
        /// Where it is not the one that was asked for.
        path: Option<String>,
        host: Option<Name>,
    },
    Redirect(i64, String),
    Status(i64),
}

#[derive(Clone, Debug)]
pub struct Portion {
    pub backend: Option<Key>,
    pub port: Option<i64>,
    /// The backend has other ports too, so the number tells two destinations apart.
    pub has_other_ports: bool,
    /// In hundredths of a percent.
    pub part: i64,
}

fn source(written: &Written<'_>) -> SourceField {
    (written.node.key.clone(), written.path.clone())
}

impl Outcome {
    /// With no target.
    pub fn of_trace(front: &Key, trace: &Trace, guards: &[Guard<'_>]) -> Self {
        let mut steps: Vec<_> = trace.steps.iter().collect();
        steps.sort_by_key(|step| step.passes);
        let worst = steps.first().filter(|step| !step.passes.is_yes());
        let reason = worst.map(|step| match step.notes.first() {
            Some(note) => format!("{}: {note}", step.text),
            None => step.text.clone(),
        });
        let mut kinds = BTreeMap::new();
        for guard in guards {
            *kinds.entry(guard.kind).or_default() |= guard.holds.is_yes();
        }
        Self {
            front: front.clone(),
            arrival: match trace.arrives() {
                _ if trace.is_split => Arrival::Partly,
                Truth::No => Arrival::No,
                Truth::Unknown => Arrival::Unknown,
                Truth::Yes => Arrival::Yes,
            },
            status: trace.status,
            target: Target::Nothing,
            guards: kinds,
            clients: clients_past(guards),
            reason,
            unread: Vec::new(),
            rivals: Vec::new(),
            is_routing_sure: !trace.is_routing_doubtful,
            may_have_more_guards: trace.may_have_more_guards,
            sources: SourceFields {
                guards: guards.iter().map(|it| source(&it.written)).collect(),
                steps: steps.iter().filter_map(|it| it.source.clone()).collect(),
                ..SourceFields::default()
            },
        }
    }

    /// Of a front that does not exist, or has no such port.
    pub fn nothing(front: &Key) -> Self {
        Self {
            arrival: Arrival::No,
            ..Self::of_trace(front, &Trace::default(), &[])
        }
    }

    pub fn of(world: World<'_>, journey: &Journey<'_, '_>, request: &HttpRequest) -> Self {
        let mut outcome = Self::of_trace(&journey.front.key, &journey.trace, &journey.guards);
        let Selection::Hit(hit, rivals) = &journey.selection else {
            return outcome;
        };
        let handling = &hit.entry.handling;
        outcome.sources.rule = Some(source(&handling.written));
        if !journey.is_served() {
            return outcome;
        }
        let path = journey.front.path_of(request);
        outcome.target = Target::of(world, hit, request, &path);
        outcome.sources.answer = match &handling.answer {
            Answer::Forward(forward) => forward
                .shares
                .iter()
                .map(|it| source(&it.written))
                .collect(),
            Answer::Redirect(_, written) | Answer::Status(_, written) => vec![source(written)],
        };
        outcome.unread = handling.unread.iter().map(|it| it.reason.clone()).collect();
        let doubtful = Some(hit)
            .filter(|it| !it.fits.is_yes())
            .into_iter()
            .chain(rivals);
        let describe = |it: &Hit<'_, '_>| {
            let target = Target::of(world, it, request, &path);
            format!("{} to {target}", it.entry.conditions.path)
        };
        outcome.rivals = doubtful.map(describe).collect();
        outcome
    }

    pub fn is_served(&self) -> bool {
        !matches!(self.target, Target::Nothing)
    }

    pub fn is_open(&self) -> bool {
        self.is_served() && self.arrival != Arrival::No
    }

    pub fn portions(&self) -> &[Portion] {
        match &self.target {
            Target::Backends { portions, .. } => portions,
            _ => &[],
        }
    }

    pub fn sure_guards(&self) -> impl Iterator<Item = GuardKind> {
        self.guards
            .iter()
            .filter(|(_, is_sure)| **is_sure)
            .map(|(kind, _)| *kind)
    }
}

/// The addresses that all the source ranges admit.
fn clients_past(guards: &[Guard<'_>]) -> Lookup<AddressSet> {
    let mut admitted = Lookup::Absent;
    for guard in guards
        .iter()
        .filter(|it| it.kind == GuardKind::SourceRanges)
    {
        admitted = match (admitted, &guard.clients) {
            (Lookup::Absent, Some(own)) => Lookup::Found(own.clone()),
            (Lookup::Found(so_far), Some(own)) => Lookup::Found(own.shared_with(&so_far)),
            _ => Lookup::Unknown,
        };
    }
    admitted
}

impl Target {
    fn of(world: World<'_>, hit: &Hit<'_, '_>, request: &HttpRequest, path: &str) -> Self {
        match &hit.entry.handling.answer {
            Answer::Forward(forward) => Self::Backends {
                portions: portions(world, forward),
                path: Some(rewritten(&forward.rewrites, path)).filter(|new| new != path),
                host: forward.host.clone().filter(|new| *new != request.url.host),
            },
            Answer::Redirect(redirect, _) => {
                Self::Redirect(redirect.status, redirect.location(&request.url).to_string())
            }
            Answer::Status(status, _) => Self::Status(*status),
        }
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Nothing, Self::Nothing) => true,
            (Self::Status(own), Self::Status(theirs)) => own == theirs,
            (Self::Redirect(status, to), Self::Redirect(their_status, their_to)) => {
                status == their_status && to == their_to
            }
            (
                Self::Backends {
                    portions,
                    path,
                    host,
                },
                Self::Backends {
                    portions: theirs,
                    path: their_path,
                    host: their_host,
                },
            ) => {
                let mut pairs = portions.iter().zip(theirs);
                portions.len() == theirs.len()
                    && pairs.all(|(own, theirs)| own.is_same_as(theirs))
                    && path == their_path
                    && host == their_host
            }
            _ => false,
        }
    }
}

fn portions(world: World<'_>, forward: &Forward<'_>) -> Vec<Portion> {
    let mut weights = BTreeMap::<_, i64>::new();
    for share in &forward.shares {
        let weight = weights.entry((&share.backend, share.port)).or_default();
        *weight = weight.saturating_add(share.weight);
    }
    let portion = |((backend, port), weight): ((&Option<Key>, _), _)| {
        let service = world
            .find(backend.as_ref())
            .found()
            .and_then(|it| it.service());
        Portion {
            backend: backend.clone(),
            port,
            has_other_ports: service.is_some_and(|it| it.ports.len() > 1),
            part: forward.part_of(weight),
        }
    };
    weights.into_iter().map(portion).collect()
}

impl Portion {
    fn is_same_as(&self, other: &Self) -> bool {
        // A Service's only port can be given another number, and stays the same destination.
        let is_told_by_port = self.has_other_ports && other.has_other_ports;
        let is_other_port = self
            .port
            .zip(other.port)
            .is_some_and(|(own, theirs)| own != theirs);
        self.backend == other.backend
            && self.part == other.part
            && !(is_told_by_port && is_other_port)
    }

    pub fn name(&self) -> String {
        self.backend
            .as_ref()
            .map_or("an unknown backend".to_owned(), Key::short_name)
    }
}

impl fmt::Display for Portion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const ALL: i64 = 10_000;
        f.write_str(&self.name())?;
        if let Some(port) = self.port.filter(|_| self.has_other_ports) {
            write!(f, ":{port}")?;
        }
        if self.part != ALL {
            write!(f, " {}", percent(self.part))?;
        }
        Ok(())
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nothing => f.write_str("no route"),
            Self::Status(status) => write!(f, "a direct {status}"),
            Self::Redirect(status, to) => write!(f, "{status} to {to}"),
            Self::Backends { portions, .. } if portions.is_empty() => f.write_str("no backend"),
            Self::Backends {
                portions,
                path,
                host,
            } => {
                let portions: Vec<_> = portions.iter().map(Portion::to_string).collect();
                f.write_str(&portions.join(", "))?;
                if path.is_some() || host.is_some() {
                    let host = host.as_deref().unwrap_or_default();
                    write!(f, " as {host}{}", path.as_deref().unwrap_or_default())?;
                }
                Ok(())
            }
        }
    }
}
