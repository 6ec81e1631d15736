//! Rules about listeners that only Cilium's Gateway controller minds.

use super::cilium;
use crate::engine::graph::nodes::listener::{self, Listener, Protocol, TlsMode};
use crate::engine::model::hostname::common_hostname;
use crate::engine::rules::prelude::*;

pub static CHECKS: &[Check] = &[
    Check::on(&LISTENER_SNI_OVERLAP, LISTENER_OWNERS, sni_overlap),
    Check::on(&LISTENER_TLS_TERMINATE, LISTENER_OWNERS, tls_terminate),
];

static LISTENER_SNI_OVERLAP: Rule = Rule {
    id: "cilium/listener-sni-overlap",
    severity: Severity::Error,
    summary: "An HTTPS listener and a TLS passthrough listener share a port, and some name \
              matches both of their hostnames.",
    effect: "Both get ProtocolConflict, and neither is served.",
    fix: "Give them hostnames that do not overlap, wildcards included, or ports of their own.",
    upstream: "Cilium 1.20, as read in its source. It is reported from 1.19.6 on, where this \
               warns.",
};

fn sni_overlap<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let certainty = subject.linked.served_by(Controller::Cilium);
    let listeners = subject.linked.node.listeners();
    let passes_through =
        |it: &&Listener| it.speaks(Protocol::Tls) && it.tls_mode == Some(TlsMode::Passthrough);
    for passthrough in listeners.iter().filter(passes_through) {
        let Some(https) = listeners.iter().find(|other| overlaps(other, passthrough)) else {
            continue;
        };
        let message = format!(
            "listener {:?} passes TLS through for a name that HTTPS listener {:?} takes on the \
             same port, so Cilium would serve neither",
            passthrough.name(),
            https.name()
        )
        .help("Change a hostname or a port.");
        let at = passthrough.place.field("hostname");
        report.add_for_since(certainty, cilium(1, 20), at, message);
    }
}

fn overlaps(https: &Listener, passthrough: &Listener) -> bool {
    let (Some(a), Some(b)) = (https.hostname(), passthrough.hostname()) else {
        return false;
    };
    https.speaks(Protocol::Https)
        && https
            .port
            .is_some_and(|port| passthrough.port == Some(port))
        && (b.is_empty() || common_hostname(a, b).is_some())
}

static LISTENER_TLS_TERMINATE: Rule = Rule {
    id: "cilium/listener-tls-terminate",
    severity: Severity::Warning,
    summary: "A listener of protocol TLS is to terminate TLS.",
    effect: "Cilium does not accept the listener (UnsupportedValue).",
    fix: "Write `tls.mode: Passthrough`, or use protocol HTTPS.",
    upstream: "Cilium 1.20 (pre-release), as read in its source.",
};

fn tls_terminate<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let certainty = subject.linked.served_by(Controller::Cilium);
    for (at, listener) in listener::entries(subject.spec).zip(subject.linked.node.listeners()) {
        let terminates = at.get("tls").exists() && listener.tls_mode == Some(TlsMode::Terminate);
        if listener.speaks(Protocol::Tls) && terminates {
            let message = "Cilium terminates TLS only for HTTPS, so this listener would not be \
                           served"
                .help("Write mode: Passthrough, or protocol: HTTPS.");
            report.add_for(certainty, at.at(&["tls", "mode"]), message);
        }
    }
}
