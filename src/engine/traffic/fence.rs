//! The policies over one side of an endpoint, and how their entries combine.
//!
//! This is the one evaluator of network policy. `trace` and the rules run it on one port, and `reach`
//! on all ports at once.

use super::endpoint::{Endpoint, Pods};
use super::logic::Logic;
use super::matching::{selects_entity, selects_pods};
use super::setup::{self, Enforcer};
use crate::engine::graph::nodes::network_policy::{
    Direction, Effect, Entity, PolicyEntry, PolicyRule, Tier,
};
use crate::engine::graph::tag::Tag;
use crate::engine::graph::{Node, World};
use crate::engine::model::kind::{Kind, KindScope, NETWORK_POLICIES, TIERS_GROUP};
use crate::engine::model::path::FieldPath;
use crate::engine::model::truth::Truth;

/// A rule of a policy that selects an endpoint, or may.
#[derive(Clone, Copy)]
pub struct Applied<'a> {
    pub policy: &'a Node,
    pub rule: &'a PolicyRule,
    /// Whether it selects the endpoint, and its policy is in force.
    pub selects: Truth,
}

impl Applied<'_> {
    pub fn tier(&self) -> Tier {
        let policy = self.policy.network_policy();
        policy.map_or(Tier::Ordinary, |policy| policy.tier)
    }

    /// Where one of its entries is written.
    pub fn path_of(&self, direction: Direction, entry: &PolicyEntry) -> FieldPath {
        // The tiers keep all their entries in one list.
        let listed_as = match self.tier() {
            Tier::Ordinary => entry.effect,
            Tier::Admin | Tier::Baseline => Effect::Allow,
        };
        let list = self.rule.path().field(direction.section(listed_as));
        list.index(entry.index)
    }

    fn priority(&self) -> Option<i64> {
        self.policy.network_policy()?.priority
    }

    /// Whether it may have entries that are not known.
    pub fn hides_entries(&self) -> Truth {
        let is_whole = self.policy.network_policy().is_some_and(|it| it.is_whole);
        Truth::from(!is_whole).min(Truth::Unknown)
    }
}

/// The rules in force over an endpoint. Only pods and Cilium's own Gateways have any.
/// `None` when so little is known of the pods that too many policies may select them.
pub fn rules_over<'a>(world: World<'a>, endpoint: &Endpoint<'_>) -> Option<Vec<Applied<'a>>> {
    let mut applied = written_rules_over(world, endpoint)?;
    for one in &mut applied {
        one.selects = one.selects.min(setup::enforces(world, one.policy));
    }
    applied.retain(|one| !one.selects.is_no());
    Some(applied)
}

/// As [`rules_over`], with those of policies that are not in force.
pub fn written_rules_over<'a>(
    world: World<'a>,
    endpoint: &Endpoint<'_>,
) -> Option<Vec<Applied<'a>>> {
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
            if !selects.is_no() {
                applied.push(Applied {
                    policy,
                    rule,
                    selects,
                });
            }
        }
    }
    Some(applied)
}

/// The policies that may select these pods. None is left out, as any of them may be what allows.
fn policies_near<'a>(world: World<'a>, pods: &Pods<'_>) -> Option<Vec<&'a Node>> {
    // No index narrows down the policies over unknown pods, and a review must not grow with them.
    const MOST_SCANNED: usize = 128;
    let graph = world.graph;
    let mut policies = Vec::new();
    for &kind in NETWORK_POLICIES.iter().filter(|kind| graph.has_any(**kind)) {
        let scope = pods
            .namespace
            .filter(|_| kind.scope() == KindScope::Namespaced);
        let knows_scope = scope.is_some() || kind.scope() == KindScope::Cluster;
        match scope {
            _ if knows_scope && !pods.has_more_labels => {
                policies.extend(graph.selecting(kind, scope, &pods.labels));
            }
            Some(namespace) if graph.count(kind, Tag::SelectsIn(namespace)) <= MOST_SCANNED => {
                policies.extend(graph.in_namespace(kind, namespace));
            }
            None if graph.len(kind) <= MOST_SCANNED => policies.extend(graph.all(kind)),
            _ => return None,
        }
    }
    policies.sort_by_key(|policy| &policy.key);
    policies.dedup_by_key(|policy| &policy.key);
    Some(policies)
}

/// Whether no policy that is not in the graph can select pods in this namespace.
pub fn knows_policies(world: World<'_>, namespace: Option<&str>) -> bool {
    knows_ordinary_policies(world, namespace) && knows_tiers(world)
}

fn knows_ordinary_policies(world: World<'_>, namespace: Option<&str>) -> bool {
    let knows = |kind: Kind| match namespace {
        Some(namespace) => world.graph.knows_all_in(kind, namespace),
        None => world.graph.knows_all(kind),
    };
    let knows_ciliums =
        || knows(Kind::CiliumNetworkPolicy) && knows(Kind::CiliumClusterwideNetworkPolicy);
    knows(Kind::NetworkPolicy) && (knows_ciliums() || setup::enforcer(world) == Enforcer::Other)
}

/// Few clusters have these kinds, so only a cluster with their CRD can hide one.
fn knows_tiers(world: World<'_>) -> bool {
    let Some(crds) = &world.catalog.cluster else {
        return true;
    };
    let mut kinds = NETWORK_POLICIES
        .iter()
        .filter(|kind| kind.group() == TIERS_GROUP);
    kinds.all(|kind| world.graph.knows_all(*kind) || crds.get(TIERS_GROUP, kind.name()).is_none())
}

/// What judges the connections of one endpoint in one direction.
pub struct Fence<'a> {
    pub direction: Direction,
    /// By tier, and then by priority. Each has something to say in this direction.
    pub rules: Vec<Applied<'a>>,
    pub doubts: Doubts,
}

/// What may decide a connection besides the rules that are known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Doubts {
    /// Some policy of the admin tier may be missing, and that can change any answer.
    pub has_unknown_tiers: bool,
    pub has_unknown_policies: bool,
    /// Cilium may be set to drop nothing.
    pub is_idle: bool,
    /// Cilium may be set to close the pods that no policy selects.
    pub is_always_on: bool,
}

impl<'a> Fence<'a> {
    pub fn of(world: World<'a>, endpoint: &Endpoint<'_>, direction: Direction) -> Self {
        let mut fence = Self {
            direction,
            rules: Vec::new(),
            doubts: Doubts::default(),
        };
        if !endpoint.has_policy() {
            return fence;
        }
        let rules = rules_over(world, endpoint);
        let namespace = endpoint.pods().and_then(|pods| pods.namespace);
        let mode = setup::policy_mode(world);
        fence.doubts = Doubts {
            has_unknown_tiers: rules.is_none() || !knows_tiers(world),
            has_unknown_policies: !knows_ordinary_policies(world, namespace),
            is_idle: mode == setup::PolicyMode::Idle,
            is_always_on: mode == setup::PolicyMode::AlwaysOn,
        };
        fence.rules = rules.unwrap_or_default();
        fence.rules.retain(|applied| {
            let side = applied.rule.side(direction);
            let is_silent =
                side.entries.is_empty() && side.closes.is_no() && applied.hides_entries().is_no();
            let is_ignored = side.is_unlisted && setup::enforcer(world) == Enforcer::Other;
            !is_silent && !is_ignored
        });
        fence
            .rules
            .sort_by_key(|applied| (applied.tier(), applied.priority()));
        fence
    }

    /// As if the policies that are seen were all there are, and Cilium in its default mode.
    pub fn as_seen(&self) -> Self {
        Self {
            direction: self.direction,
            rules: self.rules.clone(),
            doubts: Doubts::default(),
        }
    }

    /// Whether traffic with `other` passes. `matches` says what an entry is about, and is asked in
    /// the order of the rules.
    pub fn passes<L: Logic>(
        &self,
        other: &Endpoint<'_>,
        mut matches: impl FnMut(Applied<'a>, &'a PolicyEntry) -> L,
    ) -> L {
        if self.doubts.has_unknown_tiers {
            return Truth::Unknown.into();
        }
        let admin = self.ranked(Tier::Admin, &mut matches);
        let pool = self.pooled(&mut matches);
        let baseline = self.ranked(Tier::Baseline, &mut matches);

        // A node's own connections to its pods, such as probes, pass a closed side.
        let is_from_host =
            self.direction == Direction::Ingress && matches!(other, Endpoint::Entity(Entity::Host));
        let by_default = match is_from_host {
            true => Truth::Yes.into(),
            false => first_match(&baseline, Truth::Yes.into()).both(&(!pool.closed).into()),
        };
        let ordinary = pool
            .allowed
            .either(&by_default)
            .both(&pool.denied.opposite());
        first_match(&admin, ordinary).either(&doubt(self.doubts.is_idle).into())
    }

    fn of_tier(&self, tier: Tier) -> impl Iterator<Item = Applied<'a>> {
        self.rules
            .iter()
            .copied()
            .filter(move |applied| applied.tier() == tier)
    }

    fn pooled<L: Logic>(
        &self,
        matches: &mut impl FnMut(Applied<'a>, &'a PolicyEntry) -> L,
    ) -> Pool<L> {
        let unseen = doubt(self.doubts.has_unknown_policies);
        let hidden = self
            .of_tier(Tier::Ordinary)
            .map(|applied| applied.hides_entries());
        let unknown_entries = unseen.max(Truth::any(hidden));
        let mut pool = Pool {
            allowed: L::from(unknown_entries),
            denied: L::from(unknown_entries),
            closed: unseen.max(doubt(self.doubts.is_always_on)),
        };
        for applied in self.of_tier(Tier::Ordinary) {
            let side = applied.rule.side(self.direction);
            pool.closed = pool.closed.max(applied.selects.min(side.closes));
            for entry in &side.entries {
                let applies = matches(applied, entry).both(&weight(applied, entry).into());
                match entry.effect {
                    Effect::Allow => pool.allowed = pool.allowed.either(&applies),
                    Effect::Deny | Effect::Pass => pool.denied = pool.denied.either(&applies),
                }
            }
        }
        pool
    }

    fn ranked<L: Logic>(
        &self,
        tier: Tier,
        matches: &mut impl FnMut(Applied<'a>, &'a PolicyEntry) -> L,
    ) -> Vec<Ranked<L>> {
        let mut ranked = Vec::new();
        for applied in self.of_tier(tier) {
            let mut entries = Vec::new();
            for entry in &applied.rule.side(self.direction).entries {
                let applies = matches(applied, entry).both(&applied.selects.into());
                entries.push((applies, entry.effect));
            }
            if !applied.hides_entries().is_no() {
                let unknown = [Effect::Allow, Effect::Deny].map(|it| (Truth::Unknown.into(), it));
                entries.splice(..0, unknown);
            }
            ranked.push(Ranked {
                priority: applied.priority(),
                entries,
            });
        }
        // One that may come anywhere leaves the order of all open.
        if ranked.iter().any(|policy| policy.priority.is_none()) {
            ranked.iter_mut().for_each(|policy| policy.priority = None);
        }
        ranked
    }
}

/// How surely an entry that matches takes effect. Rules above layer 4 may still turn a request away.
pub fn weight(applied: Applied<'_>, entry: &PolicyEntry) -> Truth {
    if entry.inspects && entry.effect == Effect::Allow {
        applied.selects.min(Truth::Unknown)
    } else {
        applied.selects
    }
}

fn doubt(is_possible: bool) -> Truth {
    Truth::from(is_possible).min(Truth::Unknown)
}

/// What the policies of the ordinary tier say together.
struct Pool<L> {
    allowed: L,
    denied: L,
    closed: Truth,
}

/// A policy of the admin or the baseline tier.
struct Ranked<L> {
    priority: Option<i64>,
    /// Whether each applies, and what it then does.
    entries: Vec<(L, Effect)>,
}

/// The answer of a tier in which the first match decides. `below` is that of the tiers after it.
fn first_match<L: Logic>(policies: &[Ranked<L>], below: L) -> L {
    let mut rest = below.clone();
    for equals in policies.chunk_by(|a, b| a.priority == b.priority).rev() {
        rest = match equals {
            [only] => only.answer(&rest, &below),
            _ => in_any_order(equals, &rest, &below),
        };
    }
    rest
}

/// Policies of equal priority have no defined order, so those that match must agree.
fn in_any_order<L: Logic>(policies: &[Ranked<L>], rest: &L, below: &L) -> L {
    let (yes, no) = (L::from(Truth::Yes), L::from(Truth::No));
    let mut none_drops = yes.clone();
    let mut one_passes = no.clone();
    let mut one_matches = no.clone();
    for policy in policies {
        none_drops = none_drops.both(&policy.answer(&yes, below));
        one_passes = one_passes.either(&policy.answer(&no, below));
        for (applies, _) in &policy.entries {
            one_matches = one_matches.either(applies);
        }
    }
    let at_worst = none_drops.both(&one_matches.either(rest));
    let at_best = one_passes.either(&one_matches.opposite().both(rest));
    L::from(Truth::Unknown).choose(&at_worst, &at_best)
}

impl<L: Logic> Ranked<L> {
    /// `rest` is the answer where no entry matches, and `below` where one passes the connection on.
    fn answer(&self, rest: &L, below: &L) -> L {
        let mut answer = rest.clone();
        for (applies, effect) in self.entries.iter().rev() {
            let outcome = match effect {
                Effect::Allow => Truth::Yes.into(),
                Effect::Deny => Truth::No.into(),
                Effect::Pass => below.clone(),
            };
            answer = applies.choose(&outcome, &answer);
        }
        answer
    }
}
