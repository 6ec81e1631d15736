//! Rules about SecurityPolicy.

use std::collections::HashSet;

use crate::engine::model::grammars::is_qualified_name;
use crate::engine::rules::gateway::attachment::Placement;
use crate::engine::rules::gateway::controller::proxy_setting;
use crate::engine::rules::gateway::listener::{Listener, Protocol};
use crate::engine::rules::gateway::object::all_known;
use crate::engine::rules::gateway::prelude::*;
use crate::engine::rules::gateway::select::select_all;
use crate::engine::rules::gateway::targets::{
    merge_parents, policy_over, target_kind, target_refs, targets,
};

/// Each field of a location, and the databases that can answer it.
const GEOIP_DATABASES: [(&str, &[&str]); 6] = [
    ("country", &["countryDbSource", "cityDbSource"]),
    ("region", &["cityDbSource"]),
    ("city", &["cityDbSource"]),
    ("asn", &["asnDbSource"]),
    ("isp", &["ispDbSource"]),
    ("anonymous", &["anonymousIpDbSource"]),
];

const HTTP_ONLY_FIELDS: &[&str] = &[
    "apiKeyAuth",
    "basicAuth",
    "cors",
    "csrf",
    "extAuth",
    "jwt",
    "oidc",
    "authorization.rules.*.cel",
    "authorization.rules.*.principal.jwt",
    "authorization.rules.*.principal.headers.*",
    "authorization.rules.*.principal.clientIPGeoLocations.*",
];

pub static CHECKS: &[Check] = &[
    Check::on(&JWT_PROVIDER, &[Kind::SecurityPolicy], jwt_providers),
    Check::on(&OIDC_SETTINGS, &[Kind::SecurityPolicy], oidc_settings),
    Check::on(&SECURITY_POLICY_ON_TCP, &[Kind::SecurityPolicy], on_tcp),
    Check::on(&GEOIP_PREREQUISITE, &[Kind::SecurityPolicy], geoip),
];

/// False only where Go surely refuses the text as the address of a request.
fn may_be_uri(text: &str) -> bool {
    let is_scheme = |name: &str| {
        name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
    };
    let has_sound_host = |rest: &str| {
        let authority = rest
            .strip_prefix("//")
            .and_then(|rest| rest.split(['/', '?']).next())
            .unwrap_or_default();
        let host = authority.rsplit('@').next().unwrap_or_default();
        let port = host
            .rsplit_once(':')
            .filter(|_| !host.ends_with(']'))
            .map_or("", |(_, port)| port);
        !host.contains([' ', '{', '}', '|', '\\', '^'])
            && port.bytes().all(|byte| byte.is_ascii_digit())
    };
    let is_absolute = text
        .split_once(':')
        .is_some_and(|(scheme, rest)| is_scheme(scheme) && has_sound_host(rest));
    !text.contains(|c: char| c.is_ascii_control())
        && (is_absolute || text.starts_with('/') || text == "*")
}

/// False only where Go surely refuses the text as a mail address.
fn may_be_email(text: &str) -> bool {
    let is_atom = |part: &str| {
        part.split('.')
            .all(|label| !label.is_empty() && !label.contains([' ', '@', ',', ';']))
    };
    text.contains(['"', '<', '(', '['])
        || text
            .trim()
            .split_once('@')
            .is_some_and(|(user, domain)| is_atom(user) && is_atom(domain.trim_start()))
}

static JWT_PROVIDER: Rule = Rule {
    id: "envoy/jwt-provider",
    severity: Severity::Error,
    summary: "A JWT provider has a repeated or malformed name, issuer or key address.",
    effect: "The policy is Invalid, and its routes answer 500.",
    fix: "Give providers distinct names that would do as label keys, and write URIs with their scheme.",
    upstream: ENVOY_GATEWAY,
};

fn jwt_providers<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let mut names = HashSet::new();
    for provider in subject.spec.at(&["jwt", "providers"]).items() {
        let mut check = |at: Cursor<'a>, is_sound: &mut dyn FnMut(&'a str) -> bool, fault: &str| {
            if let Some(text) = at.str().filter(|text| !is_sound(text)) {
                report.add(
                    at,
                    format!("{text:?} {fault}, so the policy would be Invalid"),
                );
            }
        };
        let (name, issuer) = (provider.get("name"), provider.get("issuer"));
        check(
            name,
            &mut |text| is_qualified_name(text),
            "is not a provider name (write letters, digits, \"-\", \"_\" and \".\")",
        );
        check(
            name,
            &mut |text| names.insert(text),
            "names an earlier provider too (rename one)",
        );
        check(
            provider.at(&["remoteJWKS", "uri"]),
            &mut may_be_uri,
            "is not a URI (write it in full, from https://)",
        );
        check(
            issuer,
            &mut |text| !text.contains(':') || may_be_uri(text),
            "has a \":\" but is not a URI (write the token's iss claim)",
        );
        let fault = "has an \"@\" but is not a mail address (write the token's iss claim)";
        check(
            issuer,
            &mut |text| text.contains(':') || !text.contains('@') || may_be_email(text),
            fault,
        );
    }
}

fn is_redirect_url(url: &str) -> bool {
    let Some(("http" | "https" | "%REQ(x-forwarded-proto)%", rest)) = url.split_once("://") else {
        return false;
    };
    rest.split_once('/')
        .is_some_and(|(host, path)| !host.is_empty() && !path.is_empty())
}

fn target_kinds(spec: Cursor<'_>) -> impl Iterator<Item = Option<Kind>> {
    target_refs(spec)
        .chain(spec.get("targetSelectors").items())
        .map(target_kind)
}

static OIDC_SETTINGS: Rule = Rule {
    id: "envoy/oidc-settings",
    severity: Severity::Error,
    summary: "`redirectURL` lacks a scheme or a path, or `passThroughAuthHeader` has no JWT provider that reads a header.",
    effect: "The policy is Invalid, and its routes answer 500. With `mergeType`, a missing provider is a warning.",
    fix: "Write a URL such as `https://shop.example/oauth2/callback`, and configure `jwt` beside `passThroughAuthHeader`.",
    upstream: ENVOY_GATEWAY,
};

fn oidc_settings<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let (spec, oidc) = (subject.spec, subject.spec.get("oidc"));
    let (redirect, pass_through, jwt) = (
        oidc.get("redirectURL"),
        oidc.get("passThroughAuthHeader"),
        spec.get("jwt"),
    );
    if let Some(url) = redirect.str().filter(|url| !is_redirect_url(url)) {
        report.add(redirect, format!("{url:?} lacks an http or https scheme, a host or a path, so the policy would be Invalid. Write a URL such as https://shop.example/oauth2/callback"));
    }
    let reads_header = |provider: Cursor<'_>| {
        !provider.get("extractFrom").exists()
            || provider.at(&["extractFrom", "headers"]).has_items()
    };
    let providers = jwt.get("providers");
    if pass_through.bool() == Some(true)
        && !providers.is_unknown()
        && !providers.items().any(reads_header)
    {
        // On a Gateway, a policy whose providers read only cookies is served, with nothing passed through.
        let breaks = jwt.is_absent()
            || target_kinds(spec).all(|kind| kind.is_some_and(|kind| ROUTES.contains(&kind)));
        let message = "no JWT provider reads a header, so no request could pass through and the policy would not work. Add such a provider under jwt, or remove this";
        add_or_warn(
            report,
            breaks && spec.get("mergeType").is_absent(),
            pass_through,
            message,
        );
    }
}

static SECURITY_POLICY_ON_TCP: Rule = Rule {
    id: "envoy/security-policy-on-tcp",
    severity: Severity::Error,
    summary: "A policy on a TCPRoute or a TCP listener uses more than authorization by client address.",
    effect: "On a TCPRoute the policy is Invalid, and on a listener those settings protect nothing. It is an error when every target is a TCPRoute.",
    fix: "Keep only `authorization` with `clientCIDRs` in a policy for TCP.",
    upstream: ENVOY_GATEWAY,
};

fn on_tcp<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for (_, parent) in merge_parents(subject)
        .iter()
        .filter(|(route, _)| *route == Kind::TCPRoute)
    {
        if !select_all(parent.spec, HTTP_ONLY_FIELDS).is_empty() {
            report.warn(subject.spec.get("mergeType"), format!("{parent} has settings that need HTTP, so merged with it this policy would be Invalid for the TCPRoute. Remove mergeType"));
        }
    }
    let fields = select_all(subject.spec, HTTP_ONLY_FIELDS);
    if fields.is_empty() {
        return;
    }
    let is_tcp_route = |kind| kind == Some(Kind::TCPRoute);
    let is_all_tcp = |placed: &Placement<'_>| {
        !placed.listeners.is_empty()
            && placed
                .listeners
                .iter()
                .all(|listener| listener.protocol() == Some(Protocol::Tcp))
    };
    let (certain, outcome) = if target_kinds(subject.spec).any(is_tcp_route) {
        (
            target_kinds(subject.spec).all(is_tcp_route) && !subject.spec.is_partial(),
            "the policy would be Invalid for the TCPRoute",
        )
    } else if targets(subject)
        .iter()
        .any(|target| target.placements(subject).iter().any(is_all_tcp))
    {
        (false, "it would not protect the TCP listener")
    } else {
        return;
    };
    for at in fields {
        add_or_warn(
            report,
            certain,
            at,
            format!(
                "this setting needs HTTP, so {outcome}. For TCP, keep only authorization by clientCIDRs"
            ),
        );
    }
}

fn missing_database(
    subject: &Subject<'_>,
    gateway: &Object<'_>,
    location: Cursor<'_>,
) -> Option<String> {
    let is_missing = |source: &&'static str| {
        proxy_setting(subject, gateway, &["geoIP", "provider", "maxMind", source]).is_absent()
    };
    let (field, sources) = GEOIP_DATABASES
        .iter()
        .find(|(field, sources)| location.get(field).exists() && sources.iter().all(is_missing))?;
    Some(format!(
        "the EnvoyProxy of {gateway} has no database for {field} (add geoIP.provider.maxMind.{})",
        sources.first()?
    ))
}

fn detection_fault<'a>(
    subject: &Subject<'a>,
    placed: &Placement<'a>,
    listener: Listener<'a>,
) -> Option<String> {
    let kind = Kind::ClientTrafficPolicy;
    let detection = policy_over(subject, kind, placed, listener)
        .map(|policy| policy.spec.get("clientIPDetection"));
    let fault = match detection.filter(|detection| detection.exists()) {
        _ if !all_known(subject, kind) => return None,
        None => "has no clientIPDetection (add it in a ClientTrafficPolicy)",
        Some(detection) if detection.at(&["xForwardedFor", "trustedCIDRs"]).has_items() => {
            "finds the client by trustedCIDRs, which location lookups cannot use (write numTrustedHops)"
        }
        Some(_) => return None,
    };
    Some(format!(
        "listener {:?} of {} {fault}",
        listener.name(),
        placed.owner
    ))
}

static GEOIP_PREREQUISITE: Rule = Rule {
    id: "envoy/geoip-prerequisite",
    severity: Severity::Warning,
    summary: "Authorization by location lacks its database, or a way to find the client's address.",
    effect: "The policy is Invalid, and its routes answer 500.",
    fix: "Add the database under `geoIP` in the EnvoyProxy, and `clientIPDetection` without `trustedCIDRs` in a ClientTrafficPolicy.",
    upstream: ENVOY_GATEWAY,
};

fn geoip<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let locations = select(
        subject.spec,
        "authorization.rules.*.principal.clientIPGeoLocations.*",
    );
    // The first location to use each field stands for the rest.
    let samples = GEOIP_DATABASES.iter().filter_map(|(field, _)| {
        locations
            .iter()
            .find(|location| location.get(field).exists())
    });
    let samples: Vec<_> = samples.copied().collect();
    let Some(&first) = samples.first() else {
        return;
    };
    let fault = targets(subject)
        .iter()
        .flat_map(|target| target.placements(subject))
        .find_map(|placed| {
            let gateway = placed.gateway?;
            let mut listeners = placed
                .listeners
                .iter()
                .filter(|listener| listener.protocol().is_some_and(Protocol::carries_http));
            let database = samples
                .iter()
                .find_map(|at| Some((*at, missing_database(subject, &gateway, *at)?)));
            database.or_else(|| {
                listeners.find_map(|listener| {
                    Some((first, detection_fault(subject, &placed, *listener)?))
                })
            })
        });
    if let Some((at, fault)) = fault {
        report.add(at, format!("{fault}, so the policy would be Invalid"));
    }
}
