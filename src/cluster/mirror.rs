//! The cluster's CRDs and neighbours in a snapshot: read once, or kept up to date by watches.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use arc_swap::ArcSwap;
use futures::StreamExt;
use tokio::task::JoinHandle;

use super::api::{Cluster, ClusterError, Collection, WatchEvent};
use super::controllers;
use super::raw::Raw;
use crate::engine::config::settings::Settings;
use crate::engine::graph::profile::Sighting;
use crate::engine::graph::{Detail, Graph, KindIndex, Node};
use crate::engine::model::key::Key;
use crate::engine::model::kind::{Gvk, Kind, Watching};
use crate::engine::model::lookup::Completeness;
use crate::engine::schema::{Crd, CrdSet, SchemaSource};
use crate::engine::snapshot::Snapshot;

/// The others only repeat what a Service's selector says.
const HAND_WRITTEN_SLICES: &str =
    "endpointslice.kubernetes.io/managed-by!=endpointslice-controller.k8s.io";

/// A CRD is named `plural.group`, so those of other groups are never parsed.
pub(super) fn is_guarded(raw: &Raw, settings: &Settings) -> bool {
    let Some((plural, group)) = raw.name().split_once('.') else {
        return false;
    };
    let is_always_read = |kind: &Kind| {
        kind.watching() == Watching::Installed && (kind.plural(), kind.group()) == (plural, group)
    };
    settings.groups.iter().any(|guarded| guarded == group) || Kind::ALL.iter().any(is_always_read)
}

fn crd_of(raw: &Raw, settings: &Settings) -> Option<Crd> {
    let crd = Crd::new(
        is_guarded(raw, settings).then(|| raw.parse())??,
        SchemaSource::Cluster,
    );
    crd.inspect_err(|error| tracing::warn!(name = raw.name(), %error, "skipping a CRD"))
        .ok()
}

/// Where to read a kind of neighbour. `None` leaves the kind unknown, so its rules stay silent.
fn source_of(cluster: &Cluster, snapshot: &Snapshot, kind: Kind) -> Option<Collection> {
    let gvk = Gvk {
        group: kind.group(),
        version: "v1",
        kind: kind.name(),
    };
    let core = || cluster.collection(gvk, kind.plural());
    let watch = &snapshot.enforcement.settings.watch;
    match kind.watching() {
        Watching::Never => None,
        Watching::Always => Some(core()),
        Watching::WithWorkloads if !watch.workloads => None,
        Watching::WithWorkloads if kind == Kind::EndpointSlice => {
            Some(core().labelled(HAND_WRITTEN_SLICES))
        }
        Watching::WithWorkloads => Some(core()),
        Watching::Names => {
            let is_wanted = match kind {
                Kind::Secret => watch.secrets,
                _ => watch.config_maps,
            };
            is_wanted.then(|| core().with_detail(Detail::MetadataOnly))
        }
        Watching::Installed | Watching::Guarded => {
            let crd = snapshot
                .catalog
                .cluster
                .as_ref()?
                .get(kind.group(), kind.name())?;
            Some(cluster.objects_of(crd, crd.preferred()?))
        }
    }
}

fn add(index: &mut KindIndex, kind: Kind, raw: &Raw, detail: Detail) {
    if controllers::is_read_by_name(kind, raw) {
        return;
    }
    match raw
        .parse()
        .and_then(|object| Node::new(kind, &object, detail))
    {
        Some(neighbour) => index.insert(neighbour),
        None => index.remove(&key_of(kind, raw)),
    }
}

fn key_of(kind: Kind, raw: &Raw) -> Key {
    Key::new(kind, raw.namespace().unwrap_or_default(), raw.name())
}

pub async fn read_crds(cluster: &Cluster, snapshot: &mut Snapshot) -> Result<(), ClusterError> {
    let mut crds = CrdSet::default();
    let take = async |page: Vec<Raw>| {
        page.iter()
            .filter_map(|raw| crd_of(raw, &snapshot.enforcement.settings))
            .for_each(|crd| crds.insert(crd))
    };
    cluster.crds().each_page(take).await?;
    set_crds(snapshot, crds);
    Ok(())
}

fn set_crds(snapshot: &mut Snapshot, crds: CrdSet) {
    let catalog = Arc::make_mut(&mut snapshot.catalog);
    (catalog.cluster, catalog.cluster_completeness) = (Some(crds), Completeness::Complete);
}

async fn read_kind(kind: Kind, source: Collection) -> Result<(Kind, KindIndex), ClusterError> {
    let mut index = KindIndex::default();
    let take = async |page: Vec<Raw>| {
        for raw in &page {
            add(&mut index, kind, raw, source.detail);
        }
    };
    source.each_page(take).await?;
    index.completeness = Completeness::Complete;
    Ok((kind, index))
}

/// Returns the refusals of kinds that we may not list, which stay unknown.
pub async fn read_neighbours(
    cluster: &Cluster,
    snapshot: &mut Snapshot,
) -> Result<Vec<ClusterError>, ClusterError> {
    let sources: Vec<_> = Kind::ALL
        .iter()
        .filter_map(|kind| Some((*kind, source_of(cluster, snapshot, *kind)?)))
        .collect();
    let mut refusals = Vec::new();
    for result in futures::stream::iter(sources)
        .map(|(kind, source)| read_kind(kind, source))
        .buffered(4)
        .collect::<Vec<_>>()
        .await
    {
        match result {
            Ok((kind, index)) => *snapshot.graph.of_kind(kind) = index,
            Err(error) if error.has_status(&[403, 404]) => refusals.push(error),
            Err(error) => return Err(error),
        }
    }
    for (_, source) in controllers::sources(cluster) {
        let take = async |page: Vec<Raw>| {
            let nodes = page.iter().filter_map(controllers::node_of);
            nodes.for_each(|node| snapshot.graph.add(node));
        };
        match source.each_page(take).await {
            Err(error) if error.has_status(&[403]) => refusals.push(error),
            other => other?,
        }
    }
    Ok(refusals)
}

/// Lets several watches change the snapshot in turn. Requests read it without a lock.
#[derive(Clone)]
struct Publisher {
    snapshot: Arc<ArcSwap<Snapshot>>,
    /// Holds what was last logged of the controllers.
    turn: Arc<Mutex<Vec<Sighting>>>,
}

impl Publisher {
    fn publish(&self, change: impl FnOnce(&mut Snapshot)) {
        let mut logged = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        let mut next = Snapshot::clone(&self.snapshot.load());
        change(&mut next);
        let sightings = next.world().sightings();
        for new in sightings.iter().filter(|it| !logged.contains(it)) {
            tracing::info!(found = new.to_string(), "found a controller");
        }
        *logged = sightings;
        self.snapshot.store(Arc::new(next));
    }
}

fn go_stale(completeness: &mut Completeness) {
    if *completeness == Completeness::Complete {
        *completeness = Completeness::Stale;
    }
}

/// Starts the watches. While the API server is away, the last snapshot stays in place.
pub fn follow(cluster: Cluster, snapshot: Arc<ArcSwap<Snapshot>>) {
    let publisher = Publisher {
        snapshot,
        turn: Arc::default(),
    };
    publisher
        .publish(|snapshot| Arc::make_mut(&mut snapshot.catalog).cluster = Some(CrdSet::default()));
    for (controller, source) in controllers::sources(&cluster) {
        let publisher = publisher.clone();
        let publish = move |edit: &mut dyn FnMut(&mut Graph)| {
            publisher.publish(|snapshot| edit(&mut snapshot.graph));
        };
        tokio::spawn(controllers::follow(controller, source, publish));
    }
    let (changed, mut changes) = tokio::sync::watch::channel(());
    tokio::spawn(follow_crds(cluster.crds(), publisher.clone(), changed));
    tokio::spawn(async move {
        let mut running = BTreeMap::new();
        while changes.changed().await.is_ok() {
            adjust_watches(&cluster, &publisher, &mut running).await;
        }
    });
}

async fn follow_crds(
    source: Collection,
    publisher: Publisher,
    changed: tokio::sync::watch::Sender<()>,
) {
    let policy = publisher.snapshot.load().enforcement.clone();
    let mut listed = CrdSet::default();
    let edit = |edit: &mut dyn FnMut(&mut CrdSet)| {
        publisher.publish(|snapshot| {
            edit(
                Arc::make_mut(&mut snapshot.catalog)
                    .cluster
                    .get_or_insert_default(),
            )
        });
        changed.send_replace(());
    };
    let take = |change| match change {
        WatchEvent::Listing => listed = CrdSet::default(),
        WatchEvent::ListedOne(raw) => crd_of(&raw, &policy.settings)
            .into_iter()
            .for_each(|crd| listed.insert(crd)),
        WatchEvent::Listed => {
            tracing::info!(crds = listed.iter().count(), "listed the cluster's CRDs");
            publisher.publish(|snapshot| set_crds(snapshot, std::mem::take(&mut listed)));
            changed.send_replace(());
        }
        WatchEvent::Written(raw) | WatchEvent::Deleted(raw)
            if !is_guarded(&raw, &policy.settings) => {}
        WatchEvent::Written(raw) => {
            let mut crd = crd_of(&raw, &policy.settings);
            edit(&mut |crds| {
                crds.remove_named(raw.name());
                crd.take().into_iter().for_each(|crd| crds.insert(crd));
            });
        }
        WatchEvent::Deleted(raw) => edit(&mut |crds| crds.remove_named(raw.name())),
        WatchEvent::Lost => publisher.publish(|snapshot| {
            go_stale(&mut Arc::make_mut(&mut snapshot.catalog).cluster_completeness)
        }),
    };
    source.watch(take).await;
}

/// One watch for each kind of neighbour that is installed, at a version that is served.
async fn adjust_watches(
    cluster: &Cluster,
    publisher: &Publisher,
    running: &mut BTreeMap<Kind, (String, JoinHandle<()>)>,
) {
    let snapshot = publisher.snapshot.load_full();
    for &kind in Kind::ALL {
        let source = source_of(cluster, &snapshot, kind);
        if source.as_ref().map(Collection::version)
            == running.get(&kind).map(|(version, _)| version.as_str())
        {
            continue;
        }
        if let Some((_, watch)) = running.remove(&kind) {
            watch.abort();
            _ = watch.await;
            publisher.publish(|snapshot| *snapshot.graph.of_kind(kind) = KindIndex::default());
        }
        if let Some(source) = source {
            running.insert(
                kind,
                (
                    source.version().to_owned(),
                    tokio::spawn(follow_kind(kind, source, publisher.clone())),
                ),
            );
        }
    }
}

async fn follow_kind(kind: Kind, source: Collection, publisher: Publisher) {
    let (detail, mut listed) = (source.detail, KindIndex::default());
    let edit = |edit: &mut dyn FnMut(&mut KindIndex)| {
        publisher.publish(|snapshot| edit(snapshot.graph.of_kind(kind)))
    };
    let take = |change| match change {
        WatchEvent::Listing => listed = KindIndex::default(),
        WatchEvent::ListedOne(raw) => add(&mut listed, kind, &raw, detail),
        WatchEvent::Listed => {
            listed.completeness = Completeness::Complete;
            publisher.publish(|snapshot| {
                for node in controllers::kept_nodes(&snapshot.graph, kind) {
                    listed.insert(node);
                }
                *snapshot.graph.of_kind(kind) = std::mem::take(&mut listed);
            });
        }
        WatchEvent::Written(raw) => edit(&mut |index| add(index, kind, &raw, detail)),
        WatchEvent::Deleted(raw) => edit(&mut |index| index.remove(&key_of(kind, &raw))),
        WatchEvent::Lost => edit(&mut |index| {
            index.has_failed_watch = true;
            go_stale(&mut index.completeness);
        }),
    };
    source.watch(take).await;
}

#[cfg(test)]
mod tests {
    use std::fmt::Write;

    use super::*;

    /// The resources of each group, as a block of YAML.
    fn resources(watchings: &[Watching]) -> String {
        let mut by_group = BTreeMap::<_, Vec<_>>::new();
        for kind in Kind::ALL {
            if watchings.contains(&kind.watching()) {
                by_group
                    .entry(kind.group())
                    .or_default()
                    .push(kind.plural());
            }
        }
        let mut text = String::new();
        for (group, mut plurals) in by_group {
            plurals.sort_unstable();
            writeln!(text, "  {group:?}:").unwrap();
            for plural in plurals {
                writeln!(text, "    - {plural}").unwrap();
            }
        }
        text
    }

    #[test]
    fn the_chart_grants_the_kinds_that_are_watched() {
        let text = format!(
            "# Made from src/engine/model/kind.rs by `INSTA_UPDATE=always cargo test the_chart_grants`.\n\
             always:\n{}withWorkloads:\n{}guarded:\n{}",
            resources(&[Watching::Always, Watching::Installed]),
            resources(&[Watching::WithWorkloads]),
            resources(&[Watching::Guarded]),
        );
        let path = concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/charts/crdgate/files/watched.yaml"
        );
        if std::env::var_os("INSTA_UPDATE").is_some_and(|when| when == "always") {
            std::fs::write(path, &text).unwrap();
        }
        assert!(
            std::fs::read_to_string(path).unwrap() == text,
            "run this test again with INSTA_UPDATE=always, and then scripts/render-deploy"
        );
    }
}
