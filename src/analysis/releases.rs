//! The releases of controllers that a repository pins.

use std::slice;

use super::holdings::Holdings;
use crate::engine::model::release::Versions;
use crate::workspace::{PartKind, Workspace};

/// For each controller the configured release, or else the oldest that any build installs. A file
/// can reach several clusters, and must go on working in each.
pub fn oldest_releases(workspace: &Workspace, configured: Versions) -> Versions {
    let parts = workspace.parts.iter();
    let applied = parts.filter(|part| part.kind != PartKind::Parked);
    // Part by part, so that two clusters' versions of one object are both kept.
    let holdings: Vec<_> = applied.map(slice::from_ref).map(Holdings::of).collect();
    let definitions = holdings.iter().flat_map(|it| it.by_key.values()).flatten();
    let installations: Vec<_> = definitions.flat_map(|it| &it.node.installations).collect();
    Versions::from_each(|controller| {
        let own = installations
            .iter()
            .filter(|it| it.controller == controller);
        let oldest = own.filter_map(|it| it.version).min();
        configured.of(controller).or(oldest)
    })
}
