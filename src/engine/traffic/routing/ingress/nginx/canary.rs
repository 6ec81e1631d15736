//! Canary Ingresses, which take some of the requests for a main Ingress's Service port.

use super::servers::Servers;
use crate::engine::graph::World;
use crate::engine::graph::nodes::ingress::{IngressBackend, PathType};
use crate::engine::graph::nodes::ingress_annotations::NGINX;
use crate::engine::model::behaviour::Anchoring;
use crate::engine::traffic::routing::conditions::{RequestPart, ValueTest};
use crate::engine::traffic::routing::ingress::parts::{ClassMember, Lane};
use crate::engine::traffic::routing::table::Share;

/// Each main backend that has a canary, with that canary.
pub struct Canaries<'a>(Vec<(&'a IngressBackend, Lane<'a>)>);

/// A condition, and where the requests go that meet it and no earlier one.
pub type Branch<'a> = (Option<(RequestPart, ValueTest)>, Vec<Share<'a>>);

impl<'a> Canaries<'a> {
    /// A canary needs a main Ingress with its host and path.
    pub fn of(canaries: &[ClassMember<'a>], servers: &Servers<'a>) -> Self {
        let mut pairs = Vec::new();
        for (host, path, lane) in canaries.iter().flat_map(|it| it.paths()) {
            let is_exact = path.path_type == PathType::Exact;
            let mut locations = servers.get(host).into_iter().flat_map(|it| &it.locations);
            let main = locations.find(|it| it.path == path.path && it.is_exact == is_exact);
            let main = main.and_then(|it| it.lane.as_ref()).map(|it| it.backend);
            pairs.extend(main.filter(|it| *it != lane.backend).map(|it| (it, lane)));
        }
        Self(pairs)
    }

    /// It follows the main Service port, on every path that leads there. Only the first counts.
    pub fn of_backend(&self, main: &IngressBackend) -> Option<&Lane<'a>> {
        self.0
            .iter()
            .find(|(it, _)| *it == main)
            .map(|(_, canary)| canary)
    }
}

/// The header decides first, then the cookie, and then the weight.
pub fn branches<'a>(world: World<'a>, main: &Lane<'a>, canary: &Lane<'a>) -> Vec<Branch<'a>> {
    let annotated = canary.member.annotated(NGINX);
    let only = |attribute: &RequestPart, test, lane: &Lane<'a>| {
        (Some((attribute.clone(), test)), vec![lane.share(world, 1)])
    };
    let always_or_never = |attribute: &RequestPart| {
        [("always", canary), ("never", main)]
            .map(|(word, lane)| only(attribute, ValueTest::Exact(word.into()), lane))
    };
    let mut branches = Vec::new();
    if let Some(header) = annotated.text("canary-by-header").map(RequestPart::header) {
        let by_value = annotated
            .text("canary-by-header-value")
            .map(|it| ValueTest::Exact(it.into()));
        let by_pattern = annotated
            .text("canary-by-header-pattern")
            .map(|it| ValueTest::regex(it, Anchoring::Anywhere));
        match by_value.or(by_pattern) {
            Some(test) => branches.push(only(&header, test, canary)),
            None => branches.extend(always_or_never(&header)),
        }
    }
    if let Some(cookie) = annotated.text("canary-by-cookie") {
        branches.extend(always_or_never(&RequestPart::Cookie(cookie.into())));
    }
    let total = annotated
        .number("canary-weight-total")
        .unwrap_or(100)
        .max(100);
    let weight = annotated
        .number("canary-weight")
        .unwrap_or(0)
        .clamp(0, total);
    let mut shares = vec![
        main.share(world, total - weight),
        canary.share(world, weight),
    ];
    shares.retain(|it| it.weight > 0);
    branches.push((None, shares));
    branches
}
