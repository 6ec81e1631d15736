//! The controllers' switches, where the configuration gives them.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::nodes::installation::is_switch;
use crate::engine::model::release::Controller;

type ByController<T> = BTreeMap<Controller, BTreeMap<String, T>>;

#[derive(Debug, Default, Deserialize)]
#[serde(try_from = "ByController<Value>")]
pub struct Switches(ByController<String>);

impl TryFrom<ByController<Value>> for Switches {
    type Error = String;

    fn try_from(given: ByController<Value>) -> Result<Self, String> {
        let mut switches = Self::default();
        for (controller, values) in given {
            for (name, value) in values {
                if !is_switch(controller, &name) {
                    return Err(format!("crdgate reads no switch {name:?} of {controller}"));
                }
                let text = match value {
                    Value::String(text) => text,
                    Value::Bool(is_on) => is_on.to_string(),
                    _ => return Err(format!("{name} takes true, false or text")),
                };
                switches.0.entry(controller).or_default().insert(name, text);
            }
        }
        Ok(switches)
    }
}

impl Switches {
    pub fn get(&self, controller: Controller, name: &str) -> Option<&str> {
        self.0.get(&controller)?.get(name).map(String::as_str)
    }

    pub fn all(&self, controller: Controller) -> impl Iterator<Item = (&str, &str)> {
        let values = self.0.get(&controller).into_iter().flatten();
        values.map(|(name, value)| (name.as_str(), value.as_str()))
    }
}
