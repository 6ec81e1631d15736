//! The vocabulary of the engine: kinds, paths, cursors, findings and rules. It imports nothing else
//! of crdgate.

pub mod address_set;
pub mod behaviour;
pub mod budget;
pub mod cursor;
pub mod finding;
pub mod grammars;
pub mod hostname;
pub mod json;
pub mod key;
pub mod kind;
pub mod labels;
pub mod limits;
pub mod lookup;
pub mod message;
pub mod net;
pub mod path;
pub mod place;
pub mod port_set;
pub mod release;
pub mod rule;
pub mod secrecy;
pub mod select;
pub mod spelling;
pub mod truth;
pub mod unknown;

pub use self::cursor::Shape;
