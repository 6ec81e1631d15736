//! Bounds on what one input may cost. `docs/limits.md` gives the reasons.

/// Levels of maps and lists in one document or review.
pub const NESTING: usize = 1_000;

/// Lists within Lists. Each level copies the items and lengthens their paths.
pub const LIST_NESTING: usize = 16;

/// Stack for every thread that walks an object, sized for [`NESTING`] levels in a debug build.
pub const STACK_BYTES: usize = 64 << 20;

/// Bytes of values that YAML anchors and aliases may copy in one document.
pub const ALIAS_EXPANSION_BYTES: usize = 16 << 20;

/// The same for YAML inside a field. A request of a few hundred bytes can ask for all of it, on
/// every network thread at once.
pub const EMBEDDED_ALIAS_BYTES: usize = 256 << 10;

/// Findings reported for one object. Errors come first, so the verdict does not depend on it.
pub const FINDINGS: usize = 100;

/// Findings that one rule keeps for one object. An update's are compared with the stored object's,
/// so this is well above what is shown.
pub const NOTES_PER_RULE: usize = 1_000;

/// Characters in one message, which may quote a value of any size.
pub const MESSAGE_CHARS: usize = 1_000;

/// Bytes of findings, copies and computed values that one review may make.
pub const REVIEW_BYTES: usize = 32 << 20;
