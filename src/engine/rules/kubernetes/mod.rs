//! The `kubernetes/` rules: what the API server refuses in its own kinds, beyond their field types.

mod network_policy;
mod service;
mod workload;

use super::prelude::*;
use crate::engine::graph::nodes::network_policy::validation::port;

pub static CHECKS: &[&[Check]] = &[service::CHECKS, workload::CHECKS, network_policy::CHECKS];

const API_SERVER: &str = "Kubernetes 1.34, whose API server was run on such objects";
const REFUSED: &str = "The API server refuses the object, so the whole sync or release may fail.";

fn refuse<'a>(report: &mut Report<'a>, at: Cursor<'a>, fault: &str, help: &str) {
    report.add(
        at,
        format!("{fault}, so the API server would refuse this").help(help),
    );
}

fn check_protocol<'a>(port: Cursor<'a>, report: &mut Report<'a>) {
    let at = port.get("protocol");
    if let Some(name) = at
        .str()
        .filter(|name| !matches!(*name, "" | "TCP" | "UDP" | "SCTP"))
    {
        refuse(
            report,
            at,
            &format!("{name:?} is not a protocol here"),
            "Write TCP, UDP or SCTP",
        );
    }
}

/// Zero is left alone, as it stands for a number that is not given.
fn check_number<'a>(at: Cursor<'a>, report: &mut Report<'a>) {
    if let Some(number) = at.int().filter(|number| !(0..=65_535).contains(number)) {
        refuse(
            report,
            at,
            &format!("there is no port {number}"),
            "Write one from 1 to 65535",
        );
    }
}

/// For the name of a container's port, wherever it is given or asked for.
fn check_port_name<'a>(at: Cursor<'a>, report: &mut Report<'a>) {
    let is_valid =
        |name: &str| port::is_name(name) && !name.contains(|c: char| c.is_ascii_uppercase());
    if let Some(name) = at.str().filter(|name| !name.is_empty() && !is_valid(name)) {
        let help = match name.parse::<u16>() {
            Ok(_) => "Write the number without quotes",
            Err(_) => {
                "Write up to 15 lower-case letters, digits and single inner hyphens, with a letter"
            }
        };
        refuse(
            report,
            at,
            &format!("{name:?} is not the name of a port"),
            help,
        );
    }
}
