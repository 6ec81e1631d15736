//! What network policy makes of one connection.

use super::endpoint::{Endpoint, Pods, Port};
use super::matching::{has_port, is_peer, selects_entity, selects_pods};
use super::setup::{self, Enforcer};
use crate::engine::graph::nodes::network_policy::{Direction, Effect, Entity, Entry, PolicyRule};
use crate::engine::graph::tag::{Tag, labels_and_none};
use crate::engine::graph::{Node, World};
use crate::engine::model::kind::{Kind, NETWORK_POLICIES};
use crate::engine::model::path::FieldPath;
use crate::engine::model::truth::Truth;

/// A rule of a policy that selects an endpoint, or may.
#[derive(Clone, Copy)]
pub struct Applied<'a> {
    pub policy: &'a Node,
    pub rule: &'a PolicyRule,
    pub selects: Truth,
}

/// The rules over an endpoint. Only pods and Cilium's own Gateways have any.
/// `None` when so little is known of the pods that too many policies may select them.
pub fn rules_over<'a>(world: World<'a>, endpoint: &Endpoint<'_>) -> Option<Vec<Applied<'a>>> {
    let policies = match endpoint {
        Endpoint::Pods(pods) if !pods.is_on_host_network() => policies_near(world, pods)?,
        Endpoint::Entity(Entity::Ingress) => world
            .graph
            .all(Kind::CiliumClusterwideNetworkPolicy)
            .collect(),
        _ => Vec::new(),
    };
    let mut applied = Vec::new();
    for policy in policies {
        for rule in policy.policy_rules() {
            let selects = match endpoint.pods() {
                Some(pods) => selects_pods(world, &rule.pods, pods),
                None => selects_entity(&rule.pods, Entity::Ingress),
            };
            applied.extend((!selects.is_no()).then_some(Applied {
                policy,
                rule,
                selects,
            }));
        }
    }
    Some(applied)
}

/// The policies that may select these pods. None is left out, as any of them may be what allows.
fn policies_near<'a>(world: World<'a>, pods: &Pods<'_>) -> Option<Vec<&'a Node>> {
    let graph = world.graph;
    let mut policies = Vec::new();
    for &kind in NETWORK_POLICIES.iter().filter(|kind| graph.has_any(**kind)) {
        let is_clusterwide = kind == Kind::CiliumClusterwideNetworkPolicy;
        let scope = pods.namespace.filter(|_| !is_clusterwide);
        match scope {
            _ if pods.has_known_labels() && (is_clusterwide || scope.is_some()) => {
                for label in labels_and_none(&pods.labels) {
                    policies.extend(graph.tagged(kind, Tag::Selects(scope, label)));
                }
            }
            Some(namespace) => policies.extend(if_few(graph.in_namespace(kind, namespace))?),
            None => policies.extend(if_few(graph.all(kind))?),
        }
    }
    policies.sort_by_key(|policy| &policy.key);
    policies.dedup_by_key(|policy| &policy.key);
    Some(policies)
}

/// No index narrows these down, and a review must not grow with the cluster.
fn if_few<'a>(policies: impl Iterator<Item = &'a Node>) -> Option<Vec<&'a Node>> {
    const MOST: usize = 128;
    let first: Vec<_> = policies.take(MOST + 1).collect();
    (first.len() <= MOST).then_some(first)
}

/// Whether no policy that is not in the graph can select pods in this namespace.
pub fn knows_policies(world: World<'_>, namespace: Option<&str>) -> bool {
    let kinds = match setup::enforcer(world) {
        Enforcer::Cilium => NETWORK_POLICIES,
        Enforcer::Other => &[Kind::NetworkPolicy],
    };
    kinds.iter().all(|kind| match namespace {
        Some(namespace) => world.graph.knows_all_in(*kind, namespace),
        None => world.graph.knows_all(*kind),
    })
}

#[derive(Clone, Copy)]
pub enum Reason<'a> {
    /// No policy closes this side.
    Open,
    /// An entry allows or denies it, or may.
    Entry(Applied<'a>, &'a Entry),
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
            Reason::Entry(applied, entry) => applied
                .rule
                .path()
                .field(self.direction.section(entry.effect))
                .index(entry.index),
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
        let (own, other) = self.ends(direction);
        let mut closing = Strongest::default();
        let mut allowing = Strongest::default();
        let mut denying = Strongest::default();
        let Some(rules) = rules_over(world, own) else {
            return Judgement {
                direction,
                passes: Truth::Unknown,
                reason: Reason::Open,
            };
        };
        for applied in rules {
            let side = applied.rule.side(direction);
            if side.is_unlisted && setup::enforcer(world) == Enforcer::Other {
                continue;
            }
            closing.offer(applied.selects.min(side.closes), Reason::Closed(applied));
            if applied
                .policy
                .network_policy()
                .is_some_and(|policy| !policy.is_whole)
            {
                allowing.offer(Truth::Unknown, Reason::Closed(applied));
                denying.offer(Truth::Unknown, Reason::Closed(applied));
            }
            for entry in &side.entries {
                let matches = applied
                    .selects
                    .and(|| self.matches(world, direction, entry));
                let reason = Reason::Entry(applied, entry);
                match entry.effect {
                    Effect::Deny => denying.offer(matches, reason),
                    Effect::Allow if entry.inspects => {
                        allowing.offer(matches.min(Truth::Unknown), reason)
                    }
                    Effect::Allow => allowing.offer(matches, reason),
                }
            }
        }

        // A node's own connections to its pods, such as probes, pass a closed side.
        let is_from_host =
            direction == Direction::Ingress && matches!(other, Endpoint::Entity(Entity::Host));
        let is_let_through = Truth::any([allowing.truth, !closing.truth, is_from_host.into()]);
        let passes = is_let_through.min(!denying.truth);
        let is_allowed = allowing.truth.is_yes();
        let deciding = match passes {
            _ if denying.truth.is_yes() => [denying, allowing, closing],
            Truth::No => [closing, allowing, denying],
            Truth::Unknown | Truth::Yes => [allowing, denying, closing],
        };
        let reason = deciding.into_iter().find_map(|strongest| strongest.reason);
        // No policy can undo a deny entry, but one that is not known can change any other answer.
        let is_known = denying.truth.is_yes()
            || !has_side(own)
            || knows_policies(world, own.pods().and_then(|pods| pods.namespace));
        let is_overruled = match passes {
            Truth::No => setup::is_policy_idle(world),
            Truth::Yes => has_side(own) && !is_allowed && setup::is_policy_always_on(world),
            Truth::Unknown => false,
        };
        Judgement {
            direction,
            passes: if is_known && !is_overruled {
                passes
            } else {
                Truth::Unknown
            },
            reason: reason.unwrap_or(Reason::Open),
        }
    }

    /// Whether an entry is about this connection.
    pub fn matches(self, world: World<'a>, direction: Direction, entry: &Entry) -> Truth {
        let (_, other) = self.ends(direction);
        let ports = entry
            .ports
            .iter()
            .map(|ports| has_port(ports, direction, self.to.pods(), self.port));
        Truth::any(ports)
            .and(|| Truth::any(entry.peers.iter().map(|peer| is_peer(world, peer, other))))
    }

    /// The end whose policies judge this direction, and the other.
    pub fn ends(&self, direction: Direction) -> (&Endpoint<'a>, &Endpoint<'a>) {
        match direction {
            Direction::Egress => (self.from, self.to),
            Direction::Ingress => (self.to, self.from),
        }
    }
}

fn has_side(endpoint: &Endpoint<'_>) -> bool {
    matches!(
        endpoint,
        Endpoint::Pods(_) | Endpoint::Entity(Entity::Ingress)
    )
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
