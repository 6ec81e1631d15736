//! Ports that Cilium refuses.

use super::walk::{PortRule, port_number, port_rules, ports};
use super::{DROPPED, Faults, port};
use crate::engine::model::cursor::Cursor;
use crate::engine::model::message::About;

const MOST_PORTS: usize = 40;

const PORTLESS_PROTOCOLS: [&str; 7] = ["VRRP", "IGMP", "GRE", "IPIP", "IPV6", "ESP", "AH"];

pub fn invalid_port<'a>(root: Cursor<'a>, faults: &mut Faults<'a>) {
    let ports_of = |rule: PortRule<'a>| rule.ports().map(move |at| (rule.item, at.get("port")));
    for (item, at) in port_rules(root).flat_map(ports_of) {
        let Some(text) = at.str() else { continue };
        if text.is_empty() || port::is_name(text) || port::number(text).is_some() {
            continue;
        }
        let fix = match text
            .split_once('-')
            .map(|(first, last)| (first.parse::<u16>(), last.parse::<u16>()))
        {
            Some((Ok(first), Ok(last))) => {
                format!("write `port: \"{first}\"` and `endPort: {last}`")
            }
            _ => format!(
                "write one number up to 65535 with no leading zero, or a name of {}",
                port::NAME_SYNTAX
            ),
        };
        item.refuse(
            faults,
            at,
            format!("{text:?} is neither a port number nor a port name, so {DROPPED}").help(fix),
        );
    }
}

pub fn port_on_portless_protocol<'a>(root: Cursor<'a>, faults: &mut Faults<'a>) {
    for entry in ports(root) {
        if let Some(protocol) = entry
            .get("protocol")
            .str()
            .filter(|protocol| PORTLESS_PROTOCOLS.contains(protocol))
            && port_number(entry).is_some()
            && entry.get("port").str() != Some("0")
        {
            faults.add(
                entry.get("port"),
                format!("{protocol} has no ports, so {DROPPED}").help("Write `port: \"0\"`."),
            );
        }
    }
}

pub fn too_many_ports<'a>(root: Cursor<'a>, faults: &mut Faults<'a>) {
    for entry in port_rules(root) {
        let list = entry.at.get("ports");
        let count = list.items().len();
        if count > MOST_PORTS {
            let fix = "use endPort for ranges, or split them over several entries of toPorts";
            entry.item.refuse(
                faults,
                list,
                format!("{count} ports are more than the {MOST_PORTS} allowed, so {DROPPED}")
                    .help(fix),
            );
        }
    }
}
