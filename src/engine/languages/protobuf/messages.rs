//! Checks the fields of a message: which may be there, and which must.

use serde_json::Value;

use super::scalars::Scalar;
use super::table::{Count, Field, MessageType, TABLE, message_at, short_name};
use super::walk::{Checker, ProtoSite};
use super::{EnvoyVerdict, FaultClass, JsonReader, names};
use crate::engine::model::path::Trail;

impl<'a> Checker<'a, '_> {
    pub(super) fn any(&mut self, site: ProtoSite<'a, '_>) {
        let at = site.at.get("@type");
        let Some(url) = at.str() else {
            if site.at.entries().next().is_some() {
                self.misfit(
                    site,
                    "\"@type\": type.googleapis.com/ and the name of a message",
                );
            }
            return;
        };
        let Some((name, _)) = message_at(url) else {
            if let Some(unknown) = names::unknown_type(url) {
                self.add(
                    FaultClass::Name,
                    at,
                    Trail::Field(&site.trail, "@type"),
                    unknown,
                );
            }
            return;
        };
        if !name.starts_with("google.protobuf.") || name == "google.protobuf.Empty" {
            return self.fields(ProtoSite { base: None, ..site }, name, true);
        }
        // A message with a JSON form of its own is wrapped.
        let mut keys = site.at.entries().map(|(key, _)| key);
        if keys.any(|key| key != "@type" && key != "value") {
            self.misfit(site, &format!("a {} under \"value\"", short_name(name)));
        }
    }

    pub(super) fn fields(
        &mut self,
        mut site: ProtoSite<'a, '_>,
        name: &'static str,
        is_in_any: bool,
    ) {
        let Some(message) = TABLE.messages.get(name) else {
            return;
        };
        // A route's setting for a filter that it turns off is never unpacked.
        let is_turned_off = name == "envoy.config.route.v3.FilterConfig"
            && site.at.get("disabled").bool() == Some(true);
        site.slot = site.slot.validated_if(!is_turned_off);
        let mut has_unknown_field = false;
        let mut given: Vec<&Field<'_>> = Vec::new();
        for (key, at) in site.at.entries() {
            let trail = Trail::Field(&site.trail, key);
            if let Some(field) = message.field(key) {
                let inner = ProtoSite {
                    at,
                    slot: site.slot.field(name, field),
                    trail,
                    base: site.base.and_then(|base| base_of(base, field)),
                };
                self.clash(inner, field, &given);
                self.value(inner);
                given.push(field);
            } else if !(self.is_spent() || is_in_any && key == "@type") {
                let mut unknown = names::unknown_field(name, message, key);
                if self.reader == JsonReader::Merge {
                    unknown.verdict = EnvoyVerdict::Dropped;
                }
                has_unknown_field |= unknown.verdict != EnvoyVerdict::Dropped;
                self.add(FaultClass::Name, at, trail, unknown);
            }
        }
        // A field that is newer than the schemas may stand in for a required one.
        if site.base.is_none() && !has_unknown_field {
            self.missing(site, name, message, &given);
        }
    }

    fn clash(&mut self, site: ProtoSite<'a, '_>, field: &Field<'_>, given: &[&Field<'_>]) {
        let excludes = |other: &&&Field<'_>| {
            other.name == field.name || (other.oneof.is_some() && other.oneof == field.oneof)
        };
        let Some(other) = given.iter().find(excludes) else {
            return;
        };
        let problem = if other.name == field.name {
            format!("{} is given in both of its spellings", field.name)
        } else {
            format!("{} and {} exclude each other", other.name, field.name)
        };
        if self.reader != JsonReader::Merge {
            self.refuse(FaultClass::Shape, site, problem);
        }
    }

    fn missing(
        &mut self,
        site: ProtoSite<'a, '_>,
        name: &str,
        message: &MessageType<'_>,
        given: &[&Field<'_>],
    ) {
        let mut wanted = Vec::new();
        for field in message.fields.iter().filter(|field| is_required(field)) {
            if given.iter().all(|it| it.name != field.name) && !self.is_supplied(name, field.name) {
                wanted.push(field.name.to_owned());
            }
        }
        for oneof in &message.required_oneofs {
            let is_member = |field: &&Field<'_>| field.oneof == Some(oneof);
            if !given.iter().any(is_member) && !self.is_supplied(name, oneof) {
                let members = message.fields.iter().filter(is_member);
                let members: Vec<_> = members.map(|field| field.name).collect();
                wanted.push(members.join(" or "));
            }
        }
        for wanted in wanted {
            let problem = format!("this {} needs {wanted}", short_name(name));
            self.refuse(FaultClass::Constraint, site, problem);
        }
    }

    fn is_supplied(&self, message: &str, field: &str) -> bool {
        self.reader == JsonReader::Cilium
            && matches!(
                (short_name(message), field),
                ("Rds", "config_source") | ("HttpProtocolOptions", "upstream_protocol_options")
            )
    }
}

fn base_of<'t>(base: &'t Value, field: &Field<'_>) -> Option<&'t Value> {
    if base.is_string() {
        return Some(base);
    }
    base.get(field.name).or_else(|| base.get(field.json_name?))
}

/// A plain field that is left out is validated as zero, so a lower bound requires it.
fn is_required(field: &Field<'_>) -> bool {
    let Some(rules) = field.rules.as_ref().filter(|_| field.oneof.is_none()) else {
        return false;
    };
    match (field.count, Scalar::zero(field.kind)) {
        (Count::List | Count::Map, _) => rules.on_count(0).is_some(),
        (Count::One, Some(zero)) => rules.on_scalar(zero).is_some(),
        (Count::One, None) => rules.required,
    }
}
