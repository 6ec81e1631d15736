//! Saying which controllers were found, and from where.

use std::collections::HashSet;

use super::complain;
use crate::engine::snapshot::Snapshot;

/// On standard error, so that reports stay as scripts expect them.
pub fn announce<'a>(snapshots: impl IntoIterator<Item = &'a Snapshot>) {
    let mut said = HashSet::new();
    for world in snapshots.into_iter().map(Snapshot::world) {
        // What the user configured is no news.
        for found in world
            .sightings()
            .iter()
            .filter(|found| found.source.is_some())
        {
            let configured = world.versions.of(found.controller);
            let line = match configured.filter(|it| found.version.is_some_and(|own| own != *it)) {
                Some(version) => format!("found {found}; using the configured {version}"),
                None => format!("found {found}"),
            };
            if said.insert(line.clone()) {
                complain(line);
            }
        }
    }
}
