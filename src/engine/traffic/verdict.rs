//! What network policy makes of one connection.

use super::endpoint::{Endpoint, Port};
use super::fence::{Applied, Fence, weight};
use super::matching::{has_peer, has_port};
use crate::engine::graph::nodes::network_policy::{Direction, Effect, PolicyEntry, Tier};
use crate::engine::graph::{Node, World};
use crate::engine::model::path::FieldPath;
use crate::engine::model::truth::Truth;

#[derive(Clone, Copy)]
pub enum Reason<'a> {
    /// No policy closes this side.
    Open,
    /// An entry allows or denies it, or may.
    Entry(Applied<'a>, &'a PolicyEntry),
    /// This rule turns default deny on, and no entry allows it.
    Closed(Applied<'a>),
}

/// One side's answer.
#[derive(Clone, Copy)]
pub struct Judgement<'a> {
    pub direction: Direction,
    pub passes: Truth,
    pub reason: Reason<'a>,
}

impl<'a> Judgement<'a> {
    pub fn policy(&self) -> Option<&'a Node> {
        match self.reason {
            Reason::Open => None,
            Reason::Entry(applied, _) | Reason::Closed(applied) => Some(applied.policy),
        }
    }

    /// The place in that policy.
    pub fn path(&self) -> FieldPath {
        match self.reason {
            Reason::Open => FieldPath::default(),
            Reason::Entry(applied, entry) => applied.path_of(self.direction, entry),
            Reason::Closed(applied) => applied
                .rule
                .path()
                .field(self.direction.section(Effect::Allow)),
        }
    }

    /// Why it does not pass, as the end of a sentence.
    pub fn why_not(&self) -> String {
        match self.reason {
            Reason::Open => String::new(),
            Reason::Entry(applied, _) => format!("{} denies it at {}", applied.policy, self.path()),
            Reason::Closed(applied) => format!(
                "{} turns default deny on, and no policy allows it",
                applied.policy
            ),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Flow<'f, 'a> {
    pub from: &'f Endpoint<'a>,
    pub to: &'f Endpoint<'a>,
    pub port: Port,
}

impl<'a> Flow<'_, 'a> {
    /// The first side that surely denies it.
    pub fn denial(self, world: World<'a>) -> Option<Judgement<'a>> {
        let sides = [Direction::Egress, Direction::Ingress].into_iter();
        sides
            .map(|direction| self.judge(world, direction))
            .find(|side| side.passes.is_no())
    }

    /// The answer of the sender's side or of the receiver's.
    pub fn judge(self, world: World<'a>, direction: Direction) -> Judgement<'a> {
        self.judge_at(world, &Fence::of(world, self.ends(direction).0, direction))
    }

    pub fn judge_at(self, world: World<'a>, fence: &Fence<'a>) -> Judgement<'a> {
        let direction = fence.direction;
        let (_, other) = self.ends(direction);
        let mut reasons = Reasons::of(fence);
        let passes = fence.passes(other, |applied, entry| {
            let matches = self.matches(world, direction, entry);
            reasons.offer(applied, entry, matches);
            matches
        });
        Judgement {
            direction,
            passes,
            reason: reasons.deciding(passes),
        }
    }

    /// Whether an entry is about this connection.
    pub fn matches(self, world: World<'a>, direction: Direction, entry: &PolicyEntry) -> Truth {
        let (_, other) = self.ends(direction);
        let ports = entry
            .ports
            .iter()
            .map(|ports| has_port(ports, direction, self.to.pods(), self.port));
        Truth::any(ports).and(|| has_peer(world, entry, other))
    }

    /// The end whose policies judge this direction, and the other.
    pub fn ends(&self, direction: Direction) -> (&Endpoint<'a>, &Endpoint<'a>) {
        match direction {
            Direction::Egress => (self.from, self.to),
            Direction::Ingress => (self.to, self.from),
        }
    }
}

/// What may explain an answer.
#[derive(Default)]
struct Reasons<'a> {
    admin: Strongest<'a>,
    closing: Strongest<'a>,
    allowing: Strongest<'a>,
    denying: Strongest<'a>,
    baseline: Strongest<'a>,
}

impl<'a> Reasons<'a> {
    fn of(fence: &Fence<'a>) -> Self {
        let mut reasons = Self::default();
        for &applied in &fence.rules {
            let closes = applied.rule.side(fence.direction).closes;
            let strength = applied.selects.min(closes).max(applied.hides_entries());
            reasons.closing.offer(strength, Reason::Closed(applied));
        }
        reasons
    }

    /// Takes the entries in the order of their fence.
    fn offer(&mut self, applied: Applied<'a>, entry: &'a PolicyEntry, matches: Truth) {
        let strongest = match (applied.tier(), entry.effect) {
            (Tier::Admin, _) => &mut self.admin,
            (Tier::Baseline, _) => &mut self.baseline,
            (Tier::Ordinary, Effect::Allow) => &mut self.allowing,
            (Tier::Ordinary, _) => &mut self.denying,
        };
        let applies = matches.min(weight(applied, entry));
        strongest.offer(applies, Reason::Entry(applied, entry));
    }

    fn deciding(self, passes: Truth) -> Reason<'a> {
        let Self {
            admin,
            closing,
            allowing,
            denying,
            baseline,
        } = self;
        let is_decisive = |tier: &Strongest<'_>| match (tier.reason, passes) {
            (Some(Reason::Entry(_, entry)), Truth::Yes) => entry.effect == Effect::Allow,
            (Some(Reason::Entry(_, entry)), Truth::No) => entry.effect == Effect::Deny,
            (Some(Reason::Entry(_, entry)), Truth::Unknown) => {
                entry.effect != Effect::Pass || !tier.truth.is_yes()
            }
            _ => false,
        };
        let ordinary = match passes {
            _ if denying.truth.is_yes() => [denying, allowing, closing],
            Truth::No => [closing, allowing, denying],
            Truth::Unknown | Truth::Yes => [allowing, denying, closing],
        };
        let [admin, baseline] = [admin, baseline].map(|tier| Some(tier).filter(is_decisive));
        let mut all = admin.into_iter().chain(ordinary).chain(baseline);
        all.find_map(|strongest| strongest.reason)
            .unwrap_or(Reason::Open)
    }
}

/// The surest of several reasons, and the first among equals.
#[derive(Clone, Copy)]
struct Strongest<'a> {
    truth: Truth,
    reason: Option<Reason<'a>>,
}

impl Default for Strongest<'_> {
    fn default() -> Self {
        Self {
            truth: Truth::No,
            reason: None,
        }
    }
}

impl<'a> Strongest<'a> {
    fn offer(&mut self, truth: Truth, reason: Reason<'a>) {
        if truth > self.truth {
            *self = Self {
                truth,
                reason: Some(reason),
            };
        }
    }
}
