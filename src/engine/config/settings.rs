//! The configuration file. `docs/configuration.md` describes each key.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use crate::engine::alias;
use crate::engine::config::rule_selector::RuleSelector;
use crate::engine::graph::switches::Switches;
use crate::engine::model::kind::{FAMILY_GROUPS, Kind, KindScope};
use crate::engine::model::release::Versions;
use crate::engine::traffic::expectation::Expectation;

/// Raised only with a migration from every earlier format.
const FORMAT_VERSION: u32 = 1;

/// Where the controllers are usually installed.
const CONTROLLER_NAMESPACES: [&str; 8] = [
    "kube-system",
    "calico-system",
    "cilium",
    "cilium-system",
    "envoy-gateway-system",
    "ingress-nginx",
    "traefik",
    "traefik-system",
];

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars_derive::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Settings {
    pub version: u32,
    /// The API groups whose CRDs are read from a cluster.
    pub groups: Vec<String>,
    #[cfg_attr(test, schemars(with = "BTreeMap<String, Level>"))]
    pub rules: BTreeMap<RuleSelector, Level>,
    /// The namespaces that `warnOnly` does not apply to.
    pub enforce_namespaces: Vec<String>,
    pub warn_only: bool,
    pub exemptions: Vec<Exemption>,
    /// Whoever writes an object can annotate it, so the webhook ignores the annotation unless told
    /// otherwise.
    pub honour_ignore_annotation: bool,
    pub aliases: Vec<alias::AliasEntry>,
    pub versions: Versions,
    /// Controllers' switches, which win over those that are found.
    #[cfg_attr(test, schemars(with = "BTreeMap<String, BTreeMap<String, Value>>"))]
    pub switches: Switches,
    /// The `controllerName` of GatewayClasses that are not among the neighbours, by class name.
    pub gateway_classes: BTreeMap<String, String>,
    /// The namespaces of a cluster in which controllers run, and to which no tenant can write.
    pub controller_namespaces: Vec<String>,
    pub watch: Watch,
    /// Files to leave out of folders, as lines of a `.gitignore` beside this file.
    pub exclude: Vec<String>,
    /// Files and folders to load CRDs from, relative to this file.
    pub crds: Vec<String>,
    /// Requests and connections, with what must become of them.
    #[cfg_attr(
        test,
        schemars(with = "Vec<crate::engine::traffic::expectation::WrittenExpectation>")
    )]
    pub expect: Vec<Expectation>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: FORMAT_VERSION,
            groups: FAMILY_GROUPS.map(str::to_owned).to_vec(),
            rules: BTreeMap::new(),
            enforce_namespaces: Vec::new(),
            warn_only: false,
            exemptions: Vec::new(),
            honour_ignore_annotation: false,
            aliases: Vec::new(),
            versions: Versions::default(),
            switches: Switches::default(),
            gateway_classes: BTreeMap::new(),
            controller_namespaces: CONTROLLER_NAMESPACES.map(str::to_owned).to_vec(),
            watch: Watch::default(),
            exclude: Vec::new(),
            crds: Vec::new(),
            expect: Vec::new(),
        }
    }
}

/// The kinds whose watches can be turned on or off.
#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars_derive::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Watch {
    /// As metadata only.
    pub secrets: bool,
    /// As metadata only.
    pub config_maps: bool,
    /// Deployments, StatefulSets, DaemonSets, Jobs and CronJobs, with Nodes and hand-written
    /// EndpointSlices.
    pub workloads: bool,
}

impl Default for Watch {
    fn default() -> Self {
        Self {
            secrets: false,
            config_maps: false,
            workloads: true,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "Value")]
pub enum Level {
    Off,
    Warning,
    Error,
}

impl TryFrom<Value> for Level {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        match (value.as_str(), value.as_bool()) {
            (Some("error"), _) => Ok(Self::Error),
            (Some("warning"), _) => Ok(Self::Warning),
            // YAML reads a bare `off` as false.
            (Some("off"), _) | (_, Some(false)) => Ok(Self::Off),
            _ => Err(format!("{value} is not a level; use error, warning or off")),
        }
    }
}

/// Applies when every list that it gives has a match.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars_derive::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Exemption {
    pub namespaces: Vec<String>,
    pub users: Vec<String>,
    #[cfg_attr(test, schemars(with = "Vec<String>"))]
    pub rules: Vec<RuleSelector>,
    /// `KIND/NAMESPACE/NAME`, or `KIND/NAME` for a cluster-scoped kind.
    #[cfg_attr(test, schemars(with = "Vec<String>"))]
    pub objects: Vec<ObjectPattern>,
    /// Why it is exempt, for those who read the file.
    pub reason: Option<String>,
}

/// The kind, namespace and name of objects. A final `*` in a part matches any ending.
#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct ObjectPattern {
    pub kind: String,
    /// `None` for a cluster-scoped kind.
    pub namespace: Option<String>,
    pub name: String,
}

impl TryFrom<String> for ObjectPattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let parts: Vec<_> = text.split('/').collect();
        let (kind, namespace, name) = match parts[..] {
            _ if parts.contains(&"") => return Err(format!("{text:?} has an empty part")),
            [kind, namespace, name] => (kind, Some(namespace), name),
            [kind, name] => (kind, None, name),
            _ => {
                return Err(format!(
                    "write {text:?} as KIND/NAMESPACE/NAME, or as KIND/NAME"
                ));
            }
        };
        let known = Kind::ALL
            .iter()
            .find(|known| known.name().eq_ignore_ascii_case(kind));
        match (known.map(|known| known.scope()), namespace) {
            (Some(KindScope::Namespaced), None) => Err(format!(
                "a {kind} has a namespace; write {kind}/NAMESPACE/{name}"
            )),
            (Some(KindScope::Cluster), Some(_)) => {
                Err(format!("a {kind} has no namespace; write {kind}/{name}"))
            }
            _ => Ok(Self {
                kind: kind.to_ascii_lowercase(),
                namespace: namespace.map(str::to_owned),
                name: name.to_owned(),
            }),
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum SettingsError {
    #[error(transparent)]
    Key(#[from] serde_path_to_error::Error<serde_json::Error>),
    #[error("version: write the number without quotes, as in `version: {FORMAT_VERSION}`")]
    VersionInQuotes,
    #[error("version: this release reads format version {FORMAT_VERSION}, not {0}")]
    Version(u32),
    #[error(
        "exemptions[{0}]: names no namespace, object, user or rule, so it would exempt everything"
    )]
    EmptyExemption(usize),
}

impl Settings {
    pub fn from_value(mut document: Value) -> Result<Self, SettingsError> {
        // An empty file, or a key whose entries are all commented out, reads as null.
        match &mut document {
            Value::Null => return Ok(Self::default()),
            Value::Object(keys) => keys.retain(|_, value| !value.is_null()),
            _ => {}
        }
        if document["version"].is_string() {
            return Err(SettingsError::VersionInQuotes);
        }
        let settings: Self = serde_path_to_error::deserialize(document)?;
        if settings.version != FORMAT_VERSION {
            return Err(SettingsError::Version(settings.version));
        }
        let is_empty = |one: &Exemption| {
            one.namespaces.is_empty()
                && one.users.is_empty()
                && one.rules.is_empty()
                && one.objects.is_empty()
        };
        settings
            .exemptions
            .iter()
            .position(is_empty)
            .map_or(Ok(settings), |at| Err(SettingsError::EmptyExemption(at)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::languages::yaml;

    fn load(text: &str) -> Result<Settings, String> {
        Settings::from_value(yaml::parse(text).unwrap()).map_err(|error| error.to_string())
    }

    impl schemars::JsonSchema for Level {
        fn schema_name() -> std::borrow::Cow<'static, str> {
            "Level".into()
        }

        fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
            schemars::json_schema!({"enum": ["error", "warning", "off", false]})
        }
    }

    #[test]
    fn the_published_json_schema_is_current() {
        let generator = schemars::generate::SchemaSettings::draft07().into_generator();
        let schema = generator.into_root_schema_for::<Settings>();
        let text = serde_json::to_string_pretty(&schema).unwrap() + "\n";
        let path = concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/docs/configuration.schema.json"
        );
        if std::env::var_os("INSTA_UPDATE").is_some_and(|when| when == "always") {
            std::fs::write(path, &text).unwrap();
        }
        let published = std::fs::read_to_string(path).unwrap();
        assert!(
            published == text,
            "run this test again with INSTA_UPDATE=always"
        );
    }

    #[test]
    fn mistakes_are_named() {
        let cases = [
            ("warnonly: true", "unknown field `warnonly`"),
            (
                "rules: {schema/requierd: off}",
                "did you mean \"schema/required\"?",
            ),
            (
                "rules: {schema: warn}",
                "rules.schema: \"warn\" is not a level",
            ),
            (
                "versions: {cilium: 1.20}",
                "versions.cilium: write the version in quotes",
            ),
            (
                "switches: {cilium: {debug: true}}",
                "no switch \"debug\" of Cilium",
            ),
            ("exemptions: [{}]", "would exempt everything"),
            ("exemptions: [{reason: old}]", "would exempt everything"),
            (
                "exemptions: [{objects: [HTTPRoute/cart]}]",
                "write HTTPRoute/NAMESPACE/cart",
            ),
            ("version: 2", "format version 1, not 2"),
            ("version: \"1\"", "without quotes"),
        ];
        for (text, expected) in cases {
            assert!(
                load(text).unwrap_err().contains(expected),
                "{text}: {:?}",
                load(text)
            );
        }
    }

    #[test]
    fn empty_keys_and_a_bare_off_are_read_as_meant() {
        assert_eq!(
            load("exemptions:\nrules: {schema: off}")
                .unwrap()
                .rules
                .into_values()
                .collect::<Vec<_>>(),
            [Level::Off]
        );
        assert!(load("# nothing").is_ok());
    }
}
