//! The questions that the graph answers without a scan, and which of them a node is an answer to.

use std::hash::BuildHasher;
use std::net::IpAddr;
use std::sync::LazyLock;

use foldhash::quality::RandomState;

use super::contested::{Claim, Demand, MOST_DEMANDS, demands};
use super::controller::Controller;
use super::edge::edges;
use super::node::{Content, Node};
use super::nodes::bgp::BgpConfig;
use super::nodes::call::Call;
use super::nodes::grant::Grant;
use super::nodes::network_policy::{Peer, PodSelector, PolicyRule};
use super::nodes::policy::Policy;
use super::nodes::route::Route;
use super::nodes::workload::is_indexed_label;
use crate::engine::model::key::Key;
use crate::engine::model::kind::Kind;
use crate::engine::model::labels::{Labels, Selector};

/// A key and its value. `None` stands for no label in particular.
pub type Label<'a> = Option<(&'a str, &'a str)>;

#[derive(Clone, Copy, Hash)]
pub enum Tag<'a> {
    /// Has an edge to this object.
    RefersTo(&'a Key),
    /// Has a reference that leaves its own namespace for this one.
    ReachesInto(&'a str),
    /// Can be selected, and is in this namespace with this label.
    Labelled(&'a str, Label<'a>),
    LabelledAnywhere((&'a str, &'a str)),
    /// A workload that may have any value for one of its labels.
    HasUnknownLabel,
    /// Selects objects that have this label, in this namespace or in several. A selector is filed
    /// under one of its labels: see [`choices_of`].
    Selects(Option<&'a str>, Label<'a>),
    /// The same for any value of this key, and under each key.
    SelectsByKey(Option<&'a str>, &'a str),
    /// A network policy of this namespace.
    SelectsIn(&'a str),
    /// A network policy or a Service that asks for this label, wherever and to whatever end. It is
    /// filed under one label of each selector.
    AsksFor((&'a str, &'a str)),
    /// A network policy that asks for certain pods of this namespace, as its subject or as peers.
    LooksInto(&'a str),
    /// A network policy with this DNS name in an egress entry.
    AllowsName(&'a str),
    /// A workload or a ConfigMap with the address of a Service in this namespace.
    CallsInto(&'a str),
    /// The same for a Service or an outside host of this name.
    CallsName(&'a str),
    /// A Service of this name, in any namespace.
    Named(&'a str),
    /// A policy that names this target and section.
    Targets(&'a Key, Option<&'a str>),
    /// A grant for objects of a kind and namespace, to objects of a kind, namespace and name.
    /// `None` is any.
    Grants {
        from: (Kind, Option<&'a str>),
        to: (Kind, Option<&'a str>, Option<&'a str>),
    },
    /// A GatewayClass of this controller.
    ServedBy(Controller),
    /// Says something of this controller's installation.
    Installs(Controller),
    /// A Gateway of this class, or a ListenerSet of this Gateway, with such a listener.
    Holds(&'a Key, Claim<'a>),
    /// A route under this parent that asks for this traffic.
    Demands(&'a Key, Demand<'a>),
    /// A route under this parent that has a hostname without a wildcard.
    NamesHost(&'a Key),
    /// A route under this parent with this wildcard, or with no hostname when it is empty.
    ServesBroadly(&'a Key, &'a str),
    /// An HTTPRoute or an Ingress with exactly this hostname.
    Serves(&'a str),
    IsLoadBalancer,
    /// Asks for this load balancer address.
    Requests(IpAddr),
    /// Gives a role to this service account.
    Binds {
        namespace: &'a str,
        account: &'a str,
    },
    BgpNodes(&'a Selector),
    BgpInstance(&'a str),
    BgpPeer {
        instance: &'a str,
        peer: &'a str,
    },
    /// Gives this instance an ASN.
    BgpAsn(&'a str),
}

impl Tag<'_> {
    /// What the index keeps in the tag's place. Two tags share one only by chance, since
    /// each process draws its own key.
    pub(super) fn digest(self) -> u64 {
        static KEY: LazyLock<RandomState> = LazyLock::new(RandomState::default);
        KEY.hash_one(self)
    }
}

/// Each known label, and `None` for selectors that require no label in particular.
pub fn labels_and_none(labels: &Labels) -> impl Iterator<Item = Label<'_>> {
    let known = labels.iter().filter_map(|(key, value)| Some((key, value?)));
    known.map(Some).chain([None])
}

pub fn tags_of(node: &Node) -> Vec<Tag<'_>> {
    let namespace = node.key.namespace.as_str();
    let mut tags = Vec::new();
    tags.extend(edges(node).into_iter().map(|edge| Tag::RefersTo(edge.to)));
    let referents = node
        .references
        .iter()
        .filter_map(|reference| reference.key.as_ref());
    let elsewhere = referents.filter(|key| key.namespace != namespace);
    tags.extend(elsewhere.map(|key| Tag::ReachesInto(&key.namespace)));
    add_labels(node, &mut tags);
    for (scope, labels) in selectors(node) {
        tags.extend(
            labels
                .into_iter()
                .map(|(key, _)| Tag::SelectsByKey(scope, key)),
        );
    }
    tags.extend(node.requested_addresses().map(Tag::Requests));
    let installations = node.installations.iter();
    tags.extend(installations.map(|it| Tag::Installs(it.controller)));
    match &node.content {
        Content::GatewayClass(class) => {
            let name = class.controller_name.as_deref().unwrap_or_default();
            tags.push(Tag::ServedBy(Controller::named(name)));
        }
        Content::Gateway(gateway) => add_claims(node, gateway.class.as_ref(), &mut tags),
        Content::ListenerSet(set) => add_claims(node, set.parent.key.as_ref(), &mut tags),
        Content::Route(route) => add_route(node, route, &mut tags),
        Content::Ingress(ingress) => {
            tags.extend(ingress.rules.iter().map(|it| Tag::Serves(it.host.as_str())));
        }
        Content::Grant(grant) => add_grant(namespace, grant, &mut tags),
        Content::Policy(policy) => add_policy(policy, &mut tags),
        Content::BgpConfig(config) => add_bgp(config, &mut tags),
        Content::Service(service) => {
            tags.push(Tag::Named(&node.key.name));
            tags.extend(service.exposure.as_ref().map(|_| Tag::IsLoadBalancer));
        }
        Content::Workload(workload) => {
            tags.extend(workload.calls.iter().flat_map(tags_of_call));
            tags.extend(
                workload
                    .outward_calls
                    .iter()
                    .map(|it| Tag::CallsName(&it.host)),
            );
            tags.extend(
                workload
                    .settings
                    .iter()
                    .map(|it| Tag::RefersTo(&it.config_map)),
            );
        }
        Content::Data(data) => {
            tags.extend(data.calls.iter().flat_map(|(_, call)| tags_of_call(call)))
        }
        Content::Webhooks(webhooks) => {
            tags.extend(webhooks.services.iter().map(|(key, _)| Tag::RefersTo(key)));
        }
        Content::LocalRedirect(redirect) => tags.extend(redirect.service.iter().map(Tag::RefersTo)),
        Content::Certificate(certificate) => {
            tags.extend(certificate.secret.iter().map(Tag::RefersTo))
        }
        Content::Issuer(issuer) => {
            tags.extend(
                issuer
                    .solvers
                    .iter()
                    .map(|solver| Tag::RefersTo(&solver.through)),
            );
        }
        Content::NetworkPolicy(_) => add_network_policy(node, &mut tags),
        Content::Binding(binding) => {
            tags.extend(
                binding
                    .accounts
                    .iter()
                    .map(|(namespace, account)| Tag::Binds { namespace, account }),
            );
        }
        _ => {}
    }
    tags
}

/// A selector needs all its labels, so any one of them finds it. The index files it under the one
/// of each list that has the fewest entries, which keeps a label that many share from finding all.
pub fn choices_of(node: &Node) -> Vec<Vec<Tag<'_>>> {
    let mut choices = Vec::new();
    for (scope, labels) in selectors(node) {
        let tags = labels.iter().map(|label| Tag::Selects(scope, Some(*label)));
        choices.push(match labels.is_empty() {
            true => vec![Tag::Selects(scope, None)],
            false => tags.collect(),
        });
        if node.service().is_some() {
            choices.push(labels.into_iter().map(Tag::AsksFor).collect());
        }
    }
    for selector in pod_selectors(node) {
        let labels = selector.required_labels().filter(is_indexed_label);
        choices.push(labels.map(Tag::AsksFor).collect());
    }
    choices
}

/// The labels that a selector requires, and the namespace that it stays in.
type Required<'a> = (Option<&'a str>, Vec<(&'a str, &'a str)>);

/// Those with which a node picks what it applies to.
fn selectors(node: &Node) -> Vec<Required<'_>> {
    let namespace = node.key.namespace.as_str();
    let mut selectors = Vec::new();
    match &node.content {
        Content::Service(service) => {
            if let Some(selector) = service.selector.as_ref().found() {
                let labels = selector.required_labels().filter(is_indexed_label);
                selectors.push((Some(namespace), labels.collect()));
            }
        }
        Content::NetworkPolicy(policy) => {
            for rule in &policy.rules {
                let labels = rule.pods.required_labels().filter(is_indexed_label);
                selectors.push((rule.pods.namespace.as_deref(), labels.collect()));
            }
        }
        Content::Policy(policy) => {
            for selector in &policy.selectors {
                let scope = (!selector.leaves_home()).then_some(namespace);
                selectors.push((scope, selector.labels.required_labels().collect()));
            }
        }
        _ => {}
    }
    selectors
}

/// The subjects and the peers of a network policy.
fn pod_selectors(node: &Node) -> Vec<&PodSelector> {
    let mut selectors = Vec::new();
    for rule in node.policy_rules() {
        selectors.push(&rule.pods);
        for peer in rule.peers() {
            if let Peer::Pods(selector) = peer {
                selectors.push(selector);
            }
        }
    }
    selectors
}

fn add_network_policy<'a>(node: &'a Node, tags: &mut Vec<Tag<'a>>) {
    tags.push(Tag::SelectsIn(&node.key.namespace));
    for selector in pod_selectors(node)
        .into_iter()
        .filter(|it| it.requires_a_label())
    {
        tags.extend(selector.only_namespace().map(Tag::LooksInto));
    }
    for entry in node
        .policy_rules()
        .iter()
        .flat_map(|rule| &rule.egress.entries)
    {
        tags.extend(entry.names.iter().map(|(_, name)| Tag::AllowsName(name)));
    }
    for peer in node.policy_rules().iter().flat_map(PolicyRule::peers) {
        if let Peer::Service(key) = peer {
            tags.push(Tag::RefersTo(key));
        }
    }
}

fn tags_of_call(call: &Call) -> [Tag<'_>; 3] {
    let service = &call.service;
    [
        Tag::RefersTo(service),
        Tag::CallsInto(&service.namespace),
        Tag::CallsName(&service.name),
    ]
}

fn add_labels<'a>(node: &'a Node, tags: &mut Vec<Tag<'a>>) {
    let is_found_across_namespaces = node.workload().is_some() || node.kind() == Kind::Service;
    if is_found_across_namespaces || node.kind().is_selectable() {
        let namespace = &node.key.namespace;
        tags.extend(labels_and_none(&node.labels).map(|label| Tag::Labelled(namespace, label)));
    }
    if is_found_across_namespaces {
        tags.extend(node.labels.iter().map(|label| match label {
            (key, Some(value)) => Tag::LabelledAnywhere((key, value)),
            (_, None) => Tag::HasUnknownLabel,
        }));
    }
}

fn add_claims<'a>(node: &'a Node, scope: Option<&'a Key>, tags: &mut Vec<Tag<'a>>) {
    if let Some(scope) = scope {
        let claims = node.listeners().iter().flat_map(Claim::held_by);
        tags.extend(claims.map(|claim| Tag::Holds(scope, claim)));
    }
}

fn add_route<'a>(node: &'a Node, route: &'a Route, tags: &mut Vec<Tag<'a>>) {
    let parents = route
        .parents()
        .iter()
        .filter_map(|parent| parent.key.as_ref());
    let demands = demands(node);
    let under = |parent| {
        demands
            .iter()
            .map(move |demand| Tag::Demands(parent, *demand))
    };
    tags.extend(parents.clone().flat_map(under).take(MOST_DEMANDS));
    if node.kind() == Kind::HTTPRoute {
        let names = route.host_patterns.iter().take(MOST_DEMANDS);
        tags.extend(names.map(|it| Tag::Serves(it.as_str())));
    }
    if let Some(names) = &route.hostnames {
        let wildcards = names
            .iter()
            .filter(|name| name.starts_with('*'))
            .map(|name| name.as_str());
        let broad = wildcards.chain(names.is_empty().then_some(""));
        let pairs = parents.clone().flat_map(|parent| {
            broad
                .clone()
                .map(move |name| Tag::ServesBroadly(parent, name))
        });
        tags.extend(pairs.take(MOST_DEMANDS));
    }
    // A hostname that is not known may be such a name.
    if route
        .hostnames
        .as_ref()
        .is_none_or(|names| names.iter().any(|name| !name.contains('*')))
    {
        tags.extend(parents.map(Tag::NamesHost));
    }
}

/// A tag for each pair that it allows, so that a lookup reads no grant.
fn add_grant<'a>(namespace: &'a str, grant: &'a Grant, tags: &mut Vec<Tag<'a>>) {
    for (from_kind, from_namespace) in &grant.from {
        let from = (*from_kind, from_namespace.as_deref());
        for (kind, name) in &grant.to {
            tags.push(Tag::Grants {
                from,
                to: (*kind, Some(namespace), name.as_deref()),
            });
            // A policy's selector starts by asking which namespaces are open to it.
            if kind.is_selectable() {
                tags.push(Tag::Grants {
                    from,
                    to: (*kind, None, None),
                });
            }
        }
    }
}

fn add_policy<'a>(policy: &'a Policy, tags: &mut Vec<Tag<'a>>) {
    for target in &policy.targets {
        tags.push(Tag::Targets(&target.key, target.section.as_deref()));
    }
}

fn add_bgp<'a>(config: &'a BgpConfig, tags: &mut Vec<Tag<'a>>) {
    tags.extend(config.nodes.as_ref().map(Tag::BgpNodes));
    for instance in &config.instances {
        tags.push(Tag::BgpInstance(&instance.name));
        if !instance.has_asn.is_no() {
            tags.push(Tag::BgpAsn(&instance.name));
        }
        for (_, peer) in &instance.peers {
            tags.push(Tag::BgpPeer {
                instance: &instance.name,
                peer,
            });
        }
    }
}
