//! Sets of ends as people say them: "all of shop", "everyone but legacy".

use std::fmt;

use super::directory::{Directory, End, Ends};
use crate::engine::graph::nodes::network_policy::Entity;
use crate::engine::model::address_set::AddressSet;
use crate::engine::model::kind::Kind;
use crate::engine::model::net;

/// Crowds that are named in one list.
const MOST_NAMED: usize = 8;

/// A part of a set that has a name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Crowd<'d> {
    /// Every pod, and as much else as its title says, without these.
    Wide(&'static str, Vec<Crowd<'d>>),
    /// Its pods, without these.
    Namespace(&'d str, Vec<Crowd<'d>>),
    One(&'d End),
    Addresses(AddressSet),
}

impl Directory {
    pub fn describe(&self, ends: &Ends) -> String {
        list(&self.crowds(ends))
    }

    /// However long it gets.
    pub fn describe_all(&self, ends: &Ends) -> String {
        let crowds: Vec<_> = self.crowds(ends).iter().map(Crowd::to_string).collect();
        crowds.join(", ")
    }

    pub fn crowds(&self, ends: &Ends) -> Vec<Crowd<'_>> {
        if ends.is_subset(&self.quiet) {
            return ends
                .ones()
                .filter_map(|number| self.get(number))
                .map(Crowd::One)
                .collect();
        }
        let mut told = ends.clone();
        told.difference_with(&self.quiet);
        let pods = self.pod_crowds(&told);
        let mut rest: Vec<_> = self.other_crowds(&told);
        let Some(missing) = self.missing_pods(&told, &pods) else {
            return [pods, rest].concat();
        };
        let has = |entity| rest.contains(&Crowd::One(&End::Entity(entity)));
        let has_nodes = has(Entity::RemoteNode) && has(Entity::ApiServer);
        let title = if has_nodes && ends.contains_all_in_range(self.range_numbers()) {
            rest.clear();
            "everyone"
        } else if has_nodes {
            rest.retain(|crowd| !matches!(crowd, Crowd::One(End::Entity(_))));
            "the whole cluster"
        } else {
            "every pod"
        };
        [vec![Crowd::Wide(title, missing)], rest].concat()
    }

    /// The pods that a set lacks, if it is shorter to name those.
    fn missing_pods(&self, ends: &Ends, named: &[Crowd<'_>]) -> Option<Vec<Crowd<'_>>> {
        let count = ends.count_ones(self.pod_numbers());
        if count < 2
            || count * 2 <= self.pod_numbers().len() - self.quiet.count_ones(self.pod_numbers())
        {
            return None;
        }
        let mut missing = ends.clone();
        missing.toggle_range(..);
        missing.difference_with(&self.quiet);
        let missing = self.pod_crowds(&missing);
        (length(&missing) + 1 < length(named) || missing.is_empty()).then_some(missing)
    }

    fn pod_crowds(&self, ends: &Ends) -> Vec<Crowd<'_>> {
        let mut crowds = Vec::new();
        let mut next = 0;
        for number in ends.ones() {
            let Some(namespace) = self.get(number).and_then(End::namespace) else {
                break;
            };
            if number < next {
                continue;
            }
            let members = self.in_namespace(namespace);
            next = members.end;
            let told = members.filter(|number| !self.quiet.contains(*number));
            let (inside, outside): (Vec<_>, Vec<_>) =
                told.partition(|number| ends.contains(*number));
            let each = |numbers: Vec<usize>| {
                numbers
                    .into_iter()
                    .filter_map(|it| self.get(it))
                    .map(Crowd::One)
            };
            if outside.len() + 1 < inside.len() {
                crowds.push(Crowd::Namespace(namespace, each(outside).collect()));
            } else {
                crowds.extend(each(inside));
            }
        }
        crowds
    }

    fn other_crowds(&self, ends: &Ends) -> Vec<Crowd<'_>> {
        // Whoever reaches every address reaches every name.
        let has_every_address = ends.contains_all_in_range(self.range_numbers());
        let is_named = |end: &&End| match end {
            End::Entity(_) => true,
            End::Name(_) => !has_every_address,
            End::Pods(_) | End::Addresses(_) => false,
        };
        let members = ends.ones().filter_map(|number| self.get(number));
        let mut crowds: Vec<_> = members.filter(is_named).map(Crowd::One).collect();
        let addresses = if has_every_address {
            AddressSet::everything()
        } else {
            self.addresses(ends)
        };
        crowds.extend((!addresses.is_empty()).then_some(Crowd::Addresses(addresses)));
        crowds
    }
}

/// How many names it takes.
fn length(crowds: &[Crowd<'_>]) -> usize {
    let of_one = |crowd: &Crowd<'_>| match crowd {
        Crowd::Wide(_, but) | Crowd::Namespace(_, but) => 1 + length(but),
        Crowd::One(_) | Crowd::Addresses(_) => 1,
    };
    crowds.iter().map(of_one).sum()
}

fn list(crowds: &[Crowd<'_>]) -> String {
    let named: Vec<_> = crowds
        .iter()
        .take(MOST_NAMED)
        .map(Crowd::to_string)
        .collect();
    match crowds.len().saturating_sub(MOST_NAMED) {
        0 => named.join(", "),
        more => format!("{} and {more} more", named.join(", ")),
    }
}

impl fmt::Display for Crowd<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (title, but) = match self {
            Self::Wide(title, but) => ((*title).to_owned(), but),
            Self::Namespace(name, but) => (format!("all of {name}"), but),
            Self::One(end) => return end.fmt(f),
            Self::Addresses(addresses) => return addresses.fmt(f),
        };
        match &but[..] {
            [] => f.write_str(&title),
            [Self::Namespace(name, none)] if none.is_empty() => write!(f, "{title} but {name}"),
            [only] => write!(f, "{title} but {only}"),
            _ => write!(f, "{title} but ({})", list(but)),
        }
    }
}

impl fmt::Display for End {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pods(key) if key.kind == Kind::Gateway => {
                write!(f, "the proxies of Gateway {}", key.short_name())
            }
            Self::Pods(key) => write!(f, "{} {}", key.kind, key.short_name()),
            Self::Entity(Entity::Host) => f.write_str("the pod's own node"),
            Self::Entity(Entity::RemoteNode) => f.write_str("other nodes"),
            Self::Entity(Entity::ApiServer) => f.write_str("the API server"),
            Self::Entity(Entity::Ingress) => f.write_str("Cilium's Gateways"),
            Self::Entity(entity) => f.write_str(entity.name()),
            Self::Name(name) => name.fmt(f),
            Self::Addresses(range) => f.write_str(&net::show(*range)),
        }
    }
}
