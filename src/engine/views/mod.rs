//! Questions about a whole graph, each answered as data for `report/` to print.

pub mod connection_map;
pub mod drawing;
pub mod ways_in;
