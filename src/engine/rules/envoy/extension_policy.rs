//! Rules about EnvoyExtensionPolicy.

use crate::engine::graph::CANDIDATES;
use crate::engine::graph::links::fleet::proxy_setting;
use crate::engine::graph::nodes::policy_settings::PolicySettings;
use crate::engine::rules::prelude::*;

const POLICY: &[Kind] = &[Kind::EnvoyExtensionPolicy];

pub static CHECKS: &[Check] = &[Check::across(
    &DYNAMIC_MODULE_UNREGISTERED,
    POLICY,
    unregistered_module,
)];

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
                 Invalid"
            )
            .help("Add it to dynamicModules there.");
            report.add(*at, message.about(&gateway.key));
        }
    }
}
