//! Rules about EnvoyExtensionPolicy.

use crate::engine::graph::CANDIDATES;
use crate::engine::graph::links::fleet::proxy_setting;
use crate::engine::graph::nodes::policy_settings::PolicySettings;
use crate::engine::rules::prelude::*;

const POLICY: &[Kind] = &[Kind::EnvoyExtensionPolicy];

pub static CHECKS: &[Check] = &[
    Check::on(&LUA_NO_ENTRY_POINT, POLICY, lua_entry_point),
    Check::across(&DYNAMIC_MODULE_UNREGISTERED, POLICY, unregistered_module),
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
    let has_entry_point =
        |code: &str| code.contains("envoy_on_request") || code.contains("envoy_on_response");
    for script in subject.spec.get("lua").items() {
        let at = script.get("inline");
        if script.get("type").str_or("Inline") == Some("Inline")
            && at.str().is_some_and(|code| !has_entry_point(code))
        {
            let message = "Envoy would never call this script, and the policy would be Invalid. \
                Define envoy_on_request or envoy_on_response";
            report.add(at, message);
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

fn unregistered_module<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let Some(PolicySettings::Modules(modules)) = linked.node.policy_settings() else {
        return;
    };
    let mut unreported: Vec<_> = modules.iter().collect();
    let gateways = linked
        .target_placements()
        .filter_map(|placement| placement.gateway);
    for gateway in gateways.take(if modules.is_empty() { 0 } else { CANDIDATES }) {
        let registered = proxy_setting(linked.world, gateway, |proxy| {
            proxy.modules.as_ref().map(|names| &**names)
        });
        let Some(registered) = registered.or_default_to(&[]) else {
            continue;
        };
        for (at, name) in unreported.extract_if(.., |(_, name)| !registered.contains(name)) {
            let message = format!(
                "the EnvoyProxy of {gateway} has no module {name:?}, so the policy would be \
                 Invalid. Add it to dynamicModules there"
            );
            report.add(*at, message.about(&gateway.key));
        }
    }
}
