//! Every EndpointSlice, read once. They change too often for the webhook to watch.

use super::api::{Cluster, ClusterError};
use super::raw::Raw;
use crate::engine::graph::{Detail, Graph, Node};
use crate::engine::model::kind::{Gvk, Kind};

/// Returns the refusal, if we may not list them.
pub async fn read_endpoints(
    cluster: &Cluster,
    graph: &mut Graph,
) -> Result<Option<ClusterError>, ClusterError> {
    const KIND: Kind = Kind::EndpointSlice;
    let gvk = Gvk {
        group: KIND.group(),
        version: "v1",
        kind: KIND.name(),
    };
    let take = async |page: Vec<Raw>| {
        let objects = page.iter().filter_map(Raw::parse);
        let slices = objects.filter_map(|it| Node::new(KIND, &it, Detail::Whole));
        slices.for_each(|slice| graph.add(slice));
    };
    match cluster.collection(gvk, KIND.plural()).each_page(take).await {
        Ok(_) => Ok(None),
        Err(error) if error.has_status(&[403]) => Ok(Some(error)),
        Err(error) => Err(error),
    }
}
