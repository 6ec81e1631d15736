//! Envoy Gateway's policies that are in force on a listener or a rule, as guards and obstacles.

use super::access::{Access, Guard};
use super::table::{Handling, Obstacle, Written};
use crate::engine::graph::acceptance::{self, ObjectPart};
use crate::engine::graph::controller::Controller;
use crate::engine::graph::links::fleet::{class_of, proxy_setting};
use crate::engine::graph::links::targets::policies_on;
use crate::engine::graph::node::oldest;
use crate::engine::graph::nodes::authorization::Authorization;
use crate::engine::graph::nodes::guard::GuardKind;
use crate::engine::graph::nodes::listener::{Listener, Protocol};
use crate::engine::graph::nodes::policy_settings::PolicySettings;
use crate::engine::graph::{Node, World};
use crate::engine::model::kind::Kind;
use crate::engine::model::lookup::Lookup;
use crate::engine::model::truth::Truth;

/// An object, or a section of it, that a policy can target.
pub type AttachedAt<'a> = (&'a Node, Option<&'a str>);

/// Those of a listener, the most specific first.
pub fn levels_of<'a>(
    gateway: &'a Node,
    owner: &'a Node,
    listener: &'a Listener,
) -> Vec<AttachedAt<'a>> {
    let mut levels = vec![(owner, Some(listener.name())), (owner, None)];
    levels.extend((owner.key != gateway.key).then_some((gateway, None)));
    levels
}

struct InForce<'a> {
    policy: &'a Node,
    /// One on the same target that may have been created first.
    rival: Option<&'a Node>,
}

/// The oldest on the most specific level that has any.
fn in_force<'a>(world: World<'a>, kind: Kind, levels: &[AttachedAt<'a>]) -> Option<InForce<'a>> {
    if !world.graph.has_any(kind) {
        return None;
    }
    levels.iter().find_map(|(target, section)| {
        let policies = policies_on(world, kind, target, *section);
        let policy = oldest(policies.iter().copied())?;
        let may_be_older = |it: &&Node| it.key != policy.key && it.precedes(policy);
        let rival = policies.into_iter().find(may_be_older);
        Some(InForce { policy, rival })
    })
}

/// What a ClientTrafficPolicy and the proxies' Service ask of every client of a listener.
pub fn guards_of_listener<'a>(
    world: World<'a>,
    gateway: &'a Node,
    levels: &[AttachedAt<'a>],
    protocol: Protocol,
) -> Vec<Guard<'a>> {
    let mut guards = Vec::new();
    let policy = in_force(world, Kind::ClientTrafficPolicy, levels).map(|it| it.policy);
    if let Some(policy) = policy.filter(|_| protocol == Protocol::Https)
        && let Some(PolicySettings::Client(client)) = policy.policy_settings()
    {
        let written = Written::in_spec(policy, "tls").field("clientValidation");
        guards.extend(Guard::new(
            GuardKind::ClientCertificate,
            client.requires_certificate,
            written,
        ));
    }
    let fleet = proxy_setting(world, gateway, |proxy| proxy.fleet.as_ref()).found();
    if let Some(exposure) = fleet.and_then(|fleet| fleet.exposure.as_ref()) {
        let written = match proxy_named_by(world, gateway) {
            Some(proxy) => Written::in_spec(proxy, "provider")
                .field("kubernetes")
                .field("envoyService"),
            None => Written::in_spec(gateway, "gatewayClassName"),
        };
        guards.extend(Guard::of_ranges(exposure.clients.as_ref(), written));
    }
    guards
}

fn proxy_named_by<'a>(world: World<'a>, gateway: &'a Node) -> Option<&'a Node> {
    let mut owners = [gateway]
        .into_iter()
        .chain(class_of(world, gateway).found());
    owners.find_map(|owner| {
        world
            .find(owner.parameters().found()?.proxy.as_ref())
            .found()
    })
}

/// `own` are the levels of the rule, and `outer` those of its listener.
pub fn apply<'a>(
    world: World<'a>,
    own: &[AttachedAt<'a>],
    outer: &[AttachedAt<'a>],
    handling: &mut Handling<'a>,
) {
    let route = handling.written.node;
    // The policies of a listener pass over the streams of TLS and UDP routes.
    if !matches!(
        route.kind(),
        Kind::HTTPRoute | Kind::GRPCRoute | Kind::TCPRoute
    ) {
        return;
    }
    let levels = own.iter().chain(outer);
    handling.may_have_more_guards |= levels
        .map(|(it, _)| it)
        .any(|it| may_have_unseen_policy(world, it));
    let security = layers(world, Kind::SecurityPolicy, own, outer, handling);
    handling.access = access(&security);
    if route.kind() == Kind::TCPRoute {
        return;
    }
    handling.guards.extend(logins(&security));
    let traffic = layers(world, Kind::BackendTrafficPolicy, own, outer, handling);
    let extensions = layers(world, Kind::EnvoyExtensionPolicy, own, outer, handling);
    for layers in [security, traffic, extensions] {
        for (depth, policy) in layers.iter().enumerate() {
            handling
                .obstacles
                .extend(failures(world, policy, depth == 0));
        }
    }
}

fn may_have_unseen_policy(world: World<'_>, target: &Node) -> bool {
    const KIND: Kind = Kind::SecurityPolicy;
    let namespace = &target.key.namespace;
    let mut policies = world
        .graph
        .in_namespace(KIND, namespace)
        .filter_map(Node::policy);
    !world.graph.knows_all_in(KIND, namespace) || policies.any(|it| it.has_unknown_target)
}

/// The policy in force, and then the one that it is merged into.
fn layers<'a>(
    world: World<'a>,
    kind: Kind,
    own: &[AttachedAt<'a>],
    outer: &[AttachedAt<'a>],
    handling: &mut Handling<'a>,
) -> Vec<&'a Node> {
    let mut found: Vec<_> = in_force(world, kind, own).into_iter().collect();
    let replaces = |it: &InForce<'_>| it.policy.policy().is_some_and(|it| !it.merges);
    if !found.iter().any(replaces) {
        found.extend(in_force(world, kind, outer));
    }
    for InForce { policy, rival } in found.iter().filter(|_| kind == Kind::SecurityPolicy) {
        if let Some(rival) = rival {
            let reason = format!(
                "{rival} has the same target, and only the one that was created first applies."
            );
            handling.obstacles.push(Obstacle::doubt(
                reason,
                Written::in_spec(policy, "targetRefs"),
            ));
        }
    }
    found.into_iter().map(|it| it.policy).collect()
}

/// Envoy Gateway answers 500 for the routes of a policy that it cannot build.
fn failures<'a>(world: World<'a>, policy: &'a Node, is_topmost: bool) -> Vec<Obstacle<'a>> {
    // What a policy names in vain may be replaced by the one above it, or be allowed to fail.
    let may_fail_open = policy.kind() == Kind::EnvoyExtensionPolicy
        || policy.security().is_some_and(|it| it.fails_open);
    let objections =
        acceptance::objections(world, Controller::EnvoyGateway, ObjectPart::Policy(policy));
    let mut obstacles: Vec<_> = objections.into_iter().map(Obstacle::from).collect();
    if may_fail_open || !is_topmost {
        obstacles
            .iter_mut()
            .for_each(|it| it.passes = Truth::Unknown);
    }
    obstacles
}

fn logins<'a>(layers: &[&'a Node]) -> Vec<Guard<'a>> {
    let mut stated = Vec::new();
    let mut guards = Vec::new();
    for policy in layers {
        for login in policy.security().into_iter().flat_map(|it| &it.logins) {
            if !stated.contains(&login.kind) {
                stated.push(login.kind);
                guards.extend(Guard::new(
                    login.kind,
                    login.is_required,
                    Written::in_spec(policy, login.field),
                ));
            }
        }
    }
    guards
}

fn access<'a>(layers: &[&'a Node]) -> Option<Access<'a>> {
    let of = |policy: &'a Node| {
        policy
            .security()
            .map_or(Lookup::Absent, |it| it.authorization.as_ref())
    };
    let topmost = layers.iter().find(|policy| !of(policy).is_absent())?;
    let written = Written::in_spec(topmost, "authorization");
    let blocks: Vec<Lookup<&Authorization>> = layers.iter().map(|policy| of(policy)).collect();
    let rules = first_stated(blocks.iter().map(|it| it.then(|it| it.rules.as_ref())));
    let default = first_stated(blocks.iter().map(|it| it.then(|it| it.allows_by_default)));
    let allows_the_rest = default.or_default_to(false).into();
    Some(match rules {
        Lookup::Found(rules) => Access::new(rules, allows_the_rest, written),
        Lookup::Absent => Access::new(&[], allows_the_rest, written),
        Lookup::Unknown => Access::new(&[], Truth::Unknown, written),
    })
}

fn first_stated<T>(mut values: impl Iterator<Item = Lookup<T>>) -> Lookup<T> {
    values.find(|it| !it.is_absent()).unwrap_or(Lookup::Absent)
}
