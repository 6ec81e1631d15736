//! The configuration file.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::release::Versions;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Settings {
    pub versions: Versions,
    /// The `controllerName` of GatewayClasses that are not among the neighbours, by class name.
    pub gateway_classes: BTreeMap<String, String>,
}
