//! The rule about features that the controller has switched off.

use super::features::{FEATURES, Switch, SwitchReading};
use crate::engine::graph::profile::Profile;
use crate::engine::model::release::Version;
use crate::engine::model::truth::Truth;
use crate::engine::rules::prelude::*;
use crate::engine::rules::report::Message;

pub const KINDS: &[Kind] = routes_and![
    Backend,
    BackendTrafficPolicy,
    EnvoyExtensionPolicy,
    EnvoyPatchPolicy,
    SecurityPolicy,
    Gateway,
    CiliumBGPClusterConfig,
    CiliumClusterwideNetworkPolicy,
    CiliumEgressGatewayPolicy,
    CiliumL2AnnouncementPolicy,
    CiliumLocalRedirectPolicy,
];

pub static CHECKS: &[Check] = &[Check::on(&FEATURE_OFF, KINDS, feature_off)];

static FEATURE_OFF: Rule = Rule {
    id: "controller/feature-off",
    severity: Severity::Warning,
    summary: "An object needs a feature that its controller has switched off.",
    effect: "The object is ignored or refused. Routes that depend on it answer 500.",
    fix: "Turn on the switch that the message names. With none of the controller's configuration \
          in sight, this rule is silent.",
    upstream: "Envoy Gateway 1.1 to 1.9, Cilium 1.20 (pre-release), Traefik 3.7",
};

fn feature_off<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for switch in &FEATURES.switches {
        let Some((at, _)) = switch.of.places(subject).into_iter().next() else {
            continue;
        };
        let certainty = subject.linked.served_by(switch.controller);
        let profile = subject.linked.world.profile(switch.controller);
        if state(switch, &profile).is_no() {
            report.add_for(certainty, at, message(switch, &profile));
        }
    }
}

fn state(switch: &Switch, profile: &Profile<'_>) -> Truth {
    let names = switch.names.iter();
    match switch.reading {
        SwitchReading::Flag => Truth::any(names.map(|name| profile.is_on(name, false))),
        SwitchReading::Presence => Truth::any(names.map(|name| profile.switch(name).exists())),
        SwitchReading::Lua => lua_state(profile),
    }
}

/// From 1.9, Lua is off unless a switch says otherwise. Before 1.7 there was no switch.
fn lua_state(profile: &Profile<'_>) -> Truth {
    let is_disabled = match profile.switch("extensionApis.disableLua") {
        Lookup::Absent => profile.reaches(Version(1, 9)),
        _ => profile.is_on("extensionApis.disableLua", false),
    };
    profile
        .is_on("extensionApis.enableLua", false)
        .max(!is_disabled)
}

fn message(switch: &Switch, profile: &Profile<'_>) -> Message {
    let name = switch.names.first().map_or("", String::as_str);
    let (_, source) = profile.switch_and_source(name);
    let place = source.map_or("crdgate's configuration".to_owned(), Node::to_string);
    let text = format!(
        "{} has this feature off, so {}",
        profile.title(),
        switch.outcome
    )
    .help(format!("Set {name} in {place}."));
    match source {
        Some(node) => text.about(&node.key),
        None => text,
    }
}
