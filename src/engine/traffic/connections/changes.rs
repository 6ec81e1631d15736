//! The connections that a change opens and closes.

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use super::TooLarge;
use super::cause::{DecidingField, Witness};
use super::directory::{Directory, End, Ends};
use super::openness::Passage;
use super::table::{ConnectionTable, gather};
use crate::engine::graph::World;
use crate::engine::graph::nodes::network_policy::Entity;
use crate::engine::model::port_set::PortSet;
use crate::engine::traffic::endpoint::Port;
use crate::engine::traffic::reach::has_policies;

/// Each of `from` gains or loses these ports of each of `to`.
#[derive(Debug, Serialize)]
pub struct ConnectionChange {
    #[serde(skip)]
    pub is_opened: bool,
    pub sure: bool,
    pub from: Vec<String>,
    pub to: Vec<String>,
    pub ports: PortSet,
    /// As in `all of legacy -> StatefulSet data/postgres, 5432/TCP`.
    #[serde(skip)]
    pub text: String,
    #[serde(skip)]
    pub cause: Option<DecidingField>,
}

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Shift {
    is_closed: bool,
    is_doubtful: bool,
    ports: PortSet,
}

/// The destinations of each group of sources.
type Rows = HashMap<(Shift, Option<DecidingField>, Ends), Ends>;

/// What is opened comes first, and then what is sure. With no policy on either side everything
/// reaches everything, so a new workload is no news.
pub fn changes(before: World<'_>, after: World<'_>) -> Result<Vec<ConnectionChange>, TooLarge> {
    if !has_policies(before) && !has_policies(after) {
        return Ok(Vec::new());
    }
    let directory = Directory::new(&[before, after], &[])?;
    let before = ConnectionTable::new(before, &directory)?;
    let after = ConnectionTable::new(after, &directory)?;
    let mut one_sided = directory.nobody();
    let is_one_sided =
        |number: &usize| before.endpoint(*number).is_some() != after.endpoint(*number).is_some();
    one_sided.extend(directory.pod_numbers().filter(is_one_sided));

    let mut rows = Rows::new();
    for destination in 0..directory.len() {
        let mut shifts = Vec::new();
        for (shift, sources) in compare(before.column(destination), after.column(destination)) {
            for part in apart(sources, &one_sided, destination) {
                let cause = witness(&before, &after, &part, destination, &shift.ports)
                    .and_then(Witness::cause);
                gather(&mut shifts, &(shift.clone(), cause), &part);
            }
        }
        for ((shift, cause), sources) in shifts {
            let row = rows.entry((shift, cause, sources));
            row.or_insert_with(|| directory.nobody())
                .insert(destination);
        }
    }
    Ok(told(&directory, &one_sided, rows))
}

/// A source that comes or goes is a cause of its own.
fn apart(mut sources: Ends, one_sided: &Ends, destination: usize) -> Vec<Ends> {
    let mut parts = Vec::new();
    if !one_sided.contains(destination) {
        for number in sources.intersection(one_sided) {
            let mut alone = Ends::with_capacity(sources.len());
            alone.insert(number);
            parts.push(alone);
        }
        sources.difference_with(one_sided);
    }
    parts.extend((!sources.is_clear()).then_some(sources));
    parts
}

fn witness<'t, 'b, 'a>(
    before: &'t ConnectionTable<'b>,
    after: &'t ConnectionTable<'a>,
    sources: &Ends,
    destination: usize,
    ports: &PortSet,
) -> Option<Witness<'t, 'b, 'a>> {
    let (transport, number) = ports.first()?;
    Some(Witness {
        before,
        after,
        source: sources.minimum()?,
        destination,
        port: Port { number, transport },
    })
}

/// The sources of one destination, by what the change does to them.
fn compare(
    mut before: Vec<(Passage, Ends)>,
    mut after: Vec<(Passage, Ends)>,
) -> Vec<(Shift, Ends)> {
    if before.len() == after.len() && before.iter().all(|group| after.contains(group)) {
        return Vec::new();
    }
    let mut concerned = Ends::new();
    before
        .iter()
        .chain(&after)
        .for_each(|(_, sources)| concerned.union_with(sources));
    for column in [&mut before, &mut after] {
        let mut shut = concerned.clone();
        column
            .iter()
            .for_each(|(_, sources)| shut.difference_with(sources));
        column.push((Passage::default(), shut));
    }
    let mut shifts = Vec::new();
    for (old, old_sources) in &before {
        for (new, new_sources) in after
            .iter()
            .filter(|(new, it)| new != old && !it.is_disjoint(old_sources))
        {
            let mut sources = old_sources.clone();
            sources.intersect_with(new_sources);
            for shift in gains(old, new, false)
                .into_iter()
                .chain(gains(new, old, true))
            {
                if !shift.ports.is_empty() {
                    gather(&mut shifts, &shift, &sources);
                }
            }
        }
    }
    shifts
}

/// Only the policies that are seen are compared, so that one which is unseen on both sides hides
/// nothing. It still keeps a change from being sure.
fn gains(lacking: &Passage, having: &Passage, is_closed: bool) -> [Shift; 2] {
    let sure = having.actual.sure.without(&lacking.actual.possible);
    let (less, more) = (&lacking.as_seen, &having.as_seen);
    let any = more
        .sure
        .without(&less.sure)
        .with(&more.possible.without(&less.possible));
    let doubtful = any.without(&sure);
    [(false, sure), (true, doubtful)].map(|(is_doubtful, ports)| Shift {
        is_closed,
        is_doubtful,
        ports,
    })
}

fn told(directory: &Directory, one_sided: &Ends, rows: Rows) -> Vec<ConnectionChange> {
    let names = directory.those(|end| matches!(end, End::Name(_)));
    let addresses =
        directory.those(|end| matches!(end, End::Addresses(_) | End::Entity(Entity::ApiServer)));
    let mut by_name = HashSet::new();
    for ((shift, cause, _), _) in rows.iter().filter(|(_, to)| !to.is_disjoint(&names)) {
        by_name.insert((shift.is_closed, shift.ports.clone(), cause.clone()));
    }
    let mut rows: Vec<_> = rows.into_iter().collect();
    rows.retain(|((shift, cause, from), to)| {
        let is_quiet = from.is_subset(&directory.quiet) || to.is_subset(&directory.quiet);
        let is_of_newcomer = from.is_subset(one_sided) || to.is_subset(one_sided);
        // Any address may be one of a name's, which the row of the name says better.
        let repeats_a_name = shift.is_doubtful
            && to.is_subset(&addresses)
            && by_name.contains(&(shift.is_closed, shift.ports.clone(), cause.clone()));
        !(repeats_a_name || is_quiet && (shift.is_doubtful || is_of_newcomer))
    });
    rows.sort_by(|((a, _, a_from), a_to), ((b, _, b_from), b_to)| {
        let by_weight = (a.is_closed, a.is_doubtful).cmp(&(b.is_closed, b.is_doubtful));
        let by_ends = a_to
            .ones()
            .cmp(b_to.ones())
            .then_with(|| a_from.ones().cmp(b_from.ones()));
        by_weight.then(by_ends).then_with(|| a.cmp(b))
    });
    let change = |((shift, cause, from), to): ((Shift, _, Ends), Ends)| ConnectionChange {
        is_opened: !shift.is_closed,
        sure: !shift.is_doubtful,
        text: format!(
            "{} -> {}, {}",
            directory.describe(&from),
            directory.describe(&to),
            shift.ports
        ),
        from: directory.spelled(&from),
        to: directory.spelled(&to),
        ports: shift.ports,
        cause,
    };
    rows.into_iter().map(change).collect()
}
