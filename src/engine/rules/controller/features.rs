//! The tables of `features.yaml`, which says what each entry's keys mean.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::engine::languages::yaml;
use crate::engine::model::release::Version;
use crate::engine::rules::prelude::*;

pub static FEATURES: LazyLock<Features> = LazyLock::new(|| {
    // A test holds that this parses.
    load().unwrap_or_default()
});

fn load() -> Result<Features, Box<dyn std::error::Error>> {
    let document = yaml::parse(include_str!("features.yaml"))?;
    Ok(serde_path_to_error::deserialize(document)?)
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Features {
    pub switches: Vec<Switch>,
    pub gaps: Vec<Gap>,
    pub declared: Vec<Declared>,
    pub crds: Vec<CrdNeed>,
}

/// Where objects use a feature.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Usage {
    #[serde(deserialize_with = "kinds")]
    pub kinds: Vec<Kind>,
    pub paths: Vec<String>,
    is: Option<Vec<String>>,
    not: Option<Vec<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Switch {
    pub controller: Controller,
    pub of: Usage,
    pub names: Vec<String>,
    #[serde(default)]
    pub reading: SwitchReading,
    pub outcome: String,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum SwitchReading {
    /// On when it is true.
    #[default]
    Flag,
    /// On when it has any value.
    Presence,
    /// Envoy Gateway's two switches for Lua, whose default changed.
    Lua,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Gap {
    pub controller: Controller,
    pub of: Usage,
    pub since: Option<Version>,
    pub feature: Option<String>,
    #[serde(default)]
    pub refused: bool,
    pub outcome: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Declared {
    pub feature: String,
    pub of: Usage,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CrdNeed {
    pub controller: Controller,
    pub releases: Vec<Version>,
    #[serde(deserialize_with = "kinds")]
    pub kinds: Vec<Kind>,
    pub version: String,
    #[serde(default)]
    pub optional: bool,
}

fn kinds<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Vec<Kind>, D::Error> {
    let named = |name: &String| {
        let kind = Kind::ALL.iter().find(|kind| kind.name() == name);
        kind.copied()
            .ok_or_else(|| serde::de::Error::custom(format!("no kind {name}")))
    };
    Vec::<String>::deserialize(deserializer)?
        .iter()
        .map(named)
        .collect()
}

impl Usage {
    /// Each place where the object uses the feature, with the path that led there.
    pub fn places<'a>(&'static self, subject: &Subject<'a>) -> Vec<(Cursor<'a>, &'static str)> {
        let mut places = Vec::new();
        for path in self
            .paths
            .iter()
            .filter(|_| self.kinds.contains(&subject.kind))
        {
            let found = select(subject.spec, path)
                .into_iter()
                .filter(|at| self.counts(*at));
            places.extend(found.map(|at| (at, path.as_str())));
        }
        places
    }

    fn counts(&self, at: Cursor<'_>) -> bool {
        let is_among = |values: &[String]| values.iter().any(|value| Some(&**value) == at.str());
        match (&self.is, &self.not) {
            (Some(values), _) => is_among(values),
            (_, Some(values)) => at.str().is_some() && !is_among(values),
            _ => !at.is_empty_list() && at.bool() != Some(false),
        }
    }

    /// The feature as a message names it.
    pub fn noun(&self, at: Cursor<'_>, path: &str) -> String {
        let mut fields = path.rsplit('.').filter(|field| *field != "*");
        let field = fields.next().unwrap_or_default();
        match at.str().filter(|_| self.is.is_some() || self.not.is_some()) {
            Some(value) => format!("{field} {value:?} in {}", fields.next().unwrap_or("spec")),
            None => field.to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::graph::nodes::installation::is_switch;
    use crate::engine::rules::controller::{fields, switches};

    #[test]
    fn the_file_loads_and_every_entry_can_fire() {
        let features = load().unwrap();
        for switch in &features.switches {
            assert!(
                switch
                    .names
                    .iter()
                    .all(|name| is_switch(switch.controller, name))
            );
            assert!(
                switch
                    .of
                    .kinds
                    .iter()
                    .all(|kind| switches::KINDS.contains(kind))
            );
        }
        let gaps = features.gaps.iter().map(|gap| &gap.of);
        for usage in gaps.chain(features.declared.iter().map(|it| &it.of)) {
            assert!(usage.kinds.iter().all(|kind| fields::KINDS.contains(kind)));
        }
    }
}
