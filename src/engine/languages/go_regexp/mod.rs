//! Answers "does Go's `regexp.Compile` accept this", for Cilium and Envoy Gateway.
//!
//! The `regex` crate cannot: it refuses `/a/{id}` and takes `a++`, and Go does the opposite.
//! This is one pass that builds no tree. Go's cap on the compiled size, over three million
//! instructions, is not modelled, so a pattern that breaks only that cap is accepted.

mod atoms;
mod structure;
#[cfg(test)]
mod tests;
mod unicode_names;

/// What is known of a pattern that Go accepts.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ValidPattern {
    pub capture_groups: usize,
    /// The first construct that Go accepts and RE2, and so Envoy, refuses, such as `\p{Letter}`.
    pub refused_by_re2: Option<String>,
}

/// Why Go refuses a pattern, and the part that it stops at.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{fault} at {fragment:?}")]
pub struct PatternError {
    pub fault: PatternFault,
    pub fragment: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum PatternFault {
    #[error("a group is never closed")]
    UnclosedGroup,
    #[error("no group is open")]
    UnopenedGroup,
    #[error("a character class is never closed")]
    UnclosedClass,
    #[error("a character range runs backwards")]
    ReversedRange,
    #[error("Go has no such character class")]
    UnknownClass,
    #[error("Go has no such escape")]
    UnknownEscape,
    #[error("Go has no look-around, and no flags but i, m, s and U")]
    UnknownGroup,
    #[error("a group name must be letters, digits and underscores")]
    GroupName,
    #[error("there is nothing to repeat")]
    NothingToRepeat,
    #[error("one repetition follows another")]
    DoubleRepeat,
    #[error("repeat counts must be in order and multiply to at most 1000")]
    RepeatCount,
    #[error("groups nest more than 1000 deep")]
    TooDeep,
}

/// Judges `pattern` as Go does, in linear time.
pub fn check(pattern: &str) -> Result<ValidPattern, PatternError> {
    structure::parse(pattern)
}
