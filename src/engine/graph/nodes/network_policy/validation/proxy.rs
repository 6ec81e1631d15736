//! What Cilium refuses to ask of Envoy.

use super::walk::{L7, allow_port_rules, with_l7};
use super::{DROPPED, Faults};
use crate::engine::languages::go_regexp;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::message::About;

fn http_rules<'a>(root: Cursor<'a>) -> impl Iterator<Item = Cursor<'a>> + use<'a> {
    with_l7(root, L7::Http).flat_map(|entry| entry.at.at(&["rules", "http"]).items())
}

pub fn http_regex<'a>(root: Cursor<'a>, faults: &mut Faults<'a>) {
    for at in http_rules(root).flat_map(|rule| [rule.get("path"), rule.get("method")]) {
        if let Some(pattern) = at.str()
            && let Err(error) = go_regexp::check(pattern)
        {
            let fix =
                "write \".*\" to match anything, and escape literal punctuation with a backslash";
            faults.add(
                at,
                format!("{pattern:?} is not a Go regular expression ({error}), so {DROPPED}")
                    .help(fix),
            );
        }
    }
}

pub fn header_secret_name<'a>(root: Cursor<'a>, faults: &mut Faults<'a>) {
    let secrets = http_rules(root)
        .flat_map(|rule| rule.get("headerMatches").items())
        .map(|m| m.get("secret"));
    for secret in
        secrets.filter(|secret| secret.exists() && secret.get("name").str_or("") == Some(""))
    {
        faults.add(
            secret.get("name"),
            format!("this Secret has no name, so {DROPPED}").help("Name it, or use value instead."),
        );
    }
}

pub fn sni_needs_tls<'a>(root: Cursor<'a>, faults: &mut Faults<'a>) {
    for entry in allow_port_rules(root) {
        let names = entry.at.get("serverNames");
        if names.has_items() && entry.l7().is_some() && entry.at.get("terminatingTLS").is_absent() {
            let fix = "add terminatingTLS, or remove rules to filter by name alone";
            faults.add(
                names,
                format!("L7 rules cannot read the TLS traffic that this selects, so {DROPPED}")
                    .help(fix),
            );
        }
    }
}

pub fn listener_on_ingress<'a>(root: Cursor<'a>, faults: &mut Faults<'a>) {
    for entry in allow_port_rules(root)
        .filter(|entry| entry.is_ingress() && entry.at.get("listener").exists())
    {
        let fix = "remove it, or move it to the egress of the clients";
        faults.add(
            entry.at.get("listener"),
            format!("a listener works only on egress, so {DROPPED}").help(fix),
        );
    }
}

pub fn listener_with_l7<'a>(root: Cursor<'a>, faults: &mut Faults<'a>) {
    for entry in allow_port_rules(root)
        .filter(|entry| entry.at.get("listener").exists() && entry.l7().is_some())
    {
        let message = format!("a listener cannot be combined with L7 rules, so {DROPPED}")
            .help("Remove listener or rules.");
        faults.add(entry.at.get("listener"), message);
    }
}
