//! Ingresses as Kubernetes specifies them, for a controller that is not known.

use super::parts::{ClassMember, Doors, LAST, Lane};
use crate::engine::graph::World;
use crate::engine::graph::nodes::ingress::PathType;
use crate::engine::model::hostname::HostPattern;
use crate::engine::traffic::routing::conditions::{Conditions, ValueTest};
use crate::engine::traffic::routing::table::{Handling, Obstacle, RoutingEntry};

pub fn fill<'a>(world: World<'a>, members: &[ClassMember<'a>], doors: &mut Doors<'a>) {
    for member in members {
        for (host, path, lane) in member.paths() {
            let mut handling = handling(world, &lane);
            let is_exact = path.path_type == PathType::Exact;
            let test = match path.path.clone() {
                Some(text) if is_exact => ValueTest::Exact(text),
                Some(text) => ValueTest::Segments(text),
                None => ValueTest::Unknown,
            };
            if path.path_type == PathType::ImplementationSpecific && test.text() != Some("/") {
                let reason = "What an ImplementationSpecific path matches is up to the controller.";
                handling.attachment = Some(Obstacle::doubt(reason, lane.written.clone()));
            }
            // The longest path wins, and then an exact one.
            let length = test
                .text()
                .map_or(i64::MAX, |it| it.trim_end_matches('/').len() as i64);
            let rank = [length, is_exact.into(), 0, 0, 0, 0, 0, 0];
            doors.add(
                host,
                RoutingEntry::new(Conditions::of_path(test), rank, handling),
                member.has_tls_for(host),
            );
        }
        if let Some(lane) = member.default_lane() {
            let entry = RoutingEntry::new(Conditions::any(), LAST, handling(world, &lane));
            doors.add(
                &HostPattern::default(),
                entry,
                !member.ingress.tls.is_empty(),
            );
        }
    }
}

/// Nothing is known of what this controller's annotations do.
fn handling<'a>(world: World<'a>, lane: &Lane<'a>) -> Handling<'a> {
    let member = lane.member;
    let mut handling = lane.forwarding(world);
    let annotations = member.ingress.annotations.keys();
    handling
        .unread
        .extend(annotations.map(|(prefix, name)| member.unread(prefix, name)));
    handling
}
