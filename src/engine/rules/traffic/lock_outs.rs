//! Policies whose default deny takes away more than their authors meant to.

use super::POLICY_ENGINE;
use crate::engine::graph::CANDIDATES;
use crate::engine::graph::nodes::call::AddressForm;
use crate::engine::graph::nodes::network_policy::{
    Direction, Effect, Entity, Peer, PolicyEntry, PolicyRule,
};
use crate::engine::graph::tag::Tag;
use crate::engine::model::kind::NETWORK_POLICIES;
use crate::engine::model::labels::Labels;
use crate::engine::model::net::Transport;
use crate::engine::rules::prelude::*;
use crate::engine::rules::report::Message;
use crate::engine::traffic::endpoint::{Endpoint, Pods, Port};
use crate::engine::traffic::fence::{Applied, knows_policies, rules_over};
use crate::engine::traffic::verdict::Flow;
use crate::engine::traffic::{pods, setup};

const CILIUM_POLICIES: &[Kind] = &[
    Kind::CiliumNetworkPolicy,
    Kind::CiliumClusterwideNetworkPolicy,
];
const DNS: Port = Port {
    number: 53,
    transport: Transport::Udp,
};

pub static CHECKS: &[Check] = &[
    Check::across(&DNS_BLOCKED, NETWORK_POLICIES, dns_blocked),
    Check::across(&API_SERVER_BLOCKED, NETWORK_POLICIES, api_server_blocked),
    Check::across(
        &FQDN_WITHOUT_DNS_RULE,
        CILIUM_POLICIES,
        fqdn_without_dns_rule,
    ),
    Check::across(&DENY_CLOSES_ALL, CILIUM_POLICIES, deny_closes_all),
];

/// The rules of a policy that turn default deny on for egress.
fn closing_egress(policy: &Node) -> impl Iterator<Item = &PolicyRule> {
    let rules = policy.policy_rules().iter().take(CANDIDATES);
    rules.filter(|rule| rule.egress.closes.is_yes())
}

fn allowing(entries: &[PolicyEntry]) -> impl Iterator<Item = &PolicyEntry> {
    entries
        .iter()
        .filter(|entry| entry.effect == Effect::Allow && !entry.peers.is_empty())
}

fn allowed_peers(rule: &PolicyRule) -> impl Iterator<Item = &Peer> {
    allowing(&rule.egress.entries).flat_map(|entry| &entry.peers)
}

/// Of the policies that close a side, one gets the finding: the first of those that allow the most.
fn is_the_one_to_tell(linked: &Linked<'_>, pods: &Pods<'_>) -> bool {
    let over = rules_over(linked.world, &Endpoint::Pods(pods.clone()));
    let rank =
        |policy: &Node| !closing_egress(policy).any(|rule| allowed_peers(rule).next().is_some());
    let own = (rank(linked.node), &linked.node.key);
    let closes =
        |applied: &&Applied<'_>| applied.selects.is_yes() && applied.rule.egress.closes.is_yes();
    over.iter()
        .flatten()
        .filter(closes)
        .all(|other| own <= (rank(other.policy), &other.policy.key) || linked.is(other.policy))
}

static DNS_BLOCKED: Rule = Rule {
    id: "traffic/dns-blocked",
    severity: Severity::Warning,
    summary: "A policy turns default deny on for egress, and no policy lets its pods ask the \
        cluster's DNS.",
    effect: "Every lookup times out, so the destinations that are allowed cannot be found by \
        name either.",
    fix: "Allow egress on port 53, UDP and TCP, to the pods `k8s-app: kube-dns` in `kube-system`.",
    upstream: POLICY_ENGINE,
};

/// Whether a pod surely reaches no DNS server: not the cluster's, and none on its node or outside.
fn has_no_dns<'a>(world: World<'a>, pods: &Pods<'a>) -> bool {
    let from = Endpoint::Pods(pods.clone());
    let service = world.graph.get(&setup::dns_service()).found();
    let mut servers: Vec<_> = service
        .into_iter()
        .flat_map(|service| pods::answering(world, service))
        .collect();
    let is_denied = |to: Endpoint<'a>| {
        Flow {
            from: &from,
            to: &to,
            port: DNS,
        }
        .judge(world, Direction::Egress)
        .passes
        .is_no()
    };
    if servers.is_empty() {
        // Distributions differ in where their servers run and in how they are labelled.
        servers.push(Pods::imagined(Some("kube-system"), Labels::default()));
        servers.push(Pods::imagined(Some("openshift-dns"), Labels::default()));
    }
    let names_port_for_others =
        |applied: &Applied<'_>| allowing(&applied.rule.egress.entries).any(is_for_another_resolver);
    servers.into_iter().map(Endpoint::Pods).all(is_denied)
        && rules_over(world, &from).is_some_and(|rules| !rules.iter().any(names_port_for_others))
}

/// An entry for port 53 itself, to a resolver on the node or in the network, or to a node's cache.
fn is_for_another_resolver(entry: &PolicyEntry) -> bool {
    let is_resolver = |peer: &Peer| match peer {
        Peer::Cidr { cidr, .. } => cidr.prefix_len() > 0,
        Peer::Pods(selector) => selector
            .required_labels()
            .any(|(_, value)| value.contains("dns") && !matches!(value, "kube-dns" | "coredns")),
        Peer::Entity(entity) => *entity == Entity::Host,
        _ => false,
    };
    entry.ports.iter().any(|ports| ports.is_exactly(DNS.number))
        && entry.peers.iter().any(is_resolver)
}

fn dns_blocked<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let world = linked.world;
    for rule in closing_egress(linked.node) {
        let has_named_peers = allowed_peers(rule).any(|peer| {
            !matches!(
                peer,
                Peer::Cidr { .. }
                    | Peer::Entity(Entity::ApiServer | Entity::Host | Entity::RemoteNode)
            )
        });
        let mut selected = pods::sample_or_imagine(world, &rule.pods);
        selected.retain(|pods| {
            pods.workload()
                .is_none_or(|workload| workload.uses_cluster_dns)
        });
        // The DNS servers do not ask themselves.
        selected.retain(|pods| pods.labels.get("k8s-app") != Lookup::Found("kube-dns"));
        let cut_off: Vec<_> = selected
            .iter()
            .filter(|pods| has_no_dns(world, pods))
            .collect();
        // One pod with no way out at all may be meant so. A whole namespace hardly is.
        let is_blanket = !rule.pods.requires_a_label() && cut_off.len() == selected.len();
        let needs_names = |pods: &&Pods<'_>| {
            has_named_peers
                || is_blanket
                || pods.workload().is_some_and(|workload| {
                    workload
                        .calls
                        .iter()
                        .any(|it| it.form != AddressForm::Possible)
                })
        };
        if let Some(pods) = cut_off
            .into_iter()
            .find(|pods| needs_names(pods) && is_the_one_to_tell(linked, pods))
        {
            let message = format!(
                "this turns default deny on for the egress of {pods}, and no policy allows DNS, \
                 so no name would resolve there"
            );
            let help = match world.graph.has_tagged(
                Kind::CiliumLocalRedirectPolicy,
                Tag::RefersTo(&setup::dns_service()),
            ) {
                true => "Allow port 53 to the pods that a local redirect policy sends kube-dns to",
                false => "Allow port 53, UDP and TCP, to the pods k8s-app: kube-dns in kube-system",
            };
            report.add(rule.egress.place, about_pods(message, pods).help(help));
        }
    }
}

fn about_pods(text: impl Into<Message>, pods: &Pods<'_>) -> Message {
    match pods.owner {
        Some(owner) => text.about(&owner.key),
        None => text.into(),
    }
}

static API_SERVER_BLOCKED: Rule = Rule {
    id: "traffic/api-server-blocked",
    severity: Severity::Warning,
    summary: "A policy turns default deny on for the egress of pods whose service account has a \
        role, and none lets them reach the API server.",
    effect: "Controllers and operators time out at start, and stop reconciling.",
    fix: "Allow egress to the entity `kube-apiserver`. A CIDR or `ipBlock` does not match an API \
        server that runs on a node.",
    upstream: POLICY_ENGINE,
};

/// The binding that gives these pods' service account a role.
fn binding_of<'a>(world: World<'a>, pods: &Pods<'_>) -> Option<&'a Node> {
    let account = pods
        .workload()?
        .service_account
        .as_deref()
        .filter(|account| *account != "default")?;
    let tag = Tag::Binds {
        namespace: pods.namespace?,
        account,
    };
    [Kind::RoleBinding, Kind::ClusterRoleBinding]
        .into_iter()
        .find_map(|kind| world.graph.tagged(kind, tag).next())
}

fn api_server_blocked<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let world = linked.world;
    if !world.graph.has_any(Kind::RoleBinding) && !world.graph.has_any(Kind::ClusterRoleBinding) {
        return;
    }
    // Policy sees the server's own port, which is 6443 on many distributions.
    let slices = world.graph.tagged(
        Kind::EndpointSlice,
        Tag::RefersTo(&Key::new(Kind::Service, "default", "kubernetes")),
    );
    let mut ports: Vec<_> = slices
        .filter_map(Node::endpoint_slice)
        .flat_map(|slice| &slice.ports)
        .map(|(_, number)| *number)
        .collect();
    if ports.is_empty() {
        ports = vec![443, 6443, 8443];
    }
    let to = Endpoint::Entity(Entity::ApiServer);
    for rule in closing_egress(linked.node) {
        for pods in pods::sample(world, &rule.pods) {
            let from = Endpoint::Pods(pods.clone());
            let is_denied = |number: &i64| {
                Flow {
                    from: &from,
                    to: &to,
                    port: Port::tcp(*number),
                }
                .denial(world)
                .is_some()
            };
            if let Some(binding) = binding_of(world, &pods)
                && ports.iter().all(is_denied)
                && is_the_one_to_tell(linked, &pods)
            {
                let message = format!(
                    "{pods} has a role through {binding}, but this turns default deny on for its \
                     egress and no policy lets it reach the API server"
                )
                .help(
                    "Allow the API server's own port, and not the Service's. Under Cilium that \
                     takes the entity kube-apiserver, as a CIDR does not match a node",
                );
                report.add(
                    rule.egress.place,
                    about_pods(message, &pods).about(&binding.key),
                );
                break;
            }
        }
    }
}

static FQDN_WITHOUT_DNS_RULE: Rule = Rule {
    id: "traffic/fqdn-without-dns-rule",
    severity: Severity::Warning,
    summary: "A policy has `toFQDNs`, and no policy sends its pods' lookups through Cilium's DNS \
        proxy.",
    effect: "Cilium learns the addresses of a name only from answers that it sees, so the entry \
        never matches.",
    fix: "Add `rules: {dns: [{matchPattern: \"*\"}]}` to the entry that allows port 53.",
    upstream: POLICY_ENGINE,
};

fn fqdn_without_dns_rule<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let world = linked.world;
    let sees_dns = |rule: &PolicyRule| rule.egress.entries.iter().any(|entry| entry.sees_dns);
    let may_see_dns = |applied: &Applied<'_>| {
        sees_dns(applied.rule)
            || applied
                .policy
                .network_policy()
                .is_some_and(|policy| !policy.is_whole)
    };
    let is_unseen = |pods: &Pods<'a>| {
        knows_policies(world, pods.namespace)
            && rules_over(world, &Endpoint::Pods(pods.clone()))
                .is_some_and(|rules| !rules.iter().any(may_see_dns))
    };
    for rule in linked.node.policy_rules().iter().take(CANDIDATES) {
        if allowed_peers(rule).any(|peer| *peer == Peer::Outside { is_by_name: true })
            && !sees_dns(rule)
            && let Some(pods) = pods::sample_or_imagine(world, &rule.pods)
                .into_iter()
                .find(is_unseen)
        {
            let message = format!(
                "no policy for {pods} has a dns rule, so Cilium would never learn the addresses of \
            these toFQDNs names"
            )
            .help("Add rules: {dns: [{matchPattern: \"*\"}]} to the entry for port 53");
            report.add(rule.egress.place, about_pods(message, &pods));
        }
    }
}

static DENY_CLOSES_ALL: Rule = Rule {
    id: "traffic/deny-closes-all",
    severity: Severity::Warning,
    summary: "A rule has only denying entries in one direction, and selects pods that no other \
        policy restricts.",
    effect: "Any entry turns default deny on, so those pods lose all traffic in that direction, \
        and not only what is denied.",
    fix: "Set `enableDefaultDeny` to false for that direction.",
    upstream: POLICY_ENGINE,
};

/// It names what to deny and allows nothing. One that denies everyone means to close the side.
fn only_denies(entries: &[PolicyEntry]) -> bool {
    let denies_everything = |entry: &PolicyEntry| {
        entry.peers.is_empty()
            || entry.peers.contains(&Peer::Anyone)
                && entry.ports.iter().all(|ports| ports.is_every())
    };
    !entries.is_empty()
        && entries
            .iter()
            .all(|entry| entry.effect == Effect::Deny && !denies_everything(entry))
}

fn deny_closes_all<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let world = linked.world;
    for rule in linked.node.policy_rules().iter().take(CANDIDATES) {
        for direction in Direction::BOTH {
            let side = rule.side(direction);
            if !side.closes.is_yes() || !only_denies(&side.entries) {
                continue;
            }
            let is_meant = |other: &Applied<'_>| {
                let side = other.rule.side(direction);
                allowing(&side.entries).next().is_some()
                    || !side.closes.is_no() && !only_denies(&side.entries)
            };
            let is_open_otherwise = |pods: &Pods<'a>| {
                knows_policies(world, pods.namespace)
                    && rules_over(world, &Endpoint::Pods(pods.clone()))
                        .is_some_and(|rules| !rules.iter().any(is_meant))
            };
            if let Some(pods) = pods::sample_or_imagine(world, &rule.pods)
                .into_iter()
                .find(is_open_otherwise)
            {
                let message = format!(
                    "a denying entry turns default deny on too, so {pods} would lose all \
                     {direction}"
                )
                .help(format!("Add enableDefaultDeny: {{{direction}: false}}"));
                report.add(side.place, about_pods(message, &pods));
            }
        }
    }
}
