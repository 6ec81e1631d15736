//! What the newest versions refuse and older ones took. A loaded CRD says this itself.

use std::collections::{HashMap, HashSet};
use std::net::IpAddr;

use super::Obstacle;
use super::draft::DraftStep;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::kind::{GATEWAY_GROUP, Kind};
use crate::engine::model::path::FieldPath;

const SINGLE_FILTERS: [&str; 5] = [
    "RequestHeaderModifier",
    "ResponseHeaderModifier",
    "RequestRedirect",
    "URLRewrite",
    "CORS",
];

pub fn check(kind: Kind, root: Cursor<'_>) -> DraftStep {
    let spec = root.get("spec");
    match kind {
        Kind::Gateway | Kind::ListenerSet => listeners(spec),
        Kind::HTTPRoute | Kind::GRPCRoute => route(kind, spec),
        Kind::TCPRoute | Kind::UDPRoute => one_rule(spec).and_then(|()| route(kind, spec)),
        Kind::TLSRoute => hostnames(spec)
            .and_then(|()| one_rule(spec))
            .and_then(|()| route(kind, spec)),
        Kind::BackendTLSPolicy => distinct_sections(spec, "targetRefs"),
        Kind::XBackendTrafficPolicy => cookie(
            spec.get("sessionPersistence"),
            in_spec("sessionPersistence"),
        ),
        Kind::CiliumBGPAdvertisement => advertisements(spec),
        _ => Ok(()),
    }
}

fn in_spec(field: &str) -> FieldPath {
    FieldPath::of(&["spec", field])
}

fn refuse_if(is_refused: bool, path: &FieldPath, reason: &str) -> DraftStep {
    if is_refused {
        Err(Obstacle::new(path.clone(), reason))
    } else {
        Ok(())
    }
}

fn advertisements(spec: Cursor<'_>) -> DraftStep {
    spec.get("advertisements")
        .items()
        .enumerate()
        .try_for_each(|(index, one)| {
            let is_stray = one.get("service").exists()
                && one.get("advertisementType").str() != Some("Service");
            let path = in_spec("advertisements").index(index).field("service");
            refuse_if(
                is_stray,
                &path,
                "v2 allows this only with advertisementType Service; remove it, or change the type",
            )
        })
}

fn listeners(spec: Cursor<'_>) -> DraftStep {
    let mut names = HashSet::new();
    let mut addresses = HashSet::new();
    spec.get("listeners")
        .items()
        .enumerate()
        .try_for_each(|(index, listener)| {
            let path = in_spec("listeners").index(index);
            let port = listener.get("port");
            let protocol = listener.get("protocol").str();
            refuse_if(
                port.is_absent() || port.int() == Some(0),
                &path,
                "a listener now needs a port; choose one",
            )?;
            let lacks_mode = protocol == Some("TLS") && listener.get("tls").is_absent();
            refuse_if(
                lacks_mode,
                &path,
                "a TLS listener now needs tls.mode; choose Terminate or Passthrough",
            )?;
            let is_repeated = !names.insert(listener.get("name").str())
                || !listener.is_partial()
                    && !addresses.insert((port.int(), protocol, listener.get("hostname").str()));
            refuse_if(
                is_repeated,
                &path,
                "listeners must now differ in name, and in port, protocol or hostname",
            )
        })
}

fn hostnames(spec: Cursor<'_>) -> DraftStep {
    let names = spec.get("hostnames");
    let path = in_spec("hostnames");
    refuse_if(
        names.is_absent() || names.is_empty_list(),
        &path,
        "a TLSRoute now needs hostnames; list the names that it serves",
    )?;
    let has_address = names
        .items()
        .filter_map(Cursor::str)
        .any(|name| name.parse::<IpAddr>().is_ok());
    refuse_if(
        has_address,
        &path,
        "an IP address is no longer allowed here; use a DNS name",
    )
}

fn one_rule(spec: Cursor<'_>) -> DraftStep {
    let reason = "v1 takes one rule, and merging these would change how traffic is split; choose \
                  the weights yourself";
    refuse_if(
        spec.get("rules").items().len() > 1,
        &in_spec("rules"),
        reason,
    )
}

fn route(kind: Kind, spec: Cursor<'_>) -> DraftStep {
    distinct_sections(spec, "parentRefs")?;
    let is_empty = kind != Kind::GRPCRoute && spec.get("rules").is_empty_list();
    refuse_if(
        is_empty,
        &in_spec("rules"),
        "an empty list of rules is now refused; add a rule",
    )?;
    spec.get("rules")
        .items()
        .enumerate()
        .try_for_each(|(index, rule)| {
            let path = in_spec("rules").index(index);
            let backends = rule.get("backendRefs");
            filters(rule, &path)?;
            cookie(
                rule.get("sessionPersistence"),
                path.clone().field("sessionPersistence"),
            )?;
            let redirects = rule
                .get("filters")
                .items()
                .any(|filter| filter.get("requestRedirect").exists());
            refuse_if(
                redirects && backends.has_items(),
                &path,
                "a rule that redirects may no longer have backendRefs",
            )?;
            backends
                .items()
                .enumerate()
                .try_for_each(|(index, backend)| {
                    let path = path.clone().field("backendRefs").index(index);
                    let is_service = backend.get("group").str_or("") == Some("")
                        && backend.get("kind").str_or("Service") == Some("Service");
                    refuse_if(
                        is_service && backend.get("port").is_absent(),
                        &path,
                        "a Service backend now needs a port",
                    )?;
                    filters(backend, &path)
                })
        })
}

fn filters(holder: Cursor<'_>, path: &FieldPath) -> DraftStep {
    let count = |name| {
        holder
            .get("filters")
            .items()
            .filter(|filter| filter.get("type").str() == Some(name))
            .count()
    };
    let path = path.clone().field("filters");
    SINGLE_FILTERS.into_iter().try_for_each(|name| {
        refuse_if(
            count(name) > 1,
            &path,
            &format!("{name} may now appear once; merge them"),
        )
    })?;
    let has_both = count("RequestRedirect") > 0 && count("URLRewrite") > 0;
    refuse_if(
        has_both,
        &path,
        "RequestRedirect and URLRewrite may no longer be used together",
    )
}

fn cookie(persistence: Cursor<'_>, path: FieldPath) -> DraftStep {
    let is_other = persistence
        .get("type")
        .str()
        .is_some_and(|name| name != "Cookie");
    refuse_if(
        is_other && persistence.get("cookieConfig").exists(),
        &path,
        "cookieConfig now needs type Cookie",
    )
}

/// References to one object must all name a section, or all a port, and must differ in them.
fn distinct_sections(spec: Cursor<'_>, list: &'static str) -> DraftStep {
    let mut forms = HashMap::new();
    let mut seen = HashSet::new();
    spec.get(list)
        .items()
        .enumerate()
        .try_for_each(|(index, reference)| {
            let text = |field, default| reference.get(field).str_or(default);
            let target = [
                text("group", GATEWAY_GROUP),
                text("kind", "Gateway"),
                text("namespace", ""),
                text("name", ""),
            ];
            let part = (
                reference.get("sectionName").str(),
                reference.get("port").int(),
            );
            let form = (part.0.is_some(), part.1.is_some());
            let clashes =
                *forms.entry(target).or_insert(form) != form || !seen.insert((target, part));
            refuse_if(
                clashes,
                &in_spec(list).index(index),
                "references to one object now need distinct sectionNames",
            )
        })
}
