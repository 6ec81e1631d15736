//! The configuration file of an Envoy Gateway that runs its proxies on a host, outside any cluster.

use std::path::Path;

use serde_json::Value;

use super::config_map::read_envoy_gateway;
use super::{HOST, INFRASTRUCTURE, Installation};
use crate::engine::model::cursor::Cursor;
use crate::engine::model::kind::Kind;
use crate::engine::model::lookup::Lookup;
use crate::engine::model::release::Controller;

/// `None` for any other provider: its file counts only once it is in the controller's ConfigMap.
pub fn read(root: Cursor<'_>) -> Option<Installation> {
    let mut installation = Installation::new(Controller::EnvoyGateway, root);
    read_envoy_gateway(&mut installation, root);
    if installation.switch(INFRASTRUCTURE) != Lookup::Found(HOST) {
        return None;
    }
    // Such a file is often for a laptop, beside a cluster's manifests. So what it leaves out says
    // nothing of what is off for those.
    installation
        .switches
        .retain(|(_, value)| !value.is_absent());
    Some(installation)
}

/// The file has no `metadata`, and a node needs a name that tells it from the others.
pub fn name_after_file(object: &mut Value, path: &Path) {
    if object["kind"] != Kind::EnvoyGateway.name() || Kind::of(object).is_none() {
        return;
    }
    if let Some(fields) = object.as_object_mut() {
        let metadata = serde_json::json!({"name": path.to_string_lossy()});
        fields.insert("metadata".to_owned(), metadata);
    }
}
