//! What a rule writes, and how that becomes findings with paths.

use foldhash::{HashMap, HashMapExt};
use serde_json::Value;

use crate::engine::graph::World;
use crate::engine::graph::controller::Certainty;
use crate::engine::model::budget::Budget;
use crate::engine::model::finding::{Finding, shortened};
use crate::engine::model::limits::{MESSAGE_CHARS, NOTES_PER_RULE};
pub use crate::engine::model::message::Message;
use crate::engine::model::path::{FieldPath, Trail};
use crate::engine::model::place::{Place, Spot};
use crate::engine::model::release::Release;
use crate::engine::model::rule::Rule;

/// A finding before its path is known.
pub struct Note<'a> {
    pub rule: &'static Rule,
    pub at: Spot<'a>,
    pub message: Message,
    pub doubtful: bool,
}

/// Takes places in the object that the rule runs on. Any other gets the empty path.
pub struct Report<'a> {
    rule: &'static Rule,
    world: World<'a>,
    budget: &'a Budget,
    pub(super) notes: Vec<Note<'a>>,
    /// Notes that were past the limit or the budget.
    pub(super) dropped: usize,
    has_sure_note: bool,
}

impl<'a> Report<'a> {
    pub(super) fn new(rule: &'static Rule, world: World<'a>, budget: &'a Budget) -> Self {
        Self {
            rule,
            world,
            budget,
            notes: Vec::new(),
            dropped: 0,
            has_sure_note: false,
        }
    }

    /// A finding at the rule's severity.
    pub fn add(&mut self, at: impl Into<Spot<'a>>, message: impl Into<Message>) {
        self.note(at.into(), message.into(), false);
    }

    /// A finding that stays a warning whatever the rule's severity, as the object may still work.
    pub fn warn(&mut self, at: impl Into<Spot<'a>>, message: impl Into<Message>) {
        self.note(at.into(), message.into(), true);
    }

    /// A fault that one controller minds, as far as that controller decides the object's fate.
    pub fn add_for(
        &mut self,
        certainty: Certainty,
        at: impl Into<Spot<'a>>,
        message: impl Into<Message>,
    ) {
        match certainty {
            Certainty::Sure => self.add(at, message),
            Certainty::Perhaps => self.warn(at, message),
            Certainty::Unrelated => {}
        }
    }

    /// A finding that holds from `release` on, and is a warning for those who may run an older one.
    pub fn add_since(
        &mut self,
        release: Release,
        at: impl Into<Spot<'a>>,
        message: impl Into<Message>,
    ) {
        self.add_for_since(Certainty::Sure, release, at, message);
    }

    /// [`Report::add_for`] and [`Report::add_since`] at once.
    pub fn add_for_since(
        &mut self,
        certainty: Certainty,
        release: Release,
        at: impl Into<Spot<'a>>,
        message: impl Into<Message>,
    ) {
        if !certainty.is_related() {
            return;
        }
        let mut message = message.into();
        let is_reached = self.world.reaches(release).is_yes();
        if !is_reached {
            message.text = format!("from {release}: {}", message.text);
        }
        self.add_for(certainty.doubted_unless(is_reached), at, message);
    }

    fn note(&mut self, at: Spot<'a>, mut message: Message, doubtful: bool) {
        if message.text.len() > MESSAGE_CHARS {
            message.text = shortened(&message.text, MESSAGE_CHARS);
        }
        // The verdict must not depend on the limits, so a rule's first sure note is always kept.
        let decides = !doubtful && !self.has_sure_note;
        let bytes = size_of::<Finding>() + message.text.len();
        if decides || (self.notes.len() < NOTES_PER_RULE && self.budget.draw(bytes).is_ok()) {
            self.has_sure_note |= !doubtful;
            self.notes.push(Note {
                rule: self.rule,
                at,
                message,
                doubtful,
            });
        } else {
            self.dropped += 1;
        }
    }
}

/// Finds the path of every note in one walk of `root`. A path past the budget stays empty.
pub(super) fn locate(root: &Value, notes: Vec<Note<'_>>, budget: &Budget) -> Vec<Finding> {
    if notes.is_empty() {
        return Vec::new();
    }
    let mut paths = Paths {
        by_address: HashMap::new(),
        budget,
    };
    for note in &notes {
        paths
            .by_address
            .entry(note.at.place.address())
            .or_default()
            .users += 1;
    }
    paths.fill(root, Trail::Root, 0);
    notes.into_iter().map(|note| paths.finding(note)).collect()
}

struct Paths<'a> {
    by_address: HashMap<usize, Wanted>,
    budget: &'a Budget,
}

#[derive(Default)]
struct Wanted {
    /// The notes that each get a copy.
    users: usize,
    path: Option<FieldPath>,
}

impl Paths<'_> {
    /// `bytes` is what the path of `value` takes.
    fn fill(&mut self, value: &Value, trail: Trail<'_>, bytes: usize) {
        if let Some(wanted) = self.by_address.get_mut(&Place::of(value).address())
            && self
                .budget
                .draw(bytes.saturating_mul(wanted.users + 1))
                .is_ok()
        {
            wanted.path = Some(trail.to_path());
        }
        let bytes = bytes + size_of::<String>();
        match value {
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.fill(item, Trail::Index(&trail, index), bytes);
                }
            }
            Value::Object(fields) => {
                for (name, field) in fields {
                    self.fill(field, Trail::Field(&trail, name), bytes + name.len());
                }
            }
            _ => {}
        }
    }

    fn finding(&self, note: Note<'_>) -> Finding {
        let wanted = self.by_address.get(&note.at.place.address());
        let path = match (wanted.and_then(|wanted| wanted.path.clone()), note.at.field) {
            (Some(path), Some(field)) => path.field(field),
            (path, _) => path.unwrap_or_default(),
        };
        let finding = Finding {
            related: note.message.related,
            help: note.message.help,
            repair: note.message.repair,
            ..note.rule.finding(path, note.message.text)
        };
        if note.doubtful {
            finding.doubted()
        } else {
            finding
        }
    }
}
