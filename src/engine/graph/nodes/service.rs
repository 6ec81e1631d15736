//! Services and ServiceImports.

use crate::engine::model::cursor::Cursor;
use crate::engine::model::key::Name;
use crate::engine::model::lookup::Lookup;
use crate::engine::model::net::Transport;

const MOST_PORTS: usize = 4096;

#[derive(Clone, Debug, PartialEq)]
pub struct Service {
    pub is_external_name: bool,
    pub ports: Box<[ServicePort]>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ServicePort {
    pub name: Lookup<Name>,
    pub number: Option<i64>,
    pub transport: Option<Transport>,
}

impl Service {
    pub fn read(spec: Cursor<'_>) -> Self {
        let ports = spec.get("ports").items().take(MOST_PORTS);
        Self {
            is_external_name: spec.get("type").str() == Some("ExternalName"),
            ports: ports.map(ServicePort::read).collect(),
        }
    }

    pub fn may_have_port(&self, number: i64, transport: Transport) -> bool {
        self.ports.iter().any(|port| {
            port.number.is_none_or(|own| own == number)
                && port.transport.is_none_or(|own| own == transport)
        })
    }
}

impl ServicePort {
    fn read(at: Cursor<'_>) -> Self {
        Self {
            name: at.get("name").lookup().and_then(Cursor::name),
            number: at.get("port").int(),
            transport: at.get("protocol").str_or("TCP").and_then(Transport::named),
        }
    }
}
