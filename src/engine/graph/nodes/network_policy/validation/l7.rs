//! Where Cilium refuses HTTP and DNS rules.

use super::walk::{L7, PortRule, allow_port_rules, is_empty, port_number, with_l7};
use super::{DROPPED, Faults, cilium};
use crate::engine::model::cursor::Cursor;
use crate::engine::model::message::About;

pub fn needs_tcp<'a>(root: Cursor<'a>, faults: &mut Faults<'a>) {
    for entry in with_l7(root, L7::Http).flat_map(PortRule::ports) {
        let at = entry.get("protocol");
        let problem = match at.str() {
            Some(protocol) if !protocol.eq_ignore_ascii_case("TCP") => format!("not {protocol:?}"),
            None if at.is_absent() => "and an omitted protocol means ANY".into(),
            _ => continue,
        };
        faults.add(
            at,
            format!("http rules need TCP, {problem}, so {DROPPED}").help("Write `protocol: TCP`."),
        );
    }
}

pub fn port_zero<'a>(root: Cursor<'a>, faults: &mut Faults<'a>) {
    let ports = allow_port_rules(root)
        .filter(|entry| entry.l7().is_some())
        .flat_map(PortRule::ports);
    for entry in ports.filter(|entry| port_number(*entry) == Some(0)) {
        let fix = "name the ports that the rules are for";
        faults.add(
            entry.get("port"),
            format!("L7 rules cannot apply to port 0 (every port), so {DROPPED}").help(fix),
        );
    }
}

pub fn on_host<'a>(root: Cursor<'a>, faults: &mut Faults<'a>) {
    for entry in allow_port_rules(root).filter(|entry| entry.item.rule.get("nodeSelector").exists())
    {
        if entry
            .l7()
            .is_some_and(|l7| l7 == L7::Http || entry.is_ingress())
        {
            let message = format!(
                "a policy for nodes takes no L7 rules but dns on egress, so {DROPPED} and leave \
                 the nodes without it"
            )
            .help("Remove rules, and filter by port alone.");
            faults.add(entry.at.get("rules"), message);
        }
    }
}

pub fn dns_on_ingress<'a>(root: Cursor<'a>, faults: &mut Faults<'a>) {
    for entry in with_l7(root, L7::Dns).filter(|entry| entry.is_ingress()) {
        let fix = "move them to the egress of the pods that send the queries";
        faults.add(
            entry.at.at(&["rules", "dns"]),
            format!("dns rules work only on egress, so {DROPPED}").help(fix),
        );
    }
}

pub fn dns_without_ports<'a>(root: Cursor<'a>, faults: &mut Faults<'a>) {
    for entry in with_l7(root, L7::Dns).filter(|entry| is_empty(entry.at.get("ports"))) {
        let fix = "add `ports: [{port: \"53\"}]` beside rules";
        faults.add(
            entry.at.get("ports"),
            format!("these dns rules have no ports, so {DROPPED}").help(fix),
        );
    }
}

pub fn dns_port_range<'a>(root: Cursor<'a>, faults: &mut Faults<'a>) {
    for entry in with_l7(root, L7::Dns).flat_map(PortRule::ports) {
        if let (Some(first), Some(last)) = (port_number(entry), entry.get("endPort").int())
            && last > first.into()
        {
            let message =
                format!("dns rules cannot apply to the range {first}-{last}, so {DROPPED}")
                    .help("List each port.");
            faults.add_since(cilium(1, 17), entry.get("endPort"), message);
        }
    }
}
