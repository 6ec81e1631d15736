//! Rules about EnvoyExtensionPolicy.

use std::collections::HashSet;

use crate::engine::rules::gateway::controller::proxy_setting;
use crate::engine::rules::gateway::object::CANDIDATES;
use crate::engine::rules::gateway::prelude::*;
use crate::engine::rules::gateway::targets::targets;

pub static CHECKS: &[Check] = &[
    Check::on(
        &LUA_NO_ENTRY_POINT,
        &[Kind::EnvoyExtensionPolicy],
        lua_entry_point,
    ),
    Check::on(
        &DYNAMIC_MODULE_UNREGISTERED,
        &[Kind::EnvoyExtensionPolicy],
        unregistered_module,
    ),
];

static LUA_NO_ENTRY_POINT: Rule = Rule {
    id: "envoy/lua-no-entry-point",
    severity: Severity::Error,
    summary: "A Lua script mentions neither `envoy_on_request` nor `envoy_on_response`.",
    effect: "The policy is Invalid whatever `luaValidation` says, and its routes answer 500.",
    fix: "Define one of the two functions.",
    upstream: ENVOY_GATEWAY,
};

fn lua_entry_point<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for script in subject
        .spec
        .get("lua")
        .items()
        .filter(|script| script.get("type").str_or("Inline") == Some("Inline"))
    {
        let at = script.get("inline");
        if at.str().is_some_and(|code| {
            !code.contains("envoy_on_request") && !code.contains("envoy_on_response")
        }) {
            report.add(at, "Envoy would never call this script, and the policy would be Invalid. Define envoy_on_request or envoy_on_response");
        }
    }
}

static DYNAMIC_MODULE_UNREGISTERED: Rule = Rule {
    id: "envoy/dynamic-module-unregistered",
    severity: Severity::Warning,
    summary: "A dynamic module is not listed in the EnvoyProxy of a targeted Gateway.",
    effect: "The policy is Invalid.",
    fix: "Add the module to `dynamicModules` in the EnvoyProxy.",
    upstream: ENVOY_GATEWAY,
};

fn unregistered_module<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let mut modules = select(subject.spec, "dynamicModule.*.name");
    if modules.is_empty() {
        return;
    }
    let gateways = targets(subject)
        .iter()
        .flat_map(|target| target.placements(subject))
        .filter_map(|placed| placed.gateway);
    for gateway in gateways.take(CANDIDATES) {
        let registered: HashSet<_> = match proxy_setting(subject, &gateway, &["dynamicModules"]) {
            Lookup::Found(list) => list
                .items()
                .filter_map(|module| module.get("name").str())
                .collect(),
            Lookup::Absent => HashSet::new(),
            Lookup::Unknown => continue,
        };
        for at in modules.extract_if(.., |at| {
            at.str().is_some_and(|name| !registered.contains(name))
        }) {
            let name = at.str().unwrap_or_default();
            report.add(at, format!("the EnvoyProxy of {gateway} has no module {name:?}, so the policy would be Invalid. Add it to dynamicModules there"));
        }
    }
}
