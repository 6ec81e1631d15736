//! Ingresses under ingress-nginx, as in its `internal/ingress/controller` and its template.
//!
//! All Ingresses of a host merge into one server, whose locations nginx then picks among.

pub mod annotations;
mod canary;
mod entries;
mod servers;

use self::annotations::Defaults;
use self::canary::Canaries;
use self::entries::Builder;
use super::parts::{ClassMember, Doors};
use crate::engine::graph::World;
use crate::engine::graph::nodes::ingress_annotations::NGINX;
use crate::engine::model::hostname::HostPattern;

pub fn fill<'a>(world: World<'a>, members: &[ClassMember<'a>], doors: &mut Doors<'a>) {
    let mut members = members.to_vec();
    // The oldest comes first, and then the greater namespace and name.
    members.sort_by_key(|it| {
        (
            it.node.created.is_none(),
            &it.node.created,
            std::cmp::Reverse(it.node.key.short_name()),
        )
    });
    let is_canary = |it: &ClassMember<'_>| it.annotated(NGINX).flag("canary") == Some(true);
    let (canaries, mains): (Vec<_>, Vec<_>) = members.into_iter().partition(is_canary);
    let servers = servers::of(&mains);
    let canaries = Canaries::of(&canaries, &servers);
    let defaults = Defaults::of(world);
    for (host, server) in &servers {
        let builder = Builder {
            world,
            host,
            server,
            canaries: &canaries,
            defaults: &defaults,
        };
        // A host that has a server of its own is nobody's alias.
        let is_free = |name: &HostPattern| !servers.contains_key(name);
        let aliases = server.aliases().filter(is_free);
        let names: Vec<_> = aliases.chain([host.clone()]).collect();
        for (door, is_https) in [(&mut doors.http, false), (&mut doors.https, true)] {
            let entries = builder.entries(is_https);
            for name in &names {
                door.sites.of(name).extend(entries.iter().cloned());
            }
            if let Some((name, entry)) =
                builder.www_redirect(is_https).filter(|(it, _)| is_free(it))
            {
                door.sites.of(&name).push(entry);
            }
        }
    }
}
