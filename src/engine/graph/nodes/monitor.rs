//! The Prometheus Operator's PodMonitors and ServiceMonitors.

use super::service::PodPort;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::key::Name;
use crate::engine::model::kind::Kind;
use crate::engine::model::labels::Selector;
use crate::engine::model::place::Place;

const MOST_ITEMS: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub struct Monitor {
    pub selector: Selector,
    /// `None` for every namespace.
    pub namespaces: Option<Box<[Name]>>,
    pub endpoints: Box<[(Place, ScrapedPort)]>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ScrapedPort {
    OfPod(PodPort),
    /// By its name.
    OfService(Name),
}

impl Monitor {
    pub fn read(kind: Kind, spec: Cursor<'_>, namespace: &str) -> Self {
        let scope = spec.get("namespaceSelector");
        let listed = scope.get("matchNames").items().take(MOST_ITEMS);
        let namespaces = if scope.get("any").bool() == Some(true) {
            None
        } else if listed.len() == 0 {
            Some([namespace.into()].into())
        } else {
            Some(listed.filter_map(Cursor::name).collect())
        };
        let endpoints = match kind {
            Kind::PodMonitor => spec.get("podMetricsEndpoints"),
            _ => spec.get("endpoints"),
        };
        let endpoints = endpoints.items().take(MOST_ITEMS);
        Self {
            selector: Selector::read(spec.get("selector")),
            namespaces,
            endpoints: endpoints
                .filter_map(|at| Some((at.place(), scraped_port(kind, at)?)))
                .collect(),
        }
    }
}

fn scraped_port(kind: Kind, endpoint: Cursor<'_>) -> Option<ScrapedPort> {
    // Relabelling can send the scrape to any other address, and so can a proxy.
    let mut relabelled = endpoint
        .get("relabelings")
        .items()
        .map(|rule| rule.get("targetLabel").str());
    if relabelled.any(|label| label == Some("__address__")) || endpoint.get("proxyUrl").exists() {
        return None;
    }
    match (kind, endpoint.get("port").name()) {
        (Kind::PodMonitor, Some(name)) => Some(ScrapedPort::OfPod(PodPort::Name(name))),
        (_, Some(name)) => Some(ScrapedPort::OfService(name)),
        (_, None) => {
            let port = PodPort::read(endpoint.get("portNumber"))
                .or_else(|| PodPort::read(endpoint.get("targetPort")));
            port.map(ScrapedPort::OfPod)
        }
    }
}
