//! Who is let through: guards, and the rules of authorization.

use super::conditions::ValueTest;
use super::table::Written;
use crate::engine::graph::nodes::authorization::AuthorizationRule;
use crate::engine::graph::nodes::guard::GuardKind;
use crate::engine::model::address_set::AddressSet;
use crate::engine::model::behaviour::Anchoring;
use crate::engine::model::lookup::Lookup;
use crate::engine::model::truth::Truth;

#[derive(Clone)]
pub struct Guard<'a> {
    pub kind: GuardKind,
    /// Unknown when it may not be in force. Never no.
    pub holds: Truth,
    /// For source ranges, where they are known.
    pub clients: Option<AddressSet>,
    pub written: Written<'a>,
}

impl<'a> Guard<'a> {
    /// `None` when it surely does not hold.
    pub fn new(kind: GuardKind, holds: Truth, written: Written<'a>) -> Option<Self> {
        (!holds.is_no()).then_some(Self {
            kind,
            holds,
            clients: None,
            written,
        })
    }

    /// `None` when they keep nobody out.
    pub fn of_ranges(clients: Lookup<&AddressSet>, written: Written<'a>) -> Option<Self> {
        let narrows =
            !clients.is_absent() && !clients.found().is_some_and(AddressSet::admits_anyone);
        let guard = Self::new(GuardKind::SourceRanges, narrows.into(), written)?;
        Some(Self {
            clients: clients.found().cloned(),
            ..guard
        })
    }
}

/// Rules in order. The first that fits a client decides.
#[derive(Clone)]
pub struct Access<'a> {
    /// Each with the test of its path.
    rules: Vec<(&'a AuthorizationRule, Option<ValueTest>)>,
    allows_the_rest: Truth,
    pub written: Written<'a>,
}

/// What the rules make of one method and path.
pub struct Admission<'a> {
    /// Whether some client gets through.
    pub passes: Truth,
    pub guard: Option<Guard<'a>>,
}

impl<'a> Access<'a> {
    pub fn new(
        rules: &'a [AuthorizationRule],
        allows_the_rest: Truth,
        written: Written<'a>,
    ) -> Self {
        let path_of =
            |rule: &AuthorizationRule| Some(ValueTest::of(rule.path.as_ref()?, Anchoring::Whole));
        Self {
            rules: rules.iter().map(|rule| (rule, path_of(rule))).collect(),
            allows_the_rest,
            written,
        }
    }

    pub fn paths(&self) -> impl Iterator<Item = &ValueTest> {
        self.rules.iter().filter_map(|(_, path)| path.as_ref())
    }

    pub fn methods(&self) -> impl Iterator<Item = &str> {
        let lists = self
            .rules
            .iter()
            .filter_map(|(rule, _)| rule.methods.as_ref().found());
        lists.flatten().map(|method| method.as_str())
    }

    pub fn admission(&self, method: &str, path: &str) -> Admission<'a> {
        let mut tally = Tally::new();
        for (rule, own_path) in &self.rules {
            let has_method = match &rule.methods {
                Lookup::Found(methods) => methods.iter().any(|it| it == method).into(),
                other => !other.exists(),
            };
            let has_path = own_path.as_ref().map_or(Truth::Yes, |it| it.passes(path));
            let is_read = !rule.reads_more && rule.allows.is_some();
            let applies =
                has_method
                    .min(has_path)
                    .min(if is_read { Truth::Yes } else { Truth::Unknown });
            if !applies.is_no() {
                tally.count(rule, applies);
            }
        }
        if !self.allows_the_rest.is_no() {
            tally.admit(&tally.undecided.clone(), self.allows_the_rest);
        }
        let is_vague =
            tally.denies_unlisted || tally.admits_unlisted && !tally.admitted.admits_anyone();
        let clients = if is_vague {
            Lookup::Unknown
        } else {
            Lookup::Found(&tally.admitted)
        };
        Admission {
            passes: tally.passes,
            guard: Guard::of_ranges(clients, self.written.clone())
                .filter(|_| !tally.passes.is_no()),
        }
    }
}

/// What the rules so far have decided.
struct Tally {
    undecided: AddressSet,
    admitted: AddressSet,
    passes: Truth,
    /// An earlier rule may have denied the request.
    is_in_doubt: bool,
    /// A rule is about addresses that cannot be listed, such as those of a country.
    admits_unlisted: bool,
    denies_unlisted: bool,
}

impl Tally {
    fn new() -> Self {
        Self {
            undecided: AddressSet::everything(),
            admitted: AddressSet::default(),
            passes: Truth::No,
            is_in_doubt: false,
            admits_unlisted: false,
            denies_unlisted: false,
        }
    }

    fn count(&mut self, rule: &AuthorizationRule, applies: Truth) {
        let clients = match &rule.clients {
            Lookup::Found(listed) => listed.shared_with(&self.undecided),
            Lookup::Absent | Lookup::Unknown => self.undecided.clone(),
        };
        if clients.is_empty() {
            return;
        }
        let is_unlisted = rule.reads_location || rule.clients == Lookup::Unknown;
        match (rule.allows, is_unlisted) {
            (Some(false), true) => self.denies_unlisted = true,
            (Some(false), false) => self.is_in_doubt |= !applies.is_yes(),
            (_, true) => {
                self.admits_unlisted = true;
                self.let_pass(applies);
            }
            (_, false) => self.admit(&clients, applies),
        }
        // A rule about tokens leaves the other clients at those addresses to the next rule.
        if applies.is_yes() && !is_unlisted && !rule.reads_token {
            self.undecided = self.undecided.without(&clients);
        }
    }

    fn admit(&mut self, clients: &AddressSet, applies: Truth) {
        if !clients.is_empty() {
            self.admitted = self.admitted.with(clients);
            self.let_pass(applies);
        }
    }

    fn let_pass(&mut self, applies: Truth) {
        let passes = if self.is_in_doubt {
            Truth::Unknown
        } else {
            applies
        };
        self.passes = self.passes.max(passes);
    }
}
