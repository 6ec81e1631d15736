//! Checks a series of JSON patches, without the resources that they apply to.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::path::Readings;
use super::steps::{PathStep, is_index, pointer_steps, query_steps};
use super::{Checker, EnvoyVerdict, FaultClass, JsonReader, ProtoFault};
use crate::engine::model::budget::Budget;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::path::Trail;

/// Patches that are checked. A path can take a scan of all schemas.
const MOST_PATCHES: usize = 1024;

/// Characters in a path that is followed.
const LONGEST_PATH: usize = 1024;

/// Steps in a path that is followed.
const MOST_STEPS: usize = 32;

/// Types brought in by patches that are told apart.
const MOST_TYPES: usize = 256;

pub struct Patch<'a> {
    pub type_url: &'a str,
    /// The name of the resource.
    pub resource: &'a str,
    /// Has `path` and `jsonPath`.
    pub operation: Cursor<'a>,
    pub written: Option<Cursor<'a>>,
    /// A patch that is not in this series may write inside its value, before Envoy sees it.
    pub may_be_completed: bool,
}

impl<'a> Patch<'a> {
    /// Each step, with the field that it is written in.
    fn steps(&self) -> Option<Vec<(Cursor<'a>, PathStep<'a>)>> {
        let query = self.operation.get("jsonPath");
        let pointer = self.operation.get("path");
        let text = |at: Cursor<'a>| at.str_or("").filter(|text| text.len() <= LONGEST_PATH);
        let mut steps = Vec::new();
        steps.extend(query_steps(text(query)?)?.into_iter().map(|it| (query, it)));
        steps.extend(pointer_steps(text(pointer)?).map(|it| (pointer, it)));
        Some(steps).filter(|steps| steps.len() <= MOST_STEPS)
    }

    /// A digest of the resource, and one more for each step of the path. Indices all count as one,
    /// since patches shift them. Where a `jsonPath` leads is not known.
    fn digests(&self) -> Vec<u64> {
        let mut hasher = DefaultHasher::new();
        self.type_url.hash(&mut hasher);
        // A new resource goes by the name inside it.
        let path = self.operation.get("path").str().unwrap_or_default();
        let own_name = self
            .written
            .filter(|_| path.is_empty() && !self.has_query());
        let own_name = own_name.and_then(|it| it.get("name").str());
        own_name.unwrap_or(self.resource).hash(&mut hasher);
        let mut digests = vec![hasher.finish()];
        if !self.has_query() {
            for segment in path.split('/').skip(1).take(MOST_STEPS) {
                Some(segment).filter(|it| !is_index(it)).hash(&mut hasher);
                digests.push(hasher.finish());
            }
        }
        digests
    }

    fn has_query(&self) -> bool {
        let query = self.operation.get("jsonPath").str();
        query.is_some_and(|query| !query.is_empty())
    }
}

pub fn check_patches<'a>(
    patches: impl Iterator<Item = Patch<'a>>,
    reader: JsonReader,
    budget: &Budget,
) -> Vec<ProtoFault<'a>> {
    let patches: Vec<_> = patches.take(MOST_PATCHES + 1).collect();
    let mut types = HashSet::new();
    for value in patches.iter().filter_map(|patch| patch.written) {
        collect_types(value, &mut types);
    }
    if patches.len() > MOST_PATCHES || types.len() > MOST_TYPES {
        budget.give_up();
        return Vec::new();
    }
    let mut types: Vec<_> = types.into_iter().collect();
    types.sort_unstable();
    let mut checker = Checker::new(reader, budget);
    for (patch, is_final) in patches.iter().zip(finality(&patches)) {
        if !checker.is_spent() {
            check_patch(&mut checker, patch, is_final, &types);
        }
    }
    checker.faults
}

fn collect_types<'a>(at: Cursor<'a>, types: &mut HashSet<&'a str>) {
    if types.len() <= MOST_TYPES {
        types.extend(at.get("@type").str());
        for inner in at.items().chain(at.entries().map(|(_, inner)| inner)) {
            collect_types(inner, types);
        }
    }
}

/// For each patch, whether no later one edits inside its value, which could complete it.
fn finality(patches: &[Patch<'_>]) -> Vec<bool> {
    let mut edited_inside = HashSet::new();
    let mut queried = HashSet::new();
    let mut is_final = Vec::new();
    for patch in patches.iter().rev() {
        let digests = patch.digests();
        let (Some(resource), Some((place, parents))) = (digests.first(), digests.split_last())
        else {
            continue;
        };
        is_final.push(!edited_inside.contains(place) && !queried.contains(resource));
        edited_inside.extend(parents.iter().copied());
        if patch.has_query() {
            queried.insert(*resource);
        }
    }
    is_final.reverse();
    is_final
}

fn check_patch<'a>(
    checker: &mut Checker<'a, '_>,
    patch: &Patch<'a>,
    is_final: bool,
    types: &[&str],
) {
    let Some(steps) = patch.steps() else {
        return;
    };
    let mut readings = Readings::new(patch.type_url, types);
    for (at, step) in &steps {
        match readings.take(step) {
            Err(unknown) if !readings.is_guessed => {
                return checker.add(FaultClass::Name, *at, Trail::Root, unknown);
            }
            _ if readings.slots.is_empty() => return,
            _ => {}
        }
    }
    let Some(value) = patch.written else {
        return;
    };
    // The value passes if it does in any reading. Otherwise the mildest one speaks.
    let start = checker.faults.len();
    let mut outcomes = Vec::new();
    for slot in readings.slots {
        checker.in_slot(slot.validated_if(is_final), value);
        let faults = checker.faults.split_off(start);
        if faults.is_empty() {
            return;
        }
        outcomes.push(faults);
    }
    // The JSON mapping refuses this, but Envoy Gateway's own test data has it as a patch's value.
    let is_quoted_boolean = matches!(value.str(), Some("true" | "false"));
    let refusals = |faults: &Vec<ProtoFault<'_>>| {
        let refused = faults
            .iter()
            .filter(|it| it.verdict == EnvoyVerdict::Refused);
        (refused.count(), faults.len())
    };
    for mut fault in outcomes
        .into_iter()
        .min_by_key(refusals)
        .unwrap_or_default()
    {
        if readings.is_guessed || is_quoted_boolean {
            fault.verdict = EnvoyVerdict::PerhapsRefused;
        }
        checker.faults.push(fault);
    }
    if patch.may_be_completed || steps.windows(2).any(enters_what_may_stay_packed) {
        checker.doubt_constraints(start);
    }
}

/// Whether two steps lead into a load-balancing policy after the first, or into typed metadata.
fn enters_what_may_stay_packed(steps: &[(Cursor<'_>, PathStep<'_>)]) -> bool {
    let [(_, PathStep::Name(field)), (_, item)] = steps else {
        return false;
    };
    field == "typed_filter_metadata" || field == "policies" && *item != PathStep::Name("0".into())
}
