//! Every connection that policy allows, as sets: `reach` lists them and `diff` subtracts them.
//!
//! 5,000 workloads make 25 million pairs, so no pair is ever visited. The `directory` numbers all
//! ends. Ends that the same rules select form a class, and a class cuts the other ends into cells
//! that its entries cannot tell apart. The evaluator that `trace` uses then judges each cell once,
//! on all ports together.

mod cause;
mod changes;
mod directory;
mod listing;
mod only_from;
mod openness;
mod pattern;
mod peer_sets;
mod side;
mod table;
#[cfg(test)]
mod tests;
mod wording;

pub use self::changes::{ConnectionChange, changes};
pub use self::directory::{End, Ends};
pub use self::listing::{
    Confidence, Connection, ConnectionFilter, ConnectionListing, ListingError,
};
pub use self::only_from::{Intruder, intruder};
pub use self::pattern::PeerPattern;
pub use self::wording::Crowd;

/// The input is past one of the limits in `docs/limits.md`.
#[derive(Debug, thiserror::Error)]
pub enum TooLarge {
    #[error(
        "there are {0} workloads, address ranges and names, and connections are listed for at most {MOST_ENDS}"
    )]
    Ends(usize),
    #[error("the policies tell too many groups of peers apart to list their connections in {} MiB", MOST_BYTES >> 20)]
    Cells,
}

const MOST_ENDS: usize = 20_000;

/// What the cells of one direction may take.
const MOST_BYTES: usize = 256 << 20;
