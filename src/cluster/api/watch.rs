//! Follows a collection through lost connections.

use futures::StreamExt;
use kube::runtime::watcher::{self, Event};

use super::Collection;
use crate::cluster::backoff::Backoff;
use crate::cluster::raw::Raw;
use crate::engine::graph::Detail;

/// How long a watch may be silent before it is opened again, which is how a cut connection is
/// noticed.
const WATCH_SECONDS: u32 = 60;

pub enum WatchEvent {
    /// A new list starts. What was known stays true until it ends.
    Listing,
    ListedOne(Raw),
    Listed,
    Written(Raw),
    Deleted(Raw),
    Lost,
}

impl WatchEvent {
    fn of<K>(event: Event<K>, raw: impl FnOnce(K) -> Raw) -> Self {
        match event {
            Event::Init => Self::Listing,
            Event::InitApply(object) => Self::ListedOne(raw(object)),
            Event::InitDone => Self::Listed,
            Event::Apply(object) => Self::Written(raw(object)),
            Event::Delete(object) => Self::Deleted(raw(object)),
        }
    }
}

impl Collection {
    /// Runs for ever. After any error it lists again, so that `Listed` always marks the return to a
    /// true picture.
    pub async fn watch(self, mut take: impl FnMut(WatchEvent)) {
        let mut config = watcher::Config::default()
            .page_size(self.page_size)
            .timeout(WATCH_SECONDS);
        config.field_selector = self.field_selector();
        config.label_selector.clone_from(&self.labels);
        let mut backoff = Backoff::default();
        loop {
            let mut changes = match self.detail {
                Detail::Whole => watcher::watcher(self.api(), config.clone())
                    .map(|event| event.map(|e| WatchEvent::of(e, |raw| raw)))
                    .boxed(),
                Detail::MetadataOnly => {
                    let events = watcher::watcher(self.api_of(), config.clone());
                    events
                        .map(|event| event.map(|event| WatchEvent::of(event, Raw::of_metadata)))
                        .boxed()
                }
            };
            let opened = tokio::time::Instant::now();
            let error = loop {
                match changes.next().await {
                    Some(Ok(change)) => take(change),
                    ended => break ended.and_then(Result::err),
                }
            };
            take(WatchEvent::Lost);
            let is_forbidden = error.as_ref().is_some_and(is_forbidden);
            tracing::warn!(
                resource = self.resource.plural,
                error = error.map(|error| error.to_string()),
                "a watch is down"
            );
            tokio::time::sleep(backoff.after(opened.elapsed(), is_forbidden)).await;
        }
    }
}

fn is_forbidden(error: &watcher::Error) -> bool {
    match error {
        watcher::Error::InitialListFailed(kube::Error::Api(status)) => status.code == 403,
        _ => false,
    }
}
