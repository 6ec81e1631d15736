//! Requests through small clusters, each written as one YAML flow mapping for each object.

mod acceptance;
mod controllers;
mod guards;
pub mod ingress;

use super::Trace;
use crate::engine::snapshot::Snapshot;
use crate::engine::testing::cluster;
use crate::engine::traffic::question::{HttpRequest, Question};

pub const ENVOY: &str = "gateway.envoyproxy.io/gatewayclass-controller";
pub const CILIUM: &str = "io.cilium/gateway-controller";
pub const TRAEFIK: &str = "traefik.io/gateway-controller";
pub const HTTP: &str = "{name: web, port: 80, protocol: HTTP}";

/// The Services `a`, `b` and `c` with their workloads, and the Secret `tls`.
pub fn applications() -> String {
    let mut text = String::from(
        "Secret tls {type: kubernetes.io/tls, data: {tls.crt: eA==, tls.key: eA==}}\n",
    );
    for name in ["a", "b", "c"] {
        text += &format!(
            "Service {name} {{spec: {{selector: {{app: {name}}}, ports: [{{port: 80}}]}}}}\n"
        );
        text += &format!(
            "Deployment {name} {{spec: {{template: {{metadata: {{labels: {{app: {name}}}}}}}}}}}\n"
        );
    }
    text
}

/// The Gateway `edge` of a controller, the applications, and more objects.
pub fn site(controller: &str, listeners: &str, more: &str) -> Snapshot {
    cluster(&format!(
        "GatewayClass main {{spec: {{controllerName: {controller}}}}}
        Gateway edge {{spec: {{gatewayClassName: main, listeners: [{listeners}]}}}}
        {}{more}",
        applications()
    ))
}

/// `spec` has the fields besides `parentRefs`.
pub fn route(kind: &str, name: &str, spec: &str) -> String {
    format!("{kind} {name} {{spec: {{parentRefs: [{{name: edge}}], {spec}}}}}\n")
}

/// A rule with one match, to one Service.
pub fn rule(conditions: &str, service: &str) -> String {
    format!("{{matches: [{{{conditions}}}], backendRefs: [{{name: {service}, port: 80}}]}}")
}

/// `request` is a URL, after a method if it is not GET, and before any `NAME:VALUE` headers.
pub fn trace(snapshot: &Snapshot, request: &str) -> Trace {
    let mut words = request.split(' ').peekable();
    let method = words.next_if(|word| !word.contains("://")).unwrap_or("GET");
    let request = HttpRequest {
        method: method.to_owned(),
        url: words.next().unwrap().parse().unwrap(),
        headers: words.map(|header| header.parse().unwrap()).collect(),
    };
    let question = Question::Request {
        request,
        gateway: None,
    };
    super::answer(snapshot.world(), &question).unwrap()
}

/// Whether it arrives, the status, and the name of the backend.
pub fn outcome(snapshot: &Snapshot, request: &str) -> String {
    let trace = trace(snapshot, request);
    let status = trace.status.map_or("-".to_owned(), |it| it.to_string());
    let backend = trace.backend.as_ref().map_or("-", |it| &it.name);
    format!("{:?} {status} {backend}", trace.arrives())
}
