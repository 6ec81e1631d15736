use super::changes::WayChange;
use crate::engine::graph::World;
use crate::engine::traffic::routing::select::Hit;
use crate::engine::traffic::trace::difference::ChangeKind;
use crate::engine::traffic::trace::outcome::Outcome;
pub fn for_route(_: ChangeKind, _: Option<Hit<'_, '_>>, _: &[Outcome; 2]) -> Option<String> {
    None
}
pub fn not_compared(_: &[WayChange], _: World<'_>) -> Vec<String> {
    Vec::new()
}
