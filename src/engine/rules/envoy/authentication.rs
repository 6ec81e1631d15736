//! Rules about the JWT and OIDC settings of a SecurityPolicy.

use std::collections::HashSet;

use crate::engine::graph::nodes::policy::target_kinds;
use crate::engine::model::grammars::is_qualified_name;
use crate::engine::rules::prelude::*;

pub static CHECKS: &[Check] = &[
    Check::on(&JWT_PROVIDER, &[Kind::SecurityPolicy], jwt_providers),
    Check::on(&OIDC_SETTINGS, &[Kind::SecurityPolicy], oidc_settings),
];

/// False only where Go surely refuses the text as the address of a request.
fn may_be_uri(text: &str) -> bool {
    let is_absolute = text
        .split_once(':')
        .is_some_and(|(scheme, rest)| is_scheme(scheme) && has_sound_host(rest));
    !text.contains(|c: char| c.is_ascii_control())
        && (is_absolute || text.starts_with('/') || text == "*")
}

fn is_scheme(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
}

fn has_sound_host(after_scheme: &str) -> bool {
    let after_slashes = after_scheme.strip_prefix("//").unwrap_or_default();
    let authority = after_slashes.split(['/', '?']).next().unwrap_or_default();
    let host = authority.rsplit('@').next().unwrap_or_default();
    let port = match host.rsplit_once(':') {
        Some((_, port)) if !host.ends_with(']') => port,
        _ => "",
    };
    !host.contains([' ', '{', '}', '|', '\\', '^'])
        && port.bytes().all(|byte| byte.is_ascii_digit())
}

/// False only where Go surely refuses the text as a mail address.
fn may_be_email(text: &str) -> bool {
    let is_label = |label: &str| !label.is_empty() && !label.contains([' ', '@', ',', ';']);
    let is_atom = |part: &str| part.split('.').all(is_label);
    let is_plain = text
        .trim()
        .split_once('@')
        .is_some_and(|(user, domain)| is_atom(user) && is_atom(domain.trim_start()));
    // Quotes, display names and comments have a grammar of their own.
    is_plain || text.contains(['"', '<', '(', '['])
}

/// Envoy Gateway reads an issuer with a colon as a URI, and else one with an at sign as an address.
fn issuer_fault(issuer: &str) -> Option<&'static str> {
    if issuer.contains(':') {
        (!may_be_uri(issuer))
            .then_some("has a \":\" but is not a URI (write the token's iss claim)")
    } else {
        (issuer.contains('@') && !may_be_email(issuer))
            .then_some("has an \"@\" but is not a mail address (write the token's iss claim)")
    }
}

static JWT_PROVIDER: Rule = Rule {
    id: "envoy/jwt-provider",
    severity: Severity::Error,
    summary: "A JWT provider has a repeated or malformed name, issuer or key address.",
    effect: "The policy is Invalid, and its routes answer 500.",
    fix: "Give providers distinct names that would do as label keys, and write URIs with their \
          scheme.",
    upstream: ENVOY_GATEWAY,
};

fn jwt_providers<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let mut names = HashSet::new();
    let mut refuse = |at: Cursor<'a>, fault: &str| {
        let text = at.str().unwrap_or_default();
        report.add(
            at,
            format!("{text:?} {fault}, so the policy would be Invalid"),
        );
    };
    for provider in subject.spec.at(&["jwt", "providers"]).items() {
        let name = provider.get("name");
        if name.str().is_some_and(|name| !is_qualified_name(name)) {
            refuse(
                name,
                "is not a provider name (write letters, digits, \"-\", \"_\" and \".\")",
            );
        }
        if name.str().is_some_and(|name| !names.insert(name)) {
            refuse(name, "names an earlier provider too (rename one)");
        }
        let uri = provider.at(&["remoteJWKS", "uri"]);
        if uri.str().is_some_and(|uri| !may_be_uri(uri)) {
            refuse(uri, "is not a URI (write it in full, from https://)");
        }
        let issuer = provider.get("issuer");
        if let Some(fault) = issuer.str().and_then(issuer_fault) {
            refuse(issuer, fault);
        }
    }
}

fn is_redirect_url(url: &str) -> bool {
    let Some(("http" | "https" | "%REQ(x-forwarded-proto)%", rest)) = url.split_once("://") else {
        return false;
    };
    rest.split_once('/')
        .is_some_and(|(host, path)| !host.is_empty() && !path.is_empty())
}

/// With no `extractFrom`, the token is read from the Authorization header.
fn reads_header(provider: Cursor<'_>) -> bool {
    let source = provider.get("extractFrom");
    !source.exists() || source.get("headers").has_items()
}

static OIDC_SETTINGS: Rule = Rule {
    id: "envoy/oidc-settings",
    severity: Severity::Error,
    summary: "`redirectURL` lacks a scheme or a path, or `passThroughAuthHeader` has no JWT \
              provider that reads a header.",
    effect: "The policy is Invalid, and its routes answer 500. With `mergeType`, a missing \
             provider is a warning.",
    fix: "Write a URL such as `https://shop.example/oauth2/callback`, and configure `jwt` beside \
          `passThroughAuthHeader`.",
    upstream: ENVOY_GATEWAY,
};

fn oidc_settings<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let spec = subject.spec;
    let redirect = spec.at(&["oidc", "redirectURL"]);
    if let Some(url) = redirect.str().filter(|url| !is_redirect_url(url)) {
        let message = format!(
            "{url:?} lacks an http or https scheme, a host or a path, so the policy would be \
             Invalid"
        )
        .help("Write a URL such as https://shop.example/oauth2/callback.");
        report.add(redirect, message);
    }

    let pass_through = spec.at(&["oidc", "passThroughAuthHeader"]);
    let providers = spec.at(&["jwt", "providers"]);
    if pass_through.bool() == Some(true)
        && !providers.is_unknown()
        && !providers.items().any(reads_header)
    {
        // On a Gateway, a policy whose providers read only cookies is served, with nothing passed
        // through.
        let is_on_routes = target_kinds(spec).all(|kind| kind.is_some_and(Kind::is_route));
        let breaks = spec.get("jwt").is_absent() || is_on_routes;
        let stands_alone = spec.get("mergeType").is_absent();
        let message = "no JWT provider reads a header, so no request could pass through and the \
                       policy would not work"
            .help("Add such a provider under jwt, or remove this.");
        add_or_warn(report, breaks && stands_alone, pass_through, message);
    }
}
