//! Positions, moves and pieces as text.

pub(crate) mod coordinate;
pub(crate) mod diagram;
pub(crate) mod fen;
pub(crate) mod pgn;
pub(crate) mod pgn_writer;
pub(crate) mod placement;
pub(crate) mod san;
