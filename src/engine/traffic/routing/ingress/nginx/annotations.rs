//! What ingress-nginx's annotations ask for one location: redirects, guards, and what is not followed.

use std::net::IpAddr;

use ipnet::IpNet;

use super::servers::{NginxLocation, NginxServer};
use crate::engine::graph::World;
use crate::engine::graph::controller::Controller;
use crate::engine::graph::nodes::guard::GuardKind;
use crate::engine::graph::nodes::ingress_annotations::{NGINX, is_read};
use crate::engine::model::address_set::AddressSet;
use crate::engine::model::lookup::Lookup;
use crate::engine::model::truth::Truth;
use crate::engine::traffic::question::Url;
use crate::engine::traffic::routing::access::Guard;
use crate::engine::traffic::routing::ingress::parts::ClassMember;
use crate::engine::traffic::routing::rewrite::{NOT_KNOWN, PathRewrite, Redirect};
use crate::engine::traffic::routing::table::{Answer, Obstacle, Written};

/// These can do anything to the requests of their Ingress.
const LOCATION_SNIPPETS: [&str; 3] = [
    "auth-snippet",
    "configuration-snippet",
    "modsecurity-snippet",
];

/// And these to every request for their host.
const SERVER_SNIPPET: &str = "server-snippet";
const PASSTHROUGH: &str = "ssl-passthrough";

const LOGINS: [(&str, GuardKind); 2] = [
    ("auth-type", GuardKind::BasicAuth),
    ("auth-url", GuardKind::ExtAuth),
];

/// Whether the table has what an annotation does, or says that it is not known.
pub fn is_compared(name: &str) -> bool {
    is_read(name)
        || name.ends_with("-snippet")
        || ["auth-type", "auth-url", "auth-secret", "auth-tls-secret"].contains(&name)
}

/// From the controller's ConfigMap. One that is not seen is taken to change nothing.
pub struct Defaults<'a> {
    pub redirects_to_tls: bool,
    pub forces_tls: bool,
    has_login: Truth,
    allowed: Lookup<&'a str>,
    denied: Lookup<&'a str>,
}

impl<'a> Defaults<'a> {
    pub fn of(world: World<'a>) -> Self {
        let profile = world.profile(Controller::IngressNginx);
        let is_set = |name: &str| {
            let mut installations = profile.sources().iter().map(|(_, it)| it);
            installations
                .any(|it| it.switch_names().any(|own| own == name) && !it.switch(name).is_absent())
        };
        let setting = |name| match profile.switch(name) {
            Lookup::Unknown if !is_set(name) => Lookup::Absent,
            value => value,
        };
        Self {
            redirects_to_tls: !profile.is_on("ssl-redirect", true).is_no(),
            forces_tls: profile.is_on("force-ssl-redirect", false).is_yes(),
            has_login: setting("global-auth-url").exists(),
            allowed: setting("whitelist-source-range"),
            denied: setting("denylist-source-range"),
        }
    }
}

/// A temporary one wins over a permanent one.
pub fn redirect<'a>(location: &NginxLocation<'a>) -> Option<Answer<'a>> {
    let annotated = location.member.annotated(NGINX);
    let sorts = [
        ("temporal-redirect", 302, 307),
        ("permanent-redirect", 301, 308),
    ];
    let (name, usual, highest) = sorts.into_iter().find(|(name, ..)| annotated.has(name))?;
    let code = annotated.number(&format!("{name}-code"));
    let status = code
        .filter(|it| (300..=highest).contains(it))
        .unwrap_or(usual);
    let redirect = Redirect {
        status,
        ..destination(annotated.text(name))
    };
    let written = location.member.annotation(NGINX, name);
    (!location.is_catch_all()).then_some(Answer::Redirect(redirect, written))
}

fn destination(url: Option<&str>) -> Redirect {
    let kept = url.and_then(|it| it.strip_suffix("$request_uri"));
    let url = kept.or(url).filter(|it| !it.contains('$'));
    let Some(url) = url.and_then(|it| it.parse::<Url>().ok()) else {
        return Redirect {
            host: Some(NOT_KNOWN.into()),
            ..Redirect::default()
        };
    };
    let new = url.path.as_str().into();
    Redirect {
        is_https: Some(url.is_https),
        host: Some(url.host.into()),
        port: Some(url.port),
        rewrites: vec![match kept {
            Some(_) => PathRewrite::Prefix {
                old: "".into(),
                new,
            },
            None => PathRewrite::Whole(new),
        }],
        ..Redirect::default()
    }
}

pub fn guards<'a>(location: &NginxLocation<'a>, defaults: &Defaults<'_>) -> Vec<Guard<'a>> {
    let member = location.member;
    let annotated = member.annotated(NGINX);
    let mut guards = Vec::new();
    if !location.is_for_acme() {
        for (name, kind) in LOGINS {
            guards.extend(Guard::new(
                kind,
                annotated.has(name).into(),
                member.annotation(NGINX, name),
            ));
        }
        if !annotated.has("auth-url") && annotated.flag("enable-global-auth") != Some(false) {
            guards.extend(Guard::new(
                GuardKind::ExtAuth,
                defaults.has_login,
                Written::whole_spec(member.node),
            ));
        }
    }
    guards.extend(source_ranges(member, defaults));
    // Any one of them is then enough, so none is sure to be asked for.
    if guards.len() > 1 && annotated.text("satisfy") == Some("any") {
        guards.iter_mut().for_each(|it| it.holds = Truth::Unknown);
    }
    guards
}

fn source_ranges<'a>(member: ClassMember<'a>, defaults: &Defaults<'_>) -> Option<Guard<'a>> {
    let annotated = member.annotated(NGINX);
    let stated = |names: &[&'static str]| names.iter().copied().find(|it| annotated.has(it));
    let allow = stated(&["allowlist-source-range", "whitelist-source-range"]);
    let deny = stated(&["denylist-source-range"]);
    let allowed = allow
        .map_or(defaults.allowed, |it| annotated.get(it))
        .and_then(addresses);
    let denied = deny
        .map_or(defaults.denied, |it| annotated.get(it))
        .and_then(addresses);
    let both = allowed
        .or_default_to(AddressSet::everything())
        .zip(denied.or_default_to(AddressSet::default()));
    let clients = both.map_or(Lookup::Unknown, |(allowed, denied)| {
        Lookup::Found(allowed.without(&denied))
    });
    let written = match allow.or(deny) {
        Some(name) => member.annotation(NGINX, name),
        None => Written::whole_spec(member.node),
    };
    Guard::of_ranges(clients.as_ref(), written)
}

fn addresses(list: &str) -> Option<AddressSet> {
    let prefix = |text: &str| {
        text.parse::<IpNet>()
            .ok()
            .or(text.parse::<IpAddr>().ok().map(IpNet::from))
    };
    let items = list.split(',').map(str::trim).filter(|it| !it.is_empty());
    items
        .map(prefix)
        .collect::<Option<Vec<_>>>()
        .map(AddressSet::of)
}

/// The oldest Ingress that names an authority decides for the whole host.
pub fn client_certificate<'a>(server: &NginxServer<'a>) -> Option<Guard<'a>> {
    const SECRET: &str = "auth-tls-secret";
    let member = server
        .members
        .iter()
        .find(|it| it.annotated(NGINX).has(SECRET))?;
    let mode = member.annotated(NGINX).get("auth-tls-verify-client");
    let is_required = mode.or_default_to("on").map(|it| it == "on");
    Guard::new(
        GuardKind::ClientCertificate,
        is_required.into(),
        member.annotation(NGINX, SECRET),
    )
}

pub fn unread_in_server<'a>(server: &NginxServer<'a>) -> Vec<Obstacle<'a>> {
    let mut unread = Vec::new();
    for member in &server.members {
        let annotated = member.annotated(NGINX);
        let has_pattern = annotated
            .text("server-alias")
            .is_some_and(|it| it.contains('~'));
        let names = [
            annotated.has(SERVER_SNIPPET).then_some(SERVER_SNIPPET),
            (annotated.flag(PASSTHROUGH) == Some(true)).then_some(PASSTHROUGH),
            has_pattern.then_some("server-alias"),
        ];
        unread.extend(
            names
                .into_iter()
                .flatten()
                .map(|name| member.unread(NGINX, name)),
        );
    }
    unread
}

pub fn unread_in_location<'a>(location: &NginxLocation<'a>) -> Vec<Obstacle<'a>> {
    let annotated = location.member.annotated(NGINX);
    let mut names: Vec<_> = LOCATION_SNIPPETS
        .into_iter()
        .filter(|it| annotated.has(it))
        .collect();
    // Source ranges that are not known are still a guard, and a redirect is still one.
    let keeps_its_effect = |name: &&str| {
        name.ends_with("-source-range") || name.ends_with("-redirect") && !name.contains("ssl")
    };
    names.extend(annotated.variables().filter(|it| !keeps_its_effect(it)));
    names.extend(
        location
            .rewrite_target()
            .filter(|it| !is_plain_target(it))
            .map(|_| "rewrite-target"),
    );
    names
        .into_iter()
        .map(|name| location.member.unread(NGINX, name))
        .collect()
}

/// A URL makes nginx redirect, and its own variables can stand for any part of the request.
fn is_plain_target(target: &str) -> bool {
    let mut variables = target.split('$').skip(1);
    !target.contains("://") && variables.all(|it| it.starts_with(|it: char| it.is_ascii_digit()))
}
