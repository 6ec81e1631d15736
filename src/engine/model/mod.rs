//! The vocabulary of the engine: kinds, paths, cursors, findings and rules. It imports nothing else of crdgate.

pub mod budget;
pub mod cursor;
pub mod finding;
pub mod grammars;
pub mod json;
pub mod key;
pub mod kind;
pub mod limits;
pub mod lookup;
pub mod path;
pub mod release;
pub mod rule;
pub mod spelling;

pub use self::cursor::Shape;
