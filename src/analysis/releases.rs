//! The releases of controllers that a repository pins.

use crate::engine::model::release::Versions;
use crate::workspace::{PartKind, Workspace};

/// For each controller the configured release, or else the oldest that any build installs. A file
/// can reach several clusters, and must go on working in each.
pub fn oldest_releases(workspace: &Workspace, configured: Versions) -> Versions {
    let parts = workspace.parts.iter();
    let applied = parts.filter(|part| part.kind != PartKind::Parked);
    let members = applied.flat_map(|part| &part.members);
    let nodes = members.filter_map(|member| member.object.node.as_deref());
    let installations: Vec<_> = nodes.flat_map(|node| &node.installations).collect();
    Versions::from_each(|controller| {
        let own = installations
            .iter()
            .filter(|it| it.controller == controller);
        let oldest = own.filter_map(|it| it.version).min();
        configured.of(controller).or(oldest)
    })
}
