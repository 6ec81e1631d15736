//! One cause is one finding. Formats for people show it once, and list where else it holds.

use foldhash::{HashMap, HashMapExt};

use crate::analysis::{Entry, Located};

pub struct Cause<'a> {
    pub entry: &'a Entry,
    pub located: &'a Located,
    /// The same fault, on other objects.
    pub echoes: Vec<(&'a Entry, &'a Located)>,
}

/// In the order of their first findings.
pub fn causes(entries: &[Entry]) -> Vec<Cause<'_>> {
    let mut causes: Vec<Cause<'_>> = Vec::new();
    let mut positions = HashMap::new();
    for entry in entries {
        for located in &entry.findings {
            let position = match located.shared_cause() {
                Some(cause) => *positions.entry(cause).or_insert(causes.len()),
                None => causes.len(),
            };
            match causes.get_mut(position) {
                Some(cause) => cause.echoes.push((entry, located)),
                None => causes.push(Cause {
                    entry,
                    located,
                    echoes: Vec::new(),
                }),
            }
        }
    }
    causes
}

impl Cause<'_> {
    /// Each other place, safe to print.
    pub fn other_places(&self) -> Vec<String> {
        const SHOWN: usize = 10;
        let describe = |(entry, located): &(&Entry, &Located)| {
            let parts: Vec<_> = entry
                .identity
                .label()
                .into_iter()
                .chain(located.place())
                .collect();
            parts.join(" at ")
        };
        let mut places: Vec<_> = self.echoes.iter().take(SHOWN).map(describe).collect();
        if self.echoes.len() > SHOWN {
            places.push(format!(
                "{} more, which --output json lists",
                self.echoes.len() - SHOWN
            ));
        }
        places
    }
}
