//! Rules about the inline Lua of an EnvoyExtensionPolicy.

use crate::engine::graph::CANDIDATES;
use crate::engine::graph::links::fleet::proxy_setting;
use crate::engine::languages::lua::{missing_methods, syntax_error};
use crate::engine::rules::prelude::*;

const POLICY: &[Kind] = &[Kind::EnvoyExtensionPolicy];

pub static CHECKS: &[Check] = &[
    Check::on(&LUA_NO_ENTRY_POINT, POLICY, entry_point),
    Check::on(&LUA_INVALID, POLICY, invalid),
    Check::on(&LUA_UNKNOWN_METHOD, POLICY, unknown_method),
];

fn scripts<'a>(subject: &Subject<'a>) -> impl Iterator<Item = (Cursor<'a>, &'a str)> + use<'a> {
    let entries = subject.spec.get("lua").items();
    entries
        .filter(|entry| entry.get("type").str_or("Inline") == Some("Inline"))
        .filter_map(|entry| Some((entry.get("inline"), entry.get("inline").str()?)))
}

static LUA_NO_ENTRY_POINT: Rule = Rule {
    id: "envoy/lua-no-entry-point",
    severity: Severity::Error,
    summary: "A Lua script mentions neither `envoy_on_request` nor `envoy_on_response`.",
    effect: "The policy is Invalid whatever `luaValidation` says, and its routes answer 500.",
    fix: "Define one of the two functions.",
    upstream: ENVOY_GATEWAY,
};

fn entry_point<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for (at, code) in scripts(subject) {
        if !code.contains("envoy_on_request") && !code.contains("envoy_on_response") {
            let message = "Envoy would never call this script, and the policy would be Invalid"
                .help("Define envoy_on_request or envoy_on_response.");
            report.add(at, message);
        }
    }
}

static LUA_INVALID: Rule = Rule {
    id: "envoy/lua-invalid",
    severity: Severity::Error,
    summary: "A Lua script does not compile. Under `luaValidation: Disabled` this is a warning.",
    effect: "The policy is Invalid and its routes answer 500. If Envoy Gateway lets the script \
             through, Envoy rejects the listener.",
    fix: "Correct the script. Envoy runs LuaJIT, which is Lua 5.1 with `goto`. In YAML, start the \
          script with `|`, since `>` joins its lines.",
    upstream: ENVOY,
};

fn invalid<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for (at, code) in scripts(subject) {
        if let Some(error) = syntax_error(code, subject.budget) {
            let message = format!("the script does not compile, so its routes would fail: {error}");
            add_or_warn(report, !is_validation_off(&subject.linked), at, message);
        }
    }
}

/// Whether a targeted Gateway's EnvoyProxy asks that scripts be let through unchecked.
fn is_validation_off(linked: &Linked<'_>) -> bool {
    let gateways = linked
        .target_placements()
        .filter_map(|placement| placement.gateway);
    gateways.take(CANDIDATES).any(|gateway| {
        proxy_setting(linked.world, gateway, |proxy| proxy.trusts_lua) == Lookup::Found(true)
    })
}

static LUA_UNKNOWN_METHOD: Rule = Rule {
    id: "envoy/lua-unknown-method",
    severity: Severity::Warning,
    summary: "A Lua script calls a method that Envoy's stream handle, headers, body or stream \
              info lack.",
    effect: "If Envoy Gateway's trial run reaches the call, the policy is Invalid and its routes \
             answer 500. Otherwise the script stops there on each request.",
    fix: "Call a method of Envoy's Lua API.",
    upstream: ENVOY,
};

fn unknown_method<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for (at, code) in scripts(subject) {
        for call in missing_methods(code, subject.budget) {
            let advice = call
                .nearest
                .map(|name| format!(" (did you mean {name:?}?)"));
            let message = format!(
                "line {}: {} has no method {:?}{}, so the script would fail there",
                call.line,
                call.object,
                call.method,
                advice.unwrap_or_default()
            );
            report.add(at, message);
        }
    }
}
