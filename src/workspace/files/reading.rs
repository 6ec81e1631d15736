//! From a file to the objects that are written in it.

use std::sync::Arc;

use rayon::prelude::*;

use super::{File, Guess, Moment, PassedOver, pulumi, recognise};
use crate::engine::graph::coverage::{Hole, HoleCause};
use crate::engine::model::Shape;
use crate::engine::model::kind::Kind;
use crate::manifest::{Document, Parsed, documents};
use crate::workspace::origin::{Site, Traced};
use crate::workspace::record::{BuildFault, Record};

/// An object as its file has it.
#[derive(Clone)]
pub struct Manifest {
    pub object: Traced,
    /// The kind that the typed list around it promises.
    pub listed_as: Option<String>,
    pub shape: Shape,
    pub is_from_pulumi: bool,
}

impl From<Traced> for Manifest {
    fn from(object: Traced) -> Self {
        Self {
            object,
            listed_as: None,
            shape: Shape::Whole,
            is_from_pulumi: false,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strictness {
    /// Someone has said that it is a manifest, so what is no object in it is a fault.
    Listed,
    /// It lies in a folder. Its content tells whether it is a manifest.
    Found,
}

struct ReadDocument<T> {
    objects: Vec<T>,
    fault: Option<BuildFault>,
    reason_to_pass_over: Option<PassedOver>,
}

impl File {
    /// Each object goes through `take` as soon as it is parsed, so that a large file is never held
    /// whole. `take` also gets the text of the object's document.
    pub fn read_objects<T: Send>(
        self: &Arc<Self>,
        strictness: Strictness,
        moment: Moment,
        record: &mut Record,
        take: impl Fn(Manifest, &str) -> T + Sync,
    ) -> Vec<T> {
        record.reached.insert(self.location.clone());
        let source = match (&self.source, self.guess) {
            (_, Guess::Other(PassedOver::Encrypted)) => {
                // What people lock away is nearly always a Secret.
                record
                    .holes
                    .push(Hole::new(HoleCause::Encrypted, self.name()).of_kind(Kind::Secret));
                return Vec::new();
            }
            (_, Guess::Other(_)) if strictness == Strictness::Found => return Vec::new(),
            (Ok(source), _) => source,
            (Err(error), _) => {
                record.add_unreadable(self, error);
                return Vec::new();
            }
        };
        let all = documents(&source.text).into_par_iter().with_min_len(16);
        let read = all.map(|document| self.read_document(document, moment, &take));
        let read: Vec<_> = read.collect();
        let reasons: Vec<_> = read.iter().map(|one| one.reason_to_pass_over).collect();
        if strictness == Strictness::Found
            && let Some(reason) = PassedOver::of_file(&reasons)
        {
            self.pass_over(reason);
            return Vec::new();
        }
        let mut objects = Vec::with_capacity(read.len());
        for document in read {
            objects.extend(document.objects);
            if let Some(fault) = document.fault {
                record
                    .holes
                    .push(Hole::new(HoleCause::FailedBuild, self.name()));
                record.faults.push(fault);
            }
        }
        objects
    }

    fn read_document<T>(
        self: &Arc<Self>,
        document: Document<'_>,
        moment: Moment,
        take: &impl Fn(Manifest, &str) -> T,
    ) -> ReadDocument<T> {
        let parsed = Parsed::new(document);
        let site = Site::document(self, document.offset);
        let mut read = ReadDocument {
            // Nearly always one, and a growing list would take room for four.
            objects: Vec::with_capacity(parsed.objects().len()),
            fault: parsed
                .objects
                .as_ref()
                .err()
                .map(|error| BuildFault::syntax(site.clone(), error)),
            reason_to_pass_over: recognise::by_document(&parsed),
        };
        for written in parsed.objects.into_iter().flatten() {
            let object = Traced::new(written.value, site.clone().join(&written.path));
            if pulumi::is_preview(&object.value) {
                let states = pulumi::objects(&object, moment).into_iter();
                read.objects
                    .extend(states.map(|state| take(state, document.text)));
            } else {
                let manifest = Manifest {
                    listed_as: written.listed_as,
                    ..object.into()
                };
                read.objects.push(take(manifest, document.text));
            }
        }
        read
    }
}
