//! A game in progress, and how games end.

use crate::rules::spec::{Hands, Stalemate};
use crate::width::at_width;
use crate::{Color, Move, Position};

/// Why a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Termination {
    /// The king is in check with no way out.
    Checkmate,
    /// The king was taken, in a game without check.
    KingCaptured,
    /// The side to move has no move.
    Stalemate,
    /// The same position occurred too often.
    Repetition,
    /// Too many moves passed with no capture and no pawn move.
    FiftyMoves,
    /// Neither side could ever win.
    InsufficientMaterial,
    /// The game was stopped at the move cap.
    MoveCap,
    /// An arbiter decided the game.
    Adjudicated,
    /// A clock ran out.
    Flag,
}

impl Termination {
    /// The name stored in run folders, such as `fifty_moves`.
    pub fn name(self) -> &'static str {
        match self {
            Termination::Checkmate => "checkmate",
            Termination::KingCaptured => "king_captured",
            Termination::Stalemate => "stalemate",
            Termination::Repetition => "repetition",
            Termination::FiftyMoves => "fifty_moves",
            Termination::InsufficientMaterial => "insufficient_material",
            Termination::MoveCap => "move_cap",
            Termination::Adjudicated => "adjudicated",
            Termination::Flag => "flag",
        }
    }
}

/// The end of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// The winner, or none for a draw.
    pub winner: Option<Color>,
    /// Why it ended.
    pub termination: Termination,
}

impl Outcome {
    /// +1, 0 or -1, for White.
    pub fn result(self) -> i8 {
        self.winner.map_or(0, |winner| winner.sign() as i8)
    }

    /// `1-0`, `0-1` or `1/2-1/2`.
    pub fn notation(self) -> &'static str {
        match self.winner {
            Some(Color::White) => "1-0",
            Some(Color::Black) => "0-1",
            None => "1/2-1/2",
        }
    }
}

/// A position with the history that the drawing rules need.
#[derive(Clone, Debug)]
pub struct Game {
    pub(crate) position: Position,
    /// The keys of all earlier positions, oldest first.
    pub(crate) history: Vec<u64>,
}

impl Game {
    /// Starts a game from a position.
    pub fn new(position: Position) -> Game {
        Game { position, history: Vec::new() }
    }

    /// The present position.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Plays a move, which must be legal.
    pub fn play(&mut self, mv: Move) {
        self.history.push(self.position.key());
        self.position.play(mv);
    }

    /// How the rules end the game here, if they do.
    pub fn outcome(&self) -> Option<Outcome> {
        let (position, us) = (&self.position, self.position.turn());
        let (rules, key) = (position.rules(), position.key());
        let spec = &rules.definition.spec;
        let end = |winner, termination| Some(Outcome { winner, termination });
        if position.count(rules.king().of(us)) == 0 {
            return end(Some(!us), Termination::KingCaptured);
        }
        if !position.has_legal_move() {
            return match spec.stalemate {
                _ if position.is_checkmate() => end(Some(!us), Termination::Checkmate),
                _ if spec.hands == Hands::Partner => None,
                Stalemate::Draw => end(None, Termination::Stalemate),
                Stalemate::Loss => end(Some(!us), Termination::Stalemate),
                Stalemate::Win => end(Some(us), Termination::Stalemate),
            };
        }
        let occurrences = 1 + self.history.iter().filter(|&&earlier| earlier == key).count();
        if spec.repetitions > 0 && occurrences >= usize::from(spec.repetitions) {
            return end(None, Termination::Repetition);
        }
        if spec.move_rule > 0 && position.clock() >= 2 * spec.move_rule {
            return end(None, Termination::FiftyMoves);
        }
        let dead = at_width!(&position.state, |state| state.board.has_insufficient_material(&state.tables));
        dead.then_some(Outcome { winner: None, termination: Termination::InsufficientMaterial })
    }
}
