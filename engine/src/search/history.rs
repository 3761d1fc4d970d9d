//! How well each move has done so far, in tables indexed by the game's own pieces and squares.

use super::parameters::WHOLE;
use crate::cpu::{Cpu, tuned};
use crate::definition::Definition;
use crate::definition::spec::Hands;
use crate::moves::{Action, Move};
use crate::piece::{ByPiece, Kind, Piece};
use crate::square::{SQUARE_SLOTS, Square};

/// No single history is larger than this.
pub(super) const HISTORY_LIMIT: i32 = 8192;

/// The rows of the continuations start at hashed places among this many. They overlap, which does little harm
/// since few moves ever follow a given one, and it keeps the table the same size on any board.
const CONTINUATION_BITS: u32 = 18;

/// A piece with a destination: what moves are remembered by.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct MoveKey(u32);

impl MoveKey {
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Numbers the keys of one game without gaps.
pub(super) struct MoveKeys {
    rows: ByPiece<u32>,
    /// What drops and terrain work add, so as to have rows of their own.
    stationary: u32,
    pub count: usize,
}

impl MoveKeys {
    pub fn new(definition: &Definition) -> MoveKeys {
        let (squares, mut rows, mut moving) = (definition.shape.frame() as u32, ByPiece::default(), 0);
        for piece in definition.all_pieces() {
            rows[piece] = moving;
            moving += squares;
        }
        let stationary = if definition.spec.hands != Hands::None || definition.spec.terrain { moving } else { 0 };
        MoveKeys { rows, stationary, count: (moving + stationary) as usize }
    }

    #[inline(always)]
    pub fn of(&self, mover: Piece, mv: Move) -> MoveKey {
        MoveKey(self.row(mover, mv.action()).0 + mv.to().index() as u32)
    }

    /// The key of such a move to a1. Those to the other squares follow it.
    #[inline(always)]
    pub fn row(&self, mover: Piece, action: Action) -> MoveKey {
        MoveKey(self.rows[mover] + if action.is_stationary() { self.stationary } else { 0 })
    }

    #[inline(always)]
    pub fn standing(&self, piece: Piece, square: Square) -> MoveKey {
        MoveKey(self.rows[piece] + square.index() as u32)
    }
}

/// Scores that each move toward the latest reward, more slowly as they near the limit.
pub(super) struct Scores(Box<[i16]>);

impl Scores {
    /// The spare room lets a row of any length be read with no bounds check.
    pub fn new(count: usize) -> Scores {
        Scores(vec![0; count + SQUARE_SLOTS].into())
    }

    pub fn clear(&mut self) {
        self.0.fill(0);
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> i32 {
        i32::from(self.0[index])
    }

    #[inline(always)]
    pub fn row(&self, first: usize) -> &[i16; SQUARE_SLOTS] {
        self.0[first..].first_chunk().expect("every row has spare room after it")
    }

    #[inline(always)]
    pub fn reward(&mut self, index: usize, reward: i32) {
        let (old, reward) = (self.get(index), reward.clamp(-HISTORY_LIMIT / 2, HISTORY_LIMIT / 2));
        self.0[index] = (old + reward - old * reward.abs() / HISTORY_LIMIT) as i16;
    }

    #[inline(always)]
    fn fade(&mut self, kept: i32) {
        let kept = kept.min(WHOLE);
        for score in &mut self.0 {
            *score = (i32::from(*score) * kept / WHOLE) as i16;
        }
    }
}

/// Where the continuations of the last two moves start.
#[derive(Clone, Copy)]
pub(super) struct Sequel(pub [usize; 2]);

impl Sequel {
    /// The last move comes first. A pass, or the start of the game, has no key.
    #[inline(always)]
    pub fn of(arrivals: [Option<MoveKey>; 2]) -> Sequel {
        let start = |key: Option<MoveKey>| key.map_or(0, |key| key.0 + 1).wrapping_mul(0x9e37_79b1);
        Sequel(arrivals.map(|key| (start(key) >> (32 - CONTINUATION_BITS)) as usize))
    }
}

pub(super) struct Histories {
    pub keys: MoveKeys,
    pub quiet: Scores,
    /// By piece and origin: how well it has done to move that piece at all.
    pub origin: Scores,
    /// Quiet moves, after a given earlier move.
    pub continuation: Scores,
    /// By key and victim.
    pub noisy: Scores,
    victims: usize,
}

impl Histories {
    pub fn new(definition: &Definition) -> Histories {
        // A promotion has no victim, and takes the last place.
        let (keys, victims) = (MoveKeys::new(definition), definition.kinds.len() + 1);
        Histories {
            quiet: Scores::new(keys.count),
            origin: Scores::new(keys.count),
            continuation: Scores::new((1 << CONTINUATION_BITS) + keys.count),
            noisy: Scores::new(keys.count * victims),
            victims,
            keys,
        }
    }

    pub fn clear(&mut self) {
        [&mut self.quiet, &mut self.origin, &mut self.continuation, &mut self.noisy]
            .into_iter()
            .for_each(Scores::clear);
    }

    /// What was learnt in an earlier position holds less well in this one. `kept` is a share.
    pub fn fade(&mut self, cpu: Cpu, kept: i32) {
        tuned!(cpu, {
            self.quiet.fade(kept);
            self.origin.fade(kept);
        });
    }

    #[inline(always)]
    pub fn reward_sequel(&mut self, key: MoveKey, sequel: Sequel, reward: i32) {
        for start in sequel.0 {
            self.continuation.reward(start + key.index(), reward);
        }
    }

    #[inline(always)]
    pub fn noisy_index(&self, key: MoveKey, victim: Kind) -> usize {
        key.index() * self.victims + victim.index().min(self.victims - 1)
    }
}
