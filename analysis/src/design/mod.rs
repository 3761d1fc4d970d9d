//! What to play next, and what the engine should believe meanwhile.

pub(crate) mod beliefs;
pub(crate) mod brief;
mod broad;
pub(crate) mod depth;
mod feasible;
mod large;
mod pairs;
mod planner;
pub(crate) mod pool;
pub(crate) mod strategy;
