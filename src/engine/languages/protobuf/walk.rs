//! Checks a JSON value against what belongs in its place.

use serde_json::Value;

use super::names::{self, UnknownName};
use super::scalars::{self, Scalar};
use super::table::{ANY, Count, FieldType, Slot, TABLE};
use super::{EnvoyVerdict, FaultClass, JsonReader, ProtoFault, extensions};
use crate::engine::model::budget::{Budget, path_bytes};
use crate::engine::model::cursor::Cursor;
use crate::engine::model::limits::NOTES_PER_RULE;
use crate::engine::model::path::Trail;

const BALANCING_POLICIES: &str = "envoy.config.cluster.v3.LoadBalancingPolicy";

pub struct Checker<'a, 'b> {
    pub(super) reader: JsonReader,
    budget: &'b Budget,
    pub faults: Vec<ProtoFault<'a>>,
    /// Also counts the faults of readings that were tried and dropped.
    faults_left: usize,
}

/// A value, and where it stands.
#[derive(Clone, Copy)]
pub(super) struct ProtoSite<'a, 't> {
    pub at: Cursor<'a>,
    pub slot: Slot,
    pub trail: Trail<'t>,
    /// What the value is merged into, which may supply what it leaves out.
    pub base: Option<&'t Value>,
}

impl<'a, 'b> Checker<'a, 'b> {
    pub fn new(reader: JsonReader, budget: &'b Budget) -> Self {
        Self {
            reader,
            budget,
            faults: Vec::new(),
            faults_left: NOTES_PER_RULE,
        }
    }

    /// Checks a value that names its own `@type`.
    pub fn typed(&mut self, at: Cursor<'a>) {
        self.in_slot(Slot::of_message(ANY), at);
    }

    /// Checks a whole message, or one that is merged into `base`. Text in `base` stands for a
    /// message of unknown content.
    pub fn message(&mut self, name: &'static str, at: Cursor<'a>, base: Option<&Value>) {
        self.value(ProtoSite {
            at,
            slot: Slot::of_message(name),
            trail: Trail::Root,
            base,
        });
    }

    pub(super) fn in_slot(&mut self, slot: Slot, at: Cursor<'a>) {
        self.value(ProtoSite {
            at,
            slot,
            trail: Trail::Root,
            base: None,
        });
    }

    pub(super) fn is_spent(&self) -> bool {
        if self.faults_left == 0 {
            self.budget.give_up();
        }
        self.faults_left == 0
    }

    pub(super) fn add(
        &mut self,
        class: FaultClass,
        at: Cursor<'a>,
        trail: Trail<'_>,
        found: UnknownName,
    ) {
        let bytes = size_of::<ProtoFault<'_>>() + path_bytes(trail) + found.problem.len();
        if self.budget.draw(bytes).is_err() {
            self.faults_left = 0;
            return;
        }
        self.faults_left = self.faults_left.saturating_sub(1);
        self.faults.push(ProtoFault {
            class,
            at,
            location: trail.to_path().to_string(),
            problem: found.problem,
            verdict: found.verdict,
        });
    }

    pub(super) fn refuse(&mut self, class: FaultClass, site: ProtoSite<'a, '_>, problem: String) {
        if class != FaultClass::Constraint || site.slot.is_validated {
            let verdict = EnvoyVerdict::Refused;
            self.add(class, site.at, site.trail, UnknownName { problem, verdict });
        }
    }

    pub(super) fn misfit(&mut self, site: ProtoSite<'a, '_>, wanted: &str) {
        self.refuse(
            FaultClass::Shape,
            site,
            format!("{} takes {wanted}", site.noun()),
        );
    }

    fn require(&mut self, site: ProtoSite<'a, '_>, unmet: Option<String>) {
        if let Some(unmet) = unmet {
            self.refuse(
                FaultClass::Constraint,
                site,
                format!("{} {unmet}", site.noun()),
            );
        }
    }

    pub(super) fn value(&mut self, site: ProtoSite<'a, '_>) {
        let Some(value) = site.at.value().filter(|_| !self.is_spent()) else {
            return;
        };
        match site.slot.count {
            Count::List if value.is_array() => self.list(site),
            Count::List => self.misfit(site, "a list"),
            Count::Map if value.is_object() => self.map(site),
            Count::Map => self.misfit(site, "a map"),
            Count::One => self.single(site, value),
        }
    }

    fn list(&mut self, site: ProtoSite<'a, '_>) {
        if site.base.is_none() {
            self.require(site, site.slot.rules.and_then(|it| it.on_list(site.at)));
        }
        for (index, at) in site.at.items().enumerate() {
            let start = self.faults.len();
            self.value(ProtoSite {
                at,
                slot: site.slot.item(),
                trail: Trail::Index(&site.trail, index),
                base: None,
            });
            // Envoy takes the first policy that it supports, and unpacks none after it.
            if index > 0 && site.slot.owner == BALANCING_POLICIES {
                self.doubt_constraints(start);
            }
        }
    }

    fn map(&mut self, site: ProtoSite<'a, '_>) {
        let rules = site.slot.rules;
        let count = site.at.entries().count();
        self.require(site, rules.and_then(|rules| rules.on_count(count)));
        for (key, at) in site.at.entries() {
            let entry = ProtoSite {
                at,
                slot: site.slot.item(),
                trail: Trail::Field(&site.trail, key),
                base: None,
            };
            let unmet = rules.and_then(|rules| rules.keys.as_ref()?.on_scalar(Scalar::Text(key)));
            self.require(entry, unmet.map(|unmet| format!("has a key that {unmet}")));
            let start = self.faults.len();
            self.value(entry);
            // It is unpacked only by a filter that has registered for its key.
            if site.slot.field == "typed_filter_metadata" {
                self.doubt_constraints(start);
            }
        }
    }

    /// For the faults from `start` on, in a value that Envoy may never unpack. One of shape or name
    /// stays, as the whole JSON is decoded first.
    pub(super) fn doubt_constraints(&mut self, start: usize) {
        let later = self.faults.iter_mut().skip(start);
        for fault in later.filter(|it| it.class == FaultClass::Constraint) {
            fault.verdict = EnvoyVerdict::PerhapsRefused;
        }
    }

    fn single(&mut self, site: ProtoSite<'a, '_>, value: &Value) {
        match site.slot.kind {
            FieldType::Message(name) => self.of_message_type(site, name, value),
            FieldType::Enum(name) => self.enumerated(site, name, value),
            plain => self.scalar(site, scalars::read(plain, value)),
        }
        if site.slot.is_validated
            && let Some((at, problem)) = extensions::fault(site.slot, site.at, self.budget)
        {
            self.refuse(FaultClass::Constraint, ProtoSite { at, ..site }, problem);
        }
    }

    fn scalar(&mut self, site: ProtoSite<'a, '_>, read: Result<Scalar<'_>, impl AsRef<str>>) {
        match read {
            Err(wanted) => self.misfit(site, wanted.as_ref()),
            Ok(Scalar::Seconds(..0.0)) => self.require(site, Some("may not be negative".into())),
            // A merge passes over zeroes.
            Ok(scalar) if scalar.is_zero() && site.base.is_some() => {}
            Ok(scalar) => self.require(site, site.slot.rules.and_then(|it| it.on_scalar(scalar))),
        }
    }

    fn enumerated(&mut self, site: ProtoSite<'a, '_>, name: &str, value: &Value) {
        let Some(known) = TABLE.enums.get(name) else {
            return;
        };
        let mut values = known.values.iter();
        if let Some(given) = value.as_str() {
            match values.find(|(name, _)| *name == given) {
                Some((_, number)) => {
                    self.scalar(site, scalars::read(FieldType::Int32, &(*number).into()))
                }
                None => {
                    let unknown = names::unknown_value(name, known, given);
                    self.add(FaultClass::Name, site.at, site.trail, unknown);
                }
            }
            return;
        }
        let number = scalars::read(FieldType::Int32, value).map_err(|_| "the name of a value");
        let is_defined = values.any(|(_, it)| number == Ok(Scalar::Number((*it).into())));
        if number.is_ok() && !is_defined && site.slot.rules.is_some_and(|it| it.defined_only) {
            self.require(site, Some(format!("has no value numbered {value}")));
        }
        self.scalar(site, number);
    }

    /// Protobuf's own messages have a JSON form of their own.
    fn of_message_type(&mut self, site: ProtoSite<'a, '_>, name: &'static str, value: &Value) {
        if let Some(plain) = scalars::unwrapped(name) {
            return self.scalar(site, scalars::read(plain, value));
        }
        match name.strip_prefix("google.protobuf.") {
            Some("Duration") => self.scalar(site, scalars::duration(value, self.reader)),
            Some("Value") => {}
            Some("ListValue") if value.is_array() => {}
            Some("ListValue") => self.misfit(site, "a list"),
            _ if !value.is_object() => self.misfit(site, "a map"),
            Some("Struct") => {}
            Some("Any") => self.any(site),
            _ => self.fields(site, name, false),
        }
    }
}

impl ProtoSite<'_, '_> {
    fn noun(&self) -> &'static str {
        match self.slot.field {
            "" => "the resource",
            field => field,
        }
    }
}
