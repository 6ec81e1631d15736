//! Webhook configurations and APIServices: the Services that the API server calls.

use crate::engine::model::cursor::Cursor;
use crate::engine::model::key::Key;
use crate::engine::model::kind::Kind;
use crate::engine::model::select::select_all;

const MOST_SERVICES: usize = 64;
const DEFAULT_PORT: i64 = 443;

#[derive(Clone, Debug, PartialEq)]
pub struct Webhooks {
    /// Each with its port.
    pub services: Box<[(Key, i64)]>,
}

impl Webhooks {
    pub fn read(root: Cursor<'_>) -> Self {
        let references = select_all(root, &["webhooks.*.clientConfig.service", "spec.service"]);
        let mut services: Vec<_> = references.into_iter().filter_map(service).collect();
        services.dedup();
        services.truncate(MOST_SERVICES);
        Self {
            services: services.into(),
        }
    }
}

fn service(at: Cursor<'_>) -> Option<(Key, i64)> {
    let key = Key::new(
        Kind::Service,
        at.get("namespace").str()?,
        at.get("name").str()?,
    );
    let port = at.get("port").lookup().and_then(Cursor::int);
    Some((key, port.or_default_to(DEFAULT_PORT)?))
}
