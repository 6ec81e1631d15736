//! Finds what belongs at the place that a patch's `jsonPath` and `path` name.

use super::EnvoyVerdict;
use super::names::{self, UnknownName};
use super::scalars::unwrapped;
use super::steps::{PathStep, is_index};
use super::table::{ANY, Count, FieldType, MessageType, Slot, TABLE, message_at};

/// With more readings of a path than this, nothing is said of it.
const MOST_READINGS: usize = 32;

/// What Envoy Gateway puts in a filter chain.
const NETWORK_FILTERS: [&str; 5] = [
    "envoy.extensions.filters.network.http_connection_manager.v3.HttpConnectionManager",
    "envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy",
    "envoy.extensions.filters.network.connection_limit.v3.ConnectionLimit",
    "envoy.extensions.filters.network.rbac.v3.RBAC",
    "envoy.extensions.filters.network.sni_dynamic_forward_proxy.v3.FilterConfig",
];

const TRANSPORT_SOCKETS: [&str; 6] = [
    "envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext",
    "envoy.extensions.transport_sockets.tls.v3.UpstreamTlsContext",
    "envoy.extensions.transport_sockets.quic.v3.QuicDownstreamTransport",
    "envoy.extensions.transport_sockets.quic.v3.QuicUpstreamTransport",
    "envoy.extensions.transport_sockets.proxy_protocol.v3.ProxyProtocolUpstreamTransport",
    "envoy.extensions.transport_sockets.raw_buffer.v3.RawBuffer",
];

const HTTP_OPTIONS: &str = "envoy.extensions.upstreams.http.v3.HttpProtocolOptions";

/// The keys of the free-form metadata that Envoy Gateway puts on resources, which `..` also finds.
const METADATA_KEYS: [&str; 5] = ["annotations", "kind", "name", "namespace", "resources"];

/// Where a path has led so far.
pub struct Readings<'s> {
    /// Empty when there is no telling.
    pub slots: Vec<Slot>,
    /// The type of an Any on the way was told from the name of the next field.
    pub is_guessed: bool,
    /// The types that the other patches bring in, which an Any on the way may hold.
    written_types: &'s [&'s str],
}

impl<'s> Readings<'s> {
    pub fn new(type_url: &str, written_types: &'s [&'s str]) -> Self {
        let root = message_at(type_url).map(|(name, _)| Slot::of_message(name));
        Self {
            slots: root.into_iter().collect(),
            is_guessed: false,
            written_types,
        }
    }

    /// Fails when no reading has such a field.
    pub fn take(&mut self, step: &PathStep<'_>) -> Result<(), UnknownName> {
        let mut next = Vec::new();
        let mut lacking = Vec::new();
        for slot in std::mem::take(&mut self.slots) {
            match (slot.count, step) {
                (_, PathStep::Anywhere(name)) if METADATA_KEYS.contains(name) => return Ok(()),
                (_, PathStep::Anywhere(name)) => next = fields_named(name, slot),
                (Count::List, PathStep::Name(index)) if !is_index(index) => return Ok(()),
                (Count::List | Count::Map, _) => next.push(slot.item()),
                (Count::One, PathStep::Selector) => {}
                (Count::One, PathStep::Name(name)) => {
                    let Some(messages) = self.messages_in(slot, name) else {
                        return Ok(());
                    };
                    for (owner, message) in messages {
                        match message.field(name) {
                            Some(field) => next.push(slot.field(owner, field)),
                            None => lacking.push((owner, message, name)),
                        }
                    }
                }
            }
            if next.len() > MOST_READINGS {
                return Ok(());
            }
        }
        self.slots = next;
        if !self.slots.is_empty() {
            return Ok(());
        }
        let unknown = lacking
            .iter()
            .map(|it| names::unknown_field(it.0, it.1, it.2));
        let likeliest = unknown.min_by_key(|unknown| unknown.verdict != EnvoyVerdict::Refused);
        likeliest.map_or(Ok(()), Err)
    }

    /// The messages that a slot may hold. `None` when the path goes on in free-form data.
    fn messages_in(
        &mut self,
        slot: Slot,
        next_field: &str,
    ) -> Option<Vec<(&'static str, &'static MessageType<'static>)>> {
        let FieldType::Message(name) = slot.kind else {
            return None;
        };
        if next_field == "@type" || unwrapped(name).is_some() {
            return None;
        }
        if name != ANY {
            let message = message_at(name).filter(|_| !name.starts_with("google.protobuf."))?;
            return Some(vec![message]);
        }
        let (usual, family): (&[&str], _) = match slot.owner {
            "envoy.config.listener.v3.Filter" => (&NETWORK_FILTERS, ".filters.network."),
            "envoy.config.core.v3.TransportSocket" => (&TRANSPORT_SOCKETS, ".transport_sockets."),
            _ if slot.field == "typed_extension_protocol_options" => {
                (&[HTTP_OPTIONS], "ProtocolOptions")
            }
            _ => return self.guess(next_field),
        };
        let written = self.written_types.iter();
        let written = written.filter(|url| url.contains(family) || url.ends_with("TypedStruct"));
        usual
            .iter()
            .chain(written)
            .map(|url| message_at(url))
            .collect()
    }

    fn guess(&mut self, field: &str) -> Option<Vec<(&'static str, &'static MessageType<'static>)>> {
        // The field of a TypedStruct, and of protobuf's own messages in an Any.
        if field == "value" {
            return None;
        }
        self.is_guessed = true;
        Some(messages_with(field, "envoy.extensions.").collect())
    }
}

fn messages_with(
    field: &str,
    prefix: &str,
) -> impl Iterator<Item = (&'static str, &'static MessageType<'static>)> {
    let messages = TABLE
        .messages
        .iter()
        .map(|(name, message)| (*name, message));
    messages.filter(move |(name, it)| name.starts_with(prefix) && it.field(field).is_some())
}

fn fields_named(name: &str, from: Slot) -> Vec<Slot> {
    let owners = messages_with(name, "envoy.");
    let slots = owners.filter_map(|(owner, it)| Some(from.field(owner, it.field(name)?)));
    slots.collect()
}

/// The first step of a pointer that spells a field in camelCase.
pub fn first_json_name<'a>(type_url: &str, segments: &[&'a str]) -> Option<&'a str> {
    let mut readings = Readings::new(type_url, &[]);
    for segment in segments {
        let is_at_message = readings.slots.iter().all(|slot| slot.count == Count::One);
        readings.take(&PathStep::Name((*segment).into())).ok()?;
        if is_at_message && readings.slots.first()?.field != *segment {
            return Some(segment);
        }
    }
    None
}
