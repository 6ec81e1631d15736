//! Ingresses under Cilium, as in its `operator/pkg/model` and its documentation.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::parts::{ClassMember, Doors, LAST, Lane, to_https};
use crate::engine::graph::World;
use crate::engine::graph::controller::Controller;
use crate::engine::graph::nodes::ingress::{IngressPath, PathType};
use crate::engine::graph::nodes::ingress_annotations::CILIUM;
use crate::engine::model::behaviour::{Anchoring, RuleOrder};
use crate::engine::model::hostname::HostPattern;
use crate::engine::traffic::routing::conditions::{Conditions, ValueTest};
use crate::engine::traffic::routing::rank::{self, WrittenOrder};
use crate::engine::traffic::routing::table::{Handling, Obstacle, RoutingEntry, Written};

/// Cilium sets no status, and this is Envoy's own.
const TO_HTTPS: i64 = 301;

pub fn fill<'a>(world: World<'a>, members: &[ClassMember<'a>], doors: &mut Doors<'a>) {
    let profile = world.profile(Controller::Cilium);
    let enforces_https = !profile.is_on("enforce-ingress-https", true).is_no();
    let default_mode = profile.switch("ingress-default-lb-mode").found();
    let mut owners = BTreeMap::<_, Vec<_>>::new();
    for member in members {
        for rule in &member.ingress.rules {
            owners.entry(&rule.host).or_default().push(&member.node.key);
        }
    }
    for &member in members {
        let mode = member
            .annotated(CILIUM)
            .text("loadbalancer-mode")
            .or(default_mode);
        for (host, path, lane) in member.paths() {
            let mut handling = handling(world, &lane);
            let mut sharing = owners.get(host).into_iter().flatten();
            if mode != Some("shared") && sharing.any(|it| **it != member.node.key) {
                let reason =
                    "Another Ingress has this host at an address of its own, and DNS decides.";
                handling.attachment = Some(Obstacle::doubt(reason, lane.written.clone()));
            }
            let conditions = Conditions::of_path(test(path));
            let rank = rank::rank(
                RuleOrder::RegexSecond,
                &conditions,
                &WrittenOrder::default(),
            );
            add(
                doors,
                member,
                host,
                RoutingEntry::new(conditions, rank, handling),
                enforces_https,
            );
        }
        if let Some(lane) = member.default_lane() {
            let entry = RoutingEntry::new(Conditions::any(), LAST, handling(world, &lane));
            add(doors, member, &HostPattern::default(), entry, false);
        }
    }
}

fn test(path: &IngressPath) -> ValueTest {
    match (path.path.clone(), path.path_type) {
        (None, _) => ValueTest::Unknown,
        (Some(text), PathType::Exact) => ValueTest::Exact(text),
        (Some(text), PathType::Prefix) => ValueTest::Segments(text),
        (Some(text), PathType::ImplementationSpecific) => ValueTest::regex(&text, Anchoring::Whole),
    }
}

fn handling<'a>(world: World<'a>, lane: &Lane<'a>) -> Handling<'a> {
    let mut handling = lane.forwarding(world);
    let annotated = lane.member.annotated(CILIUM);
    let passes_tls_on = is_enabled(lane.member, "tls-passthrough") == Some(true);
    let unread = annotated
        .variables()
        .chain(passes_tls_on.then_some("tls-passthrough"));
    handling
        .unread
        .extend(unread.map(|name| lane.member.unread(CILIUM, name)));
    handling
}

fn is_enabled(member: ClassMember<'_>, name: &str) -> Option<bool> {
    match member.annotated(CILIUM).text(name)? {
        "enabled" => Some(true),
        "disabled" => Some(false),
        _ => member.annotated(CILIUM).flag(name),
    }
}

fn add<'a>(
    doors: &mut Doors<'a>,
    member: ClassMember<'a>,
    host: &HostPattern,
    mut entry: RoutingEntry<'a>,
    enforces_https: bool,
) {
    // There is no certificate of Cilium's own, so a host with no `tls` has no HTTPS.
    if member.has_tls_for(host) {
        doors.https.sites.of(host).push(entry.clone());
        if is_enabled(member, "force-https").unwrap_or(enforces_https) {
            let written = Written::in_spec(member.node, "tls");
            Rc::make_mut(&mut entry.handling).answer = to_https(TO_HTTPS, written);
        }
    }
    doors.http.sites.of(host).push(entry);
}
