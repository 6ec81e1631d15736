//! How users name rules: by id, or a whole family.

use std::str::FromStr;

use crate::engine::model::rule::{Rule, covers};
use crate::engine::model::spelling::closest;
use crate::engine::rules::table;

const FAMILIES: [&str; 15] = [
    "schema",
    "deprecated",
    "upgrade",
    "cilium",
    "gateway",
    "envoy",
    "traefik",
    "controller",
    "lb",
    "traffic",
    "ingress",
    "impact",
    "config",
    "kubernetes",
    "addon",
];

/// A rule id or a family that exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RuleSelector(&'static str);

impl<'de> serde::Deserialize<'de> for RuleSelector {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?
            .parse()
            .map_err(serde::de::Error::custom)
    }
}

impl FromStr for RuleSelector {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let names = || table::rules().map(|rule| rule.id).chain(FAMILIES);
        names()
            .find(|name| *name == text.trim())
            .map(Self)
            .ok_or_else(|| match closest(text, names()) {
                Some(nearest) => {
                    format!("there is no rule or family {text:?}; did you mean {nearest:?}?")
                }
                None => {
                    format!("there is no rule or family {text:?}; `crdgate explain` lists them")
                }
            })
    }
}

impl RuleSelector {
    pub fn covers(self, rule_id: &str) -> bool {
        covers(self.0, rule_id)
    }

    pub fn names_exactly(self, rule: &Rule) -> bool {
        self.0 == rule.id
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_family_of_every_rule_can_be_named() {
        for (family, _) in table::rules().filter_map(|rule| rule.id.split_once('/')) {
            assert!(FAMILIES.contains(&family), "{family}");
        }
    }
}
