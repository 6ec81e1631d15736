//! CiliumLocalRedirectPolicies, which send a Service's traffic to other pods on the client's node.

use crate::engine::model::cursor::Cursor;
use crate::engine::model::key::Key;
use crate::engine::model::kind::Kind;
use crate::engine::model::labels::Selector;

#[derive(Clone, Debug, PartialEq)]
pub struct LocalRedirect {
    /// `None` unless it takes over every port of one Service.
    pub service: Option<Key>,
    /// In the policy's own namespace.
    pub pods: Selector,
}

impl LocalRedirect {
    pub fn read(spec: Cursor<'_>, namespace: &str) -> Self {
        let matcher = spec.at(&["redirectFrontend", "serviceMatcher"]);
        // Cilium refuses a Service of another namespace.
        let is_whole =
            matcher.get("toPorts").is_absent() && matcher.get("namespace").str() == Some(namespace);
        let name = matcher.get("serviceName").str().filter(|_| is_whole);
        Self {
            service: name.map(|name| Key::new(Kind::Service, namespace, name)),
            pods: Selector::read(spec.at(&["redirectBackend", "localEndpointSelector"])),
        }
    }
}
