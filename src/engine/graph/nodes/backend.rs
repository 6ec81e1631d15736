//! Envoy Gateway's Backends.

use std::net::IpAddr;

use crate::engine::model::cursor::Cursor;
use crate::engine::model::grammars::is_dns_subdomain;
use crate::engine::model::key::Name;
use crate::engine::model::select::{select, select_all};

#[derive(Clone, Debug, PartialEq)]
pub struct Backend {
    pub is_dynamic_resolver: bool,
    pub has_endpoints: bool,
    pub has_dns_name: bool,
    pub has_ip_address: bool,
    pub has_unix_socket: bool,
    /// `None` when any is not known.
    pub ports: Option<Box<[i64]>>,
    /// The first address that Envoy Gateway refuses.
    pub bad_address: Option<(Name, AddressFault)>,
    /// It has `tls`, and neither trusts an authority nor skips the check.
    pub needs_authority: bool,
}

impl Backend {
    pub fn read(spec: Cursor<'_>) -> Self {
        let endpoints = spec.get("endpoints");
        let has = |form| {
            endpoints
                .items()
                .any(|endpoint| endpoint.get(form).exists())
        };
        let addresses = select_all(spec, &["endpoints.*.fqdn", "endpoints.*.ip"]);
        let tls = spec.get("tls");
        Self {
            is_dynamic_resolver: spec.get("type").str() == Some("DynamicResolver"),
            has_endpoints: endpoints.has_items(),
            has_dns_name: has("fqdn"),
            has_ip_address: has("ip"),
            has_unix_socket: has("unix"),
            ports: addresses
                .iter()
                .map(|address| address.get("port").int())
                .collect(),
            bad_address: address_faults(spec)
                .next()
                .map(|(_, text, fault)| (text.into(), fault)),
            needs_authority: tls.exists()
                && tls.get("insecureSkipVerify").bool() != Some(true)
                && tls.get("wellKnownCACertificates").is_absent()
                && !tls.get("caCertificateRefs").has_items(),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, thiserror::Error, Debug)]
pub enum AddressFault {
    #[error("is an IP address where a name belongs (move it under ip)")]
    AddressAsName,
    #[error("is not a DNS name (write lower-case letters, digits, \"-\" and \".\")")]
    NotAName,
    #[error("is not an IP address (write one without leading zeros, a port or a prefix)")]
    NotAnAddress,
    #[error("has one label, which only the Host provider takes (write the full name)")]
    OneLabel,
    #[error(
        "is a loopback address, which only the Host provider takes (write one that the proxies \
         can reach)"
    )]
    Loopback,
}

/// Each name or address that Envoy Gateway refuses, as written.
pub fn address_faults(spec: Cursor<'_>) -> impl Iterator<Item = (Cursor<'_>, &str, AddressFault)> {
    let names = select_all(spec, &["endpoints.*.hostname", "endpoints.*.fqdn.hostname"]);
    let names = names
        .into_iter()
        .filter_map(|at| Some((at, at.str()?, name_fault(at.str()?)?)));
    let addresses = select(spec, "endpoints.*.ip.address");
    let addresses = addresses
        .into_iter()
        .filter_map(|at| Some((at, at.str()?, ip_fault(at.str()?)?)));
    names.chain(addresses)
}

fn name_fault(name: &str) -> Option<AddressFault> {
    if name.parse::<IpAddr>().is_ok() {
        Some(AddressFault::AddressAsName)
    } else if !is_dns_subdomain(name.strip_suffix('.').unwrap_or(name)) {
        Some(AddressFault::NotAName)
    } else {
        (!name.contains('.')).then_some(AddressFault::OneLabel)
    }
}

fn ip_fault(text: &str) -> Option<AddressFault> {
    let without_zone = match text.split_once('%') {
        Some((address, _zone)) if text.contains(':') => address,
        _ => text,
    };
    match without_zone.parse::<IpAddr>() {
        Ok(address) if address.to_canonical().is_loopback() => Some(AddressFault::Loopback),
        Ok(_) => None,
        Err(_) => Some(AddressFault::NotAnAddress),
    }
}
